//===- ForkGate.h - Let a process fork while its threads work ---*- C++ -*-===//
//
// A forked child has only the thread that forked. If another thread held a lock
// at that moment, such as one of LLVM's or the guard of a static variable, the
// child would wait for it for ever. So fork() waits until every thread that
// works in these libraries is at a point where it holds none.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_SUPPORT_FORKGATE_H
#define SQTT_SUPPORT_FORKGATE_H

namespace sqtt {

/// Makes fork() wait while it lives, except where its thread allows forks. The
/// thread must not wait for one that may fork, nor for a lock that such a
/// thread holds, like Python's. These may nest.
class ForksWait {
public:
  ForksWait();
  ForksWait(const ForksWait &) = delete;
  ~ForksWait();

private:
  bool WasWorking;
};

/// Lets forks happen while it lives, so its thread must hold no lock. A thread
/// needs one to wait for other threads that make forks wait.
class ForksAllowed {
public:
  ForksAllowed();
  ForksAllowed(const ForksAllowed &) = delete;
  ~ForksAllowed();

private:
  bool WasWorking;
};

/// Lets a fork that is waiting happen now. Long work calls it regularly.
inline void yieldToFork() { ForksAllowed Pause; }

} // namespace sqtt

#endif // SQTT_SUPPORT_FORKGATE_H
