//===- Kernels.h - The registers that kernels are given ---------*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_KERNELS_H
#define SQTT_LIB_REWRITE_KERNELS_H

#include "Rewrite/ElfEditor.h"
#include "sqtt/Rewrite/Rewrite.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

namespace sqtt::rewrite {

/// A kernel's descriptor, and its entry in the metadata.
class Kernel {
public:
  /// Reads those of the object in order of address. They refer to \p Metadata.
  static llvm::Expected<std::vector<Kernel>>
  readAll(ElfEditor &Elf, const Gpu &Chip, llvm::msgpack::Document &Metadata);

  KernelEntry entry() const;
  KernelAllotment allotment() const;
  /// The registers that a wave has now.
  RegisterSet allotted() const;
  /// Those that it can have, so that its largest workgroup still fits a unit.
  /// Its code uses \p Used.
  RegisterSet obtainable(const RegisterSet &Used) const;
  /// Makes room for \p Scratch. Returns whether the metadata changed.
  bool grow(const RegisterSet &Used, const RegisterSet &Scratch);
  /// Writes the descriptor, for code that now begins at \p Entry.
  void write(ElfEditor &Elf, uint64_t Entry);

  std::string Name;
  Target Arch;

private:
  unsigned vgprs() const;
  /// The VGPRs that stand before the AGPRs, where both share a file.
  unsigned vgprsBeforeAgprs() const;
  /// The size of the allotment that has \p Vgprs, and the AGPRs of \p Used.
  unsigned vgprsWith(unsigned Vgprs, const RegisterSet &Used) const;
  unsigned sgprs() const;
  std::optional<unsigned> wavesWith(unsigned Vgprs) const;

  llvm::amdhsa::kernel_descriptor_t Descriptor = {};
  uint64_t DescriptorAddress = 0;
  std::optional<llvm::msgpack::MapDocNode> Fields;
  unsigned MaxGroupSize = 1024;
};

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_KERNELS_H
