//===- DebugInfo.h - The source lines of a code object ----------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODE_DEBUGINFO_H
#define SQTT_LIB_CAPTURE_CODE_DEBUGINFO_H

#include "Capture/Code/CodeText.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm {
class DWARFContext;
class DWARFUnit;
namespace object {
class ObjectFile;
} // namespace object
} // namespace llvm

namespace sqtt {

/// Reads DWARF on demand. Damaged DWARF loses source lines, but never stops the
/// program.
class DebugInfo {
public:
  explicit DebugInfo(llvm::MemoryBufferRef File);
  ~DebugInfo();

  /// Returns the source positions of \p Address, innermost first. \p Code is
  /// the bytes from that address to the end of its section.
  std::vector<SourceFrame> frames(uint64_t Address, Bytes Code);
  /// Returns one entry for each unit that names \p Path, a path from frames().
  std::vector<CompiledSource> compiledSources(llvm::StringRef Path) const {
    return Sources.lookup(Path);
  }
  bool hasStaticScopes() const { return HasStaticScopes; }
  /// Returns the first fault that has been met, or "" if there was none.
  const std::string &damage() const { return Damage; }

private:
  void open(llvm::MemoryBufferRef File);
  void addSources(llvm::DWARFUnit &Unit);
  void runGuarded(llvm::function_ref<void()> Read);
  void noteDamage(llvm::Error Err);

  std::unique_ptr<llvm::object::ObjectFile> Elf;
  std::unique_ptr<llvm::DWARFContext> Dwarf;
  llvm::SmallPtrSet<llvm::DWARFUnit *, 4> UnitsSeen;
  llvm::StringMap<std::vector<CompiledSource>> Sources;
  std::string Damage;
  bool HasStaticScopes = false;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODE_DEBUGINFO_H
