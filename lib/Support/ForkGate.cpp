//===- ForkGate.cpp - Let a process fork while its threads work -----------===//

#include "sqtt/Support/ForkGate.h"
#include <mutex>
#include <pthread.h>
#include <shared_mutex>
#include <utility>

using namespace sqtt;

namespace {
struct Gate {
  /// A fork holds this while it waits, so that no more work begins.
  std::mutex Entrance;
  /// Working threads share it, and a fork takes it alone.
  std::shared_mutex Work;
};
} // namespace

static Gate TheGate;
static thread_local bool IsWorking = false;

// On first use, the handlers could be installed in the middle of a fork.
[[maybe_unused]] static const int Installed = pthread_atfork(
    [] {
      TheGate.Entrance.lock();
      TheGate.Work.lock();
    },
    [] {
      TheGate.Work.unlock();
      TheGate.Entrance.unlock();
    },
    // The child's thread has a new id, so it does not own these locks.
    [] { new (&TheGate) Gate; });

/// Returns what this thread did before.
static bool setWorking(bool Works) {
  if (Works && !IsWorking) {
    std::scoped_lock Guard(TheGate.Entrance);
    TheGate.Work.lock_shared();
  } else if (!Works && IsWorking) {
    TheGate.Work.unlock_shared();
  }
  return std::exchange(IsWorking, Works);
}

ForksWait::ForksWait() : WasWorking(setWorking(true)) {}
ForksWait::~ForksWait() { setWorking(WasWorking); }

ForksAllowed::ForksAllowed() : WasWorking(setWorking(false)) {}
ForksAllowed::~ForksAllowed() { setWorking(WasWorking); }
