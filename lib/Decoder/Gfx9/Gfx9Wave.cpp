//===- Gfx9Wave.cpp - The records of a gfx9 wave --------------------------===//

#include "Decoder/Gfx9/Gfx9Wave.h"
#include "Decoder/Tokens/Opcodes.h"

using namespace sqtt;

static constexpr const OpcodeTable &Opcodes = opcodesOf(TraceFormat::Gfx9);
constexpr int64_t TurnCycles = 4;
/// Real traces have at most two pending records.
constexpr size_t MaxPending = 8;
constexpr uint32_t ImmediateType =
    Instruction::typeOf(Category::Immed, Instruction::NoOpcode);

static bool isTyped(const Instruction &Record) { return Record.type() != 0; }

void Gfx9Wave::adopt(int64_t Time, uint64_t Offset, Place Slot) {
  open(Time, Offset, Slot, gfx9::queueOf(Slot.Simd, Slot.Slot));
  Mode = Modes::Normal;
  FirstPending = 0;
  StalledSince.reset();
  MessageTime = 0;
  std::fill(std::begin(Replayed), std::end(Replayed), 0);
}

void Gfx9Wave::start(const Token &T, Place Slot, Pc Entry,
                     const Launch &Launcher) {
  abandon(T.Time);
  adopt(T.Time, T.offset(), Slot);
  setLaunch(Entry, Launcher);
  W.Threads = T[Field::Count];
}

void Gfx9Wave::apply(const WaveOp *Op, const WaveOp *End) {
  prepare(End - Op);

  const bool HasFastPath = Out.Policy.isExactOnGfx9();
  while (Op != End) {
    if (HasFastPath && isInKernel())
      Op = applyFast(Op, End);
    if (Op != End)
      applyOne(*Op++);
  }
}

void Gfx9Wave::flush(bool Commits) {
  // The record of a context switch lasts until the wave is back.
  bool IsAway = !isInKernel() && !hasPending() && FirstPending &&
                W.Instructions.back().category() == Category::Context;
  size_t Dropped = flushUpTo(FirstPending - IsAway, Commits);
  FirstPending -= Dropped;
  for (size_t &Index : Replayed)
    Index -= std::min(Index, Dropped);
}

namespace {
/// What applyFast() needs to know of an operation. `Type` is 0 unless the
/// operation is a plain opcode.
struct PlainOp {
  uint16_t Type = 0;
  /// The cycles from the token's time to the end of its record.
  int16_t Remaining = 0;
};
} // namespace

/// The first index is added to the operation's turn, and the second is its
/// code.
constexpr auto PlainOps = [] {
  std::array<std::array<PlainOp, gfx9::OpCount>, 4> Table{};
  for (unsigned Added = 0; Added < 4; ++Added)
    for (unsigned Code = 0; Code < gfx9::OpCount; ++Code)
      if (unsigned Op = gfx9::codeOf(Code);
          Op < gfx9::FirstIssueOp && Opcodes[Op].Effect == OpcodeEffect::Plain)
        Table[Added][Code] = {
            uint16_t(Instruction::typeOf(Opcodes[Op].Kind, Op)),
            int16_t(TurnCycles - tokenDelay(Added + gfx9::turnOf(Code),
                                            Opcodes[Op].Cycles))};
  return Table;
}();

