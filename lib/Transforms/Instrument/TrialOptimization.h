//===- TrialOptimization.h - What is left after inlining --------*- C++ -*-===//
//
// Before inlining, a C++ helper is mostly code that its arguments will decide
// or that only moves values between structs. A marker in it would outlive all
// of that. Nothing short of the optimiser can tell, so a copy of the module
// goes through it first, with debug locations that say where each instruction
// is from.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_TRIALOPTIMIZATION_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_TRIALOPTIMIZATION_H

#include "sqtt/Transforms/Options.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Error.h"

namespace llvm {
class CallBase;
} // namespace llvm

namespace sqtt {

/// An inlined copy of a function folds if it keeps no loop and no call, and its
/// size, with all that was inlined into it, is not above the threshold.
struct Folding {
  /// The candidates that are called, and fold at every call.
  llvm::DenseSet<const llvm::Function *> Functions;
  /// The calls that fold in every copy of their caller.
  llvm::DenseSet<const llvm::CallBase *> Calls;
};

/// Finds what becomes of \p Candidates, the functions that would get a scope.
/// \p M does not change.
llvm::Expected<Folding>
findFolding(const llvm::Module &M,
            const llvm::DenseSet<const llvm::Function *> &Candidates,
            const Options &Opts);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_INSTRUMENT_TRIALOPTIMIZATION_H
