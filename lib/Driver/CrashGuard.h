//===- CrashGuard.h - Give LLVM an input that may be damaged ----*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_CRASHGUARD_H
#define SQTT_LIB_DRIVER_CRASHGUARD_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace sqtt {

/// Registers the targets that this build of LLVM has, once.
void initializeTargets();

/// Calls \p Work on a stack that is large enough for \p Input. If LLVM gives up
/// or crashes, that is the error, and what \p Work had allocated is lost.
llvm::Error runWithCrashGuard(llvm::MemoryBufferRef Input,
                              llvm::function_ref<void()> Work);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_CRASHGUARD_H
