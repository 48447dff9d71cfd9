//===- NativeWork.cpp - Work as a guest in Python's process ---------------===//

#include "Python/NativeWork.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <mutex>
#include <pthread.h>

using namespace sqtt::python;

static std::mutex Lock;
static unsigned Workers = 0;

// No work goes on in a forked child.
[[maybe_unused]] static const int Installed =
    pthread_atfork(nullptr, nullptr, [] {
      Workers = 0;
      llvm::CrashRecoveryContext::Disable();
    });

NativeWork::NativeWork() {
  std::scoped_lock Guard(Lock);
  if (Workers++ == 0)
    llvm::CrashRecoveryContext::Enable();
}

NativeWork::~NativeWork() {
  std::scoped_lock Guard(Lock);
  if (--Workers == 0)
    llvm::CrashRecoveryContext::Disable();
}

/// A daemon thread may still be at work while the process exits, so no static
/// object of the extension or of its LLVM is ever destroyed. Only the extension
/// sees this definition.
// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" int __cxa_atexit(void (*)(void *), void *, void *) noexcept {
  return 0;
}
