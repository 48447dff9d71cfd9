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

constexpr uint32_t ShaderCyclesRegister = 29;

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
    Marker.Stride ? sendCompactRecord() : sendAddressRecord();
  } else if (Marker.Op == Placeholder::Word) {
    send(toWord(Operands.back()), Marker.Clock);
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

Operand MarkerEmitter::temporary(unsigned Index) {
  while (Temporaries.size() <= Index)
    Temporaries.push_back(Block.scratch());
  return Temporaries[Index];
}

void MarkerEmitter::sendRegister(const Operand &Source) {
  Block.scalar("s_mov_b32", "m0", {Source});
  Block.traceM0();
}

void MarkerEmitter::readClock(ClockLayout Clock) {
  if (Arch.has(Feature::ClockRegister)) {
    Block.scalar(
        "s_getreg_b32", "m0",
        {hardwareRegister({ShaderCyclesRegister, Clock.Shift, Clock.Bits})});
  } else {
    // Assembly cannot name half of an operand, but it can name half of VCC.
    std::string Move = "s_mov_b" + utostr(Arch.WaveSize);
    Operand Lanes;
    if (Marker.IsMasked || Marker.IsScattered) {
      Lanes = Block.scratch(Arch.WaveSize);
      Block.scalar(Move, Lanes, {Block.vcc()});
    }
    Block.scalar("s_get_shader_cycles_u64", "vcc", {});
    Block.scalar("s_lshr_b32", "m0", {"vcc_lo", number(Clock.Shift)});
    if (!Lanes.empty())
      Block.scalar(Move, Block.vcc(), {Lanes});
  }
  Block.scalar("s_lshl_b32", "m0", {"m0", number(32 - Clock.Bits)});
}

void MarkerEmitter::send(Value *Word, ClockLayout Clock) {
  Operand Source;
  if (auto *Literal = dyn_cast<ConstantInt>(Word)) {
    uint32_t Value = Literal->getZExtValue();
    if (Value <= MaxImmediateWord && Arch.Processor->hasImmediateMarker() &&
        !Clock.isPacked())
      return Block.traceImmediate(Value);
    Source = number(Value);
  } else {
    // Even a uniform value may be in a VGPR, and LLVM would hand that to an
    // "s" operand as it is.
    Source = temporary(0);
    Block.crossLane("v_readfirstlane_b32", Source, {laneOperand(Word)});
  }
  if (!Clock.isPacked())
    return sendRegister(Source);
  readClock(Clock);
  Block.scalar("s_or_b32", "m0", {"m0", Source});
  Block.traceM0();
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
  send(Word, Marker.Clock);
}
