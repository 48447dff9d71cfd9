//===- SimdTimeline.cpp - One cause for each cycle of a SIMD --------------===//

#include "TraceAnalysis/Stalls/SimdTimeline.h"

using namespace sqtt;

/// A matrix instruction waits at most this long in the queue of the pipe, and
/// runs at most that long. So only a wave's end that comes soon can cut it
/// short.
constexpr int64_t MaxQueuedCycles = 2048, MaxMatrixCycles = 512;

void SimdTimeline::add(std::shared_ptr<WaveEvents> Wave, int64_t Arrival) {
  uint64_t Offset = Wave->Offset;
  PendingWaves.emplace(std::pair(Arrival, Offset), std::move(Wave));
}

void SimdTimeline::admit() {
  auto Pending = PendingWaves.extract(PendingWaves.begin());
  int64_t Arrival = Pending.key().first;
  if (Residents.empty()) {
    if (Admitted && !TheSlice.Wave && TheSlice.Scope.empty() &&
        std::min(Arrival, TheSlice.To) > std::max(ChargedUntil, TheSlice.From))
      Totals.EmptyCycles += std::min(Arrival, TheSlice.To) -
                            std::max(ChargedUntil, TheSlice.From);
    // Time without a wave is no gap between matrix instructions.
    PipeFreeAt = INT64_MIN;
  } else if (Arrival > ChargedUntil) {
    // The gap before a wave arrived goes to a wave that was there.
    Residents.back().UnclaimedCycles += Arrival - ChargedUntil;
    UnclaimedBelow = Residents.size();
    GapCycles += Arrival - ChargedUntil;
  }
  ChargedUntil = std::max(ChargedUntil, Arrival);
  NextIssue.push_back(Pending.mapped()->Events[0].Issue);
  Resident &Arrived = Residents.emplace_back();
  Arrived.Wave = std::move(Pending.mapped());
  Arrived.GapCyclesSeen = GapCycles;
  Arrived.Number = ++Admitted;
}

