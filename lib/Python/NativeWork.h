//===- NativeWork.h - Work as a guest in Python's process -------*- C++ -*-===//

#ifndef SQTT_LIB_PYTHON_NATIVEWORK_H
#define SQTT_LIB_PYTHON_NATIVEWORK_H

#include "sqtt/Capture/Diagnostic.h"
#include "sqtt/Support/ForkGate.h"
#include <chrono>

namespace sqtt::python {

/// A thread holds one while it calls the libraries without the GIL, and must
/// not take the GIL meanwhile, because a fork waits for it with the GIL held.
///
/// The libraries turn a crash of LLVM on damaged input into an error, for which
/// LLVM handles the signals of a crash. When the last of these ends, the
/// process has its own handlers back.
class NativeWork {
public:
  NativeWork();
  NativeWork(const NativeWork &) = delete;
  ~NativeWork();

private:
  ForksWait Busy;
};

/// Returns when a thread that waits for native work must next look for signals.
inline std::chrono::system_clock::time_point nextPoll() {
  return std::chrono::system_clock::now() + std::chrono::milliseconds(20);
}

/// Returns \p Diag as the text of a Python warning.
inline std::string warningText(const Diagnostic &Diag) {
  return Diag.Message + (Diag.Advice.empty() ? "" : ". " + Diag.Advice);
}

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_NATIVEWORK_H
