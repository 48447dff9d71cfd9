//===- NativeWork.h - Work as a guest in Python's process -------*- C++ -*-===//

#ifndef SQTT_LIB_PYTHON_NATIVEWORK_H
#define SQTT_LIB_PYTHON_NATIVEWORK_H

#include "sqtt/Support/ForkGate.h"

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

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_NATIVEWORK_H