/// Does what applyOne() does for as long as the operations are regular, and
/// returns the first operation that it did not apply.
const WaveOp *Gfx9Wave::applyFast(const WaveOp *Op, const WaveOp *End) {
  constexpr unsigned IssueOp = gfx9::opOf(IssueCode::Inst);
  Instruction *Pending = W.Instructions.data() + FirstPending,
              *RecordsEnd = W.Instructions.end();
  if (!FirstPending || !std::none_of(Pending, RecordsEnd, isTyped) ||
      (State == WaveState::Stall) != StalledSince.has_value() ||
      !canUseFastPath(End[-1], std::min(Pending[-1].start(),
                                        StalledSince.value_or(StateEnd))))
    return Op;
  const PlainOp *Plain = PlainOps[(Phase.constant() + W.Where.Simd) % 4].data();
  const int64_t Begin = W.Begin;
  int64_t PreviousEnd = Pending[-1].end(),
          StallBegin = StalledSince.value_or(0);
  StateWriter States = beginStates();
  for (; Op != End; ++Op) {
    int64_t Time = timeOf(*Op) - Begin;
    auto Code = static_cast<uint8_t>(*Op);
    if (PlainOp Kind = Plain[Code]; Kind.Type) {
      if (Pending == RecordsEnd)
        break;
      int64_t Issued = Pending->start(),
              Cycles = Time + Kind.Remaining - Issued;
      if (Cycles < TurnCycles || PreviousEnd > Issued)
        break;
      int64_t Stall =
          std::min<int64_t>(Pending->duration(), Issued - PreviousEnd);
      *Pending++ = Instruction::unchecked(Issued - Stall, Stall, Stall + Cycles,
                                          Kind.Type);
      PreviousEnd = Issued + Cycles;
    } else if (gfx9::codeOf(Code) == IssueOp) {
      if (RecordsEnd >= Pending + MaxPending)
        break;
      if (States.State == WaveState::Exec) {
        *RecordsEnd++ = Instruction::unchecked(Time, 0, 0, 0);
        States.StateEnd = std::max(States.StateEnd, Time);
        continue;
      }
      if (StallBegin >= Time)
        break;
      *RecordsEnd++ = Instruction::unchecked(Time, 0, Time - StallBegin, 0);
      States.change(WaveState::Exec, Time);
    } else if (States.State == WaveState::Exec &&
               gfx9::codeOf(Code) == gfx9::opOf(IssueCode::Stall)) {
      States.change(WaveState::Stall, StallBegin = Time);
    } else if (States.State == WaveState::Exec &&
               gfx9::codeOf(Code) == gfx9::opOf(IssueCode::Immed) &&
               Pending == RecordsEnd && PreviousEnd <= Time) {
      auto Cycles = static_cast<int32_t>(Time + TurnCycles - PreviousEnd);
      *Pending++ =
          Instruction::unchecked(PreviousEnd, Cycles, Cycles, ImmediateType);
      RecordsEnd = Pending;
      States.StateEnd = std::max(States.StateEnd, PreviousEnd);
      States.writeState();
      *++States.LastSpan = {WaveState::Wait, Cycles};
      States.StateEnd = States.WrittenEnd = PreviousEnd = Time + TurnCycles;
    } else {
      break;
    }
  }
  endStates(States);
  StalledSince =
      State == WaveState::Stall ? std::optional(StallBegin) : std::nullopt;
  FirstPending = Pending - W.Instructions.data();
  W.Instructions.resize(RecordsEnd - W.Instructions.data());
  return Op;
}

void Gfx9Wave::applyOne(WaveOp Op) {
  int64_t Time = timeOf(Op) - W.Begin;
  unsigned Code = gfx9::codeOf(Op);
  if (Mode == Modes::Resuming && Code < gfx9::FirstIssueOp &&
      Opcodes[Code].Effect == OpcodeEffect::PcWrite) {
    resume(Time);
  } else if (!isInKernel()) {
    return;
  } else if (Code < gfx9::FirstIssueOp) {
    classify(Time, Code, gfx9::turnOf(Op) + W.Where.Simd);
  } else if (Code == gfx9::opOf(IssueCode::Inst)) {
    issue(Time);
  } else if (Code == gfx9::opOf(IssueCode::Stall)) {
    enter(WaveState::Stall, Time);
    StalledSince = Time;
  } else {
    immediate(Time);
  }
}

void Gfx9Wave::issue(int64_t Time) {
  while (W.Instructions.size() >= FirstPending + MaxPending) {
    note(Anomaly::UnpairedIssue, Time);
    dropFirstPending();
  }
  enter(WaveState::Exec, Time);
  int64_t Stall = 0;
  if (StalledSince && *StalledSince < Time) {
    Stall = Time - *StalledSince;
    StalledSince.reset();
  }
  W.Instructions.push_back({Time, 0, Stall, 0});
}

// An immediate's token marks its end. It is charged all the time since the
// instruction before it.
void Gfx9Wave::immediate(int64_t Time) {
  // A record whose token was lost must not hold back the rest of the wave.
  if (W.Instructions.size() > FirstPending + MaxLookBack) {
    note(Anomaly::UnpairedIssue, Time);
    dropFirstPending();
  }
  int64_t Start = Time;
  if (!W.Instructions.empty() && isTyped(W.Instructions.back())) {
    cutShort(W.Instructions.back(), Time);
    Start = std::min(W.Instructions.back().end(), Time);
    if (Out.Policy.DropsMessages)
      Start = std::max(Start, MessageTime);
  }
  MessageTime = 0;
  int64_t Cycles = Time + TurnCycles - Start;
  W.Instructions.push_back({Start, Cycles, Cycles, ImmediateType});
  skipClassified();
  StateEnd = std::max(StateEnd, Start);
  writeState();
  addSpan(WaveState::Wait, Cycles);
  State = WaveState::Exec;
  StateEnd = WrittenEnd = Time + TurnCycles;
}

