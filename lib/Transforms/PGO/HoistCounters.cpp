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
  /// Returns a block that the same waves run before \p Block, and how often
  /// they run \p Block for each run of it. The block is null if there is none.
  std::pair<BasicBlock *, uint64_t> findEarlierBlock(BasicBlock &Block);
  BasicBlock *preheaderOf(Loop &L) {
    BasicBlock *Preheader = L.getLoopPreheader();
    return Preheader ? Preheader
                     : InsertPreheaderForLoop(&L, &Dominators, &Loops, nullptr,
                                              /*PreserveLCSSA=*/false);
  }
  /// How often the loop's only exit test runs, or 0 if that is not known.
  unsigned tripCountOf(const Loop *L) {
    return L && L->getLoopLatch() && L->getExitingBlock()
               ? Evolution.getSmallConstantTripCount(L)
               : 0;
  }

  LoopInfo &Loops;
  DominatorTree &Dominators;
  ScalarEvolution &Evolution;
};

} // namespace

std::pair<BasicBlock *, uint64_t> Hoister::findEarlierBlock(BasicBlock &Block) {
  if (!Dominators.isReachableFromEntry(&Block))
    return {};
  Loop *Enclosing = Loops.getLoopFor(&Block);
  if (unsigned TripCount = tripCountOf(Enclosing);
      TripCount && Dominators.dominates(&Block, Enclosing->getLoopLatch()))
    return {preheaderOf(*Enclosing),
            TripCount -
                !Dominators.dominates(&Block, Enclosing->getExitingBlock())};
  BasicBlock *From = Block.getSinglePredecessor();
  if (!From)
    return {};
  if (From->getSingleSuccessor())
    return {From, 1};
  Loop *ExitedLoop = Loops.getLoopFor(From);
  if (tripCountOf(ExitedLoop) && ExitedLoop->getExitBlock() == &Block &&
      ExitedLoop->getParentLoop() == Enclosing)
    return {preheaderOf(*ExitedLoop), 1};
  return {};
}

/// LLVM gives the back edge of a rotated loop a block of its own for a counter,
/// which would stand below the whole body. The same lanes come to the header,
/// so this counts them there.
static void countAtHeader(CallInst &Site, const Loop &Enclosing) {
  BasicBlock *Latch = Site.getParent(), *Header = Enclosing.getHeader();
  if (Latch != Enclosing.getLoopLatch() || Latch->size() != 2 ||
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
                         DenseMap<const Instruction *, uint32_t> &Multiplier) {
  // Multiplied by 64 lanes, this still fits in 32 bits.
  constexpr uint64_t MaxMultiplier = 1 << 25;
  Hoister Finder{FAM.getResult<LoopAnalysis>(F),
                 FAM.getResult<DominatorTreeAnalysis>(F),
                 FAM.getResult<ScalarEvolutionAnalysis>(F)};
  SmallVector<Instruction *> Increments;
  for (Instruction &Inst : instructions(F))
    if (isa<InstrProfIncrementInst>(Inst) &&
        !isa<InstrProfIncrementInstStep>(Inst))
      Increments.push_back(&Inst);
  for (Instruction *Site : Increments) {
    for (uint64_t Runs = 1;;) {
      auto [Before, Factor] = Finder.findEarlierBlock(*Site->getParent());
      Runs *= Factor;
      if (!Before || !Runs || Runs > MaxMultiplier)
        break;
      Site->moveBefore(*Before, Before->getFirstNonPHIOrDbgOrAlloca());
      Multiplier[Site] = Runs;
    }
    if (Loop *Enclosing = Finder.Loops.getLoopFor(Site->getParent());
        Enclosing && !Multiplier.count(Site))
      countAtHeader(cast<CallInst>(*Site), *Enclosing);
  }
}
