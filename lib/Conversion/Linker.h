//===- Linker.h - From an object file to a code object ----------*- C++ -*-===//

#ifndef SQTT_LIB_CONVERSION_LINKER_H
#define SQTT_LIB_CONVERSION_LINKER_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace sqtt {

/// Runs the `ld.lld` of ROCm's folder \p Toolkit, or else one on the PATH.
llvm::Expected<llvm::SmallVector<char, 0>>
linkCodeObject(llvm::StringRef Object, llvm::StringRef Toolkit);

} // namespace sqtt

#endif // SQTT_LIB_CONVERSION_LINKER_H
