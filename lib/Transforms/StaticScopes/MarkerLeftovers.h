//===- MarkerLeftovers.h - What clang made for a marker ---------*- C++ -*-===//
//
// The header's macros declare variables, and SQTT_SCOPE makes clang send each
// jump out of its block through a cleanup. Both would outlive the marker at
// -O0, and can steer LLVM's first passes at any other level.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_STATICSCOPES_MARKERLEFTOVERS_H
#define SQTT_LIB_TRANSFORMS_STATICSCOPES_MARKERLEFTOVERS_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class CallBase;
} // namespace llvm

namespace sqtt {

/// Deletes \p Markers, which are in one function, and the code that is there
/// only for their sake.
void eraseWithLeftovers(llvm::ArrayRef<llvm::CallBase *> Markers);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_STATICSCOPES_MARKERLEFTOVERS_H
