//===- SourceFiles.h - The files that line tables name ----------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_SOURCEFILES_H
#define SQTT_LIB_EXPORT_SOURCEFILES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

namespace sqtt {

struct SourceOptions {
  /// Old and new beginnings of paths. The first that leads to a file counts.
  std::vector<std::pair<std::string, std::string>> Moves;
  bool IsOff = false;
};

/// Looks where the user says, then among the copies that rocprofv3 made, which
/// are the source that ran, and then at the path itself. Only regular files are
/// read.
class SourceFiles {
public:
  static constexpr uint64_t MaxBytes = 64 << 20;

  explicit SourceFiles(llvm::StringRef ViewerFolder,
                       SourceOptions Options = {});

  /// Empty if it cannot be read.
  llvm::StringRef text(const std::string &Path);
  /// Without the space around it. Lines count from 1.
  llvm::StringRef line(const std::string &Path, unsigned Number);
  /// After text(): where it was found, and whether it was passed over for its
  /// size.
  llvm::StringRef placeOf(const std::string &Path) { return Files[Path].Place; }
  bool isTooLarge(const std::string &Path) { return Files[Path].IsTooLarge; }
  /// Those that were asked for in vain.
  std::vector<std::string> missing() const;

  /// The keys that lead to a file in `snapshots.json`.
  static llvm::SmallVector<llvm::StringRef> keysOf(llvm::StringRef Path);

private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> Buffer;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
    std::string Place;
    bool IsTooLarge = false;
  };
  std::vector<std::string> placesOf(const std::string &Path) const;

  std::string Folder;
  SourceOptions Options;
  llvm::json::Object Copies;
  std::map<std::string, File> Files;
};

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_SOURCEFILES_H
