//===- LocalGpu.h - The GPU that an application will use --------*- C++ -*-===//

#ifndef SQTT_LIB_RECORD_LOCALGPU_H
#define SQTT_LIB_RECORD_LOCALGPU_H

#include "sqtt/Decoder/TraceFormat.h"
#include "llvm/Support/Error.h"

namespace sqtt {

struct LocalGpu {
  /// Empty if no GPU is known.
  std::string Processor;
  std::optional<TraceFormat> Format;
  /// Its shader engines; 0 if that is not known.
  unsigned Engines = 0;
};

/// Of the GPUs that the driver lists and the environment leaves visible, the
/// one with most SIMDs. It is an error if that has no thread trace.
llvm::Expected<LocalGpu> findLocalGpu();

/// The GPU that a user calls \p Processor, such as `gfx942:xnack-`.
llvm::Expected<LocalGpu> gpuNamed(llvm::StringRef Processor);

} // namespace sqtt

#endif // SQTT_LIB_RECORD_LOCALGPU_H
