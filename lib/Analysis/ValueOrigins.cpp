//===- ValueOrigins.cpp - Where a value comes from ------------------------===//

#include "Analysis/ValueOrigins.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace sqtt;

// These keep the work for one value bounded. Past them a value is unknown.
constexpr unsigned MaxVisitedValues = 1024;
constexpr unsigned MaxScannedInstructions = 256;
constexpr unsigned MaxPointerDepth = 32;

OriginFinder::PointerTarget OriginFinder::targetOf(Value *Pointer) {
  // The entry made here also ends a cycle of slots that hold each other.
  auto [It, IsNew] = Targets.try_emplace(Pointer, PointerTarget{Pointer, 0});
  PointerTarget Result = It->second;
  if (!IsNew || Depth >= MaxPointerDepth)
    return Result;

  ++Depth;
  if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Pointer)) {
    Result = targetOf(Cast->getPointerOperand());
  } else if (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    Result = targetOf(GEP->getPointerOperand());
    APInt Offset(Layout.getIndexTypeSizeInBits(GEP->getType()), 0);
    if (Result.Offset && GEP->accumulateConstantOffset(Layout, Offset) &&
        Offset.isSignedIntN(32))
      *Result.Offset += Offset.getSExtValue();
    else
      Result.Offset.reset();
  } else if (auto *Load = dyn_cast<LoadInst>(Pointer)) {
    // Follow a pointer through a stack slot only if it leads to an object whose
    // address is the same throughout the function.
    std::optional<Values> Loaded = loadedValues(*Load);
    if (Loaded && Loaded->size() == 1)
      if (PointerTarget Inner = targetOf(Loaded->front());
          isa<AllocaInst, Argument, GlobalVariable>(Inner.Object))
        Result = Inner;
  }
  --Depth;
  return Targets[Pointer] = Result;
}

static std::optional<SmallVector<Instruction *, 2>>
findWriters(AllocaInst &Slot) {
  SmallVector<Instruction *, 2> Writers;
  SmallVector<Value *, 8> Pointers = {&Slot};
  unsigned Visited = 0;
  while (!Pointers.empty()) {
    for (Use &U : Pointers.pop_back_val()->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (isa<LoadInst>(User) || isHint(*User))
        continue;
      if (++Visited > MaxVisitedValues)
        return std::nullopt;
      if (isa<GetElementPtrInst, AddrSpaceCastInst>(User))
        Pointers.push_back(User);
      else if ((isa<StoreInst>(User) && U.getOperandNo() == 1) ||
               (isa<MemIntrinsic>(User) && U.getOperandNo() == 0))
        Writers.push_back(User);
      else if (!isa<MemTransferInst>(User))
        return std::nullopt;
    }
  }
  return Writers;
}

/// Whether two accesses to one object certainly touch different bytes.
static bool areApart(const DataLayout &Layout, std::optional<int64_t> OffsetA,
                     Type *A, std::optional<int64_t> OffsetB, Type *B) {
  auto SizeOf = [&](Type *Ty) {
    return static_cast<int64_t>(Layout.getTypeStoreSize(Ty).getKnownMinValue());
  };
  return OffsetA && OffsetB &&
         (*OffsetA + SizeOf(A) <= *OffsetB || *OffsetB + SizeOf(B) <= *OffsetA);
}

std::optional<OriginFinder::Values>
OriginFinder::tableValues(LoadInst &Load, PointerTarget From) const {
  auto *Table = dyn_cast<GlobalVariable>(From.Object);
  if (!Table || !Table->isConstant() || !Table->hasDefinitiveInitializer())
    return std::nullopt;
  if (From.Offset) {
    Constant *Entry = ConstantFoldLoadFromConst(
        Table->getInitializer(), Load.getType(),
        APInt(64, *From.Offset, /*isSigned=*/true), Layout);
    return Entry ? std::optional(Values{Entry}) : std::nullopt;
  }
  Values Entries;
  SmallVector<Constant *, 8> Elements = {Table->getInitializer()};
  for (size_t Next = 0; Next < Elements.size(); ++Next) {
    if (Elements[Next]->getType() == Load.getType())
      Entries.push_back(Elements[Next]);
    else if (Elements[Next]->getType()->isAggregateType())
      for (unsigned I = 0;
           Constant *Element = Elements[Next]->getAggregateElement(I); ++I) {
        if (Elements.size() > MaxVisitedValues)
          return std::nullopt;
        Elements.push_back(Element);
      }
  }
  return Entries.empty() ? std::nullopt : std::optional(Entries);
}

