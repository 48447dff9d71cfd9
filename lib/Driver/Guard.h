//===- Guard.h - Give LLVM an input that may be damaged ---------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_GUARD_H
#define SQTT_LIB_DRIVER_GUARD_H

#include "llvm/Support/Error.h"

namespace sqtt {

/// Calls \p Work with LLVM's targets ready, on a stack that suits an input of
/// \p Bytes. If LLVM gives up or crashes, that is the error, and what \p Work
/// had allocated is lost.
llvm::Error runGuarded(size_t Bytes, llvm::function_ref<void()> Work);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_GUARD_H
