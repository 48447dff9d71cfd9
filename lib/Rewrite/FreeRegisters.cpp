//===- FreeRegisters.cpp - The registers that a marker may take -----------===//
//
// Two analyses run over a unit. One goes forwards, and finds the instructions
// that may still be at work. The other goes backwards, and finds the live
// registers. No calling convention is assumed: a call or a return reads every
// register that the unit uses anywhere.
//
//===----------------------------------------------------------------------===//

#include "Rewrite/FreeRegisters.h"
#include "sqtt/ISA/MatrixHazards.h"
#include "llvm/Support/Endian.h"
#include <set>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

namespace {
/// An access or a matrix instruction that may be unfinished.
struct Unfinished {
  uint32_t Index = 0;
  /// A matrix instruction has no counter.
  std::optional<WaitCounter> Counter;
  /// The least number of accesses that were queued behind it since, or for a
  /// matrix instruction, of wait states.
  unsigned Age = 0;
};

struct WaveState {
  SmallVector<Unfinished, 0> Pending;
  bool MaySkip = false, MayIndex = false, IsReached = false;

  /// Returns whether that added anything.
  bool merge(const WaveState &Other);
  void execute(const CodeUnit &Unit, uint32_t Index, const Gpu &Chip);

private:
  void changeModes(const UnitInstruction &Inst);
};
} // namespace

bool WaveState::merge(const WaveState &Other) {
  bool HasGrown = !std::exchange(IsReached, true) ||
                  (Other.MaySkip && !MaySkip) || (Other.MayIndex && !MayIndex);
  MaySkip |= Other.MaySkip;
  MayIndex |= Other.MayIndex;
  for (const Unfinished &Added : Other.Pending) {
    Unfinished *Known = find_if(Pending, [&](const Unfinished &Entry) {
      return Entry.Index == Added.Index && Entry.Counter == Added.Counter;
    });
    if (Known != Pending.end() && Known->Age <= Added.Age)
      continue;
    (Known == Pending.end() ? Pending.emplace_back() : *Known) = Added;
    HasGrown = true;
  }
  return HasGrown;
}

void WaveState::changeModes(const UnitInstruction &Inst) {
  constexpr unsigned ModeRegister = 1, IndexBit = 27, SkipBit = 28;
  const AsmOperation &Op = Inst.Does->operation();
  if (Op.Mnemonic == "s_setvskip") {
    MaySkip = Op.Operands[0].Kind != AsmOperand::Integer ||
              Op.Operands[0].IntegerValue;
  } else if (Op.startsWith({"s_set_gpr_idx_o"})) {
    MayIndex = Op.Mnemonic == "s_set_gpr_idx_on";
  } else if (Op.startsWith({"s_setreg"})) {
    unsigned Field = support::endian::read16le(Inst.Bytes.data());
    uint64_t Value = Inst.Bytes.size() > 4
                         ? support::endian::read32le(Inst.Bytes.data() + 4)
                         : UINT32_MAX;
    uint64_t Set = (Value & maskTrailingOnes<uint64_t>((Field >> 11) + 1))
                   << (Field >> 6 & 31);
    MayIndex |= (Field & 63) == ModeRegister && (Set >> IndexBit & 1);
    MaySkip |= (Field & 63) == ModeRegister && (Set >> SkipBit & 1);
  }
}

static bool finishesInOrder(const Effects &Does) {
  return !Does.Counters.IsUnordered && !Does.operation().contains({"image_"}) &&
         !Does.operation().modifier("gds");
}

void WaveState::execute(const CodeUnit &Unit, uint32_t Index, const Gpu &Chip) {
  constexpr unsigned MaxAge = 64;
  const Effects &Does = *Unit.Code[Index].Does;
  const CounterEffect &Counters = Does.Counters;
  unsigned WaitStates =
      1 + (Does.mnemonic() == "s_nop" ? Unit.Code[Index].Bytes[0] & 7 : 0);
  // A skipped access counts for nothing, and a store may overtake a load.
  bool Queues = !Counters.Raises.empty() && !MaySkip && finishesInOrder(Does) &&
                (Does.Kind == InstKind::Load || Does.Class == InstClass::Lds);
  erase_if(Pending, [&](Unfinished &Entry) {
    if (!Entry.Counter)
      return Entry.Index == Index ||
             (Entry.Age += WaitStates) >= MaxMatrixWaitStates;
    if (Queues && Counters.Raises.front() == Entry.Counter &&
        finishesInOrder(*Unit.Code[Entry.Index].Does))
      Entry.Age = std::min(Entry.Age + 1, MaxAge);
    return Entry.Index == Index || any_of(Counters.Waits, [&](auto Wait) {
             return Wait.first == Entry.Counter && Wait.second <= Entry.Age;
           });
  });
  if (Does.InFlight.any())
    for (WaitCounter Counter : Counters.Raises)
      Pending.push_back({Index, Counter});
  if (Does.Kind == InstKind::Matrix && Chip.has(Feature::MatrixOperandHazard))
    Pending.push_back({Index, std::nullopt});
  if (Chip.Gen == Generation::Gfx9 && Does.mnemonic().starts_with("s_set"))
    changeModes(Unit.Code[Index]);
}

