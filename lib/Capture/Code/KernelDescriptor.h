//===- KernelDescriptor.h - What a kernel asks of the hardware --*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODE_KERNELDESCRIPTOR_H
#define SQTT_LIB_CAPTURE_CODE_KERNELDESCRIPTOR_H

#include "llvm/ADT/StringMap.h"
#include <optional>

namespace sqtt {

struct KernelDescriptor {
  /// The number of blocks of VGPRs. A block's size depends on the processor.
  unsigned VgprBlocks = 0;
  /// The number of SGPRs, rounded up to blocks of 16. Only gfx9 states it.
  unsigned Sgprs = 0;
  /// The static size of the LDS, without what a launch adds.
  uint32_t LdsBytes = 0;
  /// These two have a meaning from gfx10 on.
  bool IsWave32 = false, IsWgpMode = false;

  /// The compiler's own counts, which are not rounded, from the metadata note.
  std::optional<unsigned> UsedVgprs, UsedAgprs, UsedSgprs;
};

/// Reads the descriptor of the kernel with the symbol \p Kernel from the ELF
/// file \p Object. A damaged descriptor counts as a missing one.
std::optional<KernelDescriptor> readKernelDescriptor(llvm::StringRef Object,
                                                     llvm::StringRef Kernel);

/// Returns the wave size of each kernel in \p Object, by its symbol. The sizes
/// come from the descriptors, or from the note of a PAL pipeline.
llvm::StringMap<unsigned> readWaveSizes(llvm::StringRef Object);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODE_KERNELDESCRIPTOR_H
