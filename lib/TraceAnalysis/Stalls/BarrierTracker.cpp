//===- BarrierTracker.cpp - Which wave holds up a barrier -----------------===//

#include "TraceAnalysis/Stalls/BarrierTracker.h"

using namespace llvm;
using namespace sqtt;

/// The most cycles between the releases from one barrier, and between the last
/// arrival and the release.
constexpr int64_t MaxReleaseSkew = 48;
/// Waves that arrive together still issue in turn, so a smaller delay does not
/// make a wave late.
constexpr int64_t MinLateness = 16;

void BarrierTally::merge(const BarrierTally &Other) {
  Inst = Other.Inst;
  WaitCycles.merge(Other.WaitCycles);
  ArrivalSpread.merge(Other.ArrivalSpread);
  TotalCycles += Other.TotalCycles;
  Meetings += Other.Meetings;
  UntracedLateMeetings += Other.UntracedLateMeetings;
  MaxWaves = std::max(MaxWaves, Other.MaxWaves);
  for (auto [Wave, Count] : Other.LateWaves)
    LateWaves[Wave] += Count;
  for (const auto &[PC, OtherInst] : Other.LateInstructions) {
    LateInstruction &Late = LateInstructions[PC];
    Late = {OtherInst.Inst, Late.Count + OtherInst.Count,
            Late.Cycles + OtherInst.Cycles};
  }
  for (auto [Cycles, OtherCycles] : zip(LateCycles, Other.LateCycles))
    Cycles += OtherCycles;
}

void BarrierTracker::add(const WaveEvents &Wave, const InstInfo *Rows) {
  WaveArrivals NewWave{Wave.Placement, Wave.LaunchInfo, Wave.Begin, {}};
  // After a gap in the trace, the wave's barriers cannot be matched with those
  // of other waves.
  size_t End = std::min(Wave.Events.size(),
                        Wave.Gaps.empty() ? SIZE_MAX : Wave.Gaps.front());
  Arrival Next;
  bool HasArrived = false;
  int64_t PreviousEnd = Wave.Begin;
  for (size_t Index = 0; Index < End; ++Index) {
    const IssueEvent &Event = Wave.Events[Index];
    const InstInfo &Info = Rows[Event.Row];
    int64_t Start = std::exchange(PreviousEnd, Event.end());
    if (Info.Kind != InstKind::Barrier) {
      auto Cycles = static_cast<uint32_t>(HasArrived ? 0 : PreviousEnd - Start);
      Next.CyclesByKind[static_cast<size_t>(Info.Kind)] += Cycles;
      if (Cycles > Next.LongestCycles)
        std::tie(Next.LongestInst, Next.LongestCycles) =
            std::pair(Info.Inst, Cycles);
      continue;
    }
    if (!std::exchange(HasArrived, true))
      Next.Time = Info.Inst->Class == InstClass::BarrierSignal
                      ? std::max(Start, PreviousEnd - 1)
                      : Start;
    // gfx9 has a second record for the release, and gfx12 a second instruction.
    if (Info.Inst->Class == InstClass::BarrierSignal ||
        (Info.TokenCategory == Category::Message && Index + 1 < End &&
         Rows[Wave.Events[Index + 1].Row].Inst == Info.Inst))
      continue;
    Next.Barrier = Info.Inst;
    Next.Release = PreviousEnd;
    Next.InSlice = Event.InSlice;
    NewWave.Arrivals.push_back(std::exchange(Next, {}));
    HasArrived = false;
  }
  if (!NewWave.Arrivals.empty()) {
    int64_t FirstRelease = NewWave.Arrivals.front().Release;
    Ungrouped.emplace(FirstRelease, std::move(NewWave));
  }
}

bool BarrierTracker::inSameWorkgroup(const WaveArrivals &Left,
                                     const WaveArrivals &Right) {
  constexpr size_t MaxCompared = 16;
  if (Left.LaunchInfo.HasWorkgroup && Right.LaunchInfo.HasWorkgroup &&
      Left.LaunchInfo.Workgroup != Right.LaunchInfo.Workgroup)
    return false;
  // A wave may be slow to see a release, so most must agree.
  size_t Count = std::min(
             {Left.Arrivals.size(), Right.Arrivals.size(), MaxCompared}),
         Agreeing = 0;
  for (size_t Index = 0; Index < Count; ++Index) {
    const Arrival &A = Left.Arrivals[Index], &B = Right.Arrivals[Index];
    if (A.Release < B.Time || B.Release < A.Time)
      return false;
    Agreeing += std::abs(A.Release - B.Release) <= MaxReleaseSkew;
  }
  return 2 * Agreeing > Count;
}

