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
/// No decision waits longer than this for a wave's next barrier, so that a wave
/// which passes no more barriers holds nothing in memory.
constexpr int64_t MaxPatience = 1 << 17;
/// The most barriers by which two waves are compared.
constexpr size_t MaxCompared = 16;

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

/// Whether a wave that begins at \p First can come to a barrier.
bool BarrierTracker::mayMeetBarrier(const StaticInstruction *First) {
  if (!First || !First->Function)
    return true;
  auto [It, IsNew] = MayLeadToBarrier.try_emplace(First->Function);
  if (IsNew)
    It->second =
        any_of(First->Function->Nodes, [](const ControlFlow::Node &Node) {
          return is_contained({InstClass::Barrier, InstClass::BarrierSignal,
                               InstClass::BarrierWait, InstClass::DirectCall,
                               InstClass::IndirectCall,
                               InstClass::IndirectJump},
                              Node.Info.Class);
        });
  return It->second;
}

/// Adds the events from \p First to \p End to what a wave did before it
/// arrived.
void BarrierTracker::addWork(Arrival &Next, const WaveEvents &Wave,
                             size_t First, size_t End, const InstInfo *Rows) {
  // Neighbours are often of one kind. They use different sums, so that neither
  // addition waits for the other.
  constexpr size_t Lanes = 4;
  uint32_t Sums[Lanes][IssueEvent::InSlice] = {};
  const IssueEvent *Events = Wave.Events.data(), *Longest = nullptr;
  uint32_t LongestCycles = Next.LongestCycles;
  auto PreviousEnd = static_cast<uint32_t>(Wave.startOf(First));
  auto Add = [&](const IssueEvent &Event, size_t Lane) {
    auto EventEnd = static_cast<uint32_t>(Event.end());
    uint32_t Cycles = EventEnd - std::exchange(PreviousEnd, EventEnd);
    Sums[Lane][static_cast<size_t>(Event.kind())] += Cycles;
    if (LLVM_UNLIKELY(Cycles > LongestCycles)) {
      Longest = &Event;
      LongestCycles = Cycles;
    }
  };
  for (; First + Lanes <= End; First += Lanes)
    for (size_t Lane = 0; Lane < Lanes; ++Lane)
      Add(Events[First + Lane], Lane);
  for (; First < End; ++First)
    Add(Events[First], 0);
  for (const auto &Lane : Sums)
    for (size_t Kind = 0; Kind < InstKindCount; ++Kind)
      Next.CyclesByKind[Kind] += Lane[Kind];
  if (Longest) {
    Next.LongestInst = Rows[Longest->row()].Inst;
    Next.LongestCycles = LongestCycles;
  }
}

void BarrierTracker::addBarrier(Approach &Running, const WaveEvents &Wave,
                                size_t Index, size_t End,
                                const InstInfo *Rows) {
  IssueEvent Event = Wave.Events[Index];
  const InstInfo &Info = Rows[Event.row()];
  bool IsSignal = Info.Inst->Class == InstClass::BarrierSignal;
  Running.MayMeetBarrier = true;
  if (!std::exchange(Running.HasArrived, true))
    Running.Next.Time = IsSignal
                            ? std::max(Wave.startOf(Index), Event.end() - 1)
                            : Wave.startOf(Index);
  // gfx9 has a second record for the release, and gfx12 a second instruction.
  bool MayBeArrival = HasRecordPairs && Info.TokenCategory == Category::Message;
  Running.IsUndecided = MayBeArrival && Index + 1 == End && !Running.IsOver;
  if (IsSignal || Running.IsUndecided ||
      (MayBeArrival && Index + 1 < End &&
       Rows[Wave.Events[Index + 1].row()].Inst == Info.Inst))
    return;
  Running.Next.Barrier = Info.Inst;
  Running.Next.Release = Event.end();
  Running.Next.InSlice = Event.isInSlice();
  Running.HasArrived = false;
  if (!Running.Passed) {
    Running.Passed = std::make_shared<Member>();
    static_cast<WaveInfo &>(*Running.Passed) = Wave;
    Ungrouped.emplace(std::pair(Event.end(), Wave.Offset), Running.Passed);
  }
  Running.Passed->Arrivals.push_back(std::exchange(Running.Next, {}));
}

void BarrierTracker::add(const NewEvents &Added, const InstInfo *Rows) {
  const WaveEvents &Wave = Added.Wave;
  Approach &Running = Waves[Wave.Index];
  if (Added.BeginsWave) {
    Running = {};
    Running.MayMeetBarrier = mayMeetBarrier(Rows[Wave.Events[0].row()].Inst);
  }
  if (Running.IsOver)
    return;
  // After a gap in the trace, the wave's barriers cannot be matched with those
  // of other waves.
  Running.IsOver = Wave.IsComplete || !Added.Gaps.empty();
  size_t End = Added.Gaps.empty() ? Wave.Events.size() : Added.Gaps.front();
  size_t Next = Added.First;
  // A chunk without records only prolongs the event before it.
  if (Running.IsUndecided)
    addBarrier(Running, Wave, Next - 1, Added.Landmarks.empty() ? Next : End,
               Rows);
  auto WorkUntil = [&](size_t Index) {
    if (Running.MayMeetBarrier && !Running.HasArrived && Next < Index)
      addWork(Running.Next, Wave, Next, Index, Rows);
  };
  for (size_t Index : Added.Landmarks)
    if (Index < End && Wave.Events[Index].kind() == InstKind::Barrier) {
      WorkUntil(Index);
      addBarrier(Running, Wave, Index, End, Rows);
      Next = Index + 1;
    }
  if (!Running.IsOver)
    WorkUntil(End);
  else if (Running.Passed)
    std::exchange(Running.Passed, nullptr)->IsOver = true;
}

