//===- CleanCopies.h - A filter that other waves do not pay for -*- C++ -*-===//
//
// A kernel tests the masks of CUs and work-groups as it starts, and the waves
// that fail run a copy without markers. The other two masks stay at each
// marker: with them, waves of one work-group would meet at different barriers.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_CLEANCOPIES_H
#define SQTT_LIB_TRANSFORMS_CLEANCOPIES_H

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace sqtt {

class PassContext;

/// Gives, for each function that has one, the block that dominates its markers
/// and that only waves within those masks reach.
llvm::DenseMap<llvm::Function *, llvm::BasicBlock *>
makeCleanCopies(PassContext &Ctx);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_CLEANCOPIES_H
