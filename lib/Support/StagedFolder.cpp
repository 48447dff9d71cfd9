//===- StagedFolder.cpp - Files that appear all at once -------------------===//

#include "Support/StagedFolder.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;
using namespace sqtt;
namespace fs = sys::fs;

Error StagedFolder::fail(const Twine &Name, std::error_code Status) const {
  return createFileError(
      Path + Name, createStringError("cannot write: " + Status.message()));
}

Error StagedFolder::open() {
  for (StringRef Folder = Path; !Folder.empty() && !fs::exists(Folder);
       Folder = sys::path::parent_path(Folder))
    MadeFolders.push_back(Folder.str());
  SmallString<256> Absolute(Path), Made;
  std::error_code Status = fs::create_directories(Path, true, fs::all_all);
  if (!Status)
    Status = fs::make_absolute(Absolute);
  if (!Status)
    Status = fs::createUniqueDirectory(Absolute + "/.sqtt", Made);
  if (Status)
    return fail("", Status);
  Stage = Made.str();
  return Error::success();
}

StagedFolder::~StagedFolder() {
  if (!Stage.empty())
    std::ignore = fs::remove_directories(Stage);
  // This fails, as it should, once a folder has files.
  for (const std::string &Folder : MadeFolders)
    std::ignore = ::rmdir(Folder.c_str());
}

void StagedFolder::write(const Twine &Name,
                         function_ref<void(raw_ostream &)> Fill) {
  std::error_code Status;
  raw_fd_ostream OS((Stage + "/" + Name).str(), Status);
  if (!Status) {
    OS.SetBufferSize(1 << 16);
    Fill(OS);
    OS.close();
    Status = OS.error();
    OS.clear_error();
  }
  std::scoped_lock Guard(Lock);
  Names.push_back(Name.str());
  if (Status && !Failure)
    std::tie(FailedName, Failure) = std::pair(Name.str(), Status);
}

Error StagedFolder::commit(function_ref<bool(StringRef)> IsOutdated) {
  if (Failure)
    return fail("/" + FailedName, Failure);
  sort(Names);
  for (const std::string &Name : Names)
    if (fs::exists(Path + "/" + Name) && !IsOutdated(Name))
      return createFileError(
          Path + "/" + Name,
          createStringError("it exists, and sqtt did not write it; "
                            "choose another folder"));
  std::vector<std::string> Outdated;
  std::error_code Status;
  for (fs::directory_iterator It(Path, Status), End; It != End && !Status;
       It.increment(Status))
    if (StringRef Name = sys::path::filename(It->path());
        IsOutdated(Name) && !binary_search(Names, Name))
      Outdated.push_back(It->path());
  for (const std::string &Name : Names)
    if (!Status)
      Status = fs::rename(Stage + "/" + Name, Path + "/" + Name);
  for (const std::string &File : Outdated)
    if (!Status)
      Status = fs::remove(File);
  return Status ? fail("", Status) : Error::success();
}
