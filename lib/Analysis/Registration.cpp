//===- Registration.cpp - Make the analyses known to LLVM -----------------===//

#include "sqtt/Analysis/Registration.h"
#include "sqtt/Analysis/Barriers.h"
#include "sqtt/Analysis/FunctionCost.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "sqtt/Analysis/MemoryAccesses.h"
#include "sqtt/Analysis/ScopeBalance.h"
#include "llvm/IR/Module.h"

using namespace llvm;

void sqtt::registerAnalyses(FunctionAnalysisManager &FAM) {
  FAM.registerPass([] { return MarkerSiteAnalysis(); });
  FAM.registerPass([] { return FunctionCostAnalysis(); });
  FAM.registerPass([] { return BarrierAnalysis(); });
  FAM.registerPass([] { return MemoryAccessAnalysis(); });
}

void sqtt::registerAnalyses(ModuleAnalysisManager &MAM) {
  MAM.registerPass([] { return ScopeBalanceAnalysis(); });
}
