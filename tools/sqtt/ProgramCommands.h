//===- ProgramCommands.h - The commands that need a process -----*- C++ -*-===//
//
// These write to the standard streams themselves, or handle signals, so the
// library does not offer them.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TOOLS_SQTT_PROGRAMCOMMANDS_H
#define SQTT_TOOLS_SQTT_PROGRAMCOMMANDS_H

#include "sqtt/Command/Command.h"

namespace sqtt {

Command recordCommand();
Command dumpCommand();
Command funcmapCommand();
Command instrumentCommand();
Command schemaCommand();

/// Those, and the library's.
llvm::ArrayRef<CommandEntry> allCommands();
/// Creates a command. If it has a result, it gets the flags for its format.
Command createCommand(const CommandEntry &Entry);

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_PROGRAMCOMMANDS_H