/// Gives the next event of the resident at \p Issuer the gaps that it is the
/// first to end.
void SimdTimeline::claimGaps(size_t Issuer, Exposure *Exposures) {
  uint64_t Cycles = 0;
  while (UnclaimedBelow > Issuer)
    Cycles += std::exchange(Residents[--UnclaimedBelow].UnclaimedCycles, 0);
  Resident &Claimer = Residents[Issuer];
  Claimer.GapCyclesSeen += Cycles;
  if (IssueEvent Next = Claimer.Wave->Events[Claimer.NextEvent];
      Next.isInSlice())
    Exposures[Next.row()].Waiting += Cycles;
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

/// Charges the wave's next event, and all further ones that issue before \p
/// Until.
__attribute__((always_inline)) inline void
SimdTimeline::chargeEvents(Resident &Issuer, int64_t Until,
                           const InstInfo *Rows, Exposure *Exposures) {
  const WaveEvents &Wave = *Issuer.Wave;
  const IssueEvent *Next = Wave.Events.data() + Issuer.NextEvent,
                   *Past = Wave.Events.end();
  if (Next->isInSlice())
    Exposures[Next->row()].Uncovered += GapCycles - Issuer.GapCyclesSeen;
  int64_t Now = ChargedUntil;
  uint64_t Gaps = GapCycles;
  uint32_t AllTags = 0;
  const uint32_t Special =
      IssueEvent::UsesMatrixPipe |
      (PipeOwner != Issuer.Number && Next->Issue < PipeFreeAt
           ? uint32_t(IssueEvent::AccessesMemory)
           : 0);
  do {
    IssueEvent Event = *Next;
    int64_t End = Event.end();
    if (LLVM_UNLIKELY(Event.Tag & Special)) {
      if (Event.Tag & IssueEvent::UsesMatrixPipe) {
        if (Event.Issue > PipeFreeAt && PipeFreeAt != INT64_MIN)
          chargeIdlePipe(Issuer, Next - Wave.Events.data(), Exposures);
        int64_t Start = !QueuesMatrix
                            ? Event.Issue
                            : std::clamp(PipeFreeAt, Event.Issue,
                                         Event.Issue + MaxQueuedCycles);
        int64_t Done = Start + std::min<int64_t>(Rows[Event.row()].MatrixCycles,
                                                 MaxMatrixCycles);
        if (Wave.IsComplete)
          Done = std::min(Done, Past[-1].end());
        PipeOwner = Issuer.Number;
        PipeFreeAt = std::max(PipeFreeAt, Done);
        End = std::max(End, PipeFreeAt);
      } else {
        Totals.OverlappedAccesses += Event.isInSlice() &&
                                     Event.Issue < PipeFreeAt &&
                                     PipeOwner != Issuer.Number;
      }
    }
    // An event never ends before it issues, which keeps the chain of times that
    // depend on each other short.
    int64_t Issued = std::max(Now, Event.Issue), Waited = Issued - Now;
    Now = std::max(Now, End);
    Gaps += Waited;
    AllTags |= Event.Tag;
    if (LLVM_LIKELY(Event.isInSlice())) {
      Exposure &Exposed = Exposures[Event.row()];
      Exposed.Busy += Now - Issued;
      Exposed.Waiting += Waited;
    }
  } while (++Next != Past && Next->Issue < Until);
  Totals.Count |= (AllTags & IssueEvent::InSlice) != 0;
  Issuer.NextEvent = Next - Wave.Events.data();
  Issuer.GapCyclesSeen = GapCycles = Gaps;
  ChargedUntil = Now;
}

void SimdTimeline::advance(int64_t Watermark, const InstInfo *Rows,
                           Exposure *Exposures) {
  constexpr int64_t Margin = MaxQueuedCycles + MaxMatrixCycles;
  const int64_t Horizon = std::max(Watermark, INT64_MIN + Margin) - Margin;
  auto NextIssueOf = [](const Resident &Running) {
    const Buffer<IssueEvent> &Events = Running.Wave->Events;
    return Running.NextEvent < Events.size() ? Events[Running.NextEvent].Issue
                                             : INT64_MAX;
  };
  auto NextArrival = [&] {
    return PendingWaves.empty() ? INT64_MAX : PendingWaves.begin()->first.first;
  };
  llvm::transform(Residents, NextIssue.begin(), NextIssueOf);
  for (int64_t Arrival = NextArrival();;) {
    int64_t Earliest = INT64_MAX, SecondEarliest = INT64_MAX;
    size_t Soonest = 0;
    for (size_t Index = 0; Index < NextIssue.size(); ++Index) {
      int64_t Time = NextIssue[Index];
      Soonest = Time < Earliest ? Index : Soonest;
      SecondEarliest = std::min(SecondEarliest, std::max(Time, Earliest));
      Earliest = std::min(Earliest, Time);
    }
    if (std::min(Earliest, Arrival) >= Horizon)
      break;
    if (Arrival <= Earliest) {
      admit();
      Arrival = NextArrival();
      continue;
    }
    if (Soonest < UnclaimedBelow)
      claimGaps(Soonest, Exposures);
    Resident &Issuer = Residents[Soonest];
    chargeEvents(Issuer, std::min({SecondEarliest, Arrival, Horizon}), Rows,
                 Exposures);
    NextIssue[Soonest] = NextIssueOf(Issuer);
    if (NextIssue[Soonest] == INT64_MAX && Issuer.Wave->IsComplete) {
      Residents.erase(Residents.begin() + Soonest);
      NextIssue.erase(NextIssue.begin() + Soonest);
    }
  }
  for (Resident &Running : Residents)
    removeChargedEvents(Running);
}

void SimdTimeline::complete(llvm::MutableArrayRef<Exposure> Exposures) {
  for (Exposure &Exposed : Exposures)
    Exposed.Uncovered += Exposed.Waiting;
}
