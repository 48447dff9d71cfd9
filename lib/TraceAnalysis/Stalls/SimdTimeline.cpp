//===- SimdTimeline.cpp - One cause for each cycle of a SIMD --------------===//

#include "TraceAnalysis/Stalls/SimdTimeline.h"

using namespace sqtt;

/// A matrix instruction waits at most this long in the queue of the pipe, and
/// runs at most that long. So only a wave's end that comes soon can cut it
/// short.
constexpr int64_t MaxQueuedCycles = 2048, MaxMatrixCycles = 512;

/// The bits of a key in `IssueOrder` that hold the resident's index.
constexpr int64_t IndexBits = 15, Indices = 1 << IndexBits;

void SimdTimeline::add(std::shared_ptr<WaveEvents> Wave, int64_t NotBefore) {
  std::pair Key(std::max(Wave->Begin, NotBefore), Wave->Offset);
  PendingWaves.emplace(Key, std::move(Wave));
}

SimdTimeline::IdleTime SimdTimeline::idleUntil(int64_t Time) const {
  int64_t From = std::max(ChargedUntil, TheSlice.From),
          To = std::min(Time, TheSlice.To);
  bool Counts = From < To && !TheSlice.Wave && TheSlice.Scope.empty();
  return {uint64_t(Time - ChargedUntil), Counts ? uint64_t(To - From) : 0};
}

void SimdTimeline::admit() {
  constexpr int64_t CheckpointCycles = 1 << 15;
  std::shared_ptr<WaveEvents> Wave =
      std::move(PendingWaves.extract(PendingWaves.begin()).mapped());
  // Only a damaged clock can put so many waves on a SIMD at once.
  if (Residents.size() == Indices)
    return;
  const int64_t Arrival = Wave->Begin;
  if (Residents.empty()) {
    if (Admitted && Arrival > ChargedUntil) {
      if (Checkpoints.empty() ||
          ChargedUntil - Checkpoints.back().Time >= CheckpointCycles)
        Checkpoints.push_back({ChargedUntil, Empty, GapCycles});
      Empty += idleUntil(Arrival);
    }
    // Time without a wave is no gap between matrix instructions.
    PipeFreeAt = INT64_MIN;
  } else if (Arrival > ChargedUntil) {
    // The gap before a wave arrived goes to a wave that was there.
    Residents.back().Unclaimed += idleUntil(Arrival);
    UnclaimedBelow = Residents.size();
    GapCycles += Arrival - ChargedUntil;
  }
  ChargedUntil = std::max(ChargedUntil, Arrival);
  size_t Index = Residents.size();
  while (Index && Residents[Index - 1].Wave->Begin > Arrival)
    --Index;
  UnclaimedBelow += Index < UnclaimedBelow;
  Resident &Arrived = *Residents.emplace(Residents.begin() + Index);
  Arrived.Wave = std::move(Wave);
  Arrived.Next = Arrived.Wave->Events.begin();
  Arrived.Past = Arrived.Wave->Events.end();
  Arrived.GapCyclesSeen = GapCycles;
  Arrived.Number = ++Admitted;
  if (!Arrived.Wave->EndedUnseen)
    reclaimEmptyTime(Index);
}

/// A wave whose first instruction comes very late is admitted after the time
/// that it waited through. The SIMD had a wave in that time after all.
void SimdTimeline::reclaimEmptyTime(size_t Index) {
  Resident &Late = Residents[Index];
  while (!Checkpoints.empty() && Checkpoints.back().Time >= Late.Wave->Begin) {
    const Checkpoint &Before = Checkpoints.back();
    Late.Unclaimed += {Empty.Cycles - Before.Empty.Cycles,
                       Empty.InSlice - Before.Empty.InSlice};
    Late.GapCyclesSeen = Before.GapCycles - Late.Unclaimed.Cycles;
    UnclaimedBelow = Residents.size();
    Empty = Before.Empty;
    Checkpoints.pop_back();
  }
}

/// Passes on the gaps that were kept for a resident which had already ended.
void SimdTimeline::releaseGaps(size_t Index) {
  Resident &Ended = Residents[Index];
  (Index ? Residents[Index - 1].Unclaimed : Empty) +=
      std::exchange(Ended.Unclaimed, {});
  Ended.GapCyclesSeen = GapCycles;
}

