//===- DispatchSelection.h - The dispatches that a user means ---*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_DISPATCHSELECTION_H
#define SQTT_LIB_TRACEANALYSIS_CORE_DISPATCHSELECTION_H

#include "TraceAnalysis/Core/DispatchInfo.h"

namespace sqtt {

/// That in which the two captures of a comparison may differ.
struct CaptureNames {
  std::vector<std::string> Paths, Objects;
  /// A number, or part of a kernel's name.
  std::string Dispatch;
  std::string Process;
  std::optional<uint64_t> Agent;
};

/// Each is the flag of `sqtt` that has its name; errors speak of those.
struct DispatchChoice : CaptureNames {
  std::string Kernel, Compat = "default";
  std::vector<unsigned> Engines;
  bool AssumeEntry = false;
  /// An error that lists kernels abbreviates their names to this.
  size_t NameWidth = SIZE_MAX;
};

class DispatchSelection {
public:
  /// It is an error if there is none.
  llvm::Error choose(const DispatchChoice &Choice);
  /// Fails if no trace of any dispatch shows a wave.
  llvm::Error requireWaves() const;

  std::vector<DispatchFiles> Dispatches;
  CaptureOptions Options;
  DecodeOptions Waves;

private:
  llvm::Error keepKernel(const DispatchChoice &Choice);
};

/// The flags that choose each of \p Dispatches, a line for each.
std::string listChoices(llvm::ArrayRef<DispatchFiles> Dispatches);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_DISPATCHSELECTION_H
