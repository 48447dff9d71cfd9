//===- CrashHandlers.cpp - Handle crashes only while LLVM works -----------===//

#include "Python/CrashHandlers.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <mutex>

using namespace sqtt::python;

static std::mutex Lock;
static unsigned Holders = 0;

CrashHandlers::CrashHandlers() {
  std::scoped_lock Guard(Lock);
  if (Holders++ == 0)
    llvm::CrashRecoveryContext::Enable();
}

CrashHandlers::~CrashHandlers() {
  std::scoped_lock Guard(Lock);
  if (--Holders == 0)
    llvm::CrashRecoveryContext::Disable();
}
