//===- LabelPaths.cpp - Follows waves through labelled code ---------------===//

#include "TraceAnalysis/Regions/LabelPaths.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace sqtt;

bool LabelPaths::covers(Pc Entry) {
  auto [It, IsNew] = IsCovered.try_emplace(Entry);
  if (IsNew)
    It->second = Labeller.covers(Entry);
  return It->second;
}

bool LabelPaths::isWithin(uint32_t Index, StringRef Name) const {
  for (; Nodes[Index].Label; Index = Nodes[Index].Parent)
    if (Nodes[Index].Label->Name == Name)
      return true;
  return false;
}

uint32_t LabelPaths::childOf(uint32_t Parent, const CodeLabel *Label) {
  if (auto It = Children.find({Parent, Label}); It != Children.end())
    return It->second;
  uint32_t Depth = Nodes[Parent].Depth + 1;
  if (Nodes.size() >= MaxNodes || Depth > MaxDepth) {
    IsFull = true;
    return Parent;
  }
  Nodes.push_back({Parent, Depth, Label, {}});
  return Children[{Parent, Label}] = Nodes.size() - 1;
}

LabelPaths::Site &LabelPaths::siteOf(const CodeTable &Code, uint32_t Index) {
  Sites.resize(std::max(Sites.size(), Code.size()));
  Site &Found = Sites[Index];
  if (!std::exchange(Found.IsKnown, true) && Code.pc(Index).isKnown()) {
    InstClass Class = Code.info(Index).Class;
    Found.IsCall =
        Class == InstClass::DirectCall || Class == InstClass::IndirectCall;
    Found.Uses = Labeller.labelsOf(Code.pc(Index));
    Found.BeginsVisit = any_of(Found.Uses, std::mem_fn(&LabelUse::BeginsVisit));
  }
  return Found;
}

LabelUse LabelPaths::useAt(uint32_t Code, uint32_t Base, uint32_t Depth) const {
  ArrayRef<LabelUse> Uses = Sites[Code].Uses;
  return Depth > Base && Depth - Base <= Uses.size() ? Uses[Depth - Base - 1]
                                                     : LabelUse();
}

void LabelPaths::endRuns(const WaveChunk &Chunk, WaveState &Wave,
                         uint32_t Depth, int64_t Time, Listener &Hearer) {
  while (Wave.Node != None && Nodes[Wave.Node].Depth >= Depth) {
    const Node &Ended = Nodes[Wave.Node];
    Hearer.onRunEnd(Chunk, Wave.Node, Time,
                    useAt(Wave.Last.code(), Wave.LastBase, Ended.Depth));
    Wave.Node = Ended.Label ? Ended.Parent : None;
  }
}

void LabelPaths::moveTo(const WaveChunk &Chunk, WaveState &Wave,
                        Instruction Record, int64_t Time, Listener &Hearer) {
  uint32_t Code = Record.code();
  Site &Next = siteOf(*Chunk.Code, Code);
  if (!Wave.Calls.empty() && Wave.Calls.back().second == Chunk.Code->pc(Code))
    Wave.Calls.pop_back();
  uint32_t Caller = Wave.Calls.empty() ? Wave.Kernel : Wave.Calls.back().first,
           Base = Nodes[Caller].Depth;
  if (std::exchange(Next.Caller, Caller) != Caller) {
    Next.Node = Caller;
    for (const LabelUse &Use : Next.Uses)
      Next.Node = childOf(Next.Node, Use.Label);
  }
  if (Next.Node != Wave.Node || Next.BeginsVisit) {
    SmallVector<uint32_t, 8> Path(Nodes[Next.Node].Depth + 1);
    for (uint32_t Index = Next.Node, Depth = Path.size(); Depth--;
         Index = Nodes[Index].Parent)
      Path[Depth] = Index;
    // The runs above this depth go on.
    uint32_t Kept = 0;
    for (uint32_t Index = Wave.Node; Index != None && !Kept;
         Index = Nodes[Index].Parent)
      if (uint32_t Depth = Nodes[Index].Depth;
          Depth < Path.size() && Path[Depth] == Index)
        Kept = Depth + 1;
    for (uint32_t Depth = Base + 1; Depth < Kept; ++Depth)
      if (useAt(Code, Base, Depth).BeginsVisit)
        Kept = Depth;
    endRuns(Chunk, Wave, Kept, Time, Hearer);
    for (uint32_t Depth : seq<uint32_t>(Kept, Path.size()))
      Hearer.onRunBegin(Chunk, Path[Depth], Time, Code,
                        useAt(Code, Base, Depth));
    Wave.Node = Next.Node;
  }
  Wave.Last = Record;
  Wave.LastBase = Base;
  if (Next.IsCall && Wave.Calls.size() < MaxNodes)
    Wave.Calls.emplace_back(Next.Node,
                            Chunk.Code->pc(Code) + Chunk.Code->info(Code).Size);
}

void LabelPaths::walk(const WaveChunk &Chunk, Listener &Hearer) {
  Waves.resize(WaveChunk::MaxInFlight);
  WaveState &Wave = Waves[Chunk.Index];
  if (Chunk.isFirst()) {
    auto [It, IsNew] = Kernels.try_emplace(Chunk.Entry, Nodes.size());
    if (IsNew)
      Nodes.push_back({It->second, 0, nullptr, Chunk.Entry});
    Wave = {};
    Wave.Kernel = It->second;
  }
  size_t Index = 0;
  const size_t *Gap = Chunk.Gaps.data(), *NoGap = Gap + Chunk.Gaps.size();
  Wave.Spans.walk(Chunk, [&](Instruction Record, RecordSpan Span) {
    // After a loss, it is not known which calls are still open.
    for (; Gap != NoGap && *Gap <= Index; ++Gap)
      Wave.Calls.clear();
    moveTo(Chunk, Wave, Record, Chunk.Begin + Span.IdleStart, Hearer);
    Hearer.onRecord(Chunk, Index++, Wave.Node, Record, Span.cost());
  });
  if (!Chunk.IsLast || Wave.Node == None)
    return;
  uint64_t Rest = Chunk.Instructions.empty() ? Wave.Spans.remainder(Chunk) : 0;
  if (Rest)
    Hearer.onRecord(Chunk, Index, Wave.Node, Wave.Last, {0, Rest, 0, 0});
  endRuns(Chunk, Wave, 0, Chunk.Begin + Wave.Spans.PreviousEnd + int64_t(Rest),
          Hearer);
}
