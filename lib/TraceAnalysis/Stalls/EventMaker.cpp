//===- EventMaker.cpp - Turns records into issue events -------------------===//

#include "TraceAnalysis/Stalls/EventMaker.h"
#include "Decoder/Hot.h"
#include <numeric>

using namespace llvm;
using namespace sqtt;

/// Returns the row of a record that has a pc. The two rows of code 0 are never
/// described.
static uint32_t rowWithCode(Instruction Record) {
  constexpr unsigned SecondRow =
      1U << unsigned(Category::Next) | 1U << unsigned(Category::Immed);
  return CategoryCount + 2 * Record.code() +
         (SecondRow >> unsigned(Record.category()) & 1);
}

static uint32_t rowOf(Instruction Record) {
  return Record.code() ? rowWithCode(Record) : uint32_t(Record.category());
}

/// Whether a wave that follows its code may be in another loop at \p Inst than
/// at its record before.
static bool mayBeginBlock(const StaticInstruction &Inst) {
  if (!Inst.Function)
    return true;
  ArrayRef<ControlFlow::Node> Nodes = Inst.Function->Nodes;
  for (uint32_t Index = Inst.Index;; --Index) {
    if (!Index || Nodes[Index].IsTarget || Nodes[Index - 1].In != Inst.loop())
      return true;
    InstClass Before = Nodes[Index - 1].Info.Class;
    if (Before != InstClass::Silent)
      return Before == InstClass::DirectCall;
  }
}

/// Whether the record before that of \p Inst may be a no-op, which then stands
/// for the wait for its operands.
static bool mayFollowNop(const StaticInstruction &Inst) {
  for (uint32_t Index = Inst.Index; Index; --Index)
    if (InstClass Before = Inst.Function->Nodes[Index - 1].Info.Class;
        Before != InstClass::Silent)
      return !is_contained({InstClass::Scalar, InstClass::Vector,
                            InstClass::Matrix, InstClass::Accumulator,
                            InstClass::Lds, InstClass::Wait},
                           Before);
  return true;
}

uint32_t EventMaker::describe(const WaveChunk &Chunk, Instruction Record) {
  uint32_t Row = rowOf(Record), &Tag = Tags[Row];
  if (Tag != Undescribed)
    return Tag;
  InstInfo &Info = Rows[Row];
  Info.TokenCategory = Record.category();
  Info.Inst = Record.code() ? Model.at(Chunk.pcOf(Record)) : nullptr;
  Info.ChangesLoops = true;
  Info.UsesCounters = Info.TokenCategory != Category::Context;
  if (const StaticInstruction *Inst = Info.Inst) {
    Info.Kind = Inst->Kind;
    Info.InnermostLoop = Inst->loop();
    Info.ChangesLoops =
        (Info.InnermostLoop && Info.InnermostLoop->Header == Inst->Index) ||
        is_contained({InstClass::DirectCall, InstClass::IndirectCall,
                      InstClass::IndirectJump},
                     Inst->Class);
    Info.UsesCounters =
        !Inst->Counters.Raises.empty() || !Inst->Counters.Waits.empty();
    if (Inst->Matrix && Info.TokenCategory == Category::Valu)
      Info.MatrixCycles = Inst->Matrix->Cycles;
    // A memory instruction also stalls on its queue, which is reported apart.
    if (FindsProducers && isArithmetic(Inst->Kind))
      Info.Producer = Model.producerOf(*Inst);
  }
  auto FlagIf = [](bool Holds, uint32_t Flag) { return Holds ? Flag : 0; };
  return Tag = Row << IssueEvent::RowShift | uint32_t(Info.Kind) |
               IssueEvent::InSlice |
               FlagIf(Info.MatrixCycles, IssueEvent::UsesMatrixPipe) |
               FlagIf(isMemory(Info.Kind), IssueEvent::AccessesMemory) |
               FlagIf(Info.ChangesLoops || Info.Kind == InstKind::Barrier ||
                          mayBeginBlock(*Info.Inst),
                      IssueEvent::IsLandmark) |
               FlagIf(Info.UsesCounters ||
                          (Info.Producer && mayFollowNop(*Info.Inst)),
                      IssueEvent::ConcernsWaits) |
               FlagIf(Info.Producer, IssueEvent::ConcernsWaitsIfLate);
}

