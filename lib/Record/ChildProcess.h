//===- ChildProcess.h - Run an application to its end -----------*- C++ -*-===//

#ifndef SQTT_LIB_RECORD_CHILDPROCESS_H
#define SQTT_LIB_RECORD_CHILDPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace sqtt {

struct ChildResult {
  /// As a shell gives it: 128 more than the number of a fatal signal.
  int Status = 0;
  /// The signal that ended it, or 0.
  int FatalSignal = 0;
  /// The last signal that asked this process to stop meanwhile, or 0.
  int StopRequest = 0;
};

/// Runs \p Command, which begins with a program's path, on this process's
/// streams. A request to stop goes to the child, and is not obeyed here before
/// that has ended, because rocprofv3 writes its files as the application exits.
llvm::Expected<ChildResult> runToEnd(llvm::ArrayRef<std::string> Command);

/// \p Command as a POSIX shell reads it.
std::string shellCommand(llvm::ArrayRef<std::string> Command);

} // namespace sqtt

#endif // SQTT_LIB_RECORD_CHILDPROCESS_H
