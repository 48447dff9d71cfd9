//===- DebugInfo.h - The source lines of a code object ----------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_DEBUGINFO_H
#define SQTT_LIB_CAPTURE_DEBUGINFO_H

#include "Capture/CodeText.h"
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

/// What a line table says of a source file's contents, as it was compiled.
struct CompiledSource {
  /// Its MD5. DWARF 5 has one if every file of the unit has.
  std::optional<std::array<uint8_t, 16>> Checksum;
  /// The text itself, with -gembed-source. It lasts as long as the DebugInfo.
  llvm::StringRef Text;
};

/// Reads DWARF as it is asked for. Damage costs lines, and never the run.
class DebugInfo {
public:
  explicit DebugInfo(llvm::MemoryBufferRef File);
  ~DebugInfo();

  /// The innermost first. \p Code runs from \p Address to its section's end.
  std::vector<SourceFrame> frames(uint64_t Address, Bytes Code);
  /// For a path that frames() gave: one entry for each unit that names it.
  std::vector<CompiledSource> compiledSources(llvm::StringRef Path) const {
    return Sources.lookup(Path);
  }
  /// The first fault that was met so far; empty if there was none.
  const std::string &damage() const { return Damage; }

private:
  void open(llvm::MemoryBufferRef File);
  void addSources(llvm::DWARFUnit &Unit);
  void runGuarded(llvm::function_ref<void()> Read);
  void noteDamage(llvm::Error Why);

  std::unique_ptr<llvm::object::ObjectFile> Elf;
  std::unique_ptr<llvm::DWARFContext> Dwarf;
  llvm::SmallPtrSet<llvm::DWARFUnit *, 4> UnitsSeen;
  llvm::StringMap<std::vector<CompiledSource>> Sources;
  std::string Damage;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_DEBUGINFO_H
