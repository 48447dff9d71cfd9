//===- Assembler.h - Text to machine code -----------------------*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_ASSEMBLER_H
#define SQTT_LIB_REWRITE_ASSEMBLER_H

#include "Assembly/AsmSequence.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace sqtt::rewrite {

/// Ends the reach of the labels before it, so that others may have their names.
constexpr char EndOfBlock[] = "\n.end\n";

/// Markers repeat the same few lines, so LLVM assembles each line only once.
class Assembler {
public:
  explicit Assembler(Target Arch) : Arch(Arch) {}

  /// Replaces each text by its machine code. A text has an instruction or a
  /// label on each line, and each block of it that has labels ends with
  /// EndOfBlock.
  llvm::Error assemble(llvm::ArrayRef<std::string *> Texts);

private:
  using Encoding = llvm::StringMapEntry<std::string>;

  llvm::Error encode(llvm::ArrayRef<Encoding *> Lines);

  Target Arch;
  llvm::StringMap<std::string> Encodings;
};

/// Sets the offset of the branch at \p Branch, for a target that lies \p
/// Distance bytes after the branch's start.
void setBranchDistance(char *Branch, int64_t Distance);

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_ASSEMBLER_H
