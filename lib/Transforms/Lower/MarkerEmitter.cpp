//===- MarkerEmitter.cpp - The code of one marker -------------------------===//

#include "Transforms/Lower/MarkerEmitter.h"
#include "Analysis/MarkerAssembly.h"
#include "Transforms/Lower/PrivateOperands.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace sqtt;

using Operand = AsmBlock::Operand;

/// Whether \p Inst may become no instruction, so that its result is a register,
/// or a part of one, that holds an operand.
static bool mayBeFreeCopy(const Instruction &Inst) {
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(&Inst))
    return isa<Constant>(GEP->getPointerOperand()) || GEP->hasAllZeroIndices();
  if (isa<BinaryOperator>(Inst))
    return Inst.getType()->isIntOrIntVectorTy() &&
           (!Inst.getType()->isIntegerTy(32) ||
            match(Inst.getOperand(1), m_CombineOr(m_Zero(), m_AllOnes())));
  return isa<CastInst, PHINode, FreezeInst, ExtractElementInst,
             InsertElementInst, ShuffleVectorInst, ExtractValueInst,
             InsertValueInst>(Inst);
}

/// Whether the register that holds \p V may have been written last by the
/// matrix or the transcendental unit, whose results need waits that depend on
/// the instruction.
static bool mayComeFromSlowUnit(Value *V) {
  constexpr unsigned MaxVisited = 32;
  SmallSetVector<Value *, MaxVisited> Seen;
  Seen.insert(V);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    auto *Inst = dyn_cast<Instruction>(Seen[Next]);
    if (!Inst)
      continue;
    Type *Ty = Inst->getType();
    if (auto *Load = dyn_cast<LoadInst>(Inst)) {
      // The back end turns stack slots into registers.
      if (isa<AllocaInst>(getUnderlyingObject(Load->getPointerOperand())))
        return true;
    } else if (mayBeFreeCopy(*Inst)) {
      if (Seen.size() + Inst->getNumOperands() > MaxVisited)
        return true;
      Seen.insert(Inst->op_begin(), Inst->op_end());
    } else if (Ty->isFPOrFPVectorTy() ||
               (isa<CallBase>(Inst) && !Ty->isIntOrPtrTy())) {
      return true;
    }
  }
  return false;
}

void MarkerEmitter::run() {
  if (Marker.Op == Placeholder::Address) {
    Marker.Stride ? sendCompactAddresses() : sendAddressRecord();
  } else if (Marker.Op == Placeholder::Word) {
    send(toWord(Operands.back()), /*IsHeader=*/true);
  } else {
    sendHeader();
    if (Marker.Op == Placeholder::Data)
      send(toWord(Operands.back()));
  }
}

Value *MarkerEmitter::unshared(Value *Word) {
  if (!NeedsPrivateOperands || isa<Constant>(Word))
    return Word;
  if (!Zero)
    Zero = opaqueZero(Builder);
  return privateCopy(Builder, Word, Zero);
}

Value *MarkerEmitter::firstLane(Value *V) {
  return Builder.CreateUnaryIntrinsic(Intrinsic::amdgcn_readfirstlane,
                                      unshared(V));
}

Value *MarkerEmitter::toInteger(Value *V) {
  const DataLayout &Layout = Builder.GetInsertBlock()->getDataLayout();
  return Builder.CreateBitOrPointerCast(
      V, Builder.getIntNTy(Layout.getTypeSizeInBits(V->getType())));
}
Value *MarkerEmitter::toWord(Value *V) {
  return Builder.CreateZExtOrTrunc(toInteger(V), Builder.getInt32Ty());
}

Operand MarkerEmitter::laneOperand(Value *V, Value *Whole) {
  if (NeedsPrivateOperands) {
    // LLVM finds the wait for this instruction too.
    V = unshared(V);
  } else if (mayComeFromSlowUnit(Whole ? Whole : V)) {
    CallInst *Copy =
        createAssembly(Builder, Builder.getInt32Ty(), "", "=&v,0,v", {V, V});
    setMarkerAttributes(*Copy);
    V = Copy;
  }
  return Block.vectorInput(V);
}

void MarkerEmitter::send(Value *Word, bool IsHeader) {
  if (auto *Literal = dyn_cast<ConstantInt>(Word))
    return sendConstant(Literal->getZExtValue(), IsHeader);
  // Even a uniform value may be in a VGPR, and LLVM would hand that to an "s"
  // operand as it is.
  Operand Source = temporary(0);
  Block.crossLane("v_readfirstlane_b32", Source, {laneOperand(Word)});
  sendRegister(Source, IsHeader);
}

void MarkerEmitter::sendHeader() {
  auto WordFor = [&](uint32_t Id) {
    return Builder.getInt32(markerWord(Id, Marker.action()));
  };
  Value *Word = WordFor(Marker.needsId() ? Marker.Ids.back() : 0);
  if (Marker.Named == Placeholder::Choice)
    for (auto [Index, Id] : enumerate(drop_end(Marker.Ids)))
      Word = Builder.CreateSelect(
          Builder.CreateICmpEQ(Operands.front(), Builder.getInt32(Index)),
          WordFor(Id), Word);
  send(Word, /*IsHeader=*/true);
}
