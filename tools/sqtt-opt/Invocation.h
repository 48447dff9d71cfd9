//===- Invocation.h - One run of sqtt-opt, on either language ---*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_OPT_INVOCATION_H
#define SQTT_TOOLS_SQTT_OPT_INVOCATION_H

#include "Support/Files/FileKind.h"
#include "sqtt/Driver/Driver.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/MemoryBuffer.h"

namespace sqtt {

class Invocation {
public:
  /// Looks at the input, because its language decides what the flags are.
  Invocation(int Argc, char **Argv);

  /// The content of the input at \p Path. It ends the process on failure.
  llvm::MemoryBufferRef readInput(llvm::StringRef Path);

  /// Fails if the output, or a file of remarks or the like, would replace a
  /// file that the run reads, or one of a kind that is not \p Replaceable.
  llvm::Error checkOutputs(llvm::ArrayRef<FileKind> Replaceable) const;

  /// The command line, with response files expanded and without `--mlir`.
  llvm::SmallVector<const char *> Arguments;
  bool IsMlir = false;

private:
  llvm::StringRef guessInputPath() const;
  std::error_code readOnce(llvm::StringRef Path);

  llvm::BumpPtrAllocator Allocator;
  std::vector<std::string> ResponseFiles;
  std::string InputPath;
  std::unique_ptr<llvm::MemoryBuffer> Input;
};

/// Prints `sqtt-opt: LOCATION: error: TEXT`, or the like.
void printMessage(const DriverMessage &Message);

/// Ends the process with status 1. It runs no destructors, since LLVM may have
/// crashed.
[[noreturn]] void exitWithFailure();

/// If \p Err is a failure, prints it and ends the process.
void exitOnError(llvm::Error Err);

/// Each parses the flags of its language, and returns the exit status.
int runOnLlvm(Invocation &Run);
int runOnMlir(Invocation &Run);

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_OPT_INVOCATION_H
