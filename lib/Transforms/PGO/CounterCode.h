//===- CounterCode.h - Add to a cell once a wave ----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_PGO_COUNTERCODE_H
#define SQTT_LIB_TRANSFORMS_PGO_COUNTERCODE_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"

namespace sqtt {

struct CounterSite {
  /// An increment, or a conditional branch.
  llvm::Instruction *Inst = nullptr;
  /// The first of its cells. A cell is one 64-bit count in the module's blob.
  uint64_t Cell = 0;
  /// What each lane adds to a counter.
  uint32_t Multiplier = 1;
};

/// Moves increments above loops whose trip count is a constant, and records in
/// \p Multiplier how many runs each of those now stands for.
void hoistCounters(
    llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
    llvm::DenseMap<const llvm::Instruction *, uint32_t> &Multiplier);

/// Emits the code of \p Sites, which are those of \p F in order, and deletes
/// the increments.
void emitCounters(llvm::Function &F, llvm::ArrayRef<CounterSite> Sites,
                  llvm::GlobalVariable &Blob, unsigned SampleBits);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_PGO_COUNTERCODE_H
