//===- ChildProcess.cpp - Run an application to its end -------------------===//

#include "Record/ChildProcess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"
#include <atomic>
#include <csignal>
#include <sys/wait.h>

using namespace llvm;
using namespace sqtt;

static std::atomic<pid_t> Child;
static std::atomic<int> StopRequest;

// The signals of a terminal's keys reach the child by themselves.
static void relaySignal(int Signal, siginfo_t *Info, void *) {
  StopRequest = Signal;
  if (pid_t Running = Child;
      Running && (Info->si_code != SI_KERNEL || Signal == SIGHUP))
    kill(Running, Signal);
}

namespace {
/// Passes signals on to the child for as long as it exists.
class SignalRelay {
public:
  SignalRelay() {
    struct sigaction Relay = {}, Default = {};
    Relay.sa_sigaction = relaySignal;
    Relay.sa_flags = SA_SIGINFO;
    for (auto &[Signal, OldAction] : Saved) {
      sigaction(Signal, nullptr, &OldAction);
      // This program ignores SIGXFSZ for its own files, and with SIGCHLD
      // ignored no status would come. Any other signal that is ignored, as
      // under nohup, stays ignored for the child.
      if (Signal == SIGXFSZ || Signal == SIGCHLD)
        sigaction(Signal, &Default, nullptr);
      else if (OldAction.sa_handler != SIG_IGN)
        sigaction(Signal, &Relay, nullptr);
    }
  }
  SignalRelay(const SignalRelay &) = delete;
  ~SignalRelay() {
    for (const auto &[Signal, OldAction] : Saved)
      sigaction(Signal, &OldAction, nullptr);
  }

private:
  std::pair<int, struct sigaction> Saved[6] = {{SIGINT, {}},  {SIGQUIT, {}},
                                               {SIGTERM, {}}, {SIGHUP, {}},
                                               {SIGXFSZ, {}}, {SIGCHLD, {}}};
};
} // namespace

Expected<ChildResult> sqtt::runToEnd(ArrayRef<std::string> Command) {
  StopRequest = 0;
  SignalRelay Relay;
  std::string Problem;
  sys::ProcessInfo Started =
      sys::ExecuteNoWait(Command.front(), to_vector_of<StringRef>(Command),
                         std::nullopt, {}, 0, &Problem);
  if (!Started.Pid)
    return createFileError(Command.front(), createStringError(Problem));
  // A request may have come before there was a child to pass it to.
  int EarlySignal = StopRequest;
  Child = Started.Pid;
  if (EarlySignal)
    kill(Started.Pid, EarlySignal);
  // sys::Wait does not say which signal ended a process.
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Started.Pid, &Status, 0);
  Child = 0;
  if (WIFSIGNALED(Status))
    return ChildResult{128 + WTERMSIG(Status), WTERMSIG(Status), StopRequest};
  return ChildResult{WEXITSTATUS(Status), 0, StopRequest};
}

// sys::printArg leaves backquotes, semicolons and patterns to the shell.
std::string sqtt::shellCommand(ArrayRef<std::string> Command) {
  std::vector<std::string> Words;
  for (StringRef Word : Command) {
    bool IsPlain = !Word.empty() && all_of(Word, [](char Byte) {
      return isAlnum(Byte) || StringRef("_-+=/.,:@").contains(Byte);
    });
    Words.push_back(IsPlain ? Word.str()
                            : "'" + join(split(Word, '\''), "'\\''") + "'");
  }
  return join(Words, " ");
}