/// Gives the next event of the resident at \p Issuer the gaps that it is the
/// first to end.
void SimdTimeline::claimGaps(size_t Issuer, Exposure *Exposures) {
  uint64_t Cycles = 0;
  while (UnclaimedBelow > Issuer)
    Cycles += std::exchange(Residents[--UnclaimedBelow].Unclaimed, {}).Cycles;
  Resident &Claimer = Residents[Issuer];
  if (Claimer.Next->isInSlice())
    Exposures[Claimer.Next->row()].Waiting += Cycles;
}

/// Charges the time in which the pipe was idle before the matrix instruction at
/// \p Index, to what its wave was doing meanwhile.
void SimdTimeline::chargeIdlePipe(const Resident &Issuer, size_t Index,
                                  Exposure *Exposures) const {
  const WaveEvents &Wave = *Issuer.Wave;
  const IssueEvent *Events = Wave.Events.data();
  const int64_t IdleSince = PipeFreeAt;
  for (int64_t To = Events[Index].Issue;; --Index) {
    int64_t From = std::max(Wave.startOf(Index), IdleSince);
    if (Events[Index].isInSlice())
      Exposures[Events[Index].row()].MatrixGap += To - From;
    if (From == IdleSince)
      return;
    if (!Index)
      break;
    To = From;
  }
  if (Issuer.PipeIdleSince == IdleSince)
    for (auto [Row, Cycles] : Issuer.WhilePipeIdle)
      Exposures[Row].MatrixGap += Cycles;
}

// Any matrix instruction from now on ends after these events do. So they matter
// only if the pipe stays idle until this wave feeds it.
void SimdTimeline::removeChargedEvents(Resident &Running) const {
  WaveEvents &Wave = *Running.Wave;
  if (Wave.IsComplete || Running.NextEvent <= WaveEvents::History)
    return;
  size_t Count = Running.NextEvent - WaveEvents::History;
  if (std::exchange(Running.PipeIdleSince, PipeFreeAt) != PipeFreeAt)
    Running.WhilePipeIdle.clear();
  for (size_t Past = Count; PipeFreeAt != INT64_MIN && Past &&
                            Wave.Events[Past - 1].end() > PipeFreeAt;
       --Past)
    if (IssueEvent Event = Wave.Events[Past - 1]; Event.isInSlice())
      Running.WhilePipeIdle[Event.row()] +=
          Event.end() - std::max(Wave.startOf(Past - 1), PipeFreeAt);
  Wave.dropFront(Count);
  Running.NextEvent -= Count;
}

/// After a wrong timestamp, all later events of a wave can lie at one time, far
/// beyond the watermark. They have no cycles to charge, so a long run of them
/// need not be kept. The events before \p First stay.
static void removeInstantEvents(WaveEvents &Wave, size_t First) {
  constexpr size_t LongRun = 1 << 12, History = WaveEvents::History;
  Buffer<IssueEvent> &Events = Wave.Events;
  if (Events.size() <= First + LongRun + History)
    return;
  IssueEvent *Past = Events.end() - History;
  const int64_t Time = Past[-1].end();
  if ((Past - LongRun)->Issue != Time)
    return;
  IssueEvent *Begin = Past - LongRun;
  while (Begin != Events.begin() + First && Begin[-1].Issue == Time)
    --Begin;
  // The first may have waited. The second stands for the rest, so that the SIMD
  // still counts if any of them is in the slice.
  if (std::any_of(Begin + 1, Past, std::mem_fn(&IssueEvent::isInSlice)))
    Begin[1].Tag |= IssueEvent::InSlice;
  Events.resize(std::copy(Past, Events.end(), Begin + 2) - Events.begin());
}

int64_t SimdTimeline::feedPipe(const Resident &Issuer, const IssueEvent *Event,
                               const InstInfo *Rows, Exposure *Exposures) {
  const WaveEvents &Wave = *Issuer.Wave;
  if (Event->Issue > PipeFreeAt && PipeFreeAt != INT64_MIN)
    chargeIdlePipe(Issuer, Event - Wave.Events.data(), Exposures);
  int64_t Start = QueuesMatrix ? std::clamp(PipeFreeAt, Event->Issue,
                                            Event->Issue + MaxQueuedCycles)
                               : Event->Issue;
  int64_t Done = Start + std::min<int64_t>(Rows[Event->row()].MatrixCycles,
                                           MaxMatrixCycles);
  if (Wave.IsComplete)
    Done = std::min(Done, Issuer.Past[-1].end());
  PipeOwner = Issuer.Number;
  return PipeFreeAt = std::max(PipeFreeAt, Done);
}

