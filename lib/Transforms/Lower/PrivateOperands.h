//===- PrivateOperands.h - Operands that only markers use -------*- C++ -*-===//
//
// A value that is uniform inside a loop lives in an SGPR. If lanes leave the
// loop at different times and use the value afterwards, the back end copies it
// to a VGPR in each iteration. LLVM 22 merges that copy with any earlier one in
// the block, such as the copy for a `v` operand of assembly, and then replaces
// the merged copy by the SGPR after the loop too. Every lane then gets the last
// lane's value (llvm-project pull request 203256).
//
// So in such a loop, instrumentation takes no value of the kernel as it is. It
// takes an equal value that LLVM cannot know to be equal, and that has no other
// use.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_LOWER_PRIVATEOPERANDS_H
#define SQTT_LIB_TRANSFORMS_LOWER_PRIVATEOPERANDS_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class BasicBlock;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace sqtt {

using BlockSet = llvm::DenseSet<const llvm::BasicBlock *>;

/// The blocks of \p F that are in a loop which lanes may leave at different
/// times, now or once \p F has been inlined.
BlockSet blocksInDivergentLoops(llvm::Function &F,
                                llvm::FunctionAnalysisManager &FAM);

/// Passes \p V through empty assembly, so that LLVM knows nothing of it.
/// \p Register is `s` or `v`.
llvm::Value *makeOpaque(llvm::IRBuilderBase &Builder, llvm::Value *V,
                        char Register, bool MayMove = false);

/// An i32 0 in an SGPR. LLVM does not know its value, and neither moves it nor
/// merges it with another.
llvm::Value *opaqueZero(llvm::IRBuilderBase &Builder);

/// A value that equals the integer \p Shared, given a \p Zero from opaqueZero.
llvm::Value *privateCopy(llvm::IRBuilderBase &Builder, llvm::Value *Shared,
                         llvm::Value *Zero);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_LOWER_PRIVATEOPERANDS_H
