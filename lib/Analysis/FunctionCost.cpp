//===- FunctionCost.cpp - The size of a function --------------------------===//

#include "sqtt/Analysis/FunctionCost.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace sqtt;

AnalysisKey FunctionCostAnalysis::Key;

static unsigned weightOf(const Instruction &Inst) {
  constexpr unsigned Matrix = 16, Lds = 4, Memory = 10;
  if (Inst.isLifetimeStartOrEnd())
    return 0;
  if (const Value *Pointer = getLoadStorePointerOperand(&Inst)) {
    unsigned Space = Pointer->getType()->getPointerAddressSpace();
    return Space == AMDGPUAS::LOCAL_ADDRESS ? Lds : Memory;
  }
  const auto *Call = dyn_cast<CallBase>(&Inst);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  if (!Name.consume_front("llvm.amdgcn."))
    return 1;
  if (Name.starts_with("mfma.") || Name.starts_with("wmma."))
    return Matrix;
  return Name.starts_with("ds.") ? Lds : 1;
}

FunctionCost sqtt::costOf(const Instruction &Inst) {
  if (isa<PHINode, AllocaInst, UnreachableInst>(Inst) ||
      Inst.isDebugOrPseudoInst() || isMarker(Inst) ||
      Inst.hasMetadata(SupportCodeTag))
    return {};
  return {1, weightOf(Inst)};
}

FunctionCost FunctionCostAnalysis::run(Function &F, FunctionAnalysisManager &) {
  FunctionCost Sum;
  for (const Instruction &Inst : instructions(F)) {
    FunctionCost Cost = costOf(Inst);
    Sum.Instructions += Cost.Instructions;
    Sum.Weighted += Cost.Weighted;
  }
  return Sum;
}
