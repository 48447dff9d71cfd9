//===- Executable.h - A code object, as the runtime loads it ----*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_RUNTIME_EXECUTABLE_H
#define SQTT_LIB_EMULATOR_RUNTIME_EXECUTABLE_H

#include "sqtt/Target/Gpu.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/Error.h"
#include <map>
#include <vector>

namespace sqtt::emulator {

struct Parameter {
  uint64_t Offset = 0, Size = 0;
  /// The metadata's `.value_kind`, such as `global_buffer` or
  /// `hidden_group_size_x`.
  std::string Kind;

  bool isHidden() const { return llvm::StringRef(Kind).starts_with("hidden_"); }
};

/// The error for code that is only for \p Processors.
llvm::Error notEmulated(llvm::StringRef Processors);

/// One kernel of a code object.
struct Executable {
  static llvm::Expected<std::vector<std::string>>
  kernelSymbols(llvm::StringRef Object);
  static llvm::Expected<Executable> read(llvm::StringRef Object,
                                         llvm::StringRef Symbol);

  /// Applies the relocations of \p Loaded, a copy of Image that lies at \p
  /// Base.
  void relocate(std::vector<uint8_t> &Loaded, uint64_t Base) const;
  unsigned waveSize() const;
  /// The registers that the descriptor gives each wave.
  unsigned vgprs() const;
  unsigned agprs() const;

  const Gpu *Chip = nullptr;
  std::string Name;
  /// The segments at their addresses.
  std::vector<uint8_t> Image;
  /// For each pointer in the image, its offset and the address that it holds.
  std::vector<std::pair<uint64_t, uint64_t>> Relocations;
  /// The sizes of the blobs of profile counters, by their addresses.
  std::map<uint64_t, uint64_t> ProfileBlobs;
  uint64_t DescriptorAddress = 0;
  llvm::amdhsa::kernel_descriptor_t Descriptor = {};
  /// Nothing if the object has no metadata, as hand-written ones may not.
  std::optional<std::vector<Parameter>> Parameters;
  uint64_t MaxGroupSize = 1024;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_RUNTIME_EXECUTABLE_H
