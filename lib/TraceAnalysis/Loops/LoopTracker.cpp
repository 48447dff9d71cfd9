//===- LoopTracker.cpp - Counts the iterations of loops -------------------===//

#include "TraceAnalysis/Loops/LoopTracker.h"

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

void LoopTracker::Nest::leave(int64_t Time, const StaticInstruction *LastInst) {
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

void LoopTracker::Nest::leaveAll(int64_t Time,
                                 const StaticInstruction *LastInst) {
  while (!Stack.empty())
    leave(Time, LastInst);
  CallFrames.clear();
  Current = nullptr;
}

void LoopTracker::moveTo(Nest &Loops, const InstInfo &Info,
                         const StaticInstruction *LastInst, int64_t Time,
                         bool InSlice) {
  std::vector<Visit> &Stack = Loops.Stack;
  size_t Base = Loops.CallFrames.empty() ? 0 : Loops.CallFrames.back();
  while (Stack.size() > Base &&
         !Stack.back().TheLoop->contains(Info.InnermostLoop))
    Loops.leave(Time, LastInst);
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

void LoopTracker::add(const NewEvents &Added, const InstInfo *Rows) {
  const WaveEvents &Wave = Added.Wave;
  Nest &Loops = Waves[Wave.Index];
  auto OnEvent = [&](size_t Index) {
    const InstInfo &Info = Rows[Wave.Events[Index].row()];
    if (Info.InnermostLoop == Loops.Current && !Info.ChangesLoops)
      return;
    if (!Info.Inst) {
      // Time in a trap handler stays in its iteration.
      if (Info.TokenCategory != Category::Context)
        Loops.leaveAll(Wave.startOf(Index), nullptr);
      return;
    }
    Loops.Current = Info.InnermostLoop;
    moveTo(Loops, Info,
           Index ? Rows[Wave.Events[Index - 1].row()].Inst : nullptr,
           Wave.startOf(Index), Wave.Events[Index].isInSlice());
    if (Info.Inst->Class == InstClass::DirectCall ||
        Info.Inst->Class == InstClass::IndirectCall)
      Loops.CallFrames.push_back(Loops.Stack.size());
    else if (Info.Inst->Class == InstClass::IndirectJump &&
             !Loops.CallFrames.empty() &&
             !(Info.Inst->Function &&
               Info.Inst->Function->Nodes[Info.Inst->Index].Target))
      Loops.CallFrames.pop_back();
  };
  Added.visit(Added.Landmarks, OnEvent,
              [&](size_t Gap) { Loops.leaveAll(Wave.startOf(Gap), nullptr); });
  if (!Wave.IsComplete)
    return;
  // From gfx10 on, an s_endpgm that follows a loop has no record.
  IssueEvent Last = Wave.Events.back();
  Loops.leaveAll(Last.end(), Wave.HasEnd ? Rows[Last.row()].Inst : nullptr);
  for (auto [Tally, Span] : Loops.Spans) {
    ++Tally->Waves;
    Tally->CyclesBefore += Span.first - Wave.Begin;
    Tally->CyclesAfter += Last.end() - Span.second;
  }
  Loops.Spans.clear();
}
