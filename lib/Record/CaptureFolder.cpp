//===- CaptureFolder.cpp - A folder that holds one run alone --------------===//

#include "Record/CaptureFolder.h"
#include "Capture/Files/FileNames.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace sqtt;
namespace fs = sys::fs;

static bool isEmptyFolder(StringRef Path) {
  std::error_code Status;
  return fs::directory_iterator(Path, Status) == fs::directory_iterator() &&
         !Status;
}

/// Fails with `file_exists` if anything has that name.
static std::error_code create(StringRef Path, bool IsDryRun) {
  fs::file_status Status;
  if (!fs::status(Path, Status, /*follow=*/false))
    return std::make_error_code(std::errc::file_exists);
  return IsDryRun ? std::error_code()
                  : fs::create_directories(Path, /*IgnoreExisting=*/false,
                                           fs::all_all);
}

Expected<CaptureFolder> CaptureFolder::claim(StringRef Name, IfTaken Taken,
                                             bool IsDryRun) {
  if (Name.empty())
    return createStringError("-o needs the name of a folder");
  StringRef Stem = Name.rtrim('/').empty() ? Name : Name.rtrim('/');
  for (unsigned Number = 1;; ++Number) {
    CaptureFolder Folder;
    Folder.Name = Number == 1 ? Stem.str() : (Stem + "-" + Twine(Number)).str();
    SmallString<256> Path(Folder.Name);
    if (std::error_code Status = fs::make_absolute(Path))
      return createFileError(Folder.Name, Status);
    sys::path::remove_dots(Path);
    Folder.Absolute = Path.str();
    if (Regex(R"(%[a-z_0-9]+%|\{[A-Za-z_0-9]+\})").match(Path))
      return createFileError(
          Path,
          createStringError("rocprofv3 would replace the %word% or "
                            "{word} in this path; choose another with -o"));
    std::error_code Status = create(Path, IsDryRun);
    Folder.IsNew = !Status && !IsDryRun;
    if (Status && Status != std::errc::file_exists)
      return createFileError(Folder.Name, Status);
    // An empty folder that the user did not name may be that of a run which
    // has just begun.
    if (!Status || (Taken == IfTaken::Fail && isEmptyFolder(Path)))
      return Folder;
    if (Taken == IfTaken::Fail)
      return createFileError(
          Folder.Name,
          createStringError("it is not an empty folder, and a capture is never "
                            "mixed with other files; choose another with -o"));
  }
}

bool CaptureFolder::holdsTraces() const {
  std::error_code Status;
  for (fs::recursive_directory_iterator
           File(Absolute, Status, /*follow_symlinks=*/false),
       End;
       File != End && !Status; File.increment(Status))
    if (hasTraceExtension(sys::path::filename(File->path())))
      return true;
  return false;
}

void CaptureFolder::release() const {
  // Removing a folder that holds anything fails, as it should.
  if (IsNew)
    std::ignore = fs::remove(Absolute);
}
