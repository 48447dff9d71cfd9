//===- BeforeLowering.h - Finish what the early passes began ----*- C++ -*-===//
//
// Some passes in this folder leave work that can be done only once LLVM's
// optimiser has run. The passes in Lower/ call these functions to do it.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_BEFORELOWERING_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_BEFORELOWERING_H

#include "Transforms/PassContext.h"

namespace sqtt {

/// Does all that `sqtt-resolve-markers` does, and then gives a name to each
/// marker that still lacks one: a choice among the literals that may reach it,
/// and a stand-in for any other, so that its scope stays balanced.
void settleMarkerNames(PassContext &Ctx);

/// Removes what `sqtt-defer` and the MLIR dialect added to make a link fail.
void removeLinkGuard(llvm::Module &M);

/// Maps a function to the block that dominates its markers, if only waves that
/// passed the masks of CUs and work-groups reach that block.
using TestedBlocks = llvm::DenseMap<llvm::Function *, llvm::BasicBlock *>;

/// Makes each kernel choose, as it starts, between its marked code and its
/// clean copy. Without `scope-clone`, it only erases the early copies.
TestedBlocks joinCleanCopies(PassContext &Ctx);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_INSTRUMENT_BEFORELOWERING_H
