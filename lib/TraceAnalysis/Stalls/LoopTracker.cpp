//===- LoopTracker.cpp - Counts the iterations of loops -------------------===//

#include "TraceAnalysis/Stalls/LoopTracker.h"

using namespace sqtt;

void LoopTally::merge(const LoopTally &Other) {
  Waves += Other.Waves;
  Iterations += Other.Iterations;
  Cycles += Other.Cycles;
  CyclesBefore += Other.CyclesBefore;
  CyclesAfter += Other.CyclesAfter;
  Trips.merge(Other.Trips);
  FirstIterations.merge(Other.FirstIterations);
  LaterIterations.merge(Other.LaterIterations);
  LaterMoments += Other.LaterMoments;
}

void LoopTracker::endIteration(Visit &Current, int64_t Time, bool IsWhole) {
  int64_t Cycles = Time - std::exchange(Current.IterationBegin, Time);
  Current.Trips += IsWhole;
  if (!Current.InSlice)
    return;
  Current.WasInSlice = true;
  Current.Tally->Cycles += Cycles;
  if (!IsWhole)
    return;
  ++Current.Tally->Iterations;
  (Current.Trips == 1 ? Current.Tally->FirstIterations
                      : Current.Tally->LaterIterations)
      .add(Cycles);
  if (Current.Trips > 1)
    Current.Tally->LaterMoments.add(Cycles);
}

void LoopTracker::leave(int64_t Time, const StaticInstruction *LastInst) {
  Visit &Current = Stack.back();
  endIteration(Current, Time,
               LastInst && !(LastInst->loop() == Current.TheLoop &&
                             LastInst->Index == Current.TheLoop->TopTest));
  if (Current.WasInSlice) {
    if (LastInst)
      Current.Tally->Trips.add(Current.Trips);
    Spans.try_emplace(Current.Tally, Current.Begin, 0).first->second.second =
        Time;
  }
  Stack.pop_back();
}

void LoopTracker::moveTo(const InstInfo &Info,
                         const StaticInstruction *LastInst, int64_t Time,
                         bool InSlice) {
  size_t Base = CallFrames.empty() ? 0 : CallFrames.back();
  while (Stack.size() > Base &&
         !Stack.back().TheLoop->contains(Info.InnermostLoop))
    leave(Time, LastInst);
  if (!Info.InnermostLoop)
    return;
  if (Stack.size() > Base && Info.Inst->Index == Stack.back().TheLoop->Header) {
    endIteration(Stack.back(), Time, true);
    Stack.back().InSlice = InSlice;
  }
  size_t Outer = Stack.size();
  const Loop *InnermostOpen = Outer > Base ? Stack.back().TheLoop : nullptr;
  for (const Loop *Entered = Info.InnermostLoop; Entered != InnermostOpen;
       Entered = Entered->Parent)
    Stack.insert(Stack.begin() + Outer,
                 {Entered, &Tallies[Entered], Time, Time, 0, InSlice});
}

void LoopTracker::add(const WaveEvents &Wave, const InstInfo *Rows) {
  auto LeaveAll = [&](int64_t Time, const StaticInstruction *LastInst) {
    while (!Stack.empty())
      leave(Time, LastInst);
    CallFrames.clear();
  };
  Wave.forEachGaplessRange([&](size_t First, size_t End) {
    const Loop *CurrentLoop = nullptr;
    for (size_t Index = First; Index < End; ++Index) {
      const InstInfo &Info = Rows[Wave.Events[Index].Row];
      if (Info.InnermostLoop == CurrentLoop && !Info.ChangesLoops)
        continue;
      // Time in a trap handler stays in its iteration.
      if (Info.TokenCategory == Category::Context && !Info.Inst)
        continue;
      CurrentLoop = Info.InnermostLoop;
      if (!Info.Inst) {
        LeaveAll(Wave.startOf(Index), nullptr);
        continue;
      }
      moveTo(Info, Index ? Rows[Wave.Events[Index - 1].Row].Inst : nullptr,
             Wave.startOf(Index), Wave.Events[Index].InSlice);
      if (Info.Inst->Class == InstClass::DirectCall ||
          Info.Inst->Class == InstClass::IndirectCall)
        CallFrames.push_back(Stack.size());
      else if (Info.Inst->Class == InstClass::IndirectJump &&
               !CallFrames.empty() &&
               !(Info.Inst->Function &&
                 Info.Inst->Function->Nodes[Info.Inst->Index].Target))
        CallFrames.pop_back();
    }
    // From gfx10 on, an s_endpgm that follows a loop has no record.
    bool IsEnd = Wave.HasEnd && End == Wave.Events.size() &&
                 (Wave.Gaps.empty() || Wave.Gaps.back() < End);
    LeaveAll(Wave.startOf(End),
             IsEnd ? Rows[Wave.Events.back().Row].Inst : nullptr);
  });
  for (auto [Tally, Span] : std::exchange(Spans, {})) {
    ++Tally->Waves;
    Tally->CyclesBefore += Span.first - Wave.Begin;
    Tally->CyclesAfter += Wave.Events.back().end() - Span.second;
  }
}
