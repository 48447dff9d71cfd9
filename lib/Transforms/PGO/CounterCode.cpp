//===- CounterCode.cpp - Add to a cell once a wave ------------------------===//

#include "Transforms/PGO/CounterCode.h"
#include "Format/ProfileDump.h"
#include "Transforms/Lower/PrivateOperands.h"
#include "Transforms/PassContext.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace sqtt;

namespace {

class CounterEmitter {
public:
  CounterEmitter(Function &F, GlobalVariable &Global, unsigned SampleBits);
  /// Emits sites that the same lanes reach, so that one lane adds for them all.
  void emit(ArrayRef<CounterSite> Sites);

private:
  static Value *ballot(MarkerBuilder &B, Value *Condition) {
    return B.CreateIntrinsic(B.getInt64Ty(), Intrinsic::amdgcn_ballot,
                             {Condition});
  }
  static Value *countLanes(MarkerBuilder &B, Value *Mask) {
    return B.CreateTrunc(B.CreateUnaryIntrinsic(Intrinsic::ctpop, Mask),
                         B.getInt32Ty());
  }
  static Value *isFull(MarkerBuilder &B, Value *Active) {
    return B.CreateICmpEQ(
        countLanes(B, Active),
        B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::amdgcn_wavefrontsize, {}));
  }
  /// Which cell of \p Site a wave adds to, in bytes from its first.
  static Value *chooseCell(MarkerBuilder &B, const CounterSite &Site,
                           Value *Mask, Value *Active);
  void add(MarkerBuilder &B, const CounterSite &Site, Value *CellOffset,
           Value *Amount, Value *Zero = nullptr) const;
  void addInEachLane(MarkerBuilder &B, const CounterSite &Site,
                     Value *Active) const;

  Value *Blob = nullptr;
  MDNode *Scope = nullptr;
  /// The rank among the active lanes of the one that counts: 0, or in a group
  /// that is not sampled, one that no lane has.
  Value *Leader = nullptr;
};

} // namespace

/// Builds a value that is 0 in a work-group that is sampled, and at least 64 in
/// any other. It needs no size of the grid, and always takes group 0. A select
/// would be done in a vector register.
static Value *leadingRank(MarkerBuilder &B, unsigned Bits) {
  if (!Bits)
    return B.getInt32(0);
  auto Id = [&](Intrinsic::ID Axis) {
    return B.CreateIntrinsic(B.getInt32Ty(), Axis, {});
  };
  Value *Sum = Id(Intrinsic::amdgcn_workgroup_id_x);
  Sum = B.CreateAdd(Sum, B.CreateMul(Id(Intrinsic::amdgcn_workgroup_id_y),
                                     B.getInt32(0x85EBCA6B)));
  Sum = B.CreateAdd(Sum, B.CreateMul(Id(Intrinsic::amdgcn_workgroup_id_z),
                                     B.getInt32(0xC2B2AE35)));
  return B.CreateShl(
      B.CreateLShr(B.CreateMul(Sum, B.getInt32(0x9E3779B1)), 32 - Bits), 6);
}

CounterEmitter::CounterEmitter(Function &F, GlobalVariable &Global,
                               unsigned SampleBits) {
  // An allocation after a split of the entry would be dynamic.
  BasicBlock &Entry = F.getEntryBlock();
  BasicBlock::iterator First = Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &Inst : make_early_inc_range(make_range(First, Entry.end())))
    if (auto *Slot = dyn_cast<AllocaInst>(&Inst);
        Slot && Slot->isStaticAlloca())
      Slot->moveBefore(Entry, First);

  // Otherwise an atomic may write what any load reads, so that none is hoisted,
  // and scalar loads become vector loads.
  MDBuilder Metadata(F.getContext());
  Scope = MDNode::get(
      F.getContext(),
      Metadata.createAliasScope(
          "sqtt.cells", Metadata.createAliasScopeDomain("sqtt.profile")));
  for (Instruction &Inst : instructions(F))
    if (isa<LoadInst, StoreInst>(Inst))
      Inst.setMetadata(LLVMContext::MD_noalias,
                       MDNode::concatenate(
                           Inst.getMetadata(LLVMContext::MD_noalias), Scope));

  MarkerBuilder B(firstMarkerPlace(F), DebugLoc());
  // The back end would compute each cell's address anew, from the pc.
  Blob = makeOpaque(B, &Global, 's', /*MayMove=*/true);
  Leader = leadingRank(B, SampleBits);
}

