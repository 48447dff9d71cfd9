//===- OutputFile.cpp - Write a file, whole or not at all -----------------===//

#include "Support/OutputFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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

static Error writeInPlace(StringRef Path, Writer Write) {
  std::error_code Status;
  raw_fd_ostream OS(Path, Status);
  return Status ? cannotWrite(Path, Status) : writeStream(Path, OS, Write);
}

static Error replaceFile(StringRef Path, Writer Write) {
  // Write through a link, not over it.
  SmallString<128> Real;
  if (sys::fs::real_path(Path, Real))
    Real = Path;
  else if (std::error_code Status =
               sys::fs::access(Real, sys::fs::AccessMode::Write))
    return cannotWrite(Path, Status);
  SmallString<128> Model = sys::path::parent_path(Real);
  sys::path::append(Model, ".sqtt-%%%%%%%%");
  Expected<sys::fs::TempFile> Temporary = sys::fs::TempFile::create(Model);
  if (!Temporary)
    return cannotWrite(Path, errorToErrorCode(Temporary.takeError()));
  raw_fd_ostream OS(Temporary->FD, /*shouldClose=*/false);
  if (Error Why = writeStream(Path, OS, Write)) {
    consumeError(Temporary->discard());
    return Why;
  }
  return cannotWrite(Path, errorToErrorCode(Temporary->keep(Real)));
}

Error sqtt::writeOutput(StringRef Path, Writer Write) {
  bool IsStream = Path == "-" || Path == "/dev/stdout" ||
                  (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path));
  return IsStream ? writeInPlace(Path, Write) : replaceFile(Path, Write);
}

Error sqtt::writeOutput(StringRef Path, StringRef Bytes) {
  return writeOutput(Path, [&](raw_ostream &OS) {
    OS << Bytes;
    return Error::success();
  });
}
