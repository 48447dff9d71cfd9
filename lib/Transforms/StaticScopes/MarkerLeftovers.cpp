//===- MarkerLeftovers.cpp - What clang made for a marker -----------------===//

#include "Transforms/StaticScopes/MarkerLeftovers.h"
#include "Transforms/PassContext.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace sqtt;

namespace {
/// A line and a column. All the code of one macro has the same.
using SourcePlace = std::pair<unsigned, unsigned>;

/// All that is done with a stack slot.
struct SlotUses {
  explicit SlotUses(AllocaInst &Slot);
  void erase();

  /// The slot and its users, each after its operands.
  SmallVector<Instruction *, 8> All;
  SmallVector<StoreInst *, 2> Stores;
  bool IsRead = false;
  bool Escapes = false;
};
} // namespace

SlotUses::SlotUses(AllocaInst &Slot) : All({&Slot}) {
  for (size_t Next = 0; Next < All.size(); ++Next) {
    if (!isa<AllocaInst, AddrSpaceCastInst>(All[Next]))
      continue;
    for (Use &U : All[Next]->uses()) {
      auto *Inst = cast<Instruction>(U.getUser());
      All.push_back(Inst);
      auto *Store = dyn_cast<StoreInst>(Inst);
      if (Store && U.getOperandNo() == StoreInst::getPointerOperandIndex())
        Stores.push_back(Store);
      else if (isa<LoadInst>(Inst))
        IsRead |= !Inst->use_empty();
      else if (!isa<AddrSpaceCastInst>(Inst) && !Inst->isLifetimeStartOrEnd())
        Escapes = true;
      Escapes |= Inst->isVolatile();
    }
  }
}

void SlotUses::erase() {
  SmallSetVector<GlobalVariable *, 2> Strings;
  for (StoreInst *Store : Stores)
    if (auto *String = dyn_cast<GlobalVariable>(
            Store->getValueOperand()->stripPointerCasts()))
      Strings.insert(String);
  for (DbgVariableRecord *Variable : findDVRDeclares(All.front()))
    Variable->eraseFromParent();
  for (Instruction *Inst : reverse(All))
    Inst->eraseFromParent();
  for (GlobalVariable *String : Strings) {
    String->removeDeadConstantUsers();
    if (String->use_empty() && String->hasPrivateLinkage())
      String->eraseFromParent();
  }
}

static SmallVector<AllocaInst *> slotsOf(Function &F) {
  SmallVector<AllocaInst *> Slots;
  for (Instruction &Inst : F.getEntryBlock())
    if (auto *Slot = dyn_cast<AllocaInst>(&Inst))
      Slots.push_back(Slot);
  return Slots;
}

static SourcePlace placeOf(const Instruction &Inst) {
  const DILocation *Loc = Inst.getDebugLoc();
  return Loc ? SourcePlace(Loc->getLine(), Loc->getColumn()) : SourcePlace();
}

/// Deletes the variables that only the markers at \p Places wrote, and that
/// nothing reads.
static void eraseVariables(Function &F, const DenseSet<SourcePlace> &Places) {
  auto IsOfMarker = [&](StoreInst *Store) {
    return Places.contains(placeOf(*Store)) &&
           isa<Constant, AllocaInst>(
               Store->getValueOperand()->stripPointerCasts());
  };
  SmallVector<AllocaInst *> Slots = slotsOf(F);
  // One variable may hold the address of another.
  for (size_t Before = 0; Before != Slots.size();) {
    Before = Slots.size();
    erase_if(Slots, [&](AllocaInst *Slot) {
      SlotUses Uses(*Slot);
      if (Uses.IsRead || Uses.Escapes || Uses.Stores.empty() ||
          !all_of(Uses.Stores, IsOfMarker))
        return false;
      Uses.erase();
      return true;
    });
  }
}

/// The store of a number to \p Slot with which \p Block ends, if it has only
/// one way on. Otherwise null.
static StoreInst *choiceOf(BasicBlock &Block, const AllocaInst &Slot) {
  if (!Block.getSingleSuccessor())
    return nullptr;
  auto *Store =
      dyn_cast_or_null<StoreInst>(Block.getTerminator()->getPrevNode());
  return Store && Store->getPointerOperand()->stripPointerCasts() == &Slot &&
                 isa<ConstantInt>(Store->getValueOperand()) &&
                 Store->getValueOperand()->getType()->isIntegerTy(32)
             ? Store
             : nullptr;
}

/// The slot by whose number the switch at the end of \p Block picks the way on,
/// or null.
static AllocaInst *slotThatSteers(BasicBlock &Block) {
  auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator());
  auto *Load = Switch ? dyn_cast<LoadInst>(Switch->getCondition()) : nullptr;
  if (!Load || Load->getNextNode() != Switch || !Load->hasOneUse() ||
      !Load->getType()->isIntegerTy(32))
    return nullptr;
  return dyn_cast<AllocaInst>(Load->getPointerOperand()->stripPointerCasts());
}

/// Whether \p From is an inner cleanup that leaves to \p Cleanup only the
/// numbers which it does not know.
static bool passesOn(BasicBlock &From, BasicBlock &Cleanup) {
  return slotThatSteers(From) == slotThatSteers(Cleanup) &&
         cast<SwitchInst>(From.getTerminator())->getDefaultDest() == &Cleanup &&
         count(successors(&From), &Cleanup) == 1;
}

