//===- RelaxLoops.cpp - Let marked loops be unrolled ----------------------===//
//
// LLVM will not unroll a loop of unknown length that holds a convergent call.
// In a loop of one block no branch can come between an enter and its exit, so
// the attribute can go until `sqtt-resolve-markers` restores it.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Instrument/RelaxLoops.h"
#include "Support/LLVMVersions.h"
#include "Transforms/PassContext.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace sqtt;

PreservedAnalyses RelaxFunctionLoopsPass::run(Function &F,
                                              FunctionAnalysisManager &FAM) {
  if (!tripleOf(*F.getParent()).isAMDGCN() || F.hasOptNone())
    return PreservedAnalyses::all();
  Reporter Report(F.getContext(), "sqtt-relax-loops");
  SmallPtrSet<const Loop *, 4> Reported;
  bool Changed = false;
  for (const MarkerSite &Site : FAM.getResult<MarkerSiteAnalysis>(F).Sites) {
    const Loop *Inner =
        FAM.getResult<LoopAnalysis>(F).getLoopFor(Site.Call->getParent());
    // A call with a convergence token must stay convergent.
    if (!Inner || Site.Written != MarkerSite::Form::Placeholder ||
        Site.Call->hasOperandBundles())
      continue;
    if (Inner->getNumBlocks() == 1) {
      Site.Call->setNotConvergent();
      Changed = true;
    } else if (Reported.insert(Inner).second) {
      Report.remark(*Site.Call,
                    "this marker is in a loop of several blocks, which can be "
                    "unrolled only by a factor that divides its trip count");
    }
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

void sqtt::relaxLoops(PassContext &Ctx) {
  for (Function *F : Ctx.functions())
    Ctx.FAM.invalidate(*F, RelaxFunctionLoopsPass().run(*F, Ctx.FAM));
}
