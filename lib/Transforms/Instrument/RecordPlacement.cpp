//===- RecordPlacement.cpp - Where address records stand ------------------===//

#include "Transforms/Instrument/RecordPlacement.h"
#include "Support/LLVMVersions.h"
#include "Transforms/PassContext.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace sqtt;

/// A run is a group of records that stand together. Each of its base addresses
/// takes a register from its start, so their number is limited.
constexpr unsigned MaxBasesInRun = 8;
/// How far back address arithmetic is followed, and how much of it is moved.
constexpr unsigned MaxDepth = 8;

namespace {
/// Identifies the variable part of an address. Two addresses of one shape
/// differ only by a constant.
using Shape = SmallVector<uintptr_t, 8>;

struct SplitAddress {
  Shape Variable;
  /// It is unsigned, because arithmetic on addresses wraps.
  uint64_t Constant = 0;
  /// The address without the constant offsets that are added last, and the sum
  /// of those offsets.
  Value *Base = nullptr;
  uint64_t FromBase = 0;
};
} // namespace

static uintptr_t keyOf(const Value *V) {
  return reinterpret_cast<uintptr_t>(V);
}

/// Splits an index of a pointer with \p Width bits into a variable, which is
/// appended to \p Variable, and the constant that is returned.
static uint64_t splitIndex(Value *Index, unsigned Width, Shape &Variable) {
  bool IsUnsigned = match(Index, m_ZExt(m_Value(Index)));
  if (!IsUnsigned)
    match(Index, m_SExt(m_Value(Index)));
  unsigned Bits = Index->getType()->getScalarSizeInBits();
  uint64_t Constant = 0;
  for (unsigned Depth = 0; Depth < MaxDepth && Bits <= 64; ++Depth) {
    Value *Summand = nullptr;
    const APInt *Term = nullptr;
    if (!match(Index, m_AddLike(m_Value(Summand), m_APInt(Term))))
      break;
    // An extension distributes only over a sum that does not wrap.
    if (auto *Sum = dyn_cast<OverflowingBinaryOperator>(Index))
      if (Bits < Width &&
          !(IsUnsigned ? Sum->hasNoUnsignedWrap() : Sum->hasNoSignedWrap()))
        break;
    Constant += IsUnsigned ? Term->getZExtValue() : Term->getSExtValue();
    Index = Summand;
  }
  Variable.append({keyOf(Index), IsUnsigned});
  return Constant;
}

static void splitPointer(Value *Pointer, const DataLayout &Layout,
                         SplitAddress &Split) {
  unsigned Width = Layout.getIndexTypeSizeInBits(Pointer->getType());
  for (unsigned Depth = 0; Depth < MaxDepth; ++Depth) {
    auto *GEP = dyn_cast<GEPOperator>(Pointer);
    ScaledIndices Indices;
    APInt Offset(Width, 0);
    if (!GEP || !GEP->collectOffset(Layout, Width, Indices, Offset))
      break;
    Split.Constant += Offset.getSExtValue();
    for (const auto &[Index, Scale] : Indices) {
      Split.Constant +=
          splitIndex(Index, Width, Split.Variable) * Scale.getSExtValue();
      Split.Variable.push_back(Scale.getSExtValue());
    }
    if (Indices.empty() && Split.Base == Pointer) {
      Split.Base = GEP->getPointerOperand();
      Split.FromBase = Split.Constant;
    }
    Pointer = GEP->getPointerOperand();
  }
  Split.Variable.push_back(keyOf(Pointer));
}

static SplitAddress splitAddress(const MemoryAccess &Access) {
  SplitAddress Split;
  Split.Base = Access.Address;
  Split.Variable = {static_cast<uintptr_t>(Access.Record.Kind),
                    keyOf(Access.Descriptor), keyOf(Access.ScalarOffset),
                    keyOf(Access.Index)};
  Type *Ty = Access.Address->getType();
  // A masked-off address may be poison, so nothing is derived from one.
  if (Access.Mask || Ty->isVectorTy() ||
      Access.Record.Layout == AddressLayout::Permute)
    Split.Variable.push_back(keyOf(Access.Inst));
  else if (Ty->isPointerTy())
    splitPointer(Access.Address, Access.Inst->getDataLayout(), Split);
  else
    Split.Constant = splitIndex(Access.Address, 32, Split.Variable);
  return Split;
}

