//===- SignalCleanup.h - Tidy up before a signal ends us --------*- C++ -*-===//
//
// The ending signals are SIGINT, SIGTERM and SIGHUP. The process still dies by
// the signal, as shells expect, and a signal that it was told to ignore stays
// ignored. After leaveSignalsToHost(), nothing here has any effect.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_SUPPORT_SIGNALCLEANUP_H
#define SQTT_LIB_SUPPORT_SIGNALCLEANUP_H

#include <csignal>
#include <functional>

namespace sqtt {

constexpr int EndingSignals[] = {SIGINT, SIGTERM, SIGHUP};

/// Runs an action if an ending signal comes while this object lives. The newest
/// action runs first.
class SignalCleanup {
public:
  /// \p Action gets the signal. It runs in a handler, so it must not allocate.
  explicit SignalCleanup(std::function<void(int)> Action);
  SignalCleanup(const SignalCleanup &) = delete;
  ~SignalCleanup();

private:
  static void onSignal(int Signal);

  std::function<void(int)> Action;
  SignalCleanup *Older = nullptr;
};

/// Makes a short step indivisible: while this object lives, no clean-up runs on
/// any thread, and once one has begun, the step does not begin. These may nest.
class DeferredSignals {
public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals &) = delete;
  ~DeferredSignals();

private:
  sigset_t EarlierMask = {};
  bool HoldsLock = false;
};

/// Keeps a thread from making more files while the clean-up removes them.
void waitIfCleaningUp();

/// Removes a folder with all that it holds. A handler may call this.
void removeTree(const char *Path);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_SIGNALCLEANUP_H
