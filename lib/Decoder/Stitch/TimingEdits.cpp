//===- TimingEdits.cpp - Account for work that has no token ---------------===//

#include "Decoder/Stitch/TimingEdits.h"

using namespace sqtt;

// The load of the scales takes one turn of the SIMD, if the neighbouring
// records leave room for it.
static void addScaleLoad(Buffer<Instruction> &Records, size_t Index) {
  constexpr int64_t Turn = 4;
  Instruction &Record = Records[Index];
  int64_t Start = Record.start(), Cycles = Record.duration() + Turn;
  bool HasNext = Index + 1 < Records.size();
  if (Index && Start > Records[Index - 1].end()) {
    Start -= Turn;
    if (HasNext && Start + Cycles < Records[Index + 1].start())
      Cycles += Turn;
  } else if (HasNext && Start + Cycles > Records[Index + 1].start()) {
    Cycles -= Turn;
  }
  Record.setTimes(Start, Record.stall(), Cycles);
}

void sqtt::addHiddenWork(Wave &W, TraceFormat Format,
                         const std::vector<size_t> &Indices) {
  for (size_t Index : Indices) {
    Instruction &Record = W.Instructions[Index];
    if (Format == TraceFormat::Gfx9)
      addScaleLoad(W.Instructions, Index);
    else
      Record.setDuration(std::max(Record.duration(), Record.stall() + 2));
  }
}

void SilentWaitMarker::add(const Wave &W,
                           const std::vector<SilentWait> &Waits) {
  for (size_t Shift = 0; Shift < Waits.size(); ++Shift)
    Unmarked.push_back(W.Instructions[Waits[Shift].Index + Shift]);
}

// A state becomes three spans, of which the middle one is the wait. AMD's
// decoder keeps spans of no length, and so does this.
void SilentWaitMarker::mark(Buffer<StateSpan> &States) {
  if (Unmarked.empty()) {
    for (StateSpan Span : States)
      Time += Span.Cycles;
    return;
  }
  // The states move up to make room, and are then split in place.
  const size_t Count = States.size(), Room = 2 * Unmarked.size();
  States.resize(Count + Room);
  std::copy_backward(States.begin(), States.begin() + Count, States.end());
  StateSpan *Next = States.data();
  auto Wait = Unmarked.begin();
  for (size_t Index = Room; Index < States.size(); ++Index) {
    const StateSpan Span = States[Index];
    int64_t End = Time + Span.Cycles;
    for (; Wait != Unmarked.end() && Wait->start() < End; ++Wait) {
      if (Wait->start() < Time || Wait->end() > End)
        continue;
      *Next++ = {Span.State, static_cast<int32_t>(Wait->start() - Time)};
      *Next++ = {WaveState::Wait, static_cast<int32_t>(Wait->duration())};
      Time = Wait->end();
    }
    *Next++ = {Span.State, static_cast<int32_t>(End - Time)};
    Time = End;
  }
  Unmarked.erase(Unmarked.begin(), Wait);
  States.resize(Next - States.data());
}

void sqtt::insertSilentWaits(Wave &W, const std::vector<SilentWait> &Waits,
                             int64_t PreviousEnd) {
  Buffer<Instruction> &Records = W.Instructions;
  size_t End = Records.size();
  Records.resize(End + Waits.size());
  for (size_t Shift = Waits.size(); Shift; --Shift) {
    size_t Index = Waits[Shift - 1].Index;
    std::copy_backward(&Records[Index], Records.data() + End,
                       Records.data() + End + Shift);
    End = Index;
  }
  for (size_t Shift = 0; Shift < Waits.size(); ++Shift) {
    Instruction *Wait = &Records[Waits[Shift].Index + Shift], &After = Wait[1];
    int64_t Start = Wait == Records.data() ? PreviousEnd : Wait[-1].end();
    if (After.start() == Start && After.duration() > 1)
      After.setTimes(Start + 1, After.stall(), After.duration() - 1);
    Wait->setTimes(Start, 0, After.start() - Start);
    Wait->setType(Instruction::typeOf(Category::Immed, Instruction::MadeUp),
                  Waits[Shift].Code);
  }

  // A wait takes the confidence of the record after it.
  auto Renumber = [&](size_t &Index) {
    Index += std::partition_point(
                 Waits.begin(), Waits.end(),
                 [&](SilentWait Wait) { return Wait.Index < Index; }) -
             Waits.begin();
  };
  for (Anchor &PcAnchor : W.Anchors)
    Renumber(PcAnchor.Index);
  for (size_t &Gap : W.Gaps)
    Renumber(Gap);
  for (auto &[First, Last] : W.Stitch.RecoveredRanges) {
    Renumber(First);
    Renumber(Last);
  }
  if (W.Stitch.Failure)
    Renumber(W.Stitch.Failure->Index);
}
