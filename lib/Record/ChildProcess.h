//===- ChildProcess.h - Run an application to its end -----------*- C++ -*-===//

#ifndef SQTT_LIB_RECORD_CHILDPROCESS_H
#define SQTT_LIB_RECORD_CHILDPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace sqtt {

struct ChildResult {
  /// The exit status as a shell gives it: a fatal signal's number plus 128.
  int Status = 0;
  /// The signal that ended the child, or 0.
  int FatalSignal = 0;
  /// The last signal that asked this process to stop meanwhile, or 0.
  int StopRequest = 0;
};

/// Runs \p Command, which begins with a program's path, on this process's
/// streams. A signal to stop is passed to the child, and is not obeyed here
/// until the child has ended, because rocprofv3 writes its files as the
/// application exits.
llvm::Expected<ChildResult> runToEnd(llvm::ArrayRef<std::string> Command);

/// Returns \p Command quoted for a POSIX shell.
std::string shellCommand(llvm::ArrayRef<std::string> Command);

} // namespace sqtt

#endif // SQTT_LIB_RECORD_CHILDPROCESS_H
