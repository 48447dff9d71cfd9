//===- Commands.h - The commands that are not views -------------*- C++ -*-===//

#ifndef SQTT_LIB_COMMAND_COMMANDS_H
#define SQTT_LIB_COMMAND_COMMANDS_H

#include "Command/Selection.h"

namespace sqtt {

Command diffCommand();
Command reportCommand();
Command exportCommand();
Command profileCommand();

} // namespace sqtt

#endif // SQTT_LIB_COMMAND_COMMANDS_H