void Gfx9Wave::cutShort(Instruction &Record, int64_t Time) {
  if (Record.end() <= Time)
    return;
  int64_t Cycles = std::max(Time - Record.start(), TurnCycles);
  Record.setTimes(Record.start(), std::min<int64_t>(Record.stall(), Cycles),
                  Cycles);
  if (Out.Policy.isExactOnGfx9())
    note(Anomaly::CutRecord, Time);
}

unsigned Gfx9Wave::guessTurn(int64_t Issued) {
  if (size_t Count = W.Instructions.size(); Count >= 2) {
    const Instruction &Before = W.Instructions[Count - 2];
    Phase.Guess += Issued < (isTyped(Before) ? Before.end() : Before.start());
  }
  return Phase.Guess + W.Where.Simd;
}

void Gfx9Wave::classify(int64_t Time, uint8_t Opcode, unsigned Turn) {
  const OpcodeInfo &Info = Opcodes[Opcode];
  if (!hasPending()) {
    // A grant, a replay or a halt need not have an issue token. Nor has the
    // first instruction of a wave that is older than the trace.
    if (Info.Kind != Category::None && (W.HasStart || FirstPending))
      note(Anomaly::UnpairedIssue, Time);
    return;
  }
  size_t Index = FirstPending;
  Instruction &Record = W.Instructions[Index];
  int64_t Issued = Record.start();
  Turn = Out.Policy.GuessesPhase ? guessTurn(Issued) : Turn + Phase.constant();
  if (Index)
    cutShort(W.Instructions[Index - 1], Issued);

  if (Out.Policy.DropsMessages && Opcode == gfx9::Message) {
    MessageTime = Issued;
    dropFirstPending();
    return;
  }
  if (Info.Kind == Category::None) {
    if (Info.Effect == OpcodeEffect::Replay)
      stretchReplayed(Index, Info.Cycles, Time);
    note(Info.Effect == OpcodeEffect::Unknown ? Anomaly::UnknownOpcode
                                              : Anomaly::DroppedRecord,
         Time);
    dropFirstPending();
    return;
  }

  bool IsVectorMemory =
      Info.Kind == Category::Vmem || Info.Kind == Category::Flat;
  unsigned Lag =
      Out.Policy.IgnoresVectorMemoryLag && IsVectorMemory ? 0 : Info.Cycles;
  int64_t Late = Time - Issued - tokenDelay(Turn, Lag);
  if (Late < 0 && Out.Policy.isExactOnGfx9())
    note(Anomaly::OffPhase, Time);
  int64_t Start = Issued - Record.duration();
  if (Record.duration() && Index)
    Start = std::max(Start, W.Instructions[Index - 1].end());
  int64_t End = Issued + TurnCycles + std::max<int64_t>(Late, 0);
  Record = {Start, Issued - Start, std::max(End - Start, TurnCycles),
            Instruction::typeOf(Info.Kind, Opcode)};
  skipClassified();

  if (Info.Effect == OpcodeEffect::PcWrite)
    awaitTarget(Index + 1);
  if (Info.Effect == OpcodeEffect::TrapEntry) {
    dropAllPending();
    Mode = Modes::Resuming;
  }
}

// The cycles up to a replay count as a stall of the instruction that it
// repeats.
void Gfx9Wave::stretchReplayed(size_t Index, uint8_t Opcode, int64_t Time) {
  size_t Lowest = std::max(std::exchange(Replayed[Opcode], Index),
                           Index - std::min(Index, MaxLookBack));
  uint32_t Type = Instruction::typeOf(Opcodes[Opcode].Kind, Opcode);
  for (size_t After = Index; After > Lowest; --After) {
    Instruction &Record = W.Instructions[After - 1];
    if (Record.type() != Type)
      continue;
    int64_t Extra = Time + TurnCycles - Record.end();
    if (After < Index && Extra > 0)
      Record.setTimes(Record.start(), Record.stall() + Extra,
                      Record.duration() + Extra);
    return;
  }
}

