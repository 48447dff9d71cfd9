//===- StagedFolder.h - Files that appear all at once -----------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_STAGEDFOLDER_H
#define SQTT_LIB_SUPPORT_STAGEDFOLDER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <mutex>

namespace sqtt {

/// Gathers files in a hidden folder within the target, and then moves them out.
class StagedFolder {
public:
  explicit StagedFolder(llvm::StringRef Path) : Path(Path) {}
  /// Removes all that was not committed.
  ~StagedFolder();

  llvm::Error open();
  /// May be called from several threads. commit() reports a failure.
  void write(const llvm::Twine &Name,
             llvm::function_ref<void(llvm::raw_ostream &)> Fill);
  /// Files for which \p IsOutdated holds are removed. It is an error if any
  /// other file has the name of a new one.
  llvm::Error commit(llvm::function_ref<bool(llvm::StringRef Name)> IsOutdated);

private:
  llvm::Error fail(const llvm::Twine &Name, std::error_code Status) const;

  std::string Path, Stage;
  /// The target and those above it that did not exist, the deepest first.
  std::vector<std::string> MadeFolders;
  std::mutex Lock;
  std::vector<std::string> Names;
  std::string FailedName;
  std::error_code Failure;
};

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_STAGEDFOLDER_H
