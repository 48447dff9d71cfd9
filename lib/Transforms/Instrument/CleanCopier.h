//===- CleanCopier.h - Copies of functions without markers ------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_CLEANCOPIER_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_CLEANCOPIER_H

#include "Transforms/PassContext.h"

namespace sqtt {

bool canCopy(const llvm::Function &F);

class CleanCopier {
public:
  /// Calls to functions for which \p NeedsCopy holds go to copies too.
  CleanCopier(PassContext &Ctx, std::function<bool(llvm::Function &)> NeedsCopy)
      : Ctx(Ctx), NeedsCopy(std::move(NeedsCopy)) {}

  /// A local function like \p F, which is clean once finish() has run.
  llvm::Function &copyOf(llvm::Function &F);
  /// Has finish() clean \p Copy itself.
  void adopt(llvm::Function &Copy) { Unfinished.push_back(&Copy); }
  void finish();

private:
  PassContext &Ctx;
  std::function<bool(llvm::Function &)> NeedsCopy;
  llvm::DenseMap<llvm::Function *, llvm::Function *> Copies;
  llvm::SmallVector<llvm::Function *> Unfinished;
};

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_INSTRUMENT_CLEANCOPIER_H
