//===- SimdTimeline.cpp - One cause for each cycle of a SIMD --------------===//

#include "TraceAnalysis/Stalls/SimdTimeline.h"

using namespace sqtt;

void SimdTimeline::add(WaveEvents Wave) {
  int64_t Begin = Wave.Begin;
  Coming.emplace(Begin, std::move(Wave));
}

void SimdTimeline::admit(size_t Soonest, Exposure *Charged) {
  WaveEvents Wave = std::move(Coming.extract(Coming.begin()).mapped());
  if (Residents.empty()) {
    if (Admitted && !Part.Wave && Part.Scope.empty() &&
        std::min(Wave.Begin, Part.To) > std::max(Done, Part.From))
      Totals.Empty += std::min(Wave.Begin, Part.To) - std::max(Done, Part.From);
    Done = std::max(Done, Wave.Begin);
    // Time without a wave is no gap between matrix instructions.
    PipeIsFree = INT64_MIN;
  } else if (int64_t Waited = Wave.Begin - Done; Waited > 0) {
    // A wave is not to blame for the time before it came.
    const Resident &Own = Residents[Soonest];
    IssueEvent Next = Own.Wave.Steps[Own.Next];
    Charged[Next.Row].Waiting += Next.Counts ? Waited : 0;
    Gaps += Waited;
    Done = Wave.Begin;
  }
  NextIssue.push_back(Wave.Steps.front().Issue);
  Residents.push_back({std::move(Wave), 0, Gaps, ++Admitted});
}

/// Returns when the pipe has finished the instruction.
int64_t SimdTimeline::feedPipe(const Resident &Own, size_t Index,
                               unsigned Cycles, Exposure *Charged) {
  const std::vector<IssueEvent> &Steps = Own.Wave.Steps;
  int64_t Start = Steps[Index].Issue;
  for (int64_t To = Start; PipeIsFree != INT64_MIN && To > PipeIsFree;
       --Index) {
    int64_t From = std::max(Own.Wave.startOf(Index), PipeIsFree);
    if (Steps[Index].Counts)
      Charged[Steps[Index].Row].MatrixGap += To - From;
    To = Index ? From : PipeIsFree;
  }
  Start = QueuesMatrix ? std::max(Start, PipeIsFree) : Start;
  PipeOwner = Own.Number;
  return PipeIsFree =
             std::max(PipeIsFree, std::min(Start + Cycles, Steps.back().end()));
}

/// Takes at least one step, and all further ones that issue before \p Until.
inline void SimdTimeline::run(Resident &Own, int64_t Until,
                              const InstInfo *Rows, Exposure *Charged) {
  const IssueEvent *Steps = Own.Wave.Steps.data();
  size_t Index = Own.Next, Count = Own.Wave.Steps.size();
  int64_t Now = Done;
  uint64_t AllGaps = Gaps, Seen = Own.GapsSeen;
  do {
    IssueEvent Next = Steps[Index];
    const InstInfo &Info = Rows[Next.Row];
    int64_t End = Next.end();
    if (Info.MatrixCycles)
      End = std::max(End, feedPipe(Own, Index, Info.MatrixCycles, Charged));
    int64_t Waited = std::max<int64_t>(Next.Issue - Now, 0);
    Now += Waited;
    int64_t Ran = std::max<int64_t>(End - Now, 0);
    Now += Ran;
    AllGaps += Waited;
    if (Next.Counts) {
      Exposure &To = Charged[Next.Row];
      To.Busy += Ran;
      To.Waiting += Waited;
      To.Uncovered += AllGaps - Seen;
      Totals.Overlapped += isMemory(Info.Kind) & (Next.Issue < PipeIsFree) &
                           (PipeOwner != Own.Number);
      Totals.Simds = 1;
    }
    Seen = AllGaps;
    ++Index;
  } while (Index < Count && Steps[Index].Issue < Until);
  Own.Next = Index;
  Own.GapsSeen = Gaps = AllGaps;
  Done = Now;
}

void SimdTimeline::advance(int64_t Horizon, const InstInfo *Rows,
                           Exposure *Charged) {
  for (;;) {
    int64_t Arrival = Coming.empty() ? INT64_MAX : Coming.begin()->first;
    int64_t Least = INT64_MAX, Second = INT64_MAX;
    size_t Which = 0;
    for (size_t Index = 0; Index < NextIssue.size(); ++Index) {
      int64_t Time = NextIssue[Index];
      Which = Time < Least ? Index : Which;
      Second = std::min(Second, std::max(Time, Least));
      Least = std::min(Least, Time);
    }
    if (std::min(Least, Arrival) >= Horizon)
      return;
    if (Arrival <= Least) {
      admit(Which, Charged);
      continue;
    }
    Resident &Own = Residents[Which];
    run(Own, std::min({Second, Arrival, Horizon}), Rows, Charged);
    if (Own.Next < Own.Wave.Steps.size()) {
      NextIssue[Which] = Own.Wave.Steps[Own.Next].Issue;
    } else {
      Residents.erase(Residents.begin() + Which);
      NextIssue.erase(NextIssue.begin() + Which);
    }
  }
}
