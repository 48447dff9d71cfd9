//===- PrivateOperands.cpp - Operands that only markers use ---------------===//

#include "Transforms/Lower/PrivateOperands.h"
#include "Analysis/CallOrder.h"
#include "Analysis/MarkerAssembly.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace sqtt;

static bool lanesMayLeaveApart(const Cycle &Loop, Function &F,
                               FunctionAnalysisManager &FAM) {
  // Without a target machine, the analysis takes everything for uniform.
  if (!FAM.getResult<TargetIRAnalysis>(F).hasBranchDivergence(&F))
    return true;
  auto &Uniformity = FAM.getResult<UniformityInfoAnalysis>(F);
  auto SplitsWaves = [&](const BasicBlock *Block) {
    return Uniformity.hasDivergentTerminator(*Block);
  };
  if (none_of(Loop.blocks(), SplitsWaves))
    return false;
  if (!Loop.isReducible())
    return true;

  // Lanes can also leave apart through a uniform exit, unless all of them pass
  // it in each iteration.
  auto &Dominators = FAM.getResult<DominatorTreeAnalysis>(F);
  auto IsAlwaysPassed = [&](const BasicBlock *Block) {
    return all_of(predecessors(Loop.getHeader()), [&](const BasicBlock *Latch) {
      return !Loop.contains(Latch) || Dominators.dominates(Block, Latch);
    });
  };
  SmallVector<BasicBlock *, 4> Exiting;
  Loop.getExitingBlocks(Exiting);
  return any_of(Exiting, SplitsWaves) || !all_of(Exiting, IsAlwaysPassed);
}

BlockSet sqtt::blocksInDivergentLoops(Function &F,
                                      FunctionAnalysisManager &FAM) {
  BlockSet Blocks;
  if (!isEntryPoint(F) && !F.hasFnAttribute(Attribute::NoInline)) {
    for (const BasicBlock &Block : F)
      Blocks.insert(&Block);
    return Blocks;
  }
  auto Loops = to_vector_of<const Cycle *>(
      FAM.getResult<CycleAnalysis>(F).toplevel_cycles());
  while (!Loops.empty()) {
    const Cycle &Loop = *Loops.pop_back_val();
    if (lanesMayLeaveApart(Loop, F, FAM))
      Blocks.insert(Loop.block_begin(), Loop.block_end());
    else
      append_range(Loops, Loop.children());
  }
  return Blocks;
}

Value *sqtt::makeOpaque(IRBuilderBase &Builder, Value *V, char Register,
                        bool MayMove) {
  CallInst *Call = createAssembly(Builder, V->getType(), "",
                                  (Twine('=') + Twine(Register) + ",0").str(),
                                  V, /*HasSideEffects=*/!MayMove);
  Call->setMemoryEffects(MayMove ? MemoryEffects::none()
                                 : MemoryEffects::inaccessibleMemOnly());
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

Value *sqtt::opaqueZero(IRBuilderBase &Builder) {
  return makeOpaque(Builder, Builder.getInt32(0), 's');
}

Value *sqtt::privateCopy(IRBuilderBase &Builder, Value *Shared, Value *Zero) {
  // A wider zero would leave the upper half of the value shared.
  Value *Wide = Builder.CreateZExtOrTrunc(Zero, Shared->getType());
  if (Shared->getType()->isIntegerTy(64))
    Wide = Builder.CreateOr(Wide, Builder.CreateShl(Wide, 32));
  return Builder.CreateXor(Shared, Wide);
}
