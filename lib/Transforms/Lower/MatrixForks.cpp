//===- MatrixForks.cpp - Branches just after a matrix instruction ---------===//

#include "Transforms/Lower/MatrixForks.h"
#include "Transforms/PassContext.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace sqtt;

/// No MFMA needs more wait states, and LLVM's search goes no further.
constexpr unsigned MostWaitStates = 20;

StringRef sqtt::matrixIntrinsicName(const Instruction &Inst) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Inst);
  StringRef Name = Call ? Intrinsic::getBaseName(Call->getIntrinsicID()) : "";
  return Name.starts_with("llvm.amdgcn.mfma.") ||
                 Name.starts_with("llvm.amdgcn.smfmac.")
             ? Name
             : "";
}

/// The most wait states that \p Call needs after it on any processor, or 0 if
/// it is no MFMA. The figures are the maxima of ISA/MatrixHazards.h.
static unsigned waitStatesAfter(const IntrinsicInst &Call) {
  StringRef Name = matrixIntrinsicName(Call);
  if (Name.empty())
    return 0;
  return Name.contains(".32x32") || Name.contains("f64") ? MostWaitStates : 12;
}

/// Whether \p Inst is part of a wait that an earlier run has added.
static bool isOwnNop(const Instruction &Inst) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Inst);
  return Call && Call->getIntrinsicID() == Intrinsic::amdgcn_s_nop &&
         Call->hasMetadata(SupportCodeTag);
}

/// The wait states that may be outstanding at the end of \p Block, if
/// \p Outstanding are at its start.
static unsigned outstandingAfter(const BasicBlock &Block,
                                 unsigned Outstanding) {
  for (const Instruction &Inst : Block)
    if (const auto *Call = dyn_cast<IntrinsicInst>(&Inst)) {
      Outstanding =
          isOwnNop(*Call) ? 0 : std::max(Outstanding, waitStatesAfter(*Call));
    }
  return Outstanding;
}

static void waitAtEnd(BasicBlock &Block, unsigned WaitStates) {
  MarkerBuilder Builder(*Block.getTerminator());
  // The scheduler must not move an MFMA past the wait.
  addSchedBarrier(Builder);
  constexpr unsigned LongestNop = 16;
  for (unsigned Done = 0; Done < WaitStates; Done += LongestNop)
    addHarmlessIntrinsic(
        Builder, Intrinsic::amdgcn_s_nop,
        Builder.getInt16(std::min(WaitStates - Done, LongestNop) - 1));
  endWithoutClobber(Builder);
}

/// If \p Block ends by either repeating its loop or leaving it, returns where
/// it leaves to.
static BasicBlock *exitOfLatch(BasicBlock &Block, const LoopInfo &Loops) {
  const Loop *Around = Loops.getLoopFor(&Block);
  if (!Around || Around->getLoopLatch() != &Block || succ_size(&Block) != 2)
    return nullptr;
  for (BasicBlock *Next : successors(&Block))
    if (!Around->contains(Next))
      return Next;
  return nullptr;
}

/// The first iteration of a loop and the second are two paths too.
static bool entersLoop(BasicBlock &Block, const LoopInfo &Loops) {
  return any_of(successors(&Block), [&](const BasicBlock *Next) {
    return Loops.isLoopHeader(Next) &&
           !Loops.getLoopFor(Next)->contains(&Block);
  });
}

bool sqtt::waitBeforeMatrixForks(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<std::pair<BasicBlock *, unsigned>> Worklist;
  for (BasicBlock &Block : F)
    if (outstandingAfter(Block, 0))
      Worklist.emplace_back(&Block, 0);
  if (Worklist.empty())
    return false;

  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  DenseMap<BasicBlock *, unsigned> AtEnd;
  SetVector<BasicBlock *> Forks;
  MapVector<BasicBlock *, BasicBlock *> LoopExits;
  while (!Worklist.empty()) {
    auto [Block, AtStart] = Worklist.pop_back_val();
    unsigned Outstanding = outstandingAfter(*Block, AtStart);
    if (Outstanding <= AtEnd[Block])
      continue;
    AtEnd[Block] = Outstanding;
    BasicBlock *Exit = exitOfLatch(*Block, Loops);
    if (entersLoop(*Block, Loops) || (!Exit && succ_size(Block) > 1)) {
      Forks.insert(Block);
      continue;
    }
    // The way out of a loop can meet the way round it again only through an
    // outer loop or another exit. The wait is then outside the loop, and must
    // be long enough to end LLVM's search.
    const Loop *Around = Loops.getLoopFor(Block);
    bool WaitsOnExit = Exit && none_of(*Exit, isOwnNop) &&
                       (!Around->isOutermost() || !Around->getExitingBlock());
    if (WaitsOnExit)
      LoopExits[Block] = Exit;
    for (BasicBlock *Next : successors(Block))
      if (!WaitsOnExit || Next != Exit)
        Worklist.emplace_back(Next, Outstanding);
  }
  if (Forks.empty() && LoopExits.empty())
    return false;

  for (BasicBlock *Fork : Forks)
    waitAtEnd(*Fork, AtEnd[Fork]);
  for (auto [Latch, Exit] : LoopExits)
    waitAtEnd(*SplitBlockPredecessors(Exit, Latch, ".wait"), MostWaitStates);
  FAM.invalidate(F, PreservedAnalyses::none());
  return true;
}
