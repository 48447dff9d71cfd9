//===- Program.cpp - Run a program for its output -------------------------===//

#include "Driver/Launcher/Program.h"
#include "Driver/Launcher/Files.h"
#include "Driver/Launcher/Settings.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <cstring>
#include <unistd.h>

using namespace llvm;
using namespace sqtt;

std::vector<StringRef> sqtt::environment() {
  std::vector<StringRef> Entries;
  for (char **Entry = environ; *Entry; ++Entry)
    Entries.emplace_back(*Entry);
  return Entries;
}

Expected<ProgramResult> sqtt::runProgram(ArrayRef<std::string> Words,
                                         StringRef ExtraVariable) {
  SmallString<128> Log;
  if (std::error_code Status =
          sys::fs::createTemporaryFile("sqtt-cc", "log", Log))
    return createStringError("cannot make a temporary file: " +
                             Status.message());
  FileRemover RemoveLog(Log);

  std::vector<StringRef> Variables = environment();
  erase_if(Variables,
           [](StringRef Entry) { return isSetting(Entry.split('=').first); });
  if (!ExtraVariable.empty())
    Variables.push_back(ExtraVariable);
  std::string Failure;
  int Status = sys::ExecuteAndWait(
      Words.front(), to_vector_of<StringRef>(Words), Variables,
      {StringRef(), Log.str(), Log.str()}, 0, 0, &Failure);
  Expected<std::string> Output = readFile(Log);
  if (!Output)
    return Output.takeError();
  ProgramResult Result{Status == 0, *Output + Failure};

  // Clang reports what befell its own children in the system's words.
  for (StringRef Cause : {strsignal(SIGKILL), strsignal(SIGTERM),
                          strsignal(SIGINT), strsignal(SIGHUP),
                          strerror(ENOSPC), strerror(EDQUOT), strerror(ENOMEM)})
    if (Status != 0 &&
        (Failure == Cause || StringRef(*Output).contains((": " + Cause).str())))
      return createStringError(Words.front() + " could not finish: " + Cause);
  return Result;
}
