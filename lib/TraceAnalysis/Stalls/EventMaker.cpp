//===- EventMaker.cpp - Turns records into issue events -------------------===//

#include "TraceAnalysis/Stalls/EventMaker.h"
#include "TraceAnalysis/Stalls/RecordBlock.h"
#include <numeric>

using namespace llvm;
using namespace sqtt;

// The two rows that code 0 would have are never described.
static uint32_t rowOf(Instruction Record) {
  auto Kind = static_cast<uint32_t>(Record.category());
  return Record.code() ? CategoryCount + 2 * Record.code() +
                             (RecordBlock::SecondRow >> Kind & 1)
                       : Kind;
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
  Info.MayWait = Info.TokenCategory != Category::Context;
  if (const StaticInstruction *Inst = Info.Inst) {
    Info.Kind = Inst->Kind;
    Info.InnermostLoop = Inst->loop();
    Info.ChangesLoops =
        (Info.InnermostLoop && Info.InnermostLoop->Header == Inst->Index) ||
        is_contained({InstClass::DirectCall, InstClass::IndirectCall,
                      InstClass::IndirectJump},
                     Inst->Class);
    Info.MayWait = !Inst->Counters.Waits.empty();
    Info.IsUnordered = Inst->Counters.IsUnordered;
    for (WaitCounter Raised : Inst->Counters.Raises)
      Info.RaisedCounters |= 1U << static_cast<unsigned>(Raised);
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
               FlagIf(Info.MayWait || Info.RaisedCounters ||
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

uint32_t EventMaker::passLandmark(const WaveChunk &Chunk, Instruction Record,
                                  uint32_t Position) {
  uint32_t Tag = describe(Chunk, Record);
  if (Tag & IssueEvent::IsLandmark)
    Landmarks.push_back(Position);
  return Tag;
}

constexpr uint32_t WaitFlags =
    IssueEvent::ConcernsWaits | IssueEvent::ConcernsWaitsIfLate;

void EventMaker::convertOne(const WaveChunk &Chunk, size_t Index,
                            bool IsInSlice, Target *Into) {
  Instruction Record = Chunk.Instructions[Index];
  SpanWalker &Walker = Spans[Chunk.Index];
  RecordSpan Span =
      Index + 1 < Chunk.Instructions.size()
          ? Walker.next(Record, Chunk.Instructions[Index + 1].start())
      : Chunk.IsLast ? Walker.last(Record, Chunk.NextStart)
                     : Walker.next(Record, Chunk.NextStart);
  uint32_t Tag = Tags[rowOf(Record)];
  if (Tag & IssueEvent::IsLandmark)
    Tag = passLandmark(Chunk, Record, Into ? Into->Position : 0);
  if (IsInSlice)
    Costs[Tag >> IssueEvent::RowShift] += Span.cost();
  else
    Tag &= ~IssueEvent::InSlice;
  if (!Into)
    return;
  int64_t Issue = RecordBlock::Passive >> unsigned(Record.category()) & 1
                      ? Span.End
                      : Span.Issued;
  Into->Events[Into->Position] = {Chunk.Begin + Issue,
                                  uint32_t(Span.End - Issue), Tag};
  *Into->NextWaitEvent = Into->Position++;
  Into->NextWaitEvent +=
      (Tag &
       (Issue > Span.IdleStart ? WaitFlags : IssueEvent::ConcernsWaits)) != 0;
}

SQTT_INLINE size_t EventMaker::convertBlocks(EventMaker *Maker,
                                             const WaveChunk *Chunk,
                                             size_t Index, Target *Into) {
  using Sums = uint64_t __attribute__((vector_size(sizeof(Cost))));
  using Parts = uint32_t __attribute__((vector_size(sizeof(Cost) / 2)));
  constexpr size_t Size = RecordBlock::Size;
  const Instruction *Records = Chunk->Instructions.data();
  const size_t Count = Chunk->Instructions.size();
  const uint32_t *Tags = Maker->Tags.data() + CategoryCount;
  Cost *Costs = Maker->Costs.data();
  int64_t PreviousEnd = Maker->Spans[Chunk->Index].PreviousEnd;
  Target Next = Into ? *Into : Target();
  for (RecordBlock Block;
       Index + Size < Count && Block.read(Records + Index, PreviousEnd);
       Index += Size, Next.Position += Size) {
    uint32_t Cycles[Size][4], Rows[Size], BlockTags[Size], AllTags = 0;
    Block.writeCosts(Cycles);
    std::memcpy(Rows, &Block.Rows, sizeof Rows);
    for (size_t Lane = 0; Lane < Size; ++Lane)
      AllTags |= BlockTags[Lane] = Tags[Rows[Lane]];
    if (LLVM_UNLIKELY(AllTags & IssueEvent::IsLandmark))
      for (size_t Lane = 0; Lane < Size; ++Lane)
        if (BlockTags[Lane] & IssueEvent::IsLandmark)
          BlockTags[Lane] = Maker->passLandmark(*Chunk, Records[Index + Lane],
                                                Next.Position + Lane);
    for (size_t Lane = 0; Lane < Size; ++Lane) {
      void *Row = Costs + (BlockTags[Lane] >> IssueEvent::RowShift);
      Sums Sum;
      std::memcpy(&Sum, Row, sizeof Sum);
      Sum += __builtin_convertvector(loadUnaligned<Parts>(Cycles[Lane]), Sums);
      std::memcpy(Row, &Sum, sizeof Sum);
    }
    if (Into) {
      IssueEvent *Events = Next.Events + Next.Position;
      Block.writeEvents(Events, Chunk->Begin + PreviousEnd);
      for (size_t Lane = 0; Lane < Size; ++Lane)
        Events[Lane].Tag = BlockTags[Lane];
      if (AllTags & WaitFlags) {
        const RecordBlock::Lanes Wanted =
            ((Block.EventIssue > Block.IdleStart) &
             int32_t(IssueEvent::ConcernsWaitsIfLate)) |
            int32_t(IssueEvent::ConcernsWaits);
        for (size_t Lane = 0; Lane < Size; ++Lane) {
          *Next.NextWaitEvent = Next.Position + Lane;
          Next.NextWaitEvent += (BlockTags[Lane] & Wanted[Lane]) != 0;
        }
      }
    }
    PreviousEnd += Block.End[Size - 1];
  }
  Maker->Spans[Chunk->Index].PreviousEnd = PreviousEnd;
  if (Into)
    *Into = Next;
  return Index;
}

void EventMaker::convert(const WaveChunk &Chunk, const uint8_t *IsInSlice,
                         Target *Into) {
  if (Chunk.isFirst())
    Spans[Chunk.Index] = {};
  Landmarks.clear();
  for (size_t Index = 0, Count = Chunk.Instructions.size(); Index < Count;) {
    if (!IsInSlice)
      Index = runHot<convertBlocks>(this, &Chunk, Index, Into);
    for (size_t End = std::min(Count, Index + RecordBlock::Size); Index < End;
         ++Index)
      convertOne(Chunk, Index, !IsInSlice || IsInSlice[Index], Into);
  }
}

void EventMaker::charge(const WaveChunk &Chunk) {
  makeRoom(Chunk);
  uint32_t &Row = LatestRows[Chunk.Index];
  if (Chunk.Instructions.empty()) {
    Costs[Row].Issue += Spans[Chunk.Index].remainder(Chunk);
    return;
  }
  convert(Chunk, nullptr, nullptr);
  Row = rowOf(Chunk.Instructions.back());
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
    if (Event.Issue >= Chunk.NotBefore || Wave.EndedUnseen)
      break;
    Postpone(Event, Chunk.NotBefore);
  }
}

/// Lets the latest instruction of a wave last until the wave's end.
void EventMaker::addRemainder(const WaveChunk &Chunk, WaveEvents &Wave) {
  IssueEvent Latest = Wave.Events.back();
  uint64_t Cycles = Spans[Chunk.Index].remainder(Chunk);
  Costs[Latest.row()].Issue += Latest.isInSlice() ? Cycles : 0;
  Wave.Events.push_back({Latest.end() + int64_t(Cycles), 0,
                         Latest.Tag & ~(IssueEvent::UsesMatrixPipe |
                                        IssueEvent::AccessesMemory)});
}

NewEvents EventMaker::makeEvents(const WaveChunk &Chunk,
                                 const uint8_t *IsInSlice, WaveEvents &Wave) {
  makeRoom(Chunk);
  size_t First = Wave.Events.size(), Count = Chunk.Instructions.size();
  static_cast<WaveInfo &>(Wave) = Chunk;
  Wave.Index = Chunk.Index;
  Wave.IsComplete = Chunk.IsLast;
  Wave.EndedUnseen = Chunk.IsLast && Chunk.End < Chunk.NotBefore;
  if (Chunk.isFirst())
    Wave.FrontStart = Chunk.Begin;
  Gaps.clear();
  for (size_t Gap : Chunk.Gaps)
    Gaps.push_back(First + Gap);
  if (!Count) {
    addRemainder(Chunk, Wave);
    return {Wave, First, false, Gaps, {}, {}};
  }

  Wave.Events.reserve(First + Count, /*InHugePages=*/false);
  Wave.Events.resize(First + Count);
  WaitEvents.reserve(Count + 1, /*InHugePages=*/false);
  Target Into{Wave.Events.data(), WaitEvents.data(), uint32_t(First)};
  convert(Chunk, IsInSlice, &Into);
  WaitEvents.resize(Into.NextWaitEvent - WaitEvents.data());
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
