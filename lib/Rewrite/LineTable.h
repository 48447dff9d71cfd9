//===- LineTable.h - Source lines for the new code --------------*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_LINETABLE_H
#define SQTT_LIB_REWRITE_LINETABLE_H

#include "Capture/Code/DebugInfo.h"
#include "Rewrite/ElfEditor.h"

namespace sqtt::rewrite {

/// Adds a unit of DWARF that gives each new instruction the file and the line
/// of its original, for tools that do not read the map of origins. It adds
/// nothing if the original has no lines.
llvm::Error addLineTable(ElfEditor &Elf, const NewCode &Code,
                         const CodeImage &Original, DebugInfo &Debug);

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_LINETABLE_H
