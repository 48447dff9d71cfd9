//===- Invocation.h - One run of sqtt-opt, on either language ---*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_OPT_INVOCATION_H
#define SQTT_TOOLS_SQTT_OPT_INVOCATION_H

#include "Support/FileKind.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace sqtt {

class Invocation {
public:
  /// Looks at the input, because its language decides what the flags are.
  Invocation(int Argc, char **Argv);

  /// Reads \p Path and calls \p Work on it, under a guard against crashes. That
  /// returns whether it succeeded; a failure without an Error has been printed.
  /// Returns the exit status.
  int process(
      llvm::StringRef Path,
      llvm::function_ref<llvm::Expected<bool>(llvm::MemoryBufferRef)> Work);

  /// Fails if the output, or a file of remarks or the like, would replace a
  /// file that the run reads, or one of a kind that is not \p Replaceable.
  llvm::Error checkOutputs(llvm::ArrayRef<FileKind> Replaceable) const;

  /// With response files expanded, and without `--mlir`.
  llvm::SmallVector<const char *> Arguments;
  bool IsMlir = false;

private:
  llvm::StringRef findInput() const;
  std::error_code read(llvm::StringRef Path);

  llvm::BumpPtrAllocator Storage;
  std::vector<std::string> ResponseFiles;
  std::string PathRead;
  std::unique_ptr<llvm::MemoryBuffer> Content;
};

int runOnLlvm(Invocation &Call);
int runOnMlir(Invocation &Call);

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_OPT_INVOCATION_H
