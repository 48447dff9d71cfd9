//===- Linker.cpp - From an object file to a code object ------------------===//

#include "Conversion/Linker.h"
#include "Support/Files/TemporaryFolder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

Expected<SmallVector<char, 0>> sqtt::linkCodeObject(StringRef Object,
                                                    StringRef Toolkit) {
  std::string InToolkit = (Toolkit + "/llvm/bin").str();
  ErrorOr<std::string> Linker = sys::findProgramByName("ld.lld", {InToolkit});
  for (StringRef Name : {"ld.lld-22", "ld.lld"})
    if (!Linker)
      Linker = sys::findProgramByName(Name);
  if (!Linker)
    return createStringError("ld.lld is neither in '" + InToolkit +
                             "' nor on the PATH");

  TemporaryFolder Scratch;
  if (Error Err = Scratch.create())
    return Err;
  std::string ObjectPath = Scratch.path() + "/kernel.o",
              LinkedPath = Scratch.path() + "/kernel.hsaco",
              LogPath = Scratch.path() + "/log";
  if (std::error_code Status = sys::writeFileWithEncoding(ObjectPath, Object))
    return createFileError(ObjectPath, Status);
  bool HasFailed = sys::ExecuteAndWait(
      *Linker, {"ld.lld", "-shared", ObjectPath, "-o", LinkedPath},
      std::nullopt, {{}, {}, LogPath});
  auto Result = MemoryBuffer::getFile(HasFailed ? LogPath : LinkedPath);
  if (HasFailed || !Result)
    return createStringError(
        "'" + *Linker + "' failed: " +
        (Result ? (*Result)->getBuffer().trim() : "it wrote nothing"));
  return to_vector<0>((*Result)->getBuffer());
}
