//===- HoistCounters.cpp - Count before loops of known length -------------===//
//
// All lanes that enter such a loop make the same trips, so one addition before
// it gives the cells that one in each trip would. A counter also ends a block.
// Were that within or after an unrolled body, the back end would sink the
// arithmetic below it and hold all that was loaded, which doubles the registers
// of a tiled GEMM.
//
//===----------------------------------------------------------------------===//

#include "Transforms/PGO/CounterCode.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace sqtt;

namespace {

struct Hoister {
  /// A block that the same waves run before \p Block, and how often they then
  /// run that; or null.
  std::pair<BasicBlock *, uint64_t> earlier(BasicBlock &Block);
  BasicBlock *preheaderOf(Loop &Own) {
    BasicBlock *Given = Own.getLoopPreheader();
    return Given ? Given
                 : InsertPreheaderForLoop(&Own, &Tree, &Loops, nullptr,
                                          /*PreserveLCSSA=*/false);
  }
  /// The runs of its one test; 0 if they are not known.
  unsigned testsOf(const Loop *Own) {
    return Own && Own->getLoopLatch() && Own->getExitingBlock()
               ? Evolution.getSmallConstantTripCount(Own)
               : 0;
  }

  LoopInfo &Loops;
  DominatorTree &Tree;
  ScalarEvolution &Evolution;
};

} // namespace

std::pair<BasicBlock *, uint64_t> Hoister::earlier(BasicBlock &Block) {
  if (!Tree.isReachableFromEntry(&Block))
    return {};
  Loop *In = Loops.getLoopFor(&Block);
  if (unsigned Tests = testsOf(In);
      Tests && Tree.dominates(&Block, In->getLoopLatch()))
    return {preheaderOf(*In),
            Tests - !Tree.dominates(&Block, In->getExitingBlock())};
  BasicBlock *From = Block.getSinglePredecessor();
  if (!From)
    return {};
  if (From->getSingleSuccessor())
    return {From, 1};
  Loop *Left = Loops.getLoopFor(From);
  if (testsOf(Left) && Left->getExitBlock() == &Block &&
      Left->getParentLoop() == In)
    return {preheaderOf(*Left), 1};
  return {};
}

/// LLVM gives the way back of a rotated loop a block of its own for a counter,
/// which would stand below the whole body. The same lanes come to the header.
static void countAtHeader(CallInst &Site, const Loop &In) {
  BasicBlock *Latch = Site.getParent(), *Header = In.getHeader();
  if (Latch != In.getLoopLatch() || Latch->size() != 2 ||
      Latch->getSingleSuccessor() != Header)
    return;
  IRBuilder<> B(Header, Header->begin());
  PHINode *IsBack = B.CreatePHI(B.getInt1Ty(), 2);
  for (BasicBlock *From : predecessors(Header))
    IsBack->addIncoming(B.getInt1(From == Latch), From);
  B.SetInsertPoint(Header, Header->getFirstInsertionPt());
  SmallVector<Value *> Arguments(Site.args());
  Arguments.push_back(B.CreateZExt(IsBack, B.getInt64Ty()));
  B.CreateIntrinsic(B.getVoidTy(), Intrinsic::instrprof_increment_step,
                    Arguments);
  Site.eraseFromParent();
}

void sqtt::hoistCounters(Function &F, FunctionAnalysisManager &FAM,
                         DenseMap<const Instruction *, uint32_t> &Times) {
  // Times 64 lanes, this still fits in 32 bits.
  constexpr uint64_t MaxTimes = 1 << 25;
  Hoister Up{FAM.getResult<LoopAnalysis>(F),
             FAM.getResult<DominatorTreeAnalysis>(F),
             FAM.getResult<ScalarEvolutionAnalysis>(F)};
  SmallVector<Instruction *> Plain;
  for (Instruction &Inst : instructions(F))
    if (isa<InstrProfIncrementInst>(Inst) &&
        !isa<InstrProfIncrementInstStep>(Inst))
      Plain.push_back(&Inst);
  for (Instruction *Site : Plain) {
    for (uint64_t Runs = 1;;) {
      auto [Before, Each] = Up.earlier(*Site->getParent());
      Runs *= Each;
      if (!Before || !Runs || Runs > MaxTimes)
        break;
      Site->moveBefore(*Before, Before->getFirstNonPHIOrDbgOrAlloca());
      Times[Site] = Runs;
    }
    if (Loop *In = Up.Loops.getLoopFor(Site->getParent());
        In && !Times.count(Site))
      countAtHeader(cast<CallInst>(*Site), *In);
  }
}