/// Only the releases up to the time \p Until are compared.
bool BarrierTracker::inSameWorkgroup(const Member &Left, const Member &Right,
                                     int64_t Until) {
  if (Left.By.HasWorkgroup && Right.By.HasWorkgroup &&
      Left.By.Workgroup != Right.By.Workgroup)
    return false;
  // A wave may be slow to see a release, so most must agree.
  size_t Count = 0, Agreeing = 0;
  for (auto [A, B] : zip(Left.Arrivals, Right.Arrivals)) {
    if (Count == MaxCompared || std::max(A.Release, B.Release) > Until)
      break;
    if (A.Release < B.Time || B.Release < A.Time)
      return false;
    ++Count;
    Agreeing += std::abs(A.Release - B.Release) <= MaxReleaseSkew;
  }
  return 2 * Agreeing > Count;
}

void BarrierTracker::formWorkgroups(int64_t Watermark) {
  constexpr int64_t SearchCycles = 1024;
  while (!Ungrouped.empty()) {
    int64_t Last = Ungrouped.begin()->first.first + SearchCycles,
            Until = Last + MaxPatience;
    auto Past = Ungrouped.upper_bound({Last, UINT64_MAX});
    auto NeedsMoreBarriers = [](const auto &Candidate) {
      const Member &Wave = *Candidate.second;
      return !Wave.IsOver && Wave.Arrivals.size() < MaxCompared;
    };
    if (Watermark <= Last ||
        (Watermark <= Until &&
         std::any_of(Ungrouped.begin(), Past, NeedsMoreBarriers)))
      return;
    Workgroup &Group = Workgroups.emplace_back();
    for (auto It = Ungrouped.begin(); It != Past;)
      if (Group.empty() || inSameWorkgroup(*Group.front(), *It->second, Until))
        Group.push_back(std::move(Ungrouped.extract(It++).mapped()));
      else
        ++It;
    sort(Group, [](const auto &A, const auto &B) {
      return std::tie(A->Where.Simd, A->Begin, A->Where.Slot) <
             std::tie(B->Where.Simd, B->Begin, B->Where.Slot);
    });
    for (auto [Earlier, Later] : zip(Group, drop_begin(Group)))
      Later->Rank =
          Later->Where.Simd == Earlier->Where.Simd ? Earlier->Rank + 1 : 0;
  }
}

bool BarrierTracker::countNextMeeting(Workgroup &Group, int64_t Watermark) {
  int64_t FirstRelease = INT64_MAX;
  bool AwaitsWave = false;
  for (const std::shared_ptr<Member> &Wave : Group)
    if (Wave->hasArrival())
      FirstRelease = std::min(FirstRelease, Wave->arrival().Release);
    else
      AwaitsWave |= !Wave->IsOver;
  if (FirstRelease == INT64_MAX ||
      (AwaitsWave && Watermark <= FirstRelease + MaxPatience))
    return false;
  SmallVector<Member *, 16> Present;
  for (const std::shared_ptr<Member> &Wave : Group)
    if (Wave->hasArrival() &&
        Wave->arrival().Release <= FirstRelease + MaxPatience)
      Present.push_back(Wave.get());
  countMeeting(Present);
  for (Member *Wave : Present)
    ++Wave->Counted;
  return true;
}

void BarrierTracker::advance(int64_t Watermark) {
  formWorkgroups(Watermark);
  for (Workgroup &Group : Workgroups) {
    while (countNextMeeting(Group, Watermark)) {
    }
    erase_if(Group, [](const std::shared_ptr<Member> &Wave) {
      std::vector<Arrival> &Arrivals = Wave->Arrivals;
      Arrivals.erase(Arrivals.begin(),
                     Arrivals.begin() + std::exchange(Wave->Counted, 0));
      return Wave->IsOver && Arrivals.empty();
    });
  }
  erase_if(Workgroups, std::mem_fn(&Workgroup::empty));
}

void BarrierTracker::countMeeting(ArrayRef<Member *> Present) {
  const Member *Late = Present.front();
  // On gfx12 a wave may work between its arrival and its wait, so the earliest
  // release counts.
  int64_t FirstArrival = INT64_MAX, Release = INT64_MAX;
  // Parts of a workgroup may meet at different barrier instructions.
  SmallVector<BarrierTally *, 2> Barriers;
  for (const Member *Wave : Present) {
    const Arrival &Arrived = Wave->arrival();
    FirstArrival = std::min(FirstArrival, Arrived.Time);
    Release = std::min(Release, Arrived.Release);
    Late = Arrived.Time > Late->arrival().Time ? Wave : Late;
    if (!Arrived.InSlice)
      continue;
    BarrierTally &Tally = Tallies[Arrived.Barrier->Where];
    Tally.Inst = Arrived.Barrier;
    Tally.WaitCycles.add(Arrived.Release - Arrived.Time);
    Tally.TotalCycles += Arrived.Release - Arrived.Time;
    if (!is_contained(Barriers, &Tally))
      Barriers.push_back(&Tally);
  }

  const Arrival &Last = Late->arrival();
  for (BarrierTally *Tally : Barriers) {
    ++Tally->Meetings;
    Tally->MaxWaves = std::max<uint64_t>(Tally->MaxWaves, Present.size());
    if (Present.size() > 1)
      Tally->ArrivalSpread.add(Last.Time - FirstArrival);
    bool IsLateWaveUntraced = Release - Last.Time > MaxReleaseSkew;
    Tally->UntracedLateMeetings += IsLateWaveUntraced;
    if (IsLateWaveUntraced || Last.Time - FirstArrival < MinLateness)
      continue;
    ++Tally->LateWaves[{Late->Where.Simd, Late->Rank}];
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
