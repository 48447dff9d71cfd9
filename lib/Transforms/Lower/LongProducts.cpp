//===- LongProducts.cpp - The last wait state of a long MFMA --------------===//

#include "Transforms/Lower/LongProducts.h"
#include "Analysis/MarkerAssembly.h"
#include "Transforms/Lower/MatrixForks.h"
#include "Transforms/PassContext.h"
#include "Transforms/Targets.h"
#include "sqtt/Target/Gpu.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral UncountedWait = "s_nop 0 ; after a long MFMA";

/// Whether \p Inst takes 16 passes of the XDL pipe on gfx950.
static bool isLongProduct(const Instruction &Inst) {
  StringRef Name = matrixIntrinsicName(Inst);
  if (!Name.ends_with(".32x32x64.f8f6f4"))
    return Name.contains(".32x32x4") && !Name.contains("xf32");
  // The formats 0 and 1 have 8 bits. With narrower ones it takes 8 passes.
  constexpr unsigned FormatOfA = 3, FormatOfB = 4;
  return any_of(ArrayRef({FormatOfA, FormatOfB}), [&](unsigned Operand) {
    return cast<ConstantInt>(Inst.getOperand(Operand))->getZExtValue() < 2;
  });
}

/// The addend of another MFMA needs fewer wait states, which LLVM does find.
static bool isAddend(const Use &Result) {
  constexpr unsigned Addend = 2;
  return Result.getOperandNo() == Addend &&
         !matrixIntrinsicName(*cast<Instruction>(Result.getUser())).empty();
}

/// The instruction before which the wait for \p Product belongs, or null if it
/// needs none. A sum that only leaves its block waits at the block's end, where
/// the wait does not hinder the scheduler.
static Instruction *placeOfWait(Instruction &Product) {
  BasicBlock *Block = Product.getParent();
  Instruction *Place = nullptr;
  for (const Use &Result : Product.uses()) {
    const auto *Reader = cast<Instruction>(Result.getUser());
    if (Reader->getParent() != Block || isa<PHINode>(Reader))
      Place = Block->getTerminator();
    else if (!isAddend(Result))
      return Product.getNextNode();
  }
  return Place;
}

/// Whether an earlier run has added a wait after \p Product, and before any
/// instruction of its block reads it.
static bool isFollowedByWait(const Instruction &Product) {
  for (const Instruction *Next = Product.getNextNode(); Next;
       Next = Next->getNextNode()) {
    if (const auto *Call = dyn_cast<CallInst>(Next))
      if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
          Assembly && StringRef(Assembly->getAsmString()) == UncountedWait)
        return true;
    if (any_of(Next->operands(), [&](const Use &Operand) {
          return Operand == &Product && !isAddend(Operand);
        }))
      break;
  }
  return false;
}

static void waitBefore(Instruction &Place) {
  MarkerBuilder Builder(Place);
  addSchedBarrier(Builder);
  CallInst *Wait =
      createAssembly(Builder, Builder.getVoidTy(), UncountedWait, "");
  Wait->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  Wait->setDoesNotThrow();
  Wait->addFnAttr(Attribute::WillReturn);
  addSchedBarrier(Builder);
  endWithoutClobber(Builder);
}

bool sqtt::waitAfterLongProducts(Function &F) {
  // Code that names no processor may yet be compiled for gfx950.
  if (const Gpu *Processor = findGpu(namedProcessor(F));
      Processor && Processor->Matrix != MatrixCore::Gfx950)
    return false;
  bool Changed = false;
  for (BasicBlock &Block : F) {
    SmallVector<Instruction *> Products;
    for (Instruction &Inst : Block)
      if (isLongProduct(Inst))
        Products.push_back(&Inst);
    // The wait for a later product often serves the earlier ones too.
    for (Instruction *Product : reverse(Products))
      if (Instruction *Place = placeOfWait(*Product);
          Place && !isFollowedByWait(*Product)) {
        waitBefore(*Place);
        Changed = true;
      }
  }
  return Changed;
}
