//===- Gfx9Wave.cpp - The records of a gfx9 wave --------------------------===//

#include "Decoder/Gfx9/Gfx9Wave.h"
#include "Decoder/Tokens/Opcodes.h"

using namespace sqtt;

static constexpr const OpcodeTable &Opcodes = opcodesOf(TraceFormat::Gfx9);
constexpr int64_t TurnCycles = 4;
/// Real traces have two records waiting at most.
constexpr size_t MaxWaiting = 8;
constexpr uint32_t ImmediateType =
    Instruction::typeOf(Category::Immed, Instruction::NoOpcode);

static bool isTyped(const Instruction &Record) { return Record.type() != 0; }

void Gfx9Wave::adopt(int64_t Time, uint64_t Offset, Place Where) {
  open(Time, Offset, Where);
  Mode = Modes::Normal;
  FirstWaiting = 0;
  StalledSince.reset();
  MessageTime = 0;
  std::fill(std::begin(Replayed), std::end(Replayed), 0);
}

void Gfx9Wave::start(const Token &T, Place Where, Pc Entry, const Launch &By) {
  abandon(T.Time);
  adopt(T.Time, T.offset(), Where);
  setLaunch(Entry, By);
  W.Threads = T[Field::Count];
}

void Gfx9Wave::apply(const WaveOp *Op, const WaveOp *End) {
  prepare(End - Op);

  while (Op != End) {
    if (!IsAmd016 && isInKernel())
      Op = applyCommon(Op, End);
    if (Op != End)
      applyOne(*Op++);
  }
}

namespace {
/// What applyCommon needs of an operation. `Type` is 0 unless it is a plain
/// opcode.
struct PlainOp {
  uint16_t Type = 0;
  /// From the token's time to the end of its record.
  int16_t Rest = 0;
};
} // namespace

/// By what is added to the operation's turn, and then by its code.
constexpr auto PlainOps = [] {
  std::array<std::array<PlainOp, gfx9::OpCount>, 4> Table{};
  for (unsigned Added = 0; Added < 4; ++Added)
    for (unsigned Code = 0; Code < gfx9::OpCount; ++Code)
      if (unsigned Op = gfx9::lowOf(Code);
          Op < gfx9::FirstIssueOp && Opcodes[Op].Effect == OpcodeEffect::Plain)
        Table[Added][Code] = {
            uint16_t(Instruction::typeOf(Opcodes[Op].Kind, Op)),
            int16_t(TurnCycles - tokenDelay(Added + gfx9::turnOf(Code),
                                            Opcodes[Op].Cycles))};
  return Table;
}();

/// Does what applyOne does for as long as nothing is amiss, and returns the
/// first operation that it left.
const WaveOp *Gfx9Wave::applyCommon(const WaveOp *Op, const WaveOp *End) {
  constexpr unsigned IssueOp = gfx9::opOf(IssueCode::Inst);
  Instruction *Waiting = W.Instructions.data() + FirstWaiting,
              *Free = W.Instructions.end();
  if (!FirstWaiting || !std::none_of(Waiting, Free, isTyped) ||
      (State == WaveState::Stall) != StalledSince.has_value() ||
      !isTame(End[-1],
              std::min(Waiting[-1].start(), StalledSince.value_or(Mark))))
    return Op;
  const PlainOp *Plain = PlainOps[(Phase.constant() + W.Where.Simd) % 4].data();
  const int64_t Begin = W.Begin;
  int64_t PreviousEnd = Waiting[-1].end(),
          StallBegin = StalledSince.value_or(0);
  StateWriter Pen = takePen();
  for (; Op != End; ++Op) {
    int64_t Time = timeOf(*Op) - Begin;
    auto Code = static_cast<uint8_t>(*Op);
    if (PlainOp Kind = Plain[Code]; Kind.Type) {
      if (Waiting == Free)
        break;
      int64_t Issued = Waiting->start(), Cycles = Time + Kind.Rest - Issued;
      if (Cycles < TurnCycles || PreviousEnd > Issued)
        break;
      int64_t Stall =
          std::min<int64_t>(Waiting->duration(), Issued - PreviousEnd);
      *Waiting++ = Instruction::unchecked(Issued - Stall, Stall, Stall + Cycles,
                                          Kind.Type);
      PreviousEnd = Issued + Cycles;
    } else if (gfx9::lowOf(Code) == IssueOp) {
      if (Free >= Waiting + MaxWaiting)
        break;
      if (Pen.State == WaveState::Exec) {
        *Free++ = Instruction::unchecked(Time, 0, 0, 0);
        Pen.Mark = std::max(Pen.Mark, Time);
        continue;
      }
      if (StallBegin >= Time)
        break;
      *Free++ = Instruction::unchecked(Time, 0, Time - StallBegin, 0);
      Pen.change(WaveState::Exec, Time);
    } else if (Pen.State == WaveState::Exec &&
               gfx9::lowOf(Code) == gfx9::opOf(IssueCode::Stall)) {
      Pen.change(WaveState::Stall, StallBegin = Time);
    } else if (Pen.State == WaveState::Exec &&
               gfx9::lowOf(Code) == gfx9::opOf(IssueCode::Immed) &&
               Waiting == Free && PreviousEnd <= Time) {
      auto Cycles = static_cast<int32_t>(Time + TurnCycles - PreviousEnd);
      *Waiting++ =
          Instruction::unchecked(PreviousEnd, Cycles, Cycles, ImmediateType);
      Free = Waiting;
      Pen.Mark = std::max(Pen.Mark, PreviousEnd);
      Pen.settle();
      *++Pen.Last = {WaveState::Wait, Cycles};
      Pen.Mark = Pen.Written = PreviousEnd = Time + TurnCycles;
    } else {
      break;
    }
  }
  putBack(Pen);
  StalledSince =
      State == WaveState::Stall ? std::optional(StallBegin) : std::nullopt;
  FirstWaiting = Waiting - W.Instructions.data();
  W.Instructions.resize(Free - W.Instructions.data());
  return Op;
}