void SimdTimeline::chargeEvents(int64_t Until, const InstInfo *Rows,
                                Exposure *Exposures) {
  IssueOrder.clear();
  for (auto [Index, Running] : llvm::enumerate(Residents))
    if (Running.Next != Running.Past)
      IssueOrder.push_back(Running.Next->Issue * Indices + int64_t(Index));
  llvm::sort(IssueOrder);
  IssueOrder.resize(IssueOrder.size() + 2, INT64_MAX);

  int64_t *const Order = IssueOrder.data();
  int64_t Now = ChargedUntil;
  uint64_t Gaps = GapCycles;
  uint32_t AllTags = 0;
  for (int64_t Key = Order[0]; (Key >> IndexBits) < Until;) {
    const size_t Index = Key & (Indices - 1);
    if (LLVM_UNLIKELY(Index < UnclaimedBelow))
      claimGaps(Index, Exposures);
    Resident &Issuer = Residents[Index];
    const IssueEvent *Next = Issuer.Next, *const Past = Issuer.Past;
    uint64_t GapsSeen = Issuer.GapCyclesSeen;
    const uint32_t Special =
        IssueEvent::UsesMatrixPipe |
        ((PipeOwner != Issuer.Number) & (Next->Issue < PipeFreeAt)) *
            IssueEvent::AccessesMemory;
    // The wave goes on until another one's event is due.
    const int64_t RunEnd = std::min(Order[1] >> IndexBits, Until);
    do {
      const IssueEvent Event = *Next;
      int64_t End = Event.end();
      if (LLVM_UNLIKELY(Event.Tag & Special)) {
        if (Event.Tag & IssueEvent::UsesMatrixPipe)
          End = std::max(End, feedPipe(Issuer, Next, Rows, Exposures));
        else
          Totals.OverlappedAccesses += Event.isInSlice() &
                                       (Event.Issue < PipeFreeAt) &
                                       (PipeOwner != Issuer.Number);
      }
      const int64_t Issued = std::max(Now, Event.Issue), Waited = Issued - Now;
      Now = std::max(Now, End);
      Gaps += Waited;
      AllTags |= Event.Tag;
      if (LLVM_LIKELY(Event.isInSlice())) {
        Exposure &Exposed = Exposures[Event.row()];
        Exposed.Busy += Now - Issued;
        Exposed.Waiting += Waited;
        Exposed.Uncovered += Gaps - GapsSeen;
      }
      GapsSeen = Gaps;
      ++Next;
    } while (Next != Past && Next->Issue < RunEnd);
    Issuer.Next = Next;
    Issuer.GapCyclesSeen = Gaps;
    if (Next == Past) {
      if (Issuer.Wave->IsComplete)
        Residents.erase(Residents.begin() + Index);
      break;
    }
    // Put the wave back in order, without a branch that depends on the times.
    int64_t Later = Next->Issue * Indices + int64_t(Index);
    Key = std::min(Later, Order[1]);
    for (int64_t *Place = Order + 1; *Place != INT64_MAX; ++Place)
      *Place = std::min(std::max(Later, *Place), Place[1]);
  }
  Totals.Count |= (AllTags & IssueEvent::InSlice) != 0;
  GapCycles = Gaps;
  ChargedUntil = Now;
}

void SimdTimeline::advance(int64_t Watermark, const InstInfo *Rows,
                           Exposure *Exposures) {
  constexpr int64_t Margin = MaxQueuedCycles + MaxMatrixCycles;
  const int64_t Horizon =
      std::clamp(Watermark, INT64_MIN + Margin, INT64_MAX / Indices) - Margin;
  for (size_t Index = Residents.size(); Index--;) {
    Resident &Running = Residents[Index];
    Running.Next = Running.Wave->Events.begin() + Running.NextEvent;
    Running.Past = Running.Wave->Events.end();
    if (Running.Wave->EndedUnseen)
      releaseGaps(Index);
  }
  for (;;) {
    int64_t Arrival =
        PendingWaves.empty() ? INT64_MAX : PendingWaves.begin()->first.first;
    int64_t Until = std::min(Arrival, Horizon);
    while (llvm::any_of(Residents, [&](const Resident &Running) {
      return Running.Next != Running.Past && Running.Next->Issue < Until;
    }))
      chargeEvents(Until, Rows, Exposures);
    if (Arrival >= Horizon)
      break;
    admit();
  }
  for (Resident &Running : Residents) {
    Running.NextEvent = Running.Next - Running.Wave->Events.begin();
    removeChargedEvents(Running);
    removeInstantEvents(*Running.Wave, Running.NextEvent);
  }
  for (auto &Pending : PendingWaves)
    removeInstantEvents(*Pending.second, 0);
  Totals.EmptyCycles = Empty.InSlice;
}
