//===- SimdTimeline.cpp - One cause for each cycle of a SIMD --------------===//

#include "TraceAnalysis/Stalls/SimdTimeline.h"

using namespace sqtt;

void SimdTimeline::add(WaveEvents Wave) {
  int64_t Begin = Wave.Begin;
  PendingWaves.emplace(Begin, std::move(Wave));
}

void SimdTimeline::admit(size_t Soonest, Exposure *Exposures) {
  WaveEvents Wave =
      std::move(PendingWaves.extract(PendingWaves.begin()).mapped());
  if (Residents.empty()) {
    if (Admitted && !TheSlice.Wave && TheSlice.Scope.empty() &&
        std::min(Wave.Begin, TheSlice.To) >
            std::max(ChargedUntil, TheSlice.From))
      Totals.EmptyCycles += std::min(Wave.Begin, TheSlice.To) -
                            std::max(ChargedUntil, TheSlice.From);
    ChargedUntil = std::max(ChargedUntil, Wave.Begin);
    // Time without a wave is no gap between matrix instructions.
    PipeFreeAt = INT64_MIN;
  } else if (int64_t Waited = Wave.Begin - ChargedUntil; Waited > 0) {
    // The gap before a wave arrived goes to a wave that was there.
    const Resident &NextToIssue = Residents[Soonest];
    IssueEvent Next = NextToIssue.Wave.Events[NextToIssue.NextEvent];
    Exposures[Next.Row].Waiting += Next.InSlice ? Waited : 0;
    GapCycles += Waited;
    ChargedUntil = Wave.Begin;
  }
  NextIssue.push_back(Wave.Events.front().Issue);
  Residents.push_back({std::move(Wave), 0, GapCycles, ++Admitted});
}

/// Issues a matrix instruction, and returns when the pipe will have finished
/// it. If the pipe was idle, that time goes to what this wave was doing
/// meanwhile.
int64_t SimdTimeline::feedPipe(const Resident &Issuer, size_t Index,
                               unsigned Cycles, Exposure *Exposures) {
  const std::vector<IssueEvent> &Events = Issuer.Wave.Events;
  int64_t Start = Events[Index].Issue;
  for (int64_t To = Start; PipeFreeAt != INT64_MIN && To > PipeFreeAt;
       --Index) {
    int64_t From = std::max(Issuer.Wave.startOf(Index), PipeFreeAt);
    if (Events[Index].InSlice)
      Exposures[Events[Index].Row].MatrixGap += To - From;
    To = Index ? From : PipeFreeAt;
  }
  Start = QueuesMatrix ? std::max(Start, PipeFreeAt) : Start;
  PipeOwner = Issuer.Number;
  return PipeFreeAt = std::max(PipeFreeAt,
                               std::min(Start + Cycles, Events.back().end()));
}

/// Charges the wave's next event, and all further ones that issue before \p
/// Until.
inline void SimdTimeline::chargeEvents(Resident &Issuer, int64_t Until,
                                       const InstInfo *Rows,
                                       Exposure *Exposures) {
  const IssueEvent *Events = Issuer.Wave.Events.data();
  size_t Index = Issuer.NextEvent, Count = Issuer.Wave.Events.size();
  int64_t Now = ChargedUntil;
  uint64_t TotalGapCycles = GapCycles, SeenGapCycles = Issuer.GapCyclesSeen;
  do {
    IssueEvent Event = Events[Index];
    const InstInfo &Info = Rows[Event.Row];
    int64_t End = Event.end();
    if (Info.MatrixCycles)
      End =
          std::max(End, feedPipe(Issuer, Index, Info.MatrixCycles, Exposures));
    int64_t Waited = std::max<int64_t>(Event.Issue - Now, 0);
    Now += Waited;
    int64_t Ran = std::max<int64_t>(End - Now, 0);
    Now += Ran;
    TotalGapCycles += Waited;
    if (Event.InSlice) {
      Exposure &Exposed = Exposures[Event.Row];
      Exposed.Busy += Ran;
      Exposed.Waiting += Waited;
      Exposed.Uncovered += TotalGapCycles - SeenGapCycles;
      Totals.OverlappedAccesses += isMemory(Info.Kind) &
                                   (Event.Issue < PipeFreeAt) &
                                   (PipeOwner != Issuer.Number);
      Totals.Count = 1;
    }
    SeenGapCycles = TotalGapCycles;
    ++Index;
  } while (Index < Count && Events[Index].Issue < Until);
  Issuer.NextEvent = Index;
  Issuer.GapCyclesSeen = GapCycles = TotalGapCycles;
  ChargedUntil = Now;
}

void SimdTimeline::advance(int64_t Horizon, const InstInfo *Rows,
                           Exposure *Exposures) {
  for (;;) {
    int64_t Arrival =
        PendingWaves.empty() ? INT64_MAX : PendingWaves.begin()->first;
    int64_t Earliest = INT64_MAX, SecondEarliest = INT64_MAX;
    size_t Soonest = 0;
    for (size_t Index = 0; Index < NextIssue.size(); ++Index) {
      int64_t Time = NextIssue[Index];
      Soonest = Time < Earliest ? Index : Soonest;
      SecondEarliest = std::min(SecondEarliest, std::max(Time, Earliest));
      Earliest = std::min(Earliest, Time);
    }
    if (std::min(Earliest, Arrival) >= Horizon)
      return;
    if (Arrival <= Earliest) {
      admit(Soonest, Exposures);
      continue;
    }
    Resident &Issuer = Residents[Soonest];
    chargeEvents(Issuer, std::min({SecondEarliest, Arrival, Horizon}), Rows,
                 Exposures);
    if (Issuer.NextEvent < Issuer.Wave.Events.size()) {
      NextIssue[Soonest] = Issuer.Wave.Events[Issuer.NextEvent].Issue;
    } else {
      Residents.erase(Residents.begin() + Soonest);
      NextIssue.erase(NextIssue.begin() + Soonest);
    }
  }
}
