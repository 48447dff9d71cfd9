//===- BarrierTracker.cpp - Who holds up a barrier ------------------------===//

#include "TraceAnalysis/Stalls/BarrierTracker.h"

using namespace llvm;
using namespace sqtt;

/// How far apart the releases from one barrier may be, and how long after the
/// last arrival.
constexpr int64_t Together = 48;
/// Waves that come together still issue in turn.
constexpr int64_t LeastLateness = 16;

void BarrierTally::merge(const BarrierTally &More) {
  Code = More.Code;
  Waits.merge(More.Waits);
  Spread.merge(More.Spread);
  Total += More.Total;
  Meetings += More.Meetings;
  LateUnseen += More.LateUnseen;
  MostWaves = std::max(MostWaves, More.MostWaves);
  for (auto [Wave, Count] : More.LateWaves)
    LateWaves[Wave] += Count;
  for (const auto &[Where, Other] : More.Longest) {
    LateWork &Own = Longest[Where];
    Own = {Other.Code, Own.Count + Other.Count, Own.Cycles + Other.Cycles};
  }
  for (auto [Own, Other] : zip(LateCycles, More.LateCycles))
    Own += Other;
}

void BarrierTracker::add(const WaveEvents &Wave, const InstInfo *Rows) {
  Member Own{Wave.Where, Wave.By, Wave.Begin, {}};
  // After a gap, nobody knows which barrier is which.
  size_t End = std::min(Wave.Steps.size(),
                        Wave.Gaps.empty() ? SIZE_MAX : Wave.Gaps.front());
  Arrival Next;
  bool HasArrived = false;
  int64_t Done = Wave.Begin;
  for (size_t Index = 0; Index < End; ++Index) {
    const IssueEvent &Now = Wave.Steps[Index];
    const InstInfo &Info = Rows[Now.Row];
    int64_t Start = std::exchange(Done, Now.end());
    if (Info.Kind != InstKind::Barrier) {
      auto Cycles = static_cast<uint32_t>(HasArrived ? 0 : Done - Start);
      Next.Cycles[static_cast<size_t>(Info.Kind)] += Cycles;
      if (Cycles > Next.LongestCycles)
        std::tie(Next.Longest, Next.LongestCycles) =
            std::pair(Info.Code, Cycles);
      continue;
    }
    if (!std::exchange(HasArrived, true))
      Next.Time = Info.Code->Class == InstClass::BarrierSignal
                      ? std::max(Start, Done - 1)
                      : Start;
    // gfx9 has a second record for the release, and gfx12 a second instruction.
    if (Info.Code->Class == InstClass::BarrierSignal ||
        (Info.TokenCategory == Category::Message && Index + 1 < End &&
         Rows[Wave.Steps[Index + 1].Row].Code == Info.Code))
      continue;
    Next.Code = Info.Code;
    Next.Release = Done;
    Next.Counts = Now.Counts;
    Own.Arrivals.push_back(std::exchange(Next, {}));
    HasArrived = false;
  }
  if (!Own.Arrivals.empty()) {
    int64_t First = Own.Arrivals.front().Release;
    Waiting.emplace(First, std::move(Own));
  }
}

bool BarrierTracker::areTogether(const Member &One, const Member &Other) {
  constexpr size_t Compared = 16;
  if (One.By.HasWorkgroup && Other.By.HasWorkgroup &&
      One.By.Workgroup != Other.By.Workgroup)
    return false;
  // A wave may be slow to see a release, so most must agree.
  size_t Count =
             std::min({One.Arrivals.size(), Other.Arrivals.size(), Compared}),
         Near = 0;
  for (size_t Index = 0; Index < Count; ++Index) {
    const Arrival &A = One.Arrivals[Index], &B = Other.Arrivals[Index];
    if (A.Release < B.Time || B.Release < A.Time)
      return false;
    Near += std::abs(A.Release - B.Release) <= Together;
  }
  return 2 * Near > Count;
}

void BarrierTracker::advance(int64_t Horizon) {
  constexpr int64_t Searched = 1024;
  while (!Waiting.empty() && Waiting.begin()->first < Horizon) {
    int64_t Last = Waiting.begin()->first + Searched;
    std::vector<Member> Group;
    for (auto It = Waiting.begin(); It != Waiting.end() && It->first <= Last;)
      if (Group.empty() || areTogether(Group.front(), It->second))
        Group.push_back(std::move(Waiting.extract(It++).mapped()));
      else
        ++It;
    count(std::move(Group));
  }
}

void BarrierTracker::count(std::vector<Member> Group) {
  sort(Group, [](const Member &A, const Member &B) {
    return std::tie(A.Where.Simd, A.Begin, A.Where.Slot) <
           std::tie(B.Where.Simd, B.Begin, B.Where.Slot);
  });
  for (size_t Round = 0;; ++Round) {
    const Member *Late = nullptr;
    int64_t First = INT64_MAX;
    uint64_t Waves = 0;
    // Halves of a group may meet from different places in the code.
    SmallVector<BarrierTally *, 2> Places;
    for (const Member &Each : Group) {
      if (Round >= Each.Arrivals.size())
        continue;
      const Arrival &Own = Each.Arrivals[Round];
      ++Waves;
      First = std::min(First, Own.Time);
      Late = !Late || Own.Time > Late->Arrivals[Round].Time ? &Each : Late;
      if (!Own.Counts)
        continue;
      BarrierTally &Tally = Tallies[Own.Code->Where];
      Tally.Code = Own.Code;
      Tally.Waits.add(Own.Release - Own.Time);
      Tally.Total += Own.Release - Own.Time;
      if (!is_contained(Places, &Tally))
        Places.push_back(&Tally);
    }
    if (!Late)
      return;

    const Arrival &Last = Late->Arrivals[Round];
    unsigned Rank = std::count_if(static_cast<const Member *>(Group.data()),
                                  Late, [&](const Member &Each) {
                                    return Each.Where.Simd == Late->Where.Simd;
                                  });
    // On gfx12 a wave may work between its arrival and its wait, so the
    // earliest release counts.
    int64_t Release = Last.Release;
    for (const Member &Each : Group)
      Release = Round < Each.Arrivals.size()
                    ? std::min(Release, Each.Arrivals[Round].Release)
                    : Release;
    for (BarrierTally *Tally : Places) {
      ++Tally->Meetings;
      Tally->MostWaves = std::max(Tally->MostWaves, Waves);
      if (Waves > 1)
        Tally->Spread.add(Last.Time - First);
      bool IsUnseen = Release - Last.Time > Together;
      Tally->LateUnseen += IsUnseen;
      if (IsUnseen || Last.Time - First < LeastLateness)
        continue;
      ++Tally->LateWaves[{Late->Where.Simd, Rank}];
      for (auto [Own, Cycles] : zip(Tally->LateCycles, Last.Cycles))
        Own += Cycles;
      if (Last.Longest) {
        LateWork &Own = Tally->Longest[Last.Longest->Where];
        Own = {Last.Longest, Own.Count + 1, Own.Cycles + Last.LongestCycles};
      }
    }
  }
}
