//===- RdnaWave.cpp - The records of a wave from gfx10 on -----------------===//

#include "Decoder/Rdna/RdnaWave.h"
#include "Decoder/Tokens/Window.h"

using namespace sqtt;

static constexpr uint32_t tokenlessType(Category Kind) {
  return Instruction::typeOf(Kind, Instruction::NoOpcode);
}

RdnaRules::RdnaRules(TraceFormat Format, TimingPolicy Policy)
    : Opcodes(opcodesOf(Format)),
      StretchesBarriers(Format <= TraceFormat::Gfx11 &&
                        !Policy.EndsBarriersAtArrival),
      MarksWaitsAtStart(hasFeature(Format, Feature::WaitTokenAtStart)),
      Format(Format), Policy(Policy) {
  Plain[rdna::ValuOp] = {1, tokenlessType(Category::Valu)};
  Plain[rdna::ValuOp + rdna::TwoPassOp] = {2, tokenlessType(Category::Valu)};
}

void RdnaRules::setHeader(const Token &Header) {
  // What the same bit does on gfx1250 is not known.
  MayOmitBarrierWaits =
      Format != TraceFormat::Gfx12 || Header[Field::NoBarrierWait];
  uint32_t Double = std::max(1U, (1U << Header[Field::Dp]) / 2);
  uint32_t Transcendental =
      Format == TraceFormat::Gfx1250 && Header[Field::FastTrans] ? 2 : 4;
  std::array<uint32_t, 4> NewUnits = {
      1, Double, Double << Header[Field::Derate], Transcendental};
  if (std::exchange(Units, NewUnits) == NewUnits)
    return;
  for (size_t Op = 0; Op < Opcodes.size(); ++Op)
    Cycles[Op] =
        Opcodes[Op].Cycles * Units[static_cast<size_t>(Opcodes[Op].Unit)];
  if (Format == TraceFormat::Gfx11 && Policy.MissesGfx11DoubleOpcodes) {
    Cycles[10] = 1;
    Cycles[15] = 16;
  }
  for (unsigned Code = 0; Code < rdna::ValuOp; ++Code)
    if (const OpcodeInfo &Info = Opcodes[Code & 0xFF];
        Info.Effect == OpcodeEffect::Plain)
      Plain[Code] = {cyclesOf(Code),
                     Instruction::typeOf(Info.Kind, Code & 0xFF)};
}

void RdnaWave::reset(const Token &T, Place Slot) {
  abandon();
  open(T.Time, T.offset(), Slot, Slot.Slot);
  W.MayOmitBarrierWaits = Rules.MayOmitBarrierWaits;
  Flags = {};
}

void RdnaWave::start(const Token &T, Place Slot, Pc Entry,
                     const Launch &Launcher) {
  reset(T, Slot);
  setLaunch(Entry, Launcher);
}

void RdnaWave::apply(const WaveOp *Op, const WaveOp *End) {
  prepare(End - Op);
  while (Op != End) {
    Op = applyFast(Op, End);
    if (Op != End)
      applyOne(*Op++);
  }
}

void RdnaWave::flush(bool Commits) {
  size_t Count = W.Instructions.size();
  Category Newest = Count ? W.Instructions.back().category() : Category::None;
  bool GoesOn = Newest == Category::Context ||
                (Newest == Category::Immed &&
                 (Flags.IsAtBarrier || Rules.MarksWaitsAtStart));
  flushUpTo(Count - GoesOn, Commits);
}

/// Makes the records of the plain operations from \p Op on, and returns their
/// number.
static ptrdiff_t appendPlain(const WaveOp *Op, const WaveOp *End, int64_t Begin,
                             const RdnaRules::PlainOp *Plain,
                             Instruction *RecordsEnd) {
  // Both fields are read in one load, which the compiler does not do by itself.
  static_assert(sizeof(RdnaRules::PlainOp) == 8);
  ptrdiff_t Index = Op - End;
  for (; Index; ++Index) {
    auto Kind = loadUnaligned<uint64_t>(&Plain[End[Index] % rdna::OpCount]);
    if (!Kind)
      break;
    *RecordsEnd++ =
        Instruction::unchecked(timeOf(End[Index]) - Begin, 0, Kind, Kind >> 32);
  }
  return End + Index - Op;
}

