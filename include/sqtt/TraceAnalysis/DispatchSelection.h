//===- DispatchSelection.h - Selects dispatches from captures ---*- C++ -*-===//

#ifndef SQTT_TRACEANALYSIS_DISPATCHSELECTION_H
#define SQTT_TRACEANALYSIS_DISPATCHSELECTION_H

#include "sqtt/TraceAnalysis/DispatchInfo.h"
#include "sqtt/TraceAnalysis/Slice.h"

namespace sqtt {

/// Names a capture and a dispatch in it. The two sides of a comparison may
/// differ in these.
struct CaptureSelector {
  std::vector<std::string> Paths, Objects;
  /// A dispatch's number, or part of its kernel's name.
  std::string Dispatch;
  std::string Process;
  std::optional<uint64_t> Agent;
};

/// Each member holds the flag of `sqtt` that has its name. Error messages refer
/// to those flags.
struct DispatchSelector : CaptureSelector {
  std::string Kernel, Compat = "default";
  std::vector<unsigned> Engines;
  bool AssumeEntry = false;
  /// An error that lists kernels abbreviates their names to this.
  size_t NameWidth = SIZE_MAX;
};

class DispatchSelection {
public:
  /// Finds the dispatches that \p Selector describes, and fails if there is
  /// none.
  llvm::Error select(const DispatchSelector &Selector);
  /// Fails if no trace of any dispatch shows a wave.
  llvm::Error requireWaves() const;
  /// Opens each dispatch in turn. \p Passes is how often \p Visit decodes it,
  /// for the progress. It fails once CaptureOptions::Stop holds.
  llvm::Error forEach(unsigned Passes,
                      llvm::function_ref<llvm::Error(Capture &)> Visit) const;

  std::vector<DispatchFiles> Dispatches;
  CaptureOptions Options;
  DecodeOptions Decode;
  /// The part of each dispatch that views are to cover.
  Slice TheSlice;
  /// Hears the share of select() or forEach() that is done, from any thread.
  std::function<void(double)> OnProgress;

private:
  llvm::Error filterByKernel(const DispatchSelector &Selector);
};

/// Returns the flags that select each of \p Dispatches, a line for each.
std::string listDispatchFlags(llvm::ArrayRef<DispatchFiles> Dispatches);

} // namespace sqtt

#endif // SQTT_TRACEANALYSIS_DISPATCHSELECTION_H
