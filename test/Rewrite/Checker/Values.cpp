//===- Values.cpp - No planted write reaches the original code ------------===//
//
// A register is dirty from a planted write until the original code overwrites
// it, or planted code restores it. A vector instruction writes only the active
// lanes, so a VGPR's active lanes and its other lanes are followed apart.
//
//===----------------------------------------------------------------------===//

#include "Checks.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

/// The registers that planted code may save and restore.
constexpr unsigned Saveable[] = {reg::Vcc, reg::Vcc + 1, reg::M0, reg::Scc};

namespace {
struct Values {
  RegisterSet Dirty, DirtyInInactiveLanes;
  /// For each saveable register, the SGPRs that hold its true value on every
  /// path. For SCC they hold zero exactly if it is clear.
  std::array<std::bitset<reg::FirstVgpr>, std::size(Saveable)> Copies;
  /// On gfx9, a write to one half of VCC does not update VCCZ.
  bool IsVcczStale = false;

  bool merge(const Values &Other) {
    bool Changed = unite(Dirty, Other.Dirty);
    Changed |= unite(DirtyInInactiveLanes, Other.DirtyInInactiveLanes);
    Changed |= unite(IsVcczStale, Other.IsVcczStale);
    for (auto [Own, Others] : zip(Copies, Other.Copies)) {
      Changed |= (Own & ~Others).any();
      Own &= Others;
    }
    return Changed;
  }

  bool holds(unsigned Register, unsigned Slot) const {
    return Register == Saveable[Slot]
               ? !Dirty[Register]
               : Register < reg::FirstVgpr && Copies[Slot][Register];
  }
  void forgetCopiesIn(const Instruction &Inst);
  void runPlanted(const Instruction &Inst);
  void runOriginal(const Node &Step);
  void changeExec(const AsmOperation &Op);
};

/// A register that gets the true value of a saveable one.
struct Move {
  unsigned To, Slot;
};
} // namespace

static bool isInteger(const AsmOperand &Operand, int64_t Value) {
  return Operand.Kind == AsmOperand::Integer && Operand.IntegerValue == Value;
}

static SmallVector<Move, 2> movesOf(const AsmOperation &Op,
                                    const Values &State) {
  constexpr unsigned SccSlot = std::size(Saveable) - 1;
  SmallVector<Move, 2> Moves;
  ArrayRef<AsmOperand> Operands = Op.Operands;
  if (Operands.size() < 2 || Operands[0].Kind != AsmOperand::Scalar)
    return Moves;
  if (Op.Mnemonic == "s_mov_b32" || Op.Mnemonic == "s_mov_b64") {
    for (unsigned Index = 0; Index < Operands[0].Count; ++Index)
      for (unsigned Slot = 0; Slot <= SccSlot; ++Slot)
        if (Operands[1].isRegister() &&
            State.holds(Operands[1].Register + Index, Slot))
          Moves.push_back({Operands[0].Register + Index, Slot});
  } else if (Op.Mnemonic == "s_cselect_b32") {
    if (State.holds(reg::Scc, SccSlot) && isInteger(Operands[2], 0) &&
        (isInteger(Operands[1], 1) || isInteger(Operands[1], -1)))
      Moves.push_back({Operands[0].Register, SccSlot});
  } else if (Op.Mnemonic == "s_cmp_lg_u32") {
    if (State.holds(Operands[0].Register, SccSlot) && isInteger(Operands[1], 0))
      Moves.push_back({reg::Scc, SccSlot});
  }
  return Moves;
}

void Values::forgetCopiesIn(const Instruction &Inst) {
  for (const AsmOperand &Operand : ArrayRef(Inst.Op.Operands).take_front(2))
    if (Operand.Kind == AsmOperand::Scalar && Inst.Writes[Operand.Register])
      for (auto &Holders : Copies)
        for (unsigned Index = 0; Index < Operand.Count; ++Index)
          Holders.reset(Operand.Register + Index);
}

