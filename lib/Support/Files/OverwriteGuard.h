//===- OverwriteGuard.h - Files that no output may replace ------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_FILES_OVERWRITEGUARD_H
#define SQTT_LIB_SUPPORT_FILES_OVERWRITEGUARD_H

#include "Support/Files/FileKind.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem/UniqueID.h"
#include <map>

namespace sqtt {

/// Knows the inputs of a command by their identity on disk, so that links and
/// other spellings of a path make no difference.
class OverwriteGuard {
public:
  /// Records an input. \p Role completes the message "it is ...". The path `-`
  /// stands for the file behind standard input. Anything but a regular file is
  /// ignored, since it cannot be lost.
  void addInput(const llvm::Twine &Path, llvm::StringLiteral Role = "an input");

  bool isInput(const llvm::Twine &Path) const;
  /// Fails if \p Path is an input.
  llvm::Error checkNotInput(llvm::StringRef Path) const;
  /// Fails if \p Path is an input, or holds a known kind of file that is not
  /// among \p Replaceable. When a user forgets the name after `-o`, the first
  /// file of a glob takes its place, and is then not among the inputs.
  llvm::Error checkOutput(llvm::StringRef Path,
                          llvm::ArrayRef<FileKind> Replaceable = {}) const;

private:
  llvm::StringRef roleOf(const llvm::Twine &Path) const;

  std::map<llvm::sys::fs::UniqueID, llvm::StringRef> Roles;
};

/// Returns the error for an output that would replace a file of that kind.
llvm::Error refuseToReplace(llvm::StringRef Path, FileKind Kind);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_FILES_OVERWRITEGUARD_H
