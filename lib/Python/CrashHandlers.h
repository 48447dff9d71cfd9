//===- CrashHandlers.h - Handle crashes only while LLVM works ---*- C++ -*-===//

#ifndef SQTT_LIB_PYTHON_CRASHHANDLERS_H
#define SQTT_LIB_PYTHON_CRASHHANDLERS_H

namespace sqtt::python {

/// The libraries turn a crash of LLVM on damaged input into an error, for which
/// LLVM handles the signals of a crash. The process is not ours, so all work
/// that may reach LLVM holds one of these. When the last one ends, the process
/// has its own handlers back.
class CrashHandlers {
public:
  CrashHandlers();
  CrashHandlers(const CrashHandlers &) = delete;
  ~CrashHandlers();
};

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_CRASHHANDLERS_H
