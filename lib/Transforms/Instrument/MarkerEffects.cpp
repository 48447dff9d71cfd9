//===- MarkerEffects.cpp - Keep the IR truthful about markers -------------===//

#include "Transforms/Instrument/MarkerEffects.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace sqtt;

template <typename FunctionOrCall>
static void widenMemory(FunctionOrCall &Holder) {
  if (Holder.getAttributes().hasFnAttr(Attribute::Memory))
    Holder.setMemoryEffects(Holder.getAttributes().getMemoryEffects() |
                            MemoryEffects::inaccessibleMemOnly());
  Holder.removeFnAttr(Attribute::Speculatable);
}

/// The convergence token that \p Inst defines or uses, or null.
static Value *tokenOf(Instruction &Inst) {
  if (isa<ConvergenceControlInst>(Inst))
    return &Inst;
  auto *Call = dyn_cast<CallBase>(&Inst);
  return Call ? Call->getConvergenceControlToken() : nullptr;
}

/// A token for the convergent calls at the start of \p Block, the first of
/// which is \p First: that of the next call if there is one, or else a new
/// anchor.
static Value *leadingToken(BasicBlock &Block, Instruction &First) {
  auto Next = find_if(Block, tokenOf);
  if (Next != Block.end() && !isa<ConvergenceControlInst>(*Next))
    return tokenOf(*Next);
  IRBuilder<> Builder(&First);
  Builder.SetCurrentDebugLocation(DebugLoc());
  return Builder.CreateIntrinsic(Type::getTokenTy(Block.getContext()),
                                 Intrinsic::experimental_convergence_anchor,
                                 {});
}

/// A function that controls convergence with tokens needs one on every
/// convergent call. Taking a neighbour's keeps their regions nested.
static void addConvergenceTokens(Function &F) {
  if (none_of(instructions(F), IsaPred<ConvergenceControlInst>))
    return;
  for (BasicBlock &Block : F) {
    Value *Token = nullptr;
    for (Instruction &Inst : make_early_inc_range(Block)) {
      auto *Call = dyn_cast<CallBase>(&Inst);
      if (Value *InstToken = tokenOf(Inst)) {
        Token = InstToken;
      } else if (Call && Call->isConvergent()) {
        if (!Token)
          Token = leadingToken(Block, Inst);
        CallBase *WithToken = CallBase::addOperandBundle(
            Call, LLVMContext::OB_convergencectrl,
            OperandBundleDef("convergencectrl", Token), Call->getIterator());
        WithToken->copyMetadata(*Call);
        WithToken->takeName(Call);
        Call->replaceAllUsesWith(WithToken);
        Call->eraseFromParent();
      }
    }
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
    addConvergenceTokens(*F);
  return Visited;
}
