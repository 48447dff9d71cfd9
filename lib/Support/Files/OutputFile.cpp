//===- OutputFile.cpp - Write a file, whole or not at all -----------------===//

#include "Support/Files/OutputFile.h"
#include "Support/ProgressLine.h"
#include "Support/SignalCleanup.h"
#include "sqtt/Support/Signals.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include <unistd.h>

using namespace llvm;
using namespace sqtt;

using Writer = function_ref<Error(raw_ostream &)>;

static Error cannotWrite(StringRef Path, std::error_code Status) {
  if (!Status)
    return Error::success();
  return createFileError(
      Path == "-" ? "<stdout>" : Path,
      createStringError("cannot write: " + Status.message()));
}

static Error writeStream(StringRef Path, raw_fd_ostream &OS, Writer Write) {
  Error Result = Write(OS);
  OS.flush();
  std::error_code Status = OS.error();
  OS.clear_error();
  return joinErrors(std::move(Result), cannotWrite(Path, Status));
}

static bool isStandardOutput(StringRef Path) {
  return Path == "-" || Path == "/dev/stdout";
}

static Error writeInPlace(StringRef Path, Writer Write) {
  std::error_code Status;
  raw_fd_ostream OS(Path, Status);
  if (Status)
    return cannotWrite(Path, Status);
  auto Watcher = ProgressLine::makeWayFor(OS, isStandardOutput(Path));
  return writeStream(Path, OS, Write);
}

static Error replaceFile(StringRef Path, Writer Write) {
  // Write through a link, not over it.
  SmallString<128> Real;
  if (sys::fs::real_path(Path, Real))
    Real = Path;
  else if (std::error_code Status =
               sys::fs::access(Real, sys::fs::AccessMode::Write))
    return cannotWrite(Path, Status);
  // LLVM's TempFile would also replace each `%` in the names of the folders.
  SmallString<128> Name, Temporary = sys::path::parent_path(Real);
  sys::fs::createUniquePath(".sqtt-%%%%%%%%", Name, /*MakeAbsolute=*/false);
  sys::path::append(Temporary, Name);
  int Descriptor = -1;
  std::optional<SignalCleanup> Cleanup;
  {
    DeferredSignals Deferred;
    if (std::error_code Status = sys::fs::openFileForWrite(
            Temporary, Descriptor, sys::fs::CD_CreateNew, sys::fs::OF_None,
            sys::fs::exists(Real) ? 0600 : 0666))
      return cannotWrite(Path, Status);
    // This is for a crash, or for a pipe that was closed.
    if (handlesSignals())
      sys::RemoveFileOnSignal(Temporary);
    Cleanup.emplace([Name = Temporary.c_str()](int) { ::unlink(Name); });
  }
  FileRemover Remover(Temporary);
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  if (Error Err = writeStream(Path, OS, Write))
    return Err;
  DeferredSignals Deferred;
  std::error_code Status = copyPermissions(Real, Temporary);
  return cannotWrite(Path, Status ? Status : sys::fs::rename(Temporary, Real));
}

std::error_code sqtt::copyPermissions(const Twine &Source,
                                      const Twine &Target) {
  sys::fs::file_status Model;
  if (sys::fs::status(Source, Model))
    return {};
  sys::fs::perms Mode = Model.permissions() & sys::fs::all_all;
  // The rights of one group must not pass to another.
  if (::chown(Target.str().c_str(), static_cast<uid_t>(-1), Model.getGroup()))
    Mode &= ~sys::fs::group_all;
  sys::fs::file_status Present;
  if (!sys::fs::status(Target, Present) && Present.permissions() == Mode)
    return {};
  return sys::fs::setPermissions(Target, Mode);
}

Error sqtt::writeOutput(StringRef Path, Writer Write) {
  bool IsStream = isStandardOutput(Path) ||
                  (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path));
  return IsStream ? writeInPlace(Path, Write) : replaceFile(Path, Write);
}

Error sqtt::writeOutput(StringRef Path, StringRef Bytes) {
  return writeOutput(Path, [&](raw_ostream &OS) {
    OS << Bytes;
    return Error::success();
  });
}
