//===- TraceSettings.h - What rocprofv3 is to trace -------------*- C++ -*-===//

#ifndef SQTT_LIB_RECORD_TRACESETTINGS_H
#define SQTT_LIB_RECORD_TRACESETTINGS_H

#include "Record/LocalGpu.h"

namespace sqtt {

/// Each member holds the flag of `sqtt record` that has its name, and errors
/// speak of those flags. A setting that is not given is left to rocprofv3,
/// unless complete() chooses it.
struct TraceSettings {
  LocalGpu Gpu;
  std::string Kernel, ExcludeKernel, Iteration;
  std::optional<unsigned> TargetCu, SimdSelect, Activity;
  uint32_t EngineMask = 1;
  /// The size in bytes, for all the engines together.
  std::optional<uint64_t> BufferSize;
  bool SerializeAll = false;

  /// Chooses what suits the GPU, and refuses what rocprofv3 would abort on or
  /// misread.
  llvm::Error complete();
  /// Returns the number of engines that share the buffer, as far as it is
  /// known.
  unsigned tracedEngines() const;
  uint64_t largestBuffer() const;
  /// Returns the arguments for rocprofv3.
  std::vector<std::string> flags() const;
};

/// Reads a number of bytes, which may end in K, M or G.
llvm::Expected<uint64_t> parseBufferSize(llvm::StringRef Text);

} // namespace sqtt

#endif // SQTT_LIB_RECORD_TRACESETTINGS_H
