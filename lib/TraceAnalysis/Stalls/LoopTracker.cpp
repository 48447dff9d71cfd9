//===- LoopTracker.cpp - Follows waves round loops ------------------------===//

#include "TraceAnalysis/Stalls/LoopTracker.h"

using namespace sqtt;

void LoopTally::merge(const LoopTally &More) {
  Waves += More.Waves;
  Iterations += More.Iterations;
  Cycles += More.Cycles;
  Before += More.Before;
  After += More.After;
  Trips.merge(More.Trips);
  Warmup.merge(More.Warmup);
  Steady.merge(More.Steady);
  SteadySpread += More.SteadySpread;
}

void LoopTracker::endIteration(Visit &Own, int64_t Time, bool IsWhole) {
  int64_t Cycles = Time - std::exchange(Own.Since, Time);
  Own.Trips += IsWhole;
  if (!Own.Counts)
    return;
  Own.HasCounted = true;
  Own.Tally->Cycles += Cycles;
  if (!IsWhole)
    return;
  ++Own.Tally->Iterations;
  (Own.Trips == 1 ? Own.Tally->Warmup : Own.Tally->Steady).add(Cycles);
  if (Own.Trips > 1)
    Own.Tally->SteadySpread.add(Cycles);
}

void LoopTracker::leave(int64_t Time, const StaticInstruction *Last) {
  Visit &Own = Stack.back();
  endIteration(Own, Time,
               Last &&
                   !(Last->loop() == Own.Of && Last->Index == Own.Of->TopTest));
  if (Own.HasCounted) {
    if (Last)
      Own.Tally->Trips.add(Own.Trips);
    Spans.try_emplace(Own.Tally, Own.Begin, 0).first->second.second = Time;
  }
  Stack.pop_back();
}

void LoopTracker::moveTo(const InstInfo &Info, const StaticInstruction *Last,
                         int64_t Time, bool Counts) {
  size_t Base = Frames.empty() ? 0 : Frames.back();
  while (Stack.size() > Base && !Stack.back().Of->contains(Info.In))
    leave(Time, Last);
  if (!Info.In)
    return;
  if (Stack.size() > Base && Info.Code->Index == Stack.back().Of->Header) {
    endIteration(Stack.back(), Time, true);
    Stack.back().Counts = Counts;
  }
  size_t Outer = Stack.size();
  const Loop *Known = Outer > Base ? Stack.back().Of : nullptr;
  for (const Loop *In = Info.In; In != Known; In = In->Parent)
    Stack.insert(Stack.begin() + Outer,
                 {In, &Tallies[In], Time, Time, 0, Counts});
}

void LoopTracker::add(const WaveEvents &Wave, const InstInfo *Rows) {
  auto LeaveAll = [&](int64_t Time, const StaticInstruction *Last) {
    while (!Stack.empty())
      leave(Time, Last);
    Frames.clear();
  };
  Wave.forStretches([&](size_t First, size_t End) {
    const Loop *Current = nullptr;
    for (size_t Index = First; Index < End; ++Index) {
      const InstInfo &Info = Rows[Wave.Steps[Index].Row];
      if (Info.In == Current && !Info.ChangesLoops)
        continue;
      // Time in a trap handler stays in its iteration.
      if (Info.TokenCategory == Category::Context && !Info.Code)
        continue;
      Current = Info.In;
      if (!Info.Code) {
        LeaveAll(Wave.startOf(Index), nullptr);
        continue;
      }
      moveTo(Info, Index ? Rows[Wave.Steps[Index - 1].Row].Code : nullptr,
             Wave.startOf(Index), Wave.Steps[Index].Counts);
      if (Info.Code->Class == InstClass::DirectCall ||
          Info.Code->Class == InstClass::IndirectCall)
        Frames.push_back(Stack.size());
      else if (Info.Code->Class == InstClass::IndirectJump && !Frames.empty() &&
               !(Info.Code->Function &&
                 Info.Code->Function->Nodes[Info.Code->Index].Target))
        Frames.pop_back();
    }
    // From gfx10 on, an s_endpgm that follows a loop has no record.
    bool IsEnd = Wave.HasEnd && End == Wave.Steps.size() &&
                 (Wave.Gaps.empty() || Wave.Gaps.back() < End);
    LeaveAll(Wave.startOf(End),
             IsEnd ? Rows[Wave.Steps.back().Row].Code : nullptr);
  });
  for (auto [Tally, Span] : std::exchange(Spans, {})) {
    ++Tally->Waves;
    Tally->Before += Span.first - Wave.Begin;
    Tally->After += Wave.Steps.back().end() - Span.second;
  }
}
