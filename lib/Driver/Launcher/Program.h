//===- Program.h - Command lines, and how to run them -----------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_LAUNCHER_PROGRAM_H
#define SQTT_LIB_DRIVER_LAUNCHER_PROGRAM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace sqtt {

/// A program and its arguments, or some of them.
using CommandLine = std::vector<std::string>;

CommandLine concatenate(CommandLine Head, llvm::ArrayRef<std::string> Tail);

/// Replaces each `@FILE` in \p Arguments with the arguments in that file.
llvm::Expected<CommandLine>
expandResponseFiles(llvm::ArrayRef<std::string> Arguments);

/// The jobs in \p Listing, which is what `clang -###` has printed.
std::vector<CommandLine> parseJobs(llvm::StringRef Listing);

/// The environment as `VARIABLE=value`.
std::vector<llvm::StringRef> environment();

struct ProgramResult {
  bool HasSucceeded = false;
  /// Standard output and standard error together.
  std::string Output;
};

/// Runs \p Command and captures its output. The program does not see the
/// settings of the passes, and gets \p ExtraVariable, which has the form
/// `VARIABLE=value`. It is an error if the program was stopped from outside or
/// ran out of room, since that says nothing about the next run.
llvm::Expected<ProgramResult> runProgram(const CommandLine &Command,
                                         llvm::StringRef ExtraVariable = "");

/// Runs \p Command on this process's streams, and returns its exit status. With
/// \p OutputPath, its standard output goes to that file.
llvm::Expected<int>
runInForeground(const CommandLine &Command,
                std::optional<llvm::StringRef> OutputPath = std::nullopt);

/// Runs \p Command in place of this process. It returns only on failure.
llvm::Error replaceProcess(CommandLine Command);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_PROGRAM_H