Value *CounterEmitter::chooseCell(MarkerBuilder &B, const CounterSite &Site,
                                  Value *Mask, Value *Active) {
  auto Bytes = [&](unsigned Cell) { return B.getInt64(8ULL * Cell); };
  if (!isa<BranchInst>(Site.Inst))
    return B.CreateSelect(isFull(B, Active), Bytes(FullLanes),
                          Bytes(PartialLanes));
  return B.CreateSelect(
      B.CreateICmpEQ(Mask, Active), Bytes(AllTrue),
      B.CreateSelect(B.CreateIsNull(Mask), Bytes(AllFalse), Bytes(Split)));
}

void CounterEmitter::add(MarkerBuilder &B, const CounterSite &Site,
                         Value *CellOffset, Value *Amount, Value *Zero) const {
  Value *Address = B.CreatePtrAdd(Blob, CellOffset);
  if (Zero)
    Address = B.CreatePtrAdd(Address, B.CreateZExt(Zero, B.getInt64Ty()));
  Address = B.CreatePtrAdd(
      Address, B.getInt64(ProfileBlob::HeaderBytes + 8 * Site.Cell));
  AtomicRMWInst *Add = B.CreateAtomicRMW(
      AtomicRMWInst::Add, Address, Amount, Align(8), AtomicOrdering::Monotonic,
      B.getContext().getOrInsertSyncScopeID("agent"));
  Add->setMetadata(LLVMContext::MD_alias_scope, Scope);
}

/// The condition whose true lanes \p Site counts; null if its step is a number.
static Value *conditionOf(Instruction &Site) {
  if (auto *Branch = dyn_cast<BranchInst>(&Site))
    return Branch->getCondition();
  Value *Step = cast<InstrProfIncrementInst>(Site).getStep();
  if (auto *Literal = dyn_cast<ConstantInt>(Step);
      Literal && Literal->getValue().ule(1))
    return ConstantInt::getBool(Site.getContext(), Literal->isOne());
  auto *Widened = dyn_cast<ZExtInst>(Step);
  return Widened && Widened->getSrcTy()->isIntegerTy(1) ? Widened->getOperand(0)
                                                        : nullptr;
}

/// Goes on in a new block, which only lanes with \p Condition enter.
static void enterIf(MarkerBuilder &B, Value *Condition) {
  DebugLoc Cause = B.getCurrentDebugLocation();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(Condition, B.GetInsertPoint(),
                                             /*Unreachable=*/false));
  B.SetCurrentDebugLocation(Cause);
}

void CounterEmitter::addInEachLane(MarkerBuilder &B, const CounterSite &Site,
                                   Value *Active) const {
  BasicBlock::iterator After = B.GetInsertPoint();
  if (!isa<Constant>(Leader))
    enterIf(B, B.CreateIsNull(Leader));
  add(B, Site, chooseCell(B, Site, nullptr, Active),
      privateCopy(B, cast<InstrProfIncrementInst>(Site.Inst)->getStep(),
                  opaqueZero(B)));
  DebugLoc Cause = B.getCurrentDebugLocation();
  B.SetInsertPoint(After);
  B.SetCurrentDebugLocation(Cause);
}

/// Whether each lane that passes \p First comes to \p Second, and no other.
static bool runTogether(const Instruction &First, const Instruction &Second) {
  return First.getParent() == Second.getParent() &&
         all_of(make_range(First.getIterator(), Second.getIterator()),
                [](const Instruction &Inst) {
                  return Inst.willReturn() ||
                         isa<InstrProfInstBase, StoreInst>(Inst);
                });
}

