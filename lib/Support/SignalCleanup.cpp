//===- SignalCleanup.cpp - Tidy up before a signal ends us ----------------===//

#include "Support/SignalCleanup.h"
#include "sqtt/Support/Signals.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <atomic>
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;
using namespace sqtt;

static bool HandlesSignals = true;

void sqtt::leaveSignalsToHost() { HandlesSignals = false; }
bool sqtt::handlesSignals() { return HandlesSignals; }

/// A handler cannot take a mutex. A thread blocks the ending signals before it
/// takes this lock, so a handler never waits for its own thread.
static std::atomic<bool> IsLocked = false;
static thread_local bool ThreadHoldsLock = false;
static std::atomic<bool> IsCleaningUp = false;
static SignalCleanup *NewestCleanup = nullptr;
static struct sigaction EarlierActions[NSIG];

static void sleepBriefly() { ::poll(nullptr, 0, /*timeout=*/1); }

static void takeLock() {
  while (IsLocked.exchange(true))
    sleepBriefly();
}

static sigset_t endingSignalSet() {
  sigset_t Set;
  sigemptyset(&Set);
  for (int Signal : EndingSignals)
    sigaddset(&Set, Signal);
  return Set;
}

DeferredSignals::DeferredSignals() {
  if (!HandlesSignals || ThreadHoldsLock)
    return;
  sigset_t Ending = endingSignalSet();
  pthread_sigmask(SIG_BLOCK, &Ending, &EarlierMask);
  takeLock();
  ThreadHoldsLock = HoldsLock = true;
}

DeferredSignals::~DeferredSignals() {
  if (!HoldsLock)
    return;
  IsLocked = ThreadHoldsLock = false;
  pthread_sigmask(SIG_SETMASK, &EarlierMask, nullptr);
}

void sqtt::waitIfCleaningUp() {
  while (IsCleaningUp)
    sleepBriefly();
}

void SignalCleanup::onSignal(int Signal) {
  takeLock();
  IsCleaningUp = true;
  for (SignalCleanup *Next = NewestCleanup; Next; Next = Next->Older)
    Next->Action(Signal);
  // The earlier handler is often LLVM's, which has files of its own to remove.
  sigaction(Signal, &EarlierActions[Signal], nullptr);
  sigset_t OnlyThis;
  sigemptyset(&OnlyThis);
  sigaddset(&OnlyThis, Signal);
  pthread_sigmask(SIG_UNBLOCK, &OnlyThis, nullptr);
  raise(Signal);
  IsLocked = IsCleaningUp = false;
}

SignalCleanup::SignalCleanup(std::function<void(int)> Action)
    : Action(std::move(Action)) {
  if (!HandlesSignals)
    return;
  DeferredSignals Deferred;
  Older = std::exchange(NewestCleanup, this);
  // The handlers stay for good, since others may be installed on top of them.
  static bool IsInstalled = false;
  if (std::exchange(IsInstalled, true))
    return;
  struct sigaction Ours = {};
  Ours.sa_handler = onSignal;
  Ours.sa_mask = endingSignalSet();
  for (int Signal : EndingSignals)
    if (sigaction(Signal, nullptr, &EarlierActions[Signal]) == 0 &&
        EarlierActions[Signal].sa_handler != SIG_IGN)
      sigaction(Signal, &Ours, nullptr);
}

SignalCleanup::~SignalCleanup() {
  DeferredSignals Deferred;
  for (SignalCleanup **Link = &NewestCleanup; *Link; Link = &(*Link)->Older)
    if (*Link == this) {
      *Link = Older;
      break;
    }
}

// readdir would allocate. Other threads and processes may still add files, so
// this goes on until the folder is gone, or nothing more can be removed.
static bool removeFolder(int Parent, const char *Name) {
  for (bool HasRemoved = true; ::unlinkat(Parent, Name, AT_REMOVEDIR) != 0;) {
    if (!std::exchange(HasRemoved, false))
      return false;
    int Folder = ::openat(Parent, Name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (Folder < 0)
      return false;
    alignas(dirent64) char Entries[2048];
    for (long Size = 0;
         (Size = syscall(SYS_getdents64, Folder, Entries, sizeof Entries)) > 0;)
      for (long Offset = 0; Offset < Size;) {
        auto *Entry = reinterpret_cast<dirent64 *>(Entries + Offset);
        Offset += Entry->d_reclen;
        if (!is_contained({".", ".."}, StringRef(Entry->d_name)))
          HasRemoved |= ::unlinkat(Folder, Entry->d_name, 0) == 0 ||
                        removeFolder(Folder, Entry->d_name);
      }
    ::close(Folder);
  }
  return true;
}

void sqtt::removeTree(const char *Path) { removeFolder(AT_FDCWD, Path); }
