//===- Object.h - The parts of a code object --------------------*- C++ -*-===//

#ifndef SQTT_TEST_REWRITE_CHECKER_OBJECT_H
#define SQTT_TEST_REWRITE_CHECKER_OBJECT_H

#include "sqtt/Target/Gpu.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

namespace sqtt::checker {

/// A section of code or data that the loader maps.
struct Section {
  llvm::StringRef Name;
  uint64_t Address = 0;
  llvm::StringRef Contents;
  bool IsCode = false;
  /// Whether a segment maps it at its address, with the right to run if it is
  /// code.
  bool IsLoaded = false;

  bool contains(uint64_t Other) const {
    return Other - Address < Contents.size();
  }
};

struct Kernel {
  uint64_t DescriptorAddress = 0;
  llvm::amdhsa::kernel_descriptor_t Descriptor = {};
  unsigned WaveSize = 64;
  /// These come from the metadata, which may lack them.
  std::optional<uint64_t> VgprCount, SgprCount, MaxWorkgroupSize;

  uint64_t entry() const {
    return DescriptorAddress + Descriptor.kernel_code_entry_byte_offset;
  }
  /// The entry, and the one that firmware takes if it preloads arguments.
  std::vector<uint64_t> entries() const;
};

struct FunctionSymbol {
  llvm::StringRef Name;
  uint64_t Address = 0;
};

/// A row of `.sqtt_origins`.
struct OriginRow {
  uint64_t Address = 0, Origin = 0;
  uint32_t Size = 0;
  bool IsPlanted = false;
};

struct Object {
  /// The error does not name the file.
  static llvm::Expected<Object> read(llvm::StringRef Path);

  std::unique_ptr<llvm::MemoryBuffer> File;
  const Gpu *Chip = nullptr;
  /// These three are sorted by address. A function is listed once for each
  /// symbol table that has it.
  std::vector<Section> Sections;
  std::vector<FunctionSymbol> Functions;
  std::vector<OriginRow> Origins;
  std::map<llvm::StringRef, Kernel> Kernels;

  /// Returns null if no section has that address.
  const Section *sectionAt(uint64_t Address) const;
  /// The name of the last function that begins at or before \p Address.
  llvm::StringRef functionAt(uint64_t Address) const;
};

constexpr llvm::StringLiteral NewCodeSection = ".text.sqtt";

} // namespace sqtt::checker

#endif // SQTT_TEST_REWRITE_CHECKER_OBJECT_H