void Gfx9Wave::skipClassified() {
  while (hasPending() && isTyped(W.Instructions[FirstPending]))
    ++FirstPending;
}

// The record's stall passes to the next instruction, unless that has a stall of
// its own.
void Gfx9Wave::dropFirstPending() {
  Instruction Dropped = W.Instructions[FirstPending];
  erase(FirstPending);
  skipClassified();
  if (!Dropped.duration())
    return;
  int64_t Since = Dropped.start() - Dropped.duration();
  if (!hasPending())
    StalledSince = StalledSince.value_or(Since);
  else if (Instruction &Next = W.Instructions[FirstPending]; !Next.duration())
    Next.setDuration(Next.start() - Since);
}

void Gfx9Wave::dropAllPending() {
  // This works from the back, so that each removal moves few records.
  for (size_t After = W.Instructions.size(); After > FirstPending; --After)
    if (!isTyped(W.Instructions[After - 1]))
      erase(After - 1);
  FirstPending = W.Instructions.size();
  StalledSince.reset();
}

void Gfx9Wave::loseTokens() {
  dropAllPending();
  markGap();
}

void Gfx9Wave::requestSave() {
  dropAllPending();
  Mode = Modes::SaveRequested;
}

// Only their order tells a save from a restore.
void Gfx9Wave::saveOrRestore(int64_t Time) {
  if (Mode == Modes::Saved)
    Mode = Modes::Resuming;
  if (Mode != Modes::SaveRequested)
    return;
  Mode = Modes::Saved;
  countContext();
  W.Instructions.push_back(
      {Time - W.Begin, 0, TurnCycles,
       Instruction::typeOf(Category::Context, Instruction::NoOpcode)});
  skipClassified();
}

// A handler's first write to the pc is taken for its return.
void Gfx9Wave::resume(int64_t Time) {
  Mode = Modes::Normal;
  awaitTarget(W.Instructions.size());
  if (W.Instructions.empty())
    return;
  if (Instruction &Last = W.Instructions.back();
      Last.category() == Category::Context)
    Last.setDuration(Time + TurnCycles - Last.start());
}

void Gfx9Wave::end(int64_t Time) {
  W.HasEnd = true;
  W.End = Out.Policy.DropsMessages ? Time : Time + TurnCycles;
  writeState();
  int64_t Lifetime = W.End - W.Begin;
  if (Out.Policy.DropsMessages)
    addEndRecord(Lifetime);
  else if (!W.Instructions.empty() && Lifetime > StateEnd)
    addSpan(State, Lifetime - StateEnd);
  if (hasPending())
    note(Anomaly::UnpairedIssue, Lifetime);
  dropAllPending();
  deliverIfComplete();
}

// Where messages are dropped, the record of s_endpgm is made here, and is
// charged the wait before it.
void Gfx9Wave::addEndRecord(int64_t Time) {
  if (W.Instructions.empty() || !isTyped(W.Instructions.back())) {
    if (Time > StateEnd)
      addSpan(WaveState::Idle, Time - StateEnd);
    return;
  }
  int64_t Start = W.Instructions.back().end();
  Start = std::max(Start, StalledSince.value_or(Start));
  int64_t Cycles = std::max(MessageTime + TurnCycles - Start, TurnCycles);
  int64_t Stall = StalledSince ? Cycles - TurnCycles : 0;
  W.Instructions.push_back(
      {Start, Stall, Cycles,
       Instruction::typeOf(Category::Message, gfx9::Message)});
  skipClassified();
  if (StateEnd > Start && !W.Timeline.empty())
    W.Timeline.back().Cycles =
        saturate(W.Timeline.back().Cycles - (StateEnd - Start));
  StateEnd = std::max(StateEnd, Start);
  writeState();
  addSpan(Stall ? WaveState::Stall : WaveState::Wait, Cycles);
  if (Time > Start + Cycles)
    addSpan(WaveState::Idle, Time - Start - Cycles);
}

void Gfx9Wave::abandon(int64_t Time) {
  if (!isPresent())
    return;
  if (!W.HasEnd) {
    dropAllPending();
    int64_t Lifetime = std::max(Time - W.Begin, StateEnd);
    if (!W.Instructions.empty())
      Lifetime = std::max(Lifetime, W.Instructions.back().end());
    enter(WaveState::Empty, Lifetime);
    W.End = W.Begin + Lifetime;
  }
  deliver();
}
