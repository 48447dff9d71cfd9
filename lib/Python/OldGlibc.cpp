//===- OldGlibc.cpp - What glibc 2.28 lacks -------------------------------===//
//
// The manylinux wheel is linked against glibc 2.28, from the same objects as
// any other build. Those, LLVM's archives and the C++ library were compiled
// against the build machine's glibc, and use these few later additions. If they
// come to use another, the link fails by its name.
//
//===----------------------------------------------------------------------===//

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {

/// Zero is always right. It makes reference counts atomic.
char __libc_single_threaded = 0;

/// LLVM names temporary files with it.
uint32_t arc4random() noexcept {
  uint32_t Value = 0;
  if (getentropy(&Value, sizeof Value))
    abort();
  return Value;
}

/// LLVM's timers show the heap's size with it, and leave out a size of zero.
struct mallinfo2 mallinfo2() noexcept { return {}; }

/// A condition variable waits for the steady clock with it. This one waits as
/// long by the wall clock.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_cond_clockwait(pthread_cond_t *Condition, pthread_mutex_t *Mutex,
                           clockid_t Clock, const timespec *Deadline) {
  using namespace std::chrono;
  auto SinceEpoch = [](timespec Time) {
    return seconds(Time.tv_sec) + nanoseconds(Time.tv_nsec);
  };
  timespec Now{};
  clock_gettime(Clock, &Now);
  nanoseconds End = system_clock::now().time_since_epoch() +
                    SinceEpoch(*Deadline) - SinceEpoch(Now);
  timespec WallDeadline{End / seconds(1), (End % seconds(1)).count()};
  return pthread_cond_timedwait(Condition, Mutex, &WallDeadline);
}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
