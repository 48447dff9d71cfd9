//===- CleanCopies.h - A filter that other waves do not pay for -*- C++ -*-===//
//
// A kernel tests the masks of CUs and work-groups as it starts, and the waves
// that fail run a copy without markers. The other two masks stay at each
// marker: with them, waves of one work-group would meet at different barriers.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_CLEANCOPIES_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_CLEANCOPIES_H

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace sqtt {

class PassContext;

/// For each function that has one, the block that dominates its markers and
/// that only waves within those masks reach.
using TestedBlocks = llvm::DenseMap<llvm::Function *, llvm::BasicBlock *>;

/// Without the option, this only erases the copies that were made early.
TestedBlocks joinCleanCopies(PassContext &Ctx);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_INSTRUMENT_CLEANCOPIES_H