void CounterEmitter::emit(ArrayRef<CounterSite> Sites) {
  BasicBlock::iterator InsertPoint = Sites.back().Inst->getIterator();
  // Selects stand amid arithmetic, which needs fewer registers in one block.
  if (Instruction *End = InsertPoint->getParent()->getTerminator();
      isa<InstrProfIncrementInstStep>(*InsertPoint) &&
      runTogether(*InsertPoint, *End))
    InsertPoint = End->getIterator();
  // No convergent call may come before a token that the block begins with.
  for (Instruction &Later :
       make_range(InsertPoint, InsertPoint->getParent()->end()))
    if (auto *Token = dyn_cast<ConvergenceControlInst>(&Later);
        Token && !Token->isAnchor())
      InsertPoint = std::next(Token->getIterator());
  MarkerBuilder B(InsertPoint, Sites.back().Inst->getDebugLoc());
  Value *Active = ballot(B, B.getTrue());
  SmallVector<Value *> Masks;
  for (const CounterSite &Site : Sites) {
    Value *Condition = conditionOf(*Site.Inst);
    Masks.push_back(!Condition ? nullptr
                    : Condition == B.getTrue()
                        ? Active
                        : ballot(B, isa<BranchInst>(Site.Inst)
                                        ? Condition
                                        : B.CreateFreeze(Condition)));
    if (!Condition)
      addInEachLane(B, Site, Active);
  }
  if (all_of(Masks, std::logical_not()))
    return;

  Value *Rank =
      B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::amdgcn_mbcnt_lo,
                        {B.CreateTrunc(Active, B.getInt32Ty()), B.getInt32(0)});
  Rank = B.CreateIntrinsic(
      B.getInt32Ty(), Intrinsic::amdgcn_mbcnt_hi,
      {B.CreateTrunc(B.CreateLShr(Active, 32), B.getInt32Ty()), Rank});
  // A pair of VGPRs is enough. The leader's rank, which is 0, is both the upper
  // half of the amount and an offset to the address. Without that offset the
  // back end would see a uniform address, and elect a lane again. The assembly
  // keeps the back end from dropping the jump of a wave that is not sampled.
  auto *Halves = FixedVectorType::get(B.getInt32Ty(), 2);
  Value *Pair = makeOpaque(
      B, B.CreateInsertElement(PoisonValue::get(Halves), Rank, 1), 'v');
  enterIf(B, B.CreateICmpEQ(B.CreateExtractElement(Pair, 1), Leader));
  for (auto [Site, Mask] : zip(Sites, Masks)) {
    if (!Mask)
      continue;
    // A plain 1 would be hoisted out of loops, into a register of its own. A
    // plain count might be one that the kernel has too; see PrivateOperands.h.
    Value *Amount = makeOpaque(
        B,
        isa<BranchInst>(Site.Inst)
            ? B.getInt32(1)
            : B.CreateMul(countLanes(B, Mask), B.getInt32(Site.Multiplier)),
        's');
    Pair = makeOpaque(B, B.CreateInsertElement(Pair, Amount, uint64_t(0)), 'v');
    add(B, Site, chooseCell(B, Site, Mask, Active),
        B.CreateBitCast(Pair, B.getInt64Ty()), B.CreateExtractElement(Pair, 1));
  }
}

void sqtt::emitCounters(Function &F, ArrayRef<CounterSite> Sites,
                        GlobalVariable &Blob, unsigned SampleBits) {
  CounterEmitter Emitter(F, Blob, SampleBits);
  for (ArrayRef<CounterSite> Rest = Sites; !Rest.empty();) {
    size_t Count = 1;
    while (Count < Rest.size() &&
           runTogether(*Rest[Count - 1].Inst, *Rest[Count].Inst))
      ++Count;
    Emitter.emit(Rest.take_front(Count));
    Rest = Rest.drop_front(Count);
  }
  for (const CounterSite &Site : Sites)
    if (auto *Increment = dyn_cast<InstrProfIncrementInst>(Site.Inst)) {
      auto *Step = dyn_cast<ZExtInst>(Increment->getStep());
      Increment->eraseFromParent();
      if (Step && Step->use_empty())
        Step->eraseFromParent();
    }
}
