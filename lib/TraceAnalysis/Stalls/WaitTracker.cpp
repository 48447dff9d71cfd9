//===- WaitTracker.cpp - What each wait waited for ------------------------===//

#include "TraceAnalysis/Stalls/WaitTracker.h"

using namespace llvm;
using namespace sqtt;

void WaitTally::merge(const WaitTally &Other) {
  Inst = Other.Inst;
  Cycles.merge(Other.Cycles);
  TotalCycles += Other.TotalCycles;
  NeedlessCycles += Other.NeedlessCycles;
  for (const auto &[PC, OtherSource] : Other.Sources) {
    WaitSource &Source = Sources[PC];
    Source.Inst = OtherSource.Inst;
    Source.IsNeeded = OtherSource.IsNeeded;
    Source.TimesRetired += OtherSource.TimesRetired;
    Source.TimesPossible += OtherSource.TimesPossible;
    Source.TimesCandidate += OtherSource.TimesCandidate;
    Source.Stall += OtherSource.Stall;
    Source.SoleStall += OtherSource.SoleStall;
    Source.LikelyStall += OtherSource.LikelyStall;
    Source.Lead.merge(OtherSource.Lead);
    Source.InFlight.merge(OtherSource.InFlight);
  }
}

void WaitTracker::chargeWait(const WaveEvents &Wave, size_t Index,
                             ArrayRef<InstInfo> Rows) {
  const IssueEvent &Event = Wave.Events[Index];
  const StaticInstruction &Wait = *Rows[Event.Row].Inst;
  std::unique_ptr<WaitRow> &State = WaitRows[Event.Row];
  if (!State)
    State = std::make_unique<WaitRow>();
  if (Event.InSlice && !State->Tally)
    (State->Tally = &Tallies[Wait.Where])->Inst = &Wait;

  SmallVector<std::pair<WaitSource *, int64_t>, 4> Candidates;
  for (auto [CounterKind, Allowed] : Wait.Counters.Waits) {
    auto SourceOf = [&, CounterKind =
                            CounterKind](Access Pending) -> WaitSource & {
      WaitSource *&Source = State->Sources[Pending.Row];
      if (!Source) {
        const StaticInstruction &Inst = *Rows[Pending.Row].Inst;
        Source = &State->Tally->Sources[Inst.Where];
        Source->Inst = &Inst;
        Source->IsNeeded = Model.isNeededAfter(Wait, Inst, CounterKind);
      }
      return *Source;
    };
    // Of several executions of one instruction, the latest counts.
    auto Nominate = [&](WaitSource &Source, int64_t Issue) {
      auto *It = find_if(Candidates, [&](const auto &Candidate) {
        return Candidate.first == &Source;
      });
      if (It == Candidates.end())
        Candidates.emplace_back(&Source, Issue);
      else
        It->second = std::max(It->second, Issue);
    };
    auto &[InOrder, OutOfOrder] = Counters[static_cast<size_t>(CounterKind)];
    for (; InOrder.size() > Allowed; ++InOrder.First) {
      if (!Event.InSlice)
        continue;
      Access Oldest = InOrder.Ring[InOrder.First % Queue::Capacity];
      WaitSource &Source = SourceOf(Oldest);
      ++Source.TimesRetired;
      if (InOrder.size() == size_t(Allowed) + 1)
        Nominate(Source, Oldest.Issue);
    }
    // Accesses that finish out of order hold up a wait only if they raise the
    // counter above its limit.
    bool MayBlock = OutOfOrder.size() + InOrder.size() > Allowed;
    for (size_t Position = OutOfOrder.First;
         Event.InSlice && MayBlock && Position < OutOfOrder.End; ++Position) {
      Access Pending = OutOfOrder.Ring[Position % Queue::Capacity];
      WaitSource &Source = SourceOf(Pending);
      ++(Allowed ? Source.TimesPossible : Source.TimesRetired);
      Nominate(Source, Pending.Issue);
    }
    if (!Allowed)
      OutOfOrder.First = OutOfOrder.End;
  }
  if (!Event.InSlice)
    return;

  int64_t Start = Wave.startOf(Index), Cycles = Event.Issue - Start;
  State->Tally->Cycles.add(Cycles);
  State->Tally->TotalCycles += Cycles;
  bool IsNeeded = Candidates.empty();
  for (auto [Source, Issue] : Candidates) {
    ++Source->TimesCandidate;
    Source->Stall += Cycles;
    Source->SoleStall += Candidates.size() == 1 ? Cycles : 0;
    Source->Lead.add(Start - Issue);
    if (Cycles > MaxEmptyWaitCycles)
      Source->InFlight.add(Event.Issue - Issue);
    IsNeeded |= Source->IsNeeded;
  }
  State->Tally->NeedlessCycles += IsNeeded ? 0 : Cycles;
  // An LDS access that issued this recently explains the wait. An older one
  // must have finished already.
  constexpr int64_t MaxLdsLatency = 160;
  auto Likelihood = [&](const std::pair<WaitSource *, int64_t> &Candidate) {
    InstKind Kind = Candidate.first->Inst->Kind;
    int Rank = Kind == InstKind::ScalarLoad ? 1 : 2;
    if (Kind == InstKind::LdsRead || Kind == InstKind::LdsWrite)
      Rank = Event.Issue - Candidate.second <= MaxLdsLatency ? 3 : 0;
    return std::pair(Rank, Candidate.second);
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
  constexpr int64_t MaxLatency = 24;
  const IssueEvent &Event = Wave.Events[Index];
  const InstInfo &Info = Rows[Event.Row];
  // An s_nop before it stands for the same wait.
  size_t First = Index;
  while (First &&
         Rows[Wave.Events[First - 1].Row].TokenCategory == Category::Immed &&
         Rows[Wave.Events[First - 1].Row].Kind == InstKind::Other &&
         Index - First < CodeModel::ProducerDistance)
    --First;
  int64_t Delay = Event.Issue - Wave.startOf(First);
  for (size_t Past = First;
       Delay && Past && Index - Past < CodeModel::ProducerDistance; --Past) {
    size_t Earlier = Past - 1;
    const InstInfo &EarlierInfo = Rows[Wave.Events[Earlier].Row];
    if (EarlierInfo.Inst != Info.Producer)
      continue;
    int64_t SinceProducer = Event.Issue - Wave.Events[Earlier].Issue;
    // A matrix instruction would have waited for the pipe anyway.
    if (Info.MatrixCycles)
      Delay =
          std::min<int64_t>(Delay, SinceProducer - EarlierInfo.MatrixCycles);
    if (Delay > 0 && SinceProducer <= EarlierInfo.MatrixCycles + MaxLatency)
      RegisterStalls[Event.Row] = {Info.Producer, Info.Inst,
                                   RegisterStalls[Event.Row].Hits + 1,
                                   RegisterStalls[Event.Row].Cycles + Delay};
    return;
  }
}

void WaitTracker::add(const WaveEvents &Wave, ArrayRef<InstInfo> Rows) {
  WaitRows.resize(Rows.size());
  RegisterStalls.resize(Rows.size());
  auto Clear = [&] {
    for (Counter &Queues : Counters) {
      Queues.InOrder.First = Queues.InOrder.End;
      Queues.OutOfOrder.First = Queues.OutOfOrder.End;
    }
  };
  Wave.forEachGaplessRange([&](size_t First, size_t End) {
    Clear();
    for (size_t Index = First; Index < End; ++Index) {
      const IssueEvent &Event = Wave.Events[Index];
      const InstInfo &Info = Rows[Event.Row];
      if (Info.Producer && Event.InSlice && Index &&
          (Event.Issue > Wave.Events[Index - 1].end() ||
           !Wave.Events[Index - 1].Busy))
        chargeProducer(Wave, Index, Rows);
      if (!Info.UsesCounters)
        continue;
      if (!Info.Inst) {
        Clear();
        continue;
      }
      const CounterEffect &Effect = Info.Inst->Counters;
      for (WaitCounter CounterKind : Effect.Raises) {
        Counter &Queues = Counters[static_cast<size_t>(CounterKind)];
        (Effect.IsUnordered ? Queues.OutOfOrder : Queues.InOrder)
            .push({Event.Issue, Event.Row});
      }
      if (!Effect.Waits.empty())
        chargeWait(Wave, Index, Rows);
    }
  });
}
