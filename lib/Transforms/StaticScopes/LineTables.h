//===- LineTables.h - The debug information that scopes need ----*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_STATICSCOPES_LINETABLES_H
#define SQTT_LIB_TRANSFORMS_STATICSCOPES_LINETABLES_H

#include "Transforms/PassContext.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace sqtt {

/// Makes the back end write line tables for the functions \p Scoped, and for
/// all that they may be inlined into. Code without a location gets line 0.
void ensureLineTables(PassContext &Ctx,
                      llvm::ArrayRef<llvm::Function *> Scoped);

/// A definition with no type and no linkage name.
llvm::DISubprogram *createSubprogram(llvm::StringRef Name, llvm::DIFile *File,
                                     unsigned Line, llvm::DICompileUnit *Unit,
                                     llvm::DINode::DIFlags Flags);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_STATICSCOPES_LINETABLES_H