void Gfx9Wave::applyOne(WaveOp Op) {
  int64_t Time = timeOf(Op) - W.Begin;
  unsigned Code = gfx9::lowOf(Op);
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
  while (W.Instructions.size() >= FirstWaiting + MaxWaiting) {
    note(Anomaly::UnpairedIssue, Time);
    dropFirstWaiting();
  }
  enter(WaveState::Exec, Time);
  int64_t Stall = 0;
  if (StalledSince && *StalledSince < Time) {
    Stall = Time - *StalledSince;
    StalledSince.reset();
  }
  W.Instructions.push_back({Time, 0, Stall, 0});
}

// An immediate reports its end, and is charged all the time since the
// instruction before it.
void Gfx9Wave::immediate(int64_t Time) {
  int64_t Start = Time;
  if (!W.Instructions.empty() && isTyped(W.Instructions.back())) {
    cut(W.Instructions.back(), Time);
    Start = std::min(W.Instructions.back().end(), Time);
    if (IsAmd016)
      Start = std::max(Start, MessageTime);
  }
  MessageTime = 0;
  int64_t Cycles = Time + TurnCycles - Start;
  W.Instructions.push_back({Start, Cycles, Cycles, ImmediateType});
  findWaiting();
  Mark = std::max(Mark, Start);
  settle();
  addSpan(WaveState::Wait, Cycles);
  State = WaveState::Exec;
  Mark = Written = Time + TurnCycles;
}

void Gfx9Wave::cut(Instruction &Record, int64_t Time) {
  if (Record.end() <= Time)
    return;
  int64_t Cycles = std::max(Time - Record.start(), TurnCycles);
  Record.setTimes(Record.start(), std::min<int64_t>(Record.stall(), Cycles),
                  Cycles);
  if (!IsAmd016)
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
  if (!isWaiting()) {
    // A grant, a replay or a halt need not have been issued. The first token of
    // a wave that is older than the trace was issued before it.
    if (Info.Kind != Category::None && (W.HasStart || FirstWaiting))
      note(Anomaly::UnpairedIssue, Time);
    return;
  }
  size_t Index = FirstWaiting;
  Instruction &Record = W.Instructions[Index];
  int64_t Issued = Record.start();
  Turn = IsAmd016 ? guessTurn(Issued) : Turn + Phase.constant();
  if (Index)
    cut(W.Instructions[Index - 1], Issued);

  if (IsAmd016 && Opcode == gfx9::Message) {
    MessageTime = Issued;
    dropFirstWaiting();
    return;
  }
  if (Info.Kind == Category::None) {
    if (Info.Effect == OpcodeEffect::Replay)
      stretchReplayed(Index, Info.Cycles, Time);
    note(Info.Effect == OpcodeEffect::Unknown ? Anomaly::UnknownOpcode
                                              : Anomaly::DroppedRecord,
         Time);
    dropFirstWaiting();
    return;
  }

  bool IsVectorMemory =
      Info.Kind == Category::Vmem || Info.Kind == Category::Flat;
  unsigned Lag = IsAmd016 && IsVectorMemory ? 0 : Info.Cycles;
  int64_t Late = Time - Issued - tokenDelay(Turn, Lag);
  if (Late < 0 && !IsAmd016)
    note(Anomaly::OffPhase, Time);
  int64_t Start = Issued - Record.duration();
  if (Record.duration() && Index)
    Start = std::max(Start, W.Instructions[Index - 1].end());
  int64_t End = Issued + TurnCycles + std::max<int64_t>(Late, 0);
  Record = {Start, Issued - Start, std::max(End - Start, TurnCycles),
            Instruction::typeOf(Info.Kind, Opcode)};
  findWaiting();

  if (Info.Effect == OpcodeEffect::PcWrite)
    awaitTarget(Index + 1);
  if (Info.Effect == OpcodeEffect::TrapEntry) {
    dropAllWaiting();
    Mode = Modes::Resuming;
  }
}