void Values::runPlanted(const Instruction &Inst) {
  SmallVector<Move, 2> Moves = movesOf(Inst.Op, *this);
  forgetCopiesIn(Inst);
  Dirty |= Inst.Writes;
  if (Inst.Op.Mnemonic == "v_writelane_b32")
    DirtyInInactiveLanes |= Inst.Writes;
  for (auto [To, Slot] : Moves)
    if (To == Saveable[Slot])
      Dirty.reset(To);
    else
      Copies[Slot].set(To);
}

void Values::changeExec(const AsmOperation &Op) {
  bool ReadsExec =
      any_of(drop_begin(Op.Operands), [](const AsmOperand &Source) {
        return Source.Kind == AsmOperand::Scalar &&
               Source.Register == reg::Exec;
      });
  bool FollowsExec = ReadsExec || Op.contains({"saveexec"});
  bool Narrows = Op.startsWith({"v_cmpx"}) ||
                 (FollowsExec && Op.startsWith({"s_and_b", "s_and_saveexec"}));
  bool Widens = FollowsExec && Op.startsWith({"s_or_b", "s_or_saveexec"});
  RegisterSet WasActive = Dirty & VectorRegisters;
  if (!Narrows)
    Dirty |= DirtyInInactiveLanes;
  if (!Widens)
    DirtyInInactiveLanes |= WasActive;
  if (Op.Mnemonic == "s_mov_b64" && isInteger(Op.Operands[1], -1))
    DirtyInInactiveLanes.reset();
}

void Values::runOriginal(const Node &Step) {
  const Instruction &Inst = *Step.Inst;
  forgetCopiesIn(Inst);
  for (auto [Register, Holders] : zip(Saveable, Copies))
    if (Inst.Writes[Register])
      Holders.reset();
  bool MayMissResult = (Step.Modes & SkipsVectors && Inst.usesLanes()) ||
                       (Step.Modes & IndexesResult && Inst.isVectorAlu());
  if (!MayMissResult)
    Dirty &= ~Inst.Overwrites;
  if (overlap(Inst.Writes, Exec))
    changeExec(Inst.Op);
}

/// The dirty registers that an instruction of the original may read.
static RegisterSet dirtyReads(const Node &Step, const Values &State) {
  const Instruction &Inst = *Step.Inst;
  RegisterSet Reads = Inst.Reads;
  if (Inst.isVectorAlu() && Step.Modes & (IndexesSources | IndexesResult)) {
    Reads.set(reg::M0);
    // An index only counts upward.
    if (Step.Modes & IndexesSources || overlap(Inst.Reads, Inst.Writes))
      for (unsigned Vgpr = reg::FirstVgpr + 1; Vgpr < reg::FirstAgpr; ++Vgpr)
        Reads[Vgpr] = Reads[Vgpr] || Reads[Vgpr - 1];
  }
  return Reads &
         (Inst.ReadsInactiveLanes ? State.Dirty | State.DirtyInInactiveLanes
                                  : State.Dirty);
}

void checker::checkValues(const Rewrite &Pair, Faults &Found) {
  bool IsGfx9 = Pair.Rewritten.Chip.Gen == Generation::Gfx9;
  Pair.Rewritten.propagate<Values>([&](const Node &Step, Values &State) {
    const Instruction &Inst = *Step.Inst;
    if (State.IsVcczStale && Inst.Op.startsWith({"s_cbranch_vcc"}))
      Found.add(Step, "VCCZ is stale, since planted code wrote half of VCC");
    if (bool Low = Inst.Writes[reg::Vcc], High = Inst.Writes[reg::Vcc + 1];
        IsGfx9 && (Low || High))
      State.IsVcczStale =
          Low != High && (Step.isPlanted() || State.IsVcczStale);
    if (Step.isPlanted())
      return State.runPlanted(Inst);
    if (RegisterSet Read = dirtyReads(Step, State); Read.any())
      Found.add(Step,
                "it may read what planted code left in " + nameOfFirst(Read));
    State.runOriginal(Step);
  });
}
