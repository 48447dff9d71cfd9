//===- CleanCopier.cpp - Copies of functions without markers --------------===//

#include "Transforms/Instrument/CleanCopier.h"
#include "Analysis/CallOrder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace sqtt;

bool sqtt::canCopy(const Function &F) {
  return !F.isInterposable() && none_of(F, [](const BasicBlock &Block) {
    return Block.hasAddressTaken();
  }) && none_of(instructions(F), [](const Instruction &Inst) {
    const auto *Call = dyn_cast<CallBase>(&Inst);
    return Call && Call->cannotDuplicate();
  });
}

Function &CleanCopier::copyOf(Function &F) {
  Function *&Copy = Copies[&F];
  if (!Copy) {
    ValueToValueMapTy Map;
    Copy = CloneFunction(&F, Map);
    Copy->setName(F.getName() + ".clean");
    Copy->setLinkage(GlobalValue::InternalLinkage);
    Copy->setComdat(nullptr);
    Copy->addFnAttr(attr::Clean);
    adopt(*Copy);
  }
  return *Copy;
}

void CleanCopier::finish() {
  while (!Unfinished.empty()) {
    Function &F = *Unfinished.pop_back_val();
    SmallVector<WeakTrackingVH> Operands;
    for (Instruction &Inst : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallBase>(&Inst);
      if (!Call)
        continue;
      auto *Callee = dyn_cast<Function>(Call->getCalledOperand());
      if (isPlaceholder(*Call) ||
          (Call->hasMetadata(SupportCodeTag) && Call->getType()->isVoidTy())) {
        append_range(Operands,
                     make_filter_range(Call->args(), IsaPred<Instruction>));
        eraseMarker(*Call);
      } else if (Callee && !isKernel(*Callee) && NeedsCopy(*Callee)) {
        Call->setCalledOperand(&copyOf(*Callee));
      }
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(Operands);
    Ctx.changed(F);
  }
}
