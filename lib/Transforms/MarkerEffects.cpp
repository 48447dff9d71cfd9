//===- MarkerEffects.cpp - Keep the IR truthful about markers -------------===//

#include "Transforms/MarkerEffects.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace sqtt;

template <typename FunctionOrCall> static void widenMemory(FunctionOrCall &It) {
  if (It.getAttributes().hasFnAttr(Attribute::Memory))
    It.setMemoryEffects(It.getAttributes().getMemoryEffects() |
                        MemoryEffects::inaccessibleMemOnly());
  It.removeFnAttr(Attribute::Speculatable);
}

/// A function that controls convergence with tokens needs one on every
/// convergent call. An anchor stands for whichever lanes are together.
static void anchorConvergentCalls(Function &F) {
  if (none_of(instructions(F), IsaPred<ConvergenceControlInst>))
    return;
  for (Instruction &Inst : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallBase>(&Inst);
    if (!Call || !Call->isConvergent() || isa<ConvergenceControlInst>(Call) ||
        Call->getConvergenceControlToken())
      continue;
    Value *Anchor = CallInst::Create(
        Intrinsic::getOrInsertDeclaration(
            F.getParent(), Intrinsic::experimental_convergence_anchor),
        "", Call->getIterator());
    CallBase *Anchored = CallBase::addOperandBundle(
        Call, LLVMContext::OB_convergencectrl,
        OperandBundleDef("convergencectrl", Anchor), Call->getIterator());
    Anchored->copyMetadata(*Call);
    Anchored->takeName(Call);
    Call->replaceAllUsesWith(Anchored);
    Call->eraseFromParent();
  }
}

std::vector<Function *>
sqtt::declareMarkerEffects(ArrayRef<Function *> Marked) {
  SetVector<Constant *> Reached(Marked.begin(), Marked.end());
  std::vector<Function *> Visited;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    Constant *Callee = Reached[Next];
    if (auto *F = dyn_cast<Function>(Callee)) {
      widenMemory(*F);
      F->setConvergent();
      Visited.push_back(F);
    }
    for (Use &U : Callee->uses()) {
      auto *Call = dyn_cast<CallBase>(U.getUser());
      if (Call && Call->isCallee(&U)) {
        widenMemory(*Call);
        Reached.insert(Call->getFunction());
      } else if (auto *Alias = dyn_cast<GlobalAlias>(U.getUser())) {
        Reached.insert(Alias);
      }
    }
  }
  for (Function *F : Visited)
    anchorConvergentCalls(*F);
  return Visited;
}