static void takeOverCases(SwitchInst &Inner, SwitchInst &Outer) {
  for (const auto &Case : Outer.cases())
    if (Inner.findCaseValue(Case.getCaseValue()) == Inner.case_default())
      SwitchInstProfUpdateWrapper(Inner).addCase(
          Case.getCaseValue(), Case.getCaseSuccessor(), std::nullopt);
  Inner.setDefaultDest(Outer.getDefaultDest());
}

/// Deletes \p Cleanup if all that is left of it is a jump to the next one.
static void skipEmptyCleanup(BasicBlock &Cleanup) {
  BasicBlock *Next = Cleanup.getSingleSuccessor();
  AllocaInst *Slot = Next ? slotThatSteers(*Next) : nullptr;
  if (Slot && Cleanup.size() == 1 &&
      any_of(predecessors(&Cleanup),
             [&](BasicBlock *From) { return choiceOf(*From, *Slot); }))
    TryToSimplifyUncondBranchFromEmptyBlock(&Cleanup);
}

/// Each way into a cleanup stores a number, by which a switch at its end picks
/// the way on. If nothing else is left of \p Cleanup, this makes the jumps
/// direct again.
static void bypassCleanup(BasicBlock &Cleanup) {
  AllocaInst *Slot = slotThatSteers(Cleanup);
  if (!Slot || Cleanup.size() != 2 || SlotUses(*Slot).Escapes)
    return;
  auto *Switch = cast<SwitchInst>(Cleanup.getTerminator());
  SmallVector<BasicBlock *> Sources(predecessors(&Cleanup));
  SmallSetVector<BasicBlock *, 4> Targets(succ_begin(&Cleanup),
                                          succ_end(&Cleanup));
  if (Targets.contains(&Cleanup) ||
      any_of(Targets, [](BasicBlock *To) { return !To->phis().empty(); }) ||
      !all_of(Sources, [&](BasicBlock *From) {
        return choiceOf(*From, *Slot) || passesOn(*From, Cleanup);
      }))
    return;

  WeakVH FallsThrough;
  for (BasicBlock *From : Sources) {
    StoreInst *Choice = choiceOf(*From, *Slot);
    if (!Choice) {
      takeOverCases(*cast<SwitchInst>(From->getTerminator()), *Switch);
      continue;
    }
    auto *Number = cast<ConstantInt>(Choice->getValueOperand());
    if (Number->isZero())
      FallsThrough = From;
    From->getTerminator()->replaceSuccessorWith(
        &Cleanup, Switch->findCaseValue(Number)->getCaseSuccessor());
  }
  Cleanup.eraseFromParent();
  if (SlotUses Uses(*Slot); !Uses.IsRead)
    Uses.erase();
  for (BasicBlock *To : Targets)
    if (pred_empty(To) && isa<UnreachableInst>(To->front()))
      To->eraseFromParent();
    else
      MergeBlockIntoPredecessor(To);
  // If a function ends with an empty block, clang puts the return there.
  if (auto *Last = cast_or_null<BasicBlock>(FallsThrough);
      Last && Last->size() == 1 && !Last->isEntryBlock())
    if (BasicBlock *Next = Last->getSingleSuccessor();
        Next && isa<ReturnInst>(Next->getTerminator()))
      TryToSimplifyUncondBranchFromEmptyBlock(Last);
}

/// Where all ways into a cleanup have the same way on, clang makes no switch,
/// but leaves the slot for its number. \p Cleanups are the blocks of the
/// markers.
static void eraseUnreadChoices(Function &F,
                               const DenseSet<const BasicBlock *> &Cleanups) {
  for (AllocaInst *Slot : slotsOf(F)) {
    SlotUses Uses(*Slot);
    auto IsChoice = [&](StoreInst *Store) {
      BasicBlock &From = *Store->getParent();
      return choiceOf(From, *Slot) == Store &&
             Cleanups.contains(From.getSingleSuccessor());
    };
    // A variable of the user's has a cast of its address, even if it is unused.
    if (Slot->getAllocatedType()->isIntegerTy(32) && !Uses.IsRead &&
        !Uses.Escapes && (Slot->use_empty() || Uses.Stores.size() > 1) &&
        all_of(Uses.Stores, IsChoice))
      Uses.erase();
  }
}

void sqtt::eraseWithLeftovers(ArrayRef<CallBase *> Markers) {
  if (Markers.empty())
    return;
  Function &F = *Markers.front()->getFunction();
  DenseSet<SourcePlace> Places;
  DenseSet<const BasicBlock *> Cleanups;
  // Bypassing one cleanup may merge the block of another.
  SmallVector<WeakVH> Blocks;
  for (CallBase *Marker : Markers) {
    Places.insert(placeOf(*Marker));
    if (Cleanups.insert(Marker->getParent()).second)
      Blocks.emplace_back(Marker->getParent());
    eraseMarker(*Marker);
  }
  eraseVariables(F, Places);
  eraseUnreadChoices(F, Cleanups);
  for (auto *Undo : {skipEmptyCleanup, bypassCleanup})
    for (const WeakVH &Block : Blocks)
      if (Block)
        Undo(*cast<BasicBlock>(Block));
}