/// Whether records may move from \p To up to \p From: nothing between them is
/// a marker, synchronises, changes EXEC or fails to return.
static bool isClearBetween(const MemoryAccess &From, const MemoryAccess &To) {
  auto IsAtomic = [](const MemoryAccess &Access) {
    return Access.Inst->isAtomic() || Access.Record.Kind == AccessKind::Atomic;
  };
  const Instruction *Last = From.Inst, *Next = To.Inst;
  if (Last->getParent() != Next->getParent() || IsAtomic(From) || IsAtomic(To))
    return false;
  for (const Instruction *Inst = Last; Inst != Next; Inst = Inst->getNextNode())
    if (Inst != Last && Inst->mayHaveSideEffects() && !isa<StoreInst>(Inst) &&
        !isHint(*Inst))
      return false;
  return true;
}

namespace {
/// Places the records of accesses with nothing between them that stops one.
class StretchPlacer {
public:
  StretchPlacer(ArrayRef<const MemoryAccess *> Accesses,
                MapVector<Instruction *, Instruction *> &Moves)
      : Accesses(Accesses), Moves(Moves) {
    std::map<Shape, size_t> ShapeNumbers;
    for (auto [Index, Access] : enumerate(Accesses)) {
      Splits.push_back(splitAddress(*Access));
      size_t Number =
          ShapeNumbers.try_emplace(Splits.back().Variable, ShapeNumbers.size())
              .first->second;
      ShapeOf.push_back(Number);
      LastOfShape.resize(ShapeNumbers.size());
      LastOfShape[Number] = Index;
    }
  }

  void appendTo(std::vector<PlacedRecord> &Records) {
    // A run goes on while one of its shapes is still to come again.
    size_t RunEnd = 0;
    for (size_t Index = 0; Index < Accesses.size(); ++Index) {
      if (!RunStart || Index > RunEnd || !joinRun(Index)) {
        RunStart = Accesses[Index]->Inst;
        RunEnd = Index;
        Leaders.clear();
      }
      RunEnd = std::max(RunEnd, LastOfShape[ShapeOf[Index]]);
      const SplitAddress &Leader =
          Splits[Leaders.try_emplace(ShapeOf[Index], Index).first->second];
      uint64_t Addend = Splits[Index].Constant - Leader.Constant +
                        Leader.FromBase + Accesses[Index]->Offset;
      Records.push_back({Accesses[Index], RunStart, Leader.Base,
                         static_cast<int64_t>(Addend)});
    }
  }

private:
  /// Whether \p V is known at the start of the run once \p ToMove is moved.
  bool canReach(Value *V, SmallSetVector<Instruction *, 8> &ToMove,
                unsigned Depth) const {
    auto *Inst = dyn_cast_or_null<Instruction>(V);
    if (!Inst || Inst->getParent() != RunStart->getParent() ||
        Inst->comesBefore(RunStart) || ToMove.contains(Inst) ||
        Moves.count(Inst))
      return true;
    if (Depth >= MaxDepth || ToMove.size() >= MaxDepth || isa<CallBase>(Inst) ||
        Inst->mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(Inst) ||
        !all_of(Inst->operands(), [&](Value *Operand) {
          return canReach(Operand, ToMove, Depth + 1);
        }))
      return false;
    ToMove.insert(Inst);
    return true;
  }

  bool joinRun(size_t Index) {
    if (Leaders.contains(ShapeOf[Index]))
      return true;
    if (Leaders.size() >= MaxBasesInRun)
      return false;
    const MemoryAccess &Access = *Accesses[Index];
    SmallSetVector<Instruction *, 8> ToMove;
    for (Value *Operand : {Splits[Index].Base, Access.Descriptor,
                           Access.ScalarOffset, Access.Index, Access.Mask})
      if (!canReach(Operand, ToMove, 0))
        return false;
    for (Instruction *Inst : ToMove)
      Moves.insert({Inst, RunStart});
    return true;
  }