std::optional<OriginFinder::Values>
OriginFinder::slotValues(LoadInst &Load, PointerTarget From) {
  auto *Slot = dyn_cast<AllocaInst>(From.Object);
  if (!Slot)
    return std::nullopt;
  auto [It, IsNew] = Slots.try_emplace(Slot);
  if (IsNew)
    It->second = findWriters(*Slot);
  Writers SlotWriters = It->second;
  if (!SlotWriters)
    return std::nullopt;

  SmallSetVector<Value *, 2> Stored;
  for (Instruction *Writer : *SlotWriters) {
    if (auto *Store = dyn_cast<StoreInst>(Writer)) {
      Value *Written = Store->getValueOperand();
      if (areApart(Layout, From.Offset, Load.getType(),
                   targetOf(Store->getPointerOperand()).Offset,
                   Written->getType()))
        continue;
      if (Written->getType() != Load.getType())
        return std::nullopt;
      Stored.insert(Written);
      continue;
    }
    // A local array is initialised by a copy of a constant one.
    auto *Copy = dyn_cast<MemTransferInst>(Writer);
    if (!Copy || targetOf(Copy->getRawDest()).Offset != 0)
      return std::nullopt;
    PointerTarget Source = targetOf(Copy->getRawSource());
    if (Source.Offset != 0)
      return std::nullopt;
    std::optional<Values> Copied =
        tableValues(Load, {Source.Object, From.Offset});
    if (!Copied)
      return std::nullopt;
    Stored.insert(Copied->begin(), Copied->end());
  }
  return Stored.empty() ? std::nullopt : std::optional(Stored.takeVector());
}

static Instruction *previousOnEveryPath(Instruction &Inst) {
  if (Instruction *Previous = Inst.getPrevNode())
    return Previous;
  BasicBlock *Before = Inst.getParent()->getUniquePredecessor();
  return Before ? Before->getTerminator() : nullptr;
}

Value *OriginFinder::nearestStoredValue(LoadInst &Load, PointerTarget From) {
  if (!From.Offset)
    return nullptr;
  Instruction *Inst = &Load;
  for (unsigned Scanned = 0; Scanned < MaxScannedInstructions; ++Scanned) {
    Inst = previousOnEveryPath(*Inst);
    if (!Inst)
      break;
    if (!Inst->mayWriteToMemory() || isMarker(*Inst) || isHint(*Inst))
      continue;
    auto *Store = dyn_cast<StoreInst>(Inst);
    if (!Store)
      break;
    Value *Written = Store->getValueOperand();
    PointerTarget To = targetOf(Store->getPointerOperand());
    if (To.Object == From.Object) {
      if (To.Offset == From.Offset && Written->getType() == Load.getType())
        return Written;
      if (!areApart(Layout, From.Offset, Load.getType(), To.Offset,
                    Written->getType()))
        break;
    } else if (!isa<AllocaInst, Argument, GlobalVariable>(To.Object) ||
               !isa<AllocaInst, Argument, GlobalVariable>(From.Object) ||
               !(isa<AllocaInst>(To.Object) || isa<AllocaInst>(From.Object))) {
      break;
    }
  }
  return nullptr;
}

std::optional<OriginFinder::Values> OriginFinder::loadedValues(LoadInst &Load) {
  if (!Load.isSimple())
    return std::nullopt;
  PointerTarget From = targetOf(Load.getPointerOperand());
  if (std::optional<Values> Entries = tableValues(Load, From))
    return Entries;
  std::optional<Values> Stored = slotValues(Load, From);
  if (!Stored || Stored->size() > 1)
    if (Value *Nearest = nearestStoredValue(Load, From))
      return Values{Nearest};
  return Stored;
}

const Origins &OriginFinder::passedValues(Argument &Arg) {
  auto [It, IsNew] = Arguments.try_emplace(&Arg);
  Origins &Passed = It->second;
  if (!IsNew)
    return Passed;
  Function &F = *Arg.getParent();
  Passed.IsIncomplete =
      !F.hasLocalLinkage() || Arg.hasPassPointeeByValueCopyAttr();
  SmallSetVector<Value *, 2> Distinct;
  for (Use &U : F.uses()) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isCallee(&U) || Call->getCalledFunction() != &F) {
      Passed.IsIncomplete = true;
      continue;
    }
    // Many calls pass the same few values, so resolve each in its caller.
    Origins InCaller =
        find(Call->getArgOperand(Arg.getArgNo()), /*ThroughCalls=*/false);
    Distinct.insert(InCaller.Sources.begin(), InCaller.Sources.end());
    Passed.IsIncomplete |= InCaller.IsIncomplete;
  }
  Passed.Sources = Distinct.takeVector();
  return Passed;
}

Origins OriginFinder::find(Value *Start, bool ThroughCalls) {
  Origins Result;
  SmallSetVector<Value *, 8> Seen;
  auto Visit = [&](auto &&Range) {
    for (Value *V : Range) {
      if (Seen.size() >= MaxVisitedValues) {
        Result.IsIncomplete = true;
        return;
      }
      Seen.insert(V->stripPointerCasts());
    }
  };
  Visit(ArrayRef(Start));
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    Value *V = Seen[Next];
    std::optional<Values> Loaded;
    if (auto *Load = dyn_cast<LoadInst>(V))
      Loaded = loadedValues(*Load);

    if (Loaded) {
      Visit(*Loaded);
    } else if (auto *Select = dyn_cast<SelectInst>(V)) {
      Visit(drop_begin(Select->operands()));
    } else if (isa<PHINode, FreezeInst>(V)) {
      Visit(cast<Instruction>(V)->operands());
    } else if (auto *Arg = dyn_cast<Argument>(V); Arg && ThroughCalls) {
      const Origins &Passed = passedValues(*Arg);
      Result.IsIncomplete |= Passed.IsIncomplete;
      Visit(Passed.Sources);
    } else if (!isa<UndefValue>(V)) {
      Result.Sources.push_back(V);
    }
  }
  return Result;
}
