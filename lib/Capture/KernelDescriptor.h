//===- KernelDescriptor.h - What a kernel asks of the hardware --*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_KERNELDESCRIPTOR_H
#define SQTT_LIB_CAPTURE_KERNELDESCRIPTOR_H

#include "llvm/ADT/StringMap.h"
#include <optional>

namespace sqtt {

struct KernelDescriptor {
  /// In the units of COMPUTE_PGM_RSRC1, which depend on the processor.
  unsigned VgprBlocks = 0;
  /// gfx9 only; rounded up to the 16 in which they are handed out.
  unsigned Sgprs = 0;
  /// Without what the launch adds.
  uint32_t LdsBytes = 0;
  /// From gfx10 on.
  bool IsWave32 = false, IsWgpMode = false;

  /// The compiler's own counts, which are not rounded, from the metadata note.
  std::optional<unsigned> UsedVgprs, UsedAgprs, UsedSgprs;
};

/// That of the kernel whose code has the symbol \p Kernel in the ELF file
/// \p Object. Damage counts as absence.
std::optional<KernelDescriptor> readKernelDescriptor(llvm::StringRef Object,
                                                     llvm::StringRef Kernel);

/// The lanes of the waves of each kernel in \p Object, by the symbol of its
/// code. They come from descriptors, or from the note of a PAL pipeline.
llvm::StringMap<unsigned> readWaveSizes(llvm::StringRef Object);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_KERNELDESCRIPTOR_H
