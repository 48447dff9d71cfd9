//===- LocalGpu.h - The GPU that an application will use --------*- C++ -*-===//

#ifndef SQTT_LIB_RECORD_LOCALGPU_H
#define SQTT_LIB_RECORD_LOCALGPU_H

#include "sqtt/Decoder/TraceFormat.h"
#include "llvm/Support/Error.h"

namespace sqtt {

struct LocalGpu {
  /// The name is empty if no GPU is known.
  std::string Processor;
  std::optional<TraceFormat> Format;
  /// The number of shader engines, or 0 if it is not known.
  unsigned Engines = 0;

  bool hasSimdMask() const {
    return Format && hasFeature(*Format, Feature::SimdMask);
  }
};

/// Returns the GPU with most SIMDs, of those that the driver lists and the
/// environment leaves visible. It is an error if its traces cannot be read.
llvm::Expected<LocalGpu> findLocalGpu();

/// Returns the GPU that a user calls \p Processor, such as `gfx942:xnack-`.
llvm::Expected<LocalGpu> gpuNamed(llvm::StringRef Processor);

} // namespace sqtt

#endif // SQTT_LIB_RECORD_LOCALGPU_H
