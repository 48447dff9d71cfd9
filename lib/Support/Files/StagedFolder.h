//===- StagedFolder.h - Files that appear all at once -----------*- C++ -*-===//
//
// The folder keeps a manifest: a hidden file with the hash and the name of each
// file that we wrote. A later run replaces or removes a file only while it
// still has that hash, so a name alone never costs a user a file.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_SUPPORT_FILES_STAGEDFOLDER_H
#define SQTT_LIB_SUPPORT_FILES_STAGEDFOLDER_H

#include "Support/Files/OverwriteGuard.h"
#include "Support/Files/TemporaryFolder.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"
#include <deque>
#include <mutex>

namespace sqtt {

/// Gathers files in a hidden folder within the target, and then moves them out.
/// A signal that ends the process first removes that folder.
class StagedFolder {
public:
  /// \p Writer is a word that identifies the command. Commands with different
  /// words may share a folder, and leave each other's files alone.
  StagedFolder(llvm::StringRef Path, llvm::StringRef Writer)
      : Path(Path), ManifestName((".written-by-sqtt-" + Writer).str()) {}
  /// Removes every file that was not committed.
  ~StagedFolder();

  llvm::Error open();
  /// Stages one file, whose name must be new. Several threads may call this,
  /// and commit() reports any failure.
  void write(const llvm::Twine &Name,
             llvm::function_ref<void(llvm::raw_ostream &)> Fill);
  /// Replaces the earlier output, except for the inputs in \p Guard. It is an
  /// error, and nothing changes, if a new file has the name of an input, of a
  /// link, or of a file that we did not write.
  llvm::Error commit(const OverwriteGuard &Guard);

private:
  struct Entry {
    llvm::StringRef Name;
    uint64_t Hash = 0;

    bool operator<(const Entry &Other) const { return Name < Other.Name; }
  };
  /// An export may have a file for each of a million waves, so this is small.
  using Manifest = std::deque<Entry>;

  void removeMadeFolders() const;
  llvm::Error fail(const llvm::Twine &Name, std::error_code Status) const;
  /// Returns the files of the earlier output that have not changed since.
  Manifest readUnchanged();
  llvm::Error checkReplaceable(const std::string &Name, bool IsOurs,
                               const OverwriteGuard &Guard) const;
  std::error_code moveOut(const std::string &Name) const;

  std::string Path, ManifestName;
  /// The target folder and its parents, if open() made them, the deepest first.
  std::vector<std::string> MadeFolders;
  std::optional<SignalCleanup> Cleanup;
  std::unique_ptr<TemporaryFolder> Stage = std::make_unique<TemporaryFolder>();
  std::mutex Lock;
  llvm::BumpPtrAllocator Names;
  Manifest Written;
  std::string FailedName;
  std::error_code Failure;
};

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_FILES_STAGEDFOLDER_H
