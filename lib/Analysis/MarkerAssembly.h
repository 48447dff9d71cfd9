//===- MarkerAssembly.h - The calls that carry markers ----------*- C++ -*-===//

#ifndef SQTT_LIB_ANALYSIS_MARKERASSEMBLY_H
#define SQTT_LIB_ANALYSIS_MARKERASSEMBLY_H

#include "sqtt/Analysis/Placeholder.h"

namespace llvm {
class Type;
} // namespace llvm

namespace sqtt {

/// Builds a call of inline assembly that returns \p Result.
llvm::CallInst *createAssembly(llvm::IRBuilderBase &Builder, llvm::Type *Result,
                               llvm::StringRef Text,
                               llvm::StringRef Constraints,
                               llvm::ArrayRef<llvm::Value *> Operands = {},
                               bool HasSideEffects = true);

/// Whether \p Call has exactly the form and attributes that createPlaceholder
/// gives it.
bool isCanonicalPlaceholder(const llvm::CallBase &Call);

/// Gives \p Call the attributes that keep a marker in its place in every wave
/// while hiding no memory from the optimiser.
void setMarkerAttributes(llvm::CallBase &Call);

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_MARKERASSEMBLY_H
