//===- OverwriteGuard.cpp - Files that no output may replace --------------===//

#include "Support/Files/OverwriteGuard.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace sqtt;
namespace fs = sys::fs;

void OverwriteGuard::addInput(const Twine &Path, StringLiteral Role) {
  fs::file_status Status;
  if (!(Path.str() == "-" ? fs::status(fs::getStdinHandle(), Status)
                          : fs::status(Path, Status)) &&
      fs::is_regular_file(Status))
    Roles.try_emplace(Status.getUniqueID(), Role);
}

StringRef OverwriteGuard::roleOf(const Twine &Path) const {
  fs::UniqueID Id;
  auto It = fs::getUniqueID(Path, Id) ? Roles.end() : Roles.find(Id);
  return It == Roles.end() ? "" : It->second;
}

bool OverwriteGuard::isInput(const Twine &Path) const {
  return !roleOf(Path).empty();
}

Error OverwriteGuard::checkNotInput(StringRef Path) const {
  StringRef Role = roleOf(Path);
  if (Role.empty())
    return Error::success();
  return createFileError(
      Path, createStringError("it is " + Role + "; choose another output"));
}

Error OverwriteGuard::checkOutput(StringRef Path,
                                  ArrayRef<FileKind> Replaceable) const {
  if (Path.empty() || Path == "-")
    return Error::success();
  if (Error Err = checkNotInput(Path))
    return Err;
  std::optional<FileKind> Kind = kindOfFile(Path);
  if (!Kind || is_contained(Replaceable, *Kind))
    return Error::success();
  return refuseToReplace(Path, *Kind);
}

Error sqtt::refuseToReplace(StringRef Path, FileKind Kind) {
  return createFileError(
      Path, createStringError("it is " + describe(Kind) +
                              ", which this output would replace. Is the "
                              "output's name missing? If not, remove the file "
                              "first"));
}