/// Does what applyOne() does for as long as no flag is set, and returns the
/// first operation that it did not apply.
const WaveOp *RdnaWave::applyFast(const WaveOp *Op, const WaveOp *End) {
  if (Flags.IsTrapped || Flags.IsAtBarrier || Flags.HasScale ||
      Flags.IsReplaying || timeOf(*Op) - W.Begin <= Flags.ReplayEnd + 1 ||
      State == WaveState::Idle || W.Instructions.empty() ||
      !canUseFastPath(End[-1], W.Instructions.back().start()))
    return Op;
  Instruction *RecordsEnd = W.Instructions.end();
  const RdnaRules::PlainOp *Plain = Rules.Plain;
  const int64_t Begin = W.Begin;
  StateWriter States = beginStates();
  // Each iteration takes a run of plain instructions, and the stall or wait
  // after it.
  while (Op != End) {
    if (States.State == WaveState::Stall) {
      RdnaRules::PlainOp Kind = Plain[*Op % rdna::OpCount];
      if (!Kind.Type)
        break;
      int64_t Time = timeOf(*Op++) - Begin,
              Start = std::min(Time, States.StateEnd);
      *RecordsEnd++ = Instruction::unchecked(
          Start, Time - Start, Time - Start + Kind.Cycles, Kind.Type);
      States.change(WaveState::Exec, Time);
    }
    ptrdiff_t Count = appendPlain(Op, End, Begin, Plain, RecordsEnd);
    Op += Count;
    RecordsEnd += Count;
    if (Count)
      States.StateEnd = std::max(States.StateEnd, RecordsEnd[-1].start());
    if (Op == End)
      break;
    int64_t Time = timeOf(*Op) - Begin;
    States.State = WaveState::Exec;
    if (*Op % rdna::OpCount == rdna::ReadyOp) {
      States.change(WaveState::Stall, Time);
    } else if (*Op % rdna::OpCount == rdna::ImmedOp) {
      int64_t Start = std::min(Time, RecordsEnd[-1].end());
      *RecordsEnd++ =
          Instruction::unchecked(Start, Time - Start, Time - Start + 1,
                                 tokenlessType(Category::Immed));
      States.change(WaveState::Wait, Start);
      States.change(WaveState::Exec, Time + 1);
    } else {
      break;
    }
    ++Op;
  }
  endStates(States);
  W.Instructions.resize(RecordsEnd - W.Instructions.data());
  return Op;
}

void RdnaWave::applyOne(WaveOp Op) {
  int64_t Time = timeOf(Op) - W.Begin;
  unsigned Code = Op % rdna::OpCount;
  if (Code < rdna::ValuOp) {
    instruction(Time, Code);
  } else if (Code == rdna::ImmedOp) {
    immediate(Time, Instruction::NoOpcode);
  } else if (Code == rdna::ReadyOp) {
    closeBarrier(Time - 1);
    if (!Flags.IsReplaying && Time > Flags.ReplayEnd)
      enter(WaveState::Stall, Time);
  } else {
    closeBarrier(Time);
    if (!Flags.IsTrapped)
      issue(Time, Rules.Plain[Code].Type, Rules.Plain[Code].Cycles);
  }
}

void RdnaWave::instruction(int64_t Time, unsigned Code) {
  uint8_t Opcode = Code & 0xFF;
  const OpcodeInfo &Info = Rules.Opcodes[Opcode];
  if (Info.Effect == OpcodeEffect::Replay) {
    if (!Flags.IsTrapped)
      rewind();
    return;
  }
  bool HasScale =
      std::exchange(Flags.HasScale, Info.Effect == OpcodeEffect::ScaleLoad);
  if (Flags.HasScale)
    return;
  Time -= HasScale;
  closeBarrier(Time);
  if (Info.Effect == OpcodeEffect::TrapReturn) {
    awaitTarget(W.Instructions.size());
    Flags.IsTrapped = false;
    stretchContext(Time);
  } else if (Info.Effect == OpcodeEffect::TrapEntry) {
    addContext(Time, Opcode);
  } else if (Flags.IsTrapped) {
    return;
  } else if (Info.Kind == Category::None) {
    note(Info.Effect == OpcodeEffect::Unknown ? Anomaly::UnknownOpcode
                                              : Anomaly::DroppedRecord,
         Time);
  } else if (Info.Effect == OpcodeEffect::Barrier) {
    immediate(Time, Opcode);
    Flags.IsAtBarrier = Rules.StretchesBarriers;
  } else {
    issue(Time, Instruction::typeOf(Info.Kind, Opcode),
          int64_t(Rules.cyclesOf(Code)) + HasScale);
    if (Flags.IsReplaying && W.Instructions.back().stall()) {
      Flags.IsReplaying = false;
      Flags.ReplayEnd = Time;
    }
    if (Info.Effect == OpcodeEffect::PcWrite)
      awaitTarget(W.Instructions.size());
  }
}

void RdnaWave::issue(int64_t Time, uint32_t Type, int64_t Cycles) {
  int64_t Stall =
      State == WaveState::Stall && StateEnd < Time ? Time - StateEnd : 0;
  W.Instructions.push_back({Time - Stall, Stall, Stall + Cycles, Type});
  enter(WaveState::Exec, Time);
}