void BarrierTracker::advance(int64_t Horizon) {
  constexpr int64_t SearchCycles = 1024;
  while (!Ungrouped.empty() && Ungrouped.begin()->first < Horizon) {
    int64_t Last = Ungrouped.begin()->first + SearchCycles;
    std::vector<WaveArrivals> Group;
    for (auto It = Ungrouped.begin();
         It != Ungrouped.end() && It->first <= Last;)
      if (Group.empty() || inSameWorkgroup(Group.front(), It->second))
        Group.push_back(std::move(Ungrouped.extract(It++).mapped()));
      else
        ++It;
    countMeetings(std::move(Group));
  }
}

void BarrierTracker::countMeetings(std::vector<WaveArrivals> Group) {
  sort(Group, [](const WaveArrivals &A, const WaveArrivals &B) {
    return std::tie(A.Placement.Simd, A.Begin, A.Placement.Slot) <
           std::tie(B.Placement.Simd, B.Begin, B.Placement.Slot);
  });
  for (size_t Round = 0;; ++Round) {
    const WaveArrivals *Late = nullptr;
    int64_t FirstArrival = INT64_MAX;
    uint64_t Waves = 0;
    // Parts of a workgroup may meet at different barrier instructions.
    SmallVector<BarrierTally *, 2> Barriers;
    for (const WaveArrivals &Wave : Group) {
      if (Round >= Wave.Arrivals.size())
        continue;
      const Arrival &Arrived = Wave.Arrivals[Round];
      ++Waves;
      FirstArrival = std::min(FirstArrival, Arrived.Time);
      Late = !Late || Arrived.Time > Late->Arrivals[Round].Time ? &Wave : Late;
      if (!Arrived.InSlice)
        continue;
      BarrierTally &Tally = Tallies[Arrived.Barrier->Where];
      Tally.Inst = Arrived.Barrier;
      Tally.WaitCycles.add(Arrived.Release - Arrived.Time);
      Tally.TotalCycles += Arrived.Release - Arrived.Time;
      if (!is_contained(Barriers, &Tally))
        Barriers.push_back(&Tally);
    }
    if (!Late)
      return;

    const Arrival &Last = Late->Arrivals[Round];
    unsigned Rank =
        std::count_if(static_cast<const WaveArrivals *>(Group.data()), Late,
                      [&](const WaveArrivals &Wave) {
                        return Wave.Placement.Simd == Late->Placement.Simd;
                      });
    // On gfx12 a wave may work between its arrival and its wait, so the
    // earliest release counts.
    int64_t Release = Last.Release;
    for (const WaveArrivals &Wave : Group)
      Release = Round < Wave.Arrivals.size()
                    ? std::min(Release, Wave.Arrivals[Round].Release)
                    : Release;
    for (BarrierTally *Tally : Barriers) {
      ++Tally->Meetings;
      Tally->MaxWaves = std::max(Tally->MaxWaves, Waves);
      if (Waves > 1)
        Tally->ArrivalSpread.add(Last.Time - FirstArrival);
      bool IsLateWaveUntraced = Release - Last.Time > MaxReleaseSkew;
      Tally->UntracedLateMeetings += IsLateWaveUntraced;
      if (IsLateWaveUntraced || Last.Time - FirstArrival < MinLateness)
        continue;
      ++Tally->LateWaves[{Late->Placement.Simd, Rank}];
      for (auto [Sum, Cycles] : zip(Tally->LateCycles, Last.CyclesByKind))
        Sum += Cycles;
      if (Last.LongestInst) {
        LateInstruction &LateInst =
            Tally->LateInstructions[Last.LongestInst->Where];
        LateInst = {Last.LongestInst, LateInst.Count + 1,
                    LateInst.Cycles + Last.LongestCycles};
      }
    }
  }
}