void EventMaker::makeRoom(const WaveChunk &Chunk) {
  size_t Size = CategoryCount + 2 * Chunk.Code->size();
  Rows.resize(Size);
  Costs.resize(Size);
  Tags.resize(Size, Undescribed);
}

void EventMaker::charge(const WaveChunk &Chunk) {
  makeRoom(Chunk);
  uint32_t &Row = LatestRows[Chunk.Index];
  if (Chunk.Instructions.empty()) {
    Costs[Row].Issue += Spans[Chunk.Index].remainder(Chunk);
    return;
  }
  Spans[Chunk.Index].walk(Chunk, [&, Sums = Costs.data(), Known = Tags.data()](
                                     Instruction Record, RecordSpan Span) {
    if (LLVM_UNLIKELY(Known[rowOf(Record)] == Undescribed))
      describe(Chunk, Record);
    Sums[rowOf(Record)] += Span.cost();
  });
  Row = rowOf(Chunk.Instructions.back());
}

/// Appends an event for each record, and returns the number of `WaitEvents`.
template <bool IsSliced>
SQTT_INLINE size_t EventMaker::convert(EventMaker *Maker,
                                       const WaveChunk *Chunk,
                                       const uint8_t *IsInSlice,
                                       WaveEvents *Wave) {
  constexpr unsigned PassiveCategories = 1U << unsigned(Category::Immed) |
                                         1U << unsigned(Category::Message) |
                                         1U << unsigned(Category::Context);
  size_t Position = Wave->Events.size();
  Wave->Events.resize(Position + Chunk->Instructions.size());
  IssueEvent *Events = Wave->Events.data();
  uint32_t *NextWaitEvent = Maker->WaitEvents.data();
  const uint32_t *Tags = Maker->Tags.data();
  Cost *Costs = Maker->Costs.data();
  const int64_t Begin = Chunk->Begin;
  Maker->Spans[Chunk->Index].walk(
      *Chunk,
      [&](Instruction Record, RecordSpan Span) __attribute__((always_inline)) {
        uint32_t Tag = Tags[rowWithCode(Record)];
        if (LLVM_UNLIKELY(Tag & IssueEvent::IsLandmark)) {
          if (Tag == Undescribed)
            Tag = Maker->describe(*Chunk, Record);
          if (Tag & IssueEvent::IsLandmark)
            Maker->Landmarks.push_back(Position);
        }
        if (!IsSliced || *IsInSlice++)
          Costs[Tag >> IssueEvent::RowShift] += Span.cost();
        else
          Tag &= ~IssueEvent::InSlice;
        int64_t Issued = PassiveCategories >> unsigned(Record.category()) & 1
                             ? Span.End
                             : Span.Issued;
        Events[Position] = {Begin + Issued, uint32_t(Span.End - Issued), Tag};
        *NextWaitEvent = Position++;
        NextWaitEvent += (Tag & (Issued > Span.IdleStart
                                     ? IssueEvent::ConcernsWaits |
                                           IssueEvent::ConcernsWaitsIfLate
                                     : IssueEvent::ConcernsWaits)) != 0;
      });
  return NextWaitEvent - Maker->WaitEvents.data();
}

