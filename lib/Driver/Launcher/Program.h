//===- Program.h - Run a program for its output -----------------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_LAUNCHER_PROGRAM_H
#define SQTT_LIB_DRIVER_LAUNCHER_PROGRAM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace sqtt {

struct ProgramResult {
  bool HasSucceeded = false;
  /// Standard output and standard error together.
  std::string Output;
};

/// The environment as `VARIABLE=value`.
std::vector<llvm::StringRef> environment();

/// Runs \p Words, the first of which is a path, without the settings of the
/// passes and with \p ExtraVariable. It is an error if the program was stopped
/// from outside or ran out of room, since that says nothing about the next run.
llvm::Expected<ProgramResult> runProgram(llvm::ArrayRef<std::string> Words,
                                         llvm::StringRef ExtraVariable = "");

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_PROGRAM_H