  ArrayRef<const MemoryAccess *> Accesses;
  MapVector<Instruction *, Instruction *> &Moves;
  std::vector<SplitAddress> Splits;
  std::vector<size_t> ShapeOf, LastOfShape;

  Instruction *RunStart = nullptr;
  /// The first access of each shape in the run.
  SmallDenseMap<size_t, size_t> Leaders;
};
} // namespace

std::vector<PlacedRecord>
sqtt::placeRecords(ArrayRef<const MemoryAccess *> Accesses, bool KeepsCopies) {
  std::vector<PlacedRecord> Records;
  // Nothing moves until all is placed: each move would make the next call of
  // comesBefore number the whole block again.
  MapVector<Instruction *, Instruction *> Moves;
  while (!Accesses.empty()) {
    size_t Length = 1;
    while (Length < Accesses.size() &&
           isClearBetween(*Accesses[Length - 1], *Accesses[Length]))
      ++Length;
    StretchPlacer(Accesses.take_front(Length), Moves).appendTo(Records);
    Accesses = Accesses.drop_front(Length);
  }
  DenseMap<Value *, Value *> Copies;
  for (auto [Inst, Before] : Moves) {
    if (KeepsCopies) {
      Instruction *Copy = Inst->clone();
      Copy->insertInto(Inst->getParent(), Inst->getIterator());
      Inst->replaceUsesWithIf(Copy, [&](Use &U) {
        return !Moves.count(cast<Instruction>(U.getUser()));
      });
      Copies[Inst] = Copy;
      for (Use &Operand : Copy->operands())
        if (Value *OperandCopy = Copies.lookup(Operand))
          Operand = OperandCopy;
    }
    Inst->moveBefore(*Before->getParent(), Before->getIterator());
  }
  return Records;
}

/// The instructions of \p Block that have an effect, or that one of those or a
/// phi needs. After a switch, the back end can move a phi's value onto its
/// edge.
static void findAnchored(const BasicBlock &Block,
                         DenseSet<const Value *> &Anchored) {
  for (const Instruction &Inst : reverse(Block))
    if (Inst.mayHaveSideEffects() || Inst.isTerminator() ||
        any_of(Inst.uses(), [&](const Use &U) {
          const auto *User = cast<Instruction>(U.getUser());
          const auto *Phi = dyn_cast<PHINode>(User);
          return Phi ? Phi->getIncomingBlock(U) == &Block &&
                           !isa<SwitchInst>(Block.getTerminator())
                     : User->getParent() == &Block && Anchored.contains(User);
        }))
      Anchored.insert(&Inst);
}

void sqtt::pinLoads(ArrayRef<const MemoryAccess *> Accesses) {
  DenseSet<const Value *> Anchored;
  for (const MemoryAccess *Access : Accesses) {
    Instruction &Load = *Access->Inst;
    if (Anchored.insert(Load.getParent()).second)
      findAnchored(*Load.getParent(), Anchored);
    Type *Element = Load.getType()->getScalarType();
    bool FitsRegisters =
        Element->isIntegerTy() || Element->isFloatingPointTy() ||
        (Element->isPointerTy() &&
         !Load.getDataLayout().isNonIntegralPointerType(Element));
    // Unoptimised IR also has loads that the back end finds needless, or
    // narrows.
    bool MayMove =
        !Anchored.contains(&Load) || Load.getFunction()->hasOptNone();
    if (MayMove && FitsRegisters && FakeUse != Intrinsic::not_intrinsic) {
      MarkerBuilder Builder(std::next(Load.getIterator()), Load.getDebugLoc());
      Builder.CreateIntrinsic(Builder.getVoidTy(), FakeUse, {&Load});
    }
  }
}