// An immediate's token marks its end. It began where the instruction before it
// ended.
void RdnaWave::immediate(int64_t Time, uint8_t Opcode) {
  closeBarrier(Time);
  if (Flags.IsTrapped)
    return;
  int64_t Start = W.Instructions.empty()
                      ? Time
                      : std::min(Time, W.Instructions.back().end());
  W.Instructions.push_back({Start, Time - Start, Time - Start + 1,
                            Instruction::typeOf(Category::Immed, Opcode)});
  enter(WaveState::Wait, Start);
  enter(WaveState::Exec, Time + 1);
}

// A barrier lasts until the wave's next token.
void RdnaWave::closeBarrier(int64_t Time) {
  if (!std::exchange(Flags.IsAtBarrier, false) || W.Instructions.empty())
    return;
  Instruction &Last = W.Instructions.back();
  if (Last.category() != Category::Immed)
    return;
  enter(WaveState::Wait, Last.end());
  enter(WaveState::Exec, Time + 1);
  Last.setDuration(Time - Last.start());
  Last.setType(Instruction::typeOf(Category::Message, Last.opcode()));
}

void RdnaWave::addContext(int64_t Time, uint8_t Opcode) {
  W.Instructions.push_back(
      {Time, 0, 1, Instruction::typeOf(Category::Context, Opcode)});
  Flags.IsTrapped = true;
}

void RdnaWave::stretchContext(int64_t Time) {
  if (W.Instructions.empty())
    return;
  if (Instruction &Last = W.Instructions.back();
      Last.category() == Category::Context && Last.end() <= Time)
    Last.setDuration(Time + 1 - Last.start());
}

// After a page fault the access runs again. Its first try is taken back, with
// the waits after it, so that the second shows the whole delay as its stall.
void RdnaWave::rewind() {
  Buffer<Instruction> &Records = W.Instructions;
  note(Anomaly::DroppedRecord, StateEnd);
  settleBefore(Records.size());
  while (Records.size() > SettledRecords &&
         Records.back().category() == Category::Immed)
    erase(Records.size() - 1);
  writeState();
  if (Records.size() > SettledRecords) {
    int64_t Before = Records.back().start() - 1;
    while (W.Timeline.size() > KeptSpans &&
           StateEnd - W.Timeline.back().Cycles > Before) {
      StateEnd -= W.Timeline.back().Cycles;
      W.Timeline.pop_back();
    }
    if (!W.Timeline.empty())
      W.Timeline.back().Cycles =
          saturate(W.Timeline.back().Cycles + Before - StateEnd);
    WrittenEnd = StateEnd = std::max<int64_t>(Before, 0);
    Category Kind = Records.back().category();
    if (Kind == Category::Vmem || Kind == Category::Flat ||
        Kind == Category::Lds || Kind == Category::Smem)
      erase(Records.size() - 1);
  }
  State = WaveState::Stall;
  Flags.IsReplaying = true;
}

void RdnaWave::newPc(int64_t Time, uint64_t Address) {
  if (!W.HasEnd)
    closeBarrier(Time - W.Begin);
  if (!Flags.IsTrapped)
    setTarget(Address);
  deliverIfComplete();
}

void RdnaWave::save(int64_t Time) {
  countContext();
  addContext(Time - W.Begin, Instruction::NoOpcode);
}

void RdnaWave::restore(const Token &T, Place Slot) {
  if (!isRunning())
    reset(T, Slot);
  stretchContext(T.Time - W.Begin);
  Flags.IsTrapped = true;
  countContext();
}

void RdnaWave::end(int64_t Time) {
  W.HasEnd = true;
  W.End = Time;
  int64_t Lifetime = Time - W.Begin;
  enter(WaveState::Empty, Lifetime);
  // s_endpgm has no token, so the time after the last one stands for it.
  if (!W.Instructions.empty() && !Flags.IsTrapped)
    if (int64_t Start = W.Instructions.back().end(); Start < Lifetime)
      W.Instructions.push_back(
          {Start, 0, Lifetime - Start, tokenlessType(Category::Message)});
  deliverIfComplete();
}

void RdnaWave::abandon() {
  if (!isPresent())
    return;
  if (!W.HasEnd) {
    constexpr int64_t Margin = 4;
    int64_t Lifetime = StateEnd;
    size_t Count = W.Instructions.size();
    for (size_t Index = Count - std::min(Count, WaveStream::History);
         Index < Count; ++Index)
      Lifetime = std::max(Lifetime, W.Instructions[Index].end() + Margin);
    enter(WaveState::Empty, Lifetime);
    W.End = W.Begin + Lifetime;
  }
  deliver();
}