// The cycles up to a replay count as a stall of the instruction that it
// repeats.
void Gfx9Wave::stretchReplayed(size_t Index, uint8_t Opcode, int64_t Time) {
  constexpr size_t MaxDistance = 256;
  size_t Lowest = std::max(std::exchange(Replayed[Opcode], Index),
                           Index - std::min(Index, MaxDistance));
  uint32_t Type = Instruction::typeOf(Opcodes[Opcode].Kind, Opcode);
  for (size_t After = Index; After > Lowest; --After) {
    Instruction &Record = W.Instructions[After - 1];
    if (Record.type() != Type)
      continue;
    int64_t More = Time + TurnCycles - Record.end();
    if (After < Index && More > 0)
      Record.setTimes(Record.start(), Record.stall() + More,
                      Record.duration() + More);
    return;
  }
}

void Gfx9Wave::findWaiting() {
  while (isWaiting() && isTyped(W.Instructions[FirstWaiting]))
    ++FirstWaiting;
}

// The record's stall goes to the next instruction, unless that has its own.
void Gfx9Wave::dropFirstWaiting() {
  Instruction Dropped = W.Instructions[FirstWaiting];
  erase(FirstWaiting);
  findWaiting();
  if (!Dropped.duration())
    return;
  int64_t Since = Dropped.start() - Dropped.duration();
  if (!isWaiting())
    StalledSince = StalledSince.value_or(Since);
  else if (Instruction &Next = W.Instructions[FirstWaiting]; !Next.duration())
    Next.setDuration(Next.start() - Since);
}

void Gfx9Wave::dropAllWaiting() {
  // From the back, so that each removal moves few records.
  for (size_t After = W.Instructions.size(); After > FirstWaiting; --After)
    if (!isTyped(W.Instructions[After - 1]))
      erase(After - 1);
  FirstWaiting = W.Instructions.size();
  StalledSince.reset();
}

void Gfx9Wave::loseTokens() {
  dropAllWaiting();
  markGap();
}

void Gfx9Wave::requestSave() {
  dropAllWaiting();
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
  findWaiting();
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
  W.End = IsAmd016 ? Time : Time + TurnCycles;
  settle();
  int64_t Life = W.End - W.Begin;
  if (IsAmd016)
    endLikeAmd016(Life);
  else if (!W.Instructions.empty() && Life > Mark)
    addSpan(State, Life - Mark);
  if (isWaiting())
    note(Anomaly::UnpairedIssue, Life);
  dropAllWaiting();
  deliverIfComplete();
}

// 0.1.6 makes the record of s_endpgm here, and charges it the wait before it.
void Gfx9Wave::endLikeAmd016(int64_t Time) {
  if (W.Instructions.empty() || !isTyped(W.Instructions.back())) {
    if (Time > Mark)
      addSpan(WaveState::Idle, Time - Mark);
    return;
  }
  int64_t Start = W.Instructions.back().end();
  Start = std::max(Start, StalledSince.value_or(Start));
  int64_t Cycles = std::max(MessageTime + TurnCycles - Start, TurnCycles);
  int64_t Stall = StalledSince ? Cycles - TurnCycles : 0;
  W.Instructions.push_back(
      {Start, Stall, Cycles,
       Instruction::typeOf(Category::Message, gfx9::Message)});
  findWaiting();
  if (Mark > Start && !W.Timeline.empty())
    W.Timeline.back().Cycles =
        saturate(W.Timeline.back().Cycles - (Mark - Start));
  Mark = std::max(Mark, Start);
  settle();
  addSpan(Stall ? WaveState::Stall : WaveState::Wait, Cycles);
  if (Time > Start + Cycles)
    addSpan(WaveState::Idle, Time - Start - Cycles);
}

void Gfx9Wave::abandon(int64_t Time) {
  if (!isPresent())
    return;
  if (!W.HasEnd) {
    dropAllWaiting();
    int64_t Life = std::max(Time - W.Begin, Mark);
    if (!W.Instructions.empty())
      Life = std::max(Life, W.Instructions.back().end());
    enter(WaveState::Empty, Life);
    W.End = W.Begin + Life;
  }
  deliver();
}
