//===- WaitTracker.cpp - What each wait waited for ------------------------===//

#include "TraceAnalysis/Stalls/WaitTracker.h"

using namespace llvm;
using namespace sqtt;

void WaitTally::merge(const WaitTally &More) {
  Code = More.Code;
  Cycles.merge(More.Cycles);
  Total += More.Total;
  Needless += More.Needless;
  for (const auto &[Where, Other] : More.Sources) {
    WaitSource &Own = Sources[Where];
    Own.Code = Other.Code;
    Own.IsNeeded = Other.IsNeeded;
    Own.Retired += Other.Retired;
    Own.Possible += Other.Possible;
    Own.Candidate += Other.Candidate;
    Own.Stall += Other.Stall;
    Own.SoleStall += Other.SoleStall;
    Own.LikelyStall += Other.LikelyStall;
    Own.Lead.merge(Other.Lead);
    Own.InFlight.merge(Other.InFlight);
  }
}

void WaitTracker::wait(const WaveEvents &Wave, size_t Index,
                       ArrayRef<InstInfo> Rows) {
  const IssueEvent &Now = Wave.Steps[Index];
  const StaticInstruction &Wait = *Rows[Now.Row].Code;
  std::unique_ptr<WaitRow> &Own = ByRow[Now.Row];
  if (!Own)
    Own = std::make_unique<WaitRow>();
  if (Now.Counts && !Own->Tally)
    (Own->Tally = &Tallies[Wait.Where])->Code = &Wait;

  SmallVector<std::pair<WaitSource *, int64_t>, 4> Candidates;
  for (auto [Which, Left] : Wait.Counters.Waits) {
    auto SourceOf = [&, Which = Which](Access Of) -> WaitSource & {
      WaitSource *&Source = Own->Sources[Of.Row];
      if (!Source) {
        const StaticInstruction &Code = *Rows[Of.Row].Code;
        Source = &Own->Tally->Sources[Code.Where];
        Source->Code = &Code;
        Source->IsNeeded = Model.isNeededAfter(Wait, Code, Which);
      }
      return *Source;
    };
    // Of several executions of one instruction, the latest counts.
    auto Nominate = [&](WaitSource &Source, int64_t Issue) {
      auto *Known = find_if(
          Candidates, [&](const auto &Each) { return Each.first == &Source; });
      if (Known == Candidates.end())
        Candidates.emplace_back(&Source, Issue);
      else
        Known->second = std::max(Known->second, Issue);
    };
    auto &[InOrder, OutOfOrder] = Counters[static_cast<size_t>(Which)];
    for (; InOrder.size() > Left; ++InOrder.First) {
      if (!Now.Counts)
        continue;
      Access Oldest = InOrder.Ring[InOrder.First % Queue::Capacity];
      WaitSource &Source = SourceOf(Oldest);
      ++Source.Retired;
      if (InOrder.size() == size_t(Left) + 1)
        Nominate(Source, Oldest.Issue);
    }
    // They hold up a wait only if they fill the counter above its limit.
    bool MayHold = OutOfOrder.size() + InOrder.size() > Left;
    for (size_t At = OutOfOrder.First;
         Now.Counts && MayHold && At < OutOfOrder.End; ++At) {
      Access Each = OutOfOrder.Ring[At % Queue::Capacity];
      WaitSource &Source = SourceOf(Each);
      ++(Left ? Source.Possible : Source.Retired);
      Nominate(Source, Each.Issue);
    }
    if (!Left)
      OutOfOrder.First = OutOfOrder.End;
  }
  if (!Now.Counts)
    return;

  int64_t Start = Wave.startOf(Index), Cycles = Now.Issue - Start;
  Own->Tally->Cycles.add(Cycles);
  Own->Tally->Total += Cycles;
  bool IsNeeded = Candidates.empty();
  for (auto [Source, Issue] : Candidates) {
    ++Source->Candidate;
    Source->Stall += Cycles;
    Source->SoleStall += Candidates.size() == 1 ? Cycles : 0;
    Source->Lead.add(Start - Issue);
    if (Cycles > Turn)
      Source->InFlight.add(Now.Issue - Issue);
    IsNeeded |= Source->IsNeeded;
  }
  Own->Tally->Needless += IsNeeded ? 0 : Cycles;
  // An LDS access that is this young explains the wait, and an older one
  // cannot.
  constexpr int64_t LongestLds = 160;
  auto Likelihood = [&](const std::pair<WaitSource *, int64_t> &Each) {
    InstKind Kind = Each.first->Code->Kind;
    int Rank = Kind == InstKind::ScalarLoad ? 1 : 2;
    if (Kind == InstKind::LdsRead || Kind == InstKind::LdsWrite)
      Rank = Now.Issue - Each.second <= LongestLds ? 3 : 0;
    return std::pair(Rank, Each.second);
  };
  if (!Candidates.empty())
    max_element(Candidates, [&](const auto &A, const auto &B) {
      return Likelihood(A) < Likelihood(B);
    })->first->LikelyStall += Cycles;
}

