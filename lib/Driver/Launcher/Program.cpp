//===- Program.cpp - Command lines, and how to run them -------------------===//

#include "Driver/Launcher/Program.h"
#include "Driver/Launcher/Files.h"
#include "Driver/Launcher/Settings.h"
#include "Support/Files/TemporaryFolder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"
#include <atomic>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace sqtt;

CommandLine sqtt::concatenate(CommandLine Head, ArrayRef<std::string> Tail) {
  append_range(Head, Tail);
  return Head;
}

Expected<CommandLine>
sqtt::expandResponseFiles(ArrayRef<std::string> Arguments) {
  BumpPtrAllocator Allocator;
  SmallVector<const char *> Expanded;
  for (const std::string &Argument : Arguments)
    Expanded.push_back(Argument.c_str());
  if (Error Err = cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
                      .expandResponseFiles(Expanded))
    return Err;
  return CommandLine(Expanded.begin(), Expanded.end());
}

std::vector<CommandLine> sqtt::parseJobs(StringRef Listing) {
  // A job is a line of quoted arguments, each after a space. An argument may be
  // empty or hold a line break, so LLVM's tokeniser does not suit.
  std::vector<CommandLine> Jobs;
  for (; !Listing.empty(); Listing = Listing.split('\n').second) {
    CommandLine Job;
    while (Listing.consume_front(" \"")) {
      std::string &Argument = Job.emplace_back();
      while (!Listing.empty() && !Listing.consume_front("\"")) {
        Listing.consume_front("\\");
        Argument += Listing.substr(0, 1);
        Listing = Listing.substr(1);
      }
    }
    if (Job.size() > 1)
      Jobs.push_back(std::move(Job));
  }
  return Jobs;
}

std::vector<StringRef> sqtt::environment() {
  std::vector<StringRef> Entries;
  for (char **Entry = environ; *Entry; ++Entry)
    Entries.emplace_back(*Entry);
  return Entries;
}

/// LLVM starts a program only by its path.
static std::string findProgram(const std::string &Name) {
  ErrorOr<std::string> Path = sys::findProgramByName(Name);
  return Path ? *Path : Name;
}

/// Passes \p Signal on to \p Child, and gives it a moment to remove its files.
static void stopChild(pid_t Child, int Signal) {
  constexpr int MaxMilliseconds = 300;
  if (!Child || kill(Child, Signal) != 0)
    return;
  for (int Waited = 0;
       Waited < MaxMilliseconds && waitpid(Child, nullptr, WNOHANG) == 0;
       ++Waited)
    poll(nullptr, 0, /*timeout=*/1);
}

/// Is like sys::ExecuteAndWait, but a signal that ends the launcher ends the
/// program first.
static int execute(const CommandLine &Command,
                   std::optional<ArrayRef<StringRef>> Variables,
                   ArrayRef<std::optional<StringRef>> Redirects,
                   std::string &Failure) {
  std::atomic<pid_t> Running = 0;
  SignalCleanup Cleanup([&](int Signal) { stopChild(Running, Signal); });
  sys::ProcessInfo Child = sys::ExecuteNoWait(
      findProgram(Command.front()), to_vector_of<StringRef>(Command), Variables,
      Redirects, 0, &Failure);
  Running = Child.Pid;
  return Child.Pid ? sys::Wait(Child, std::nullopt, &Failure).ReturnCode : -1;
}

Expected<ProgramResult> sqtt::runProgram(const CommandLine &Command,
                                         StringRef ExtraVariable) {
  TemporaryFolder Scratch;
  if (Error Err = Scratch.create())
    return Err;
  std::string Log = Scratch.path() + "/output.log";

  std::vector<StringRef> Variables = environment();
  erase_if(Variables, [&](StringRef Entry) {
    StringRef Name = Entry.split('=').first;
    return isSetting(Name) || Name == ExtraVariable.split('=').first;
  });
  if (!ExtraVariable.empty())
    Variables.push_back(ExtraVariable);
  std::string Failure;
  int Status = execute(Command, Variables,
                       {StringRef(), StringRef(Log), StringRef(Log)}, Failure);
  // There is no log if the program could not be started.
  std::string Output = expectedToOptional(readFile(Log)).value_or("");

  // Clang reports what befell its own children in the system's words.
  for (StringRef Cause : {strsignal(SIGKILL), strsignal(SIGTERM),
                          strsignal(SIGINT), strsignal(SIGHUP),
                          strerror(ENOSPC), strerror(EDQUOT), strerror(ENOMEM)})
    if (Status != 0 &&
        (Failure == Cause || StringRef(Output).contains((": " + Cause).str())))
      return createStringError(Command.front() + " could not finish: " + Cause);
  return ProgramResult{Status == 0, Output + Failure};
}

Expected<int> sqtt::runInForeground(const CommandLine &Command,
                                    std::optional<StringRef> OutputPath) {
  std::string Failure;
  int Status = execute(Command, std::nullopt,
                       {std::nullopt, OutputPath, std::nullopt}, Failure);
  if (Status < 0)
    return createStringError(Command.front() + " could not finish: " + Failure);
  return Status;
}

Error sqtt::replaceProcess(CommandLine Command) {
  std::vector<char *> Argv(Command.size() + 1);
  transform(Command, Argv.begin(),
            [](std::string &Argument) { return Argument.data(); });
  execvp(Argv.front(), Argv.data());
  std::error_code EC = errnoAsErrorCode();
  return createStringError("cannot run " + Command.front() + ": " +
                           EC.message());
}
