//===- MatrixForks.h - Branches just after a matrix instruction -*- C++ -*-===//
//
// On CDNA, an instruction that uses the result of an MFMA must follow it by up
// to 20 wait states. To count those, LLVM searches backwards from the use, and
// visits each block only once. If two paths lead back to the MFMA and it tries
// the longer one first, it adds too few wait states for the shorter one. A
// marker in a branch or a loop is enough to make such a pair of paths.
//
// So the wait states are let pass before paths part. The usual loop of a GEMM,
// which has no other branch, stays as it is.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_LOWER_MATRIXFORKS_H
#define SQTT_LIB_TRANSFORMS_LOWER_MATRIXFORKS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace sqtt {

/// The name of the intrinsic if \p Inst is an MFMA, dense or sparse, and else
/// nothing.
llvm::StringRef matrixIntrinsicName(const llvm::Instruction &Inst);

/// Adds wait states to \p F until only one path leads from each MFMA to each
/// instruction that follows it closely. Returns whether \p F has changed, and
/// has then invalidated its analyses.
bool waitBeforeMatrixForks(llvm::Function &F,
                           llvm::FunctionAnalysisManager &FAM);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_LOWER_MATRIXFORKS_H