// The trace does not say why a wave idled. A producer is blamed if it issued so
// recently that its result may have been outstanding.
void WaitTracker::chargeProducer(const WaveEvents &Wave, size_t Index,
                                 ArrayRef<InstInfo> Rows) {
  constexpr int64_t MostLatency = 24;
  const IssueEvent &Now = Wave.Steps[Index];
  const InstInfo &Info = Rows[Now.Row];
  // An s_nop before it stands for the same wait.
  size_t First = Index;
  while (First &&
         Rows[Wave.Steps[First - 1].Row].TokenCategory == Category::Immed &&
         Rows[Wave.Steps[First - 1].Row].Kind == InstKind::Other &&
         Index - First < CodeModel::ProducerDistance)
    --First;
  int64_t Delay = Now.Issue - Wave.startOf(First);
  for (size_t Past = First;
       Delay && Past && Index - Past < CodeModel::ProducerDistance; --Past) {
    size_t Earlier = Past - 1;
    const InstInfo &Other = Rows[Wave.Steps[Earlier].Row];
    if (Other.Code != Info.Producer)
      continue;
    int64_t Since = Now.Issue - Wave.Steps[Earlier].Issue;
    // A matrix instruction would have waited for the pipe anyway.
    if (Info.MatrixCycles)
      Delay = std::min<int64_t>(Delay, Since - Other.MatrixCycles);
    if (Delay > 0 && Since <= Other.MatrixCycles + MostLatency)
      Registers[Now.Row] = {Info.Producer, Info.Code,
                            Registers[Now.Row].Hits + 1,
                            Registers[Now.Row].Cycles + Delay};
    return;
  }
}

void WaitTracker::add(const WaveEvents &Wave, ArrayRef<InstInfo> Rows) {
  ByRow.resize(Rows.size());
  Registers.resize(Rows.size());
  auto Clear = [&] {
    for (Counter &Own : Counters) {
      Own.InOrder.First = Own.InOrder.End;
      Own.OutOfOrder.First = Own.OutOfOrder.End;
    }
  };
  Wave.forStretches([&](size_t First, size_t End) {
    Clear();
    for (size_t Index = First; Index < End; ++Index) {
      const IssueEvent &Now = Wave.Steps[Index];
      const InstInfo &Info = Rows[Now.Row];
      if (Info.Producer && Now.Counts && Index &&
          (Now.Issue > Wave.Steps[Index - 1].end() ||
           !Wave.Steps[Index - 1].Busy))
        chargeProducer(Wave, Index, Rows);
      if (!Info.UsesCounters)
        continue;
      if (!Info.Code) {
        Clear();
        continue;
      }
      const CounterEffect &Effect = Info.Code->Counters;
      for (WaitCounter Which : Effect.Raises) {
        Counter &Own = Counters[static_cast<size_t>(Which)];
        (Effect.IsUnordered ? Own.OutOfOrder : Own.InOrder)
            .push({Now.Issue, Now.Row});
      }
      if (!Effect.Waits.empty())
        wait(Wave, Index, Rows);
    }
  });
}
