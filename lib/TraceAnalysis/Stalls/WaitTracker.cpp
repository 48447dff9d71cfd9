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

void WaitTracker::Queue::makeRoom() {
  if (Capacity == MaxSize) {
    ++First;
    return;
  }
  // Each position keeps its access if the ring is laid twice in a row.
  Ring.resize(std::max<size_t>(2 * Capacity, 16));
  std::copy_n(Ring.begin(), Capacity, Ring.begin() + Capacity);
  Capacity = Ring.size();
}

void WaitTracker::chargeWait(const WaveEvents &Wave, size_t Index,
                             WaveCounters &Counters, ArrayRef<InstInfo> Rows) {
  const IssueEvent &Event = Wave.Events[Index];
  const StaticInstruction &Wait = *Rows[Event.row()].Inst;
  std::unique_ptr<WaitRow> &State = WaitRows[Event.row()];
  if (!State)
    State = std::make_unique<WaitRow>();
  if (Event.isInSlice() && !State->Tally)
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
      if (!Event.isInSlice())
        continue;
      Access Oldest = InOrder.at(InOrder.First);
      WaitSource &Source = SourceOf(Oldest);
      ++Source.TimesRetired;
      if (InOrder.size() == size_t(Allowed) + 1)
        Nominate(Source, Oldest.Issue);
    }
    // Accesses that finish out of order hold up a wait only if they raise the
    // counter above its limit.
    bool MayBlock = OutOfOrder.size() + InOrder.size() > Allowed;
    for (size_t Position = OutOfOrder.First;
         Event.isInSlice() && MayBlock && Position < OutOfOrder.End;
         ++Position) {
      Access Pending = OutOfOrder.at(Position);
      WaitSource &Source = SourceOf(Pending);
      ++(Allowed ? Source.TimesPossible : Source.TimesRetired);
      Nominate(Source, Pending.Issue);
    }
    if (!Allowed)
      OutOfOrder.First = OutOfOrder.End;
  }
  if (!Event.isInSlice())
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
  auto Likelihood = [&](const std::pair<WaitSource *, int64_t> &Candidate) {
    auto [Source, Issue] = Candidate;
    return std::pair(rankAsCauseOfWait(Source->Inst->Kind, Event.Issue - Issue),
                     Issue);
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
  const InstInfo &Info = Rows[Event.row()];
  // An s_nop before it stands for the same wait.
  size_t First = Index;
  while (First &&
         Rows[Wave.Events[First - 1].row()].TokenCategory == Category::Immed &&
         Rows[Wave.Events[First - 1].row()].Kind == InstKind::Other &&
         Index - First < CodeModel::ProducerDistance)
    --First;
  int64_t Delay = Event.Issue - Wave.startOf(First);
  for (size_t Past = First;
       Delay && Past && Index - Past < CodeModel::ProducerDistance; --Past) {
    size_t Earlier = Past - 1;
    const InstInfo &EarlierInfo = Rows[Wave.Events[Earlier].row()];
    if (EarlierInfo.Inst != Info.Producer)
      continue;
    int64_t SinceProducer = Event.Issue - Wave.Events[Earlier].Issue;
    // A matrix instruction would have waited for the pipe anyway.
    if (Info.MatrixCycles)
      Delay =
          std::min<int64_t>(Delay, SinceProducer - EarlierInfo.MatrixCycles);
    if (Delay > 0 && SinceProducer <= EarlierInfo.MatrixCycles + MaxLatency)
      RegisterStalls[Event.row()] = {
          Info.Producer, Info.Inst, RegisterStalls[Event.row()].Hits + 1,
          RegisterStalls[Event.row()].Cycles + Delay};
    return;
  }
}

void WaitTracker::add(const NewEvents &Added, ArrayRef<InstInfo> Rows) {
  WaitRows.resize(Rows.size());
  RegisterStalls.resize(Rows.size());
  const WaveEvents &Wave = Added.Wave;
  WaveCounters &Counters = Waves[Wave.Index];
  auto Clear = [&](size_t = 0) {
    for (Counter &Queues : Counters) {
      Queues.InOrder.First = Queues.InOrder.End;
      Queues.OutOfOrder.First = Queues.OutOfOrder.End;
    }
  };
  auto OnEvent = [&](size_t Index) {
    const IssueEvent &Event = Wave.Events[Index];
    const InstInfo &Info = Rows[Event.row()];
    if (Info.Producer && Event.isInSlice() && Index)
      chargeProducer(Wave, Index, Rows);
    for (unsigned Raised = Info.RaisedCounters; Raised; Raised &= Raised - 1) {
      Counter &Queues = Counters[countr_zero(Raised)];
      (Info.IsUnordered ? Queues.OutOfOrder : Queues.InOrder)
          .push({Event.Issue, Event.row()});
    }
    if (Info.MayWait && Info.Inst)
      chargeWait(Wave, Index, Counters, Rows);
    else if (Info.MayWait)
      Clear();
  };
  if (Added.BeginsWave)
    Clear();
  Added.visit(Added.WaitEvents, OnEvent, Clear);
}