void EventMaker::adjustTimes(const WaveChunk &Chunk, WaveEvents &Wave,
                             size_t First) {
  MutableArrayRef<IssueEvent> Events(Wave.Events.begin() + First,
                                     Wave.Events.end());
  auto Postpone = [](IssueEvent &Event, int64_t Time) {
    Event.Busy = std::max<int64_t>(Event.end() - Time, 0);
    Event.Issue = Time;
  };
  // The last instruction lasts to the wave's end, and keeps nothing busy
  // meanwhile.
  if (uint32_t Cycles = Chunk.Instructions.back().duration();
      Chunk.IsLast && Events.back().Busy > Cycles)
    Postpone(Events.back(), Events.back().end() - Cycles);
  // On gfx10 the token marks the start of a wait, so the waiting shows as idle
  // time of the next instruction. Move it back to the wait.
  if (hasFeature(Format, Feature::WaitTokenAtStart))
    for (auto [Index, Event] : enumerate(Events)) {
      bool IsNewest = Index + 1 == Events.size();
      if (Event.kind() != InstKind::Wait ||
          (IsNewest && (Chunk.IsLast || Chunk.NextStart == INT64_MAX)))
        continue;
      int64_t NextStart =
          IsNewest ? Chunk.NextStart : Chunk.Instructions[Index + 1].start();
      Event.Issue = std::max(Event.Issue, Chunk.Begin + NextStart);
    }
  for (IssueEvent &Event : Events) {
    if (Event.Issue >= Chunk.NotBefore)
      break;
    Postpone(Event, Chunk.NotBefore);
  }
}

/// Lets the latest instruction of a wave last until the wave's end.
void EventMaker::addRemainder(const WaveChunk &Chunk, WaveEvents &Wave) {
  IssueEvent Latest = Wave.Events.back();
  uint64_t Cycles = Spans[Chunk.Index].remainder(Chunk);
  Costs[Latest.row()].Issue += Latest.isInSlice() ? Cycles : 0;
  Wave.Events.push_back(
      {std::max(Latest.end() + int64_t(Cycles), Chunk.NotBefore), 0,
       Latest.Tag &
           ~(IssueEvent::UsesMatrixPipe | IssueEvent::AccessesMemory)});
}

NewEvents EventMaker::makeEvents(const WaveChunk &Chunk,
                                 const uint8_t *IsInSlice, WaveEvents &Wave) {
  makeRoom(Chunk);
  size_t First = Wave.Events.size(), Count = Chunk.Instructions.size();
  static_cast<WaveInfo &>(Wave) = Chunk;
  Wave.Index = Chunk.Index;
  Wave.IsComplete = Chunk.IsLast;
  if (Chunk.isFirst())
    Wave.FrontStart = Chunk.Begin;
  Gaps.clear();
  for (size_t Gap : Chunk.Gaps)
    Gaps.push_back(First + Gap);
  if (!Count) {
    addRemainder(Chunk, Wave);
    return {Wave, First, false, Gaps, {}, {}};
  }

  Landmarks.clear();
  WaitEvents.reserve(Count + 1);
  WaitEvents.resize(
      IsInSlice ? runHot<convert<true>>(this, &Chunk, IsInSlice, &Wave)
                : runHot<convert<false>>(this, &Chunk, IsInSlice, &Wave));
  adjustTimes(Chunk, Wave, First);
  // A wave can turn up anywhere in its code at its start, at a target that the
  // trace gives, and after a fault.
  if (Chunk.Stitch.Exact != Count || !Gaps.empty() ||
      any_of(Chunk.Anchors, [&](const Anchor &Target) {
        return Target.Index || !Chunk.isFirst();
      })) {
    Landmarks.resize(Count);
    std::iota(Landmarks.begin(), Landmarks.end(), First);
  } else if (Landmarks.empty() || Landmarks[0] != First) {
    Landmarks.push_back(First);
    std::rotate(Landmarks.begin(), Landmarks.end() - 1, Landmarks.end());
  }
  return {Wave,
          First,
          Chunk.isFirst(),
          Gaps,
          {Landmarks.begin(), Landmarks.end()},
          {WaitEvents.begin(), WaitEvents.end()}};
}