/// Any call may lead to any function, and any return to what follows any call.
static void findUnfinished(const CodeUnit &Unit, const Gpu &Chip,
                           MutableArrayRef<RegisterState> Before) {
  ArrayRef<UnitInstruction> Code = Unit.Code;
  // These two stand among the indices at which paths meet.
  const uint32_t AnyCall = Code.size(), AnyReturn = AnyCall + 1;
  std::map<uint32_t, WaveState> AtJoin;
  std::set<uint32_t> Changed;
  auto Flow = [&](uint32_t Join, const WaveState &State) {
    if (AtJoin[Join].merge(State))
      Changed.insert(Join);
  };
  auto FollowsCall = [&](uint32_t Index) {
    return Index && Code[Index - 1].FallsThrough &&
           Code[Index - 1].Does->isCall();
  };
  for (auto [Index, Inst] : enumerate(Code))
    if (Inst.isEntry() || Inst.FixedOffset || FollowsCall(Index))
      Flow(Index, {});
  while (!Changed.empty()) {
    uint32_t Join = Changed.extract(Changed.begin()).value();
    WaveState State = AtJoin[Join];
    if (Join >= AnyCall) {
      for (auto [Index, Inst] : enumerate(Code))
        if (Join == AnyCall ? Inst.BeginsFunction : FollowsCall(Index))
          Flow(Index, State);
      continue;
    }
    for (uint32_t Index = Join;; ++Index) {
      RegisterState &Known = Before[Index];
      for (const Unfinished &Entry : State.Pending)
        if (const Effects &Does = *Code[Entry.Index].Does; Entry.Counter)
          Known.InFlight |= Does.InFlight;
        else
          Known.InMatrixUnit |= Does.Named & vectorRegisters();
      Known.MaySkipVectors |= State.MaySkip;
      Known.MayIndexVgprs |= State.MayIndex;

      const UnitInstruction &Inst = Code[Index];
      State.execute(Unit, Index, Chip);
      if (Inst.Does->isCall() || Inst.leavesUnseen())
        Flow(AnyCall, State);
      // A callee that was not copied may leave things as they are.
      if (Inst.leavesUnseen() ||
          (Inst.Does->isCall() && !Inst.Target && !Unit.Unreached.empty()))
        Flow(AnyReturn, State);
      if (Inst.Target)
        Flow(*Inst.Target, State);
      if (!Inst.FallsThrough || Inst.Does->isCall())
        break;
      if (Code[Index + 1].IsTarget || AtJoin.count(Index + 1)) {
        Flow(Index + 1, State);
        break;
      }
    }
  }
}

/// The registers that \p Does may reach by an index.
static RegisterSet indexedBy(const Effects &Does, const RegisterState &State,
                             const RegisterSet &Allotted) {
  if (Does.operation().contains({"movrel"}))
    return Allotted & (Does.Kind == InstKind::Vector ? vectorRegisters()
                                                     : ~vectorRegisters());
  RegisterSet Reachable;
  if (State.MayIndexVgprs &&
      (Does.Kind == InstKind::Vector || Does.Kind == InstKind::Matrix))
    // This index is never negative.
    for (const AsmOperand &Operand : Does.operation().Operands)
      if (Operand.Kind == AsmOperand::Vector)
        Reachable |= registerRange(
            Operand.Register,
            (Operand.Register < reg::FirstAgpr ? reg::FirstAgpr : reg::Scc) -
                Operand.Register);
  return Reachable & Allotted;
}

// A write ends a VGPR's value only in the active lanes. So once EXEC changes,
// a VGPR is live if anything reads it later, whatever wrote it before that.
static void findLive(const CodeUnit &Unit, const RegisterSet &Allotted,
                     FreeRegisters &Result) {
  const RegisterSet Exec = registerRange(reg::Exec, 2);
  std::vector<RegisterSet> ReadLater(Unit.Code.size());
  for (bool HasGrown = true; std::exchange(HasGrown, false);)
    for (uint32_t Index : reverse(seq<uint32_t>(Unit.Code.size()))) {
      const UnitInstruction &Inst = Unit.Code[Index];
      const Effects &Does = *Inst.Does;
      RegisterState &State = Result.Before[Index];
      RegisterSet Live, Read;
      for (uint32_t Next : Unit.successors(Index)) {
        Live |= Result.Before[Next].Live;
        Read |= ReadLater[Next];
      }
      if ((Does.Registers.Writes & Exec).any())
        Live |= Read & vectorRegisters();
      bool IsScalar = Does.mnemonic().starts_with("s_");
      if (IsScalar || !(State.MaySkipVectors || State.MayIndexVgprs))
        Live &= ~Does.Replaces;
      RegisterSet Reads = Does.isCall() || Inst.leavesUnseen()
                              ? Result.Used
                              : Does.MayRead | indexedBy(Does, State, Allotted);
      Live |= Reads;
      Read |= Reads;
      HasGrown |= Live != State.Live || Read != ReadLater[Index];
      State.Live = Live;
      ReadLater[Index] = Read;
    }
}

FreeRegisters::FreeRegisters(const CodeUnit &Unit, Target Arch,
                             const RegisterSet &Allotted)
    : Before(Unit.Code.size()) {
  findUnfinished(Unit, *Arch.Processor, Before);
  for (auto [Inst, State] : zip(Unit.Code, Before))
    Used |= Inst.Does->Named | indexedBy(*Inst.Does, State, Allotted);
  RegisterSet InFlightUnseen;
  for (const UnitInstruction &Inst : Unit.Unreached) {
    Used |= Inst.Does->operation().contains({"movrel", "gpr_idx"})
                ? Allotted
                : Inst.Does->Named;
    InFlightUnseen |= Inst.Does->InFlight |
                      (Inst.Does->Kind == InstKind::Matrix ? Inst.Does->Named
                                                           : RegisterSet());
  }
  findLive(Unit, Allotted, *this);
  // Many instructions read M0 without naming it, so if the unit uses it at all,
  // it is live everywhere.
  for (RegisterState &State : Before)
    State.Live |= InFlightUnseen | (Used & registerRange(reg::M0, 1));
}
