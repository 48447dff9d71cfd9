//===- CleanCopier.h - Copies of functions without markers ------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_CLEANCOPIER_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_CLEANCOPIER_H

#include "Transforms/PassContext.h"

namespace sqtt {

/// Whether a copy of \p F would behave as \p F does.
bool canCopy(const llvm::Function &F);

class CleanCopier {
public:
  /// Calls to functions for which \p NeedsCopy holds go to copies too.
  CleanCopier(PassContext &Ctx, std::function<bool(llvm::Function &)> NeedsCopy)
      : Ctx(Ctx), NeedsCopy(std::move(NeedsCopy)) {}

  /// Returns a local copy of \p F. It has no markers once finish() has run.
  llvm::Function &copyOf(llvm::Function &F);
  /// Makes finish() remove the markers of \p Copy, which exists already.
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
