//===- VisitCounter.cpp - Adds up the visits to labelled code -------------===//

#include "TraceAnalysis/Regions/VisitCounter.h"

using namespace llvm;
using namespace sqtt;

static uint64_t bucketOf(uint64_t Cycles) {
  constexpr unsigned SignificantBits = 8;
  unsigned Shift = Log2_64(Cycles >> (SignificantBits - 1) | 1);
  return Cycles >> Shift << Shift;
}

void VisitExamples::add(const VisitExample &Visit, uint64_t WantedNumber) {
  int64_t Cycles = Visit.End - Visit.Begin;
  VisitExample &OfLength =
      ByLength.try_emplace(bucketOf(Cycles), Visit).first->second;
  OfLength = std::min(OfLength, Visit);
  if (!Longest || std::pair(Longest->End - Longest->Begin, Visit) <
                      std::pair(Cycles, *Longest))
    Longest = Visit;
  if (Visit.Number == WantedNumber)
    Numbered = std::min(Numbered.value_or(Visit), Visit);
}

void VisitExamples::merge(const VisitExamples &Other, uint64_t WantedNumber) {
  for (const VisitExample &Visit : make_second_range(Other.ByLength))
    add(Visit, WantedNumber);
  for (const std::optional<VisitExample> &Visit :
       {Other.Longest, Other.Numbered})
    if (Visit)
      add(*Visit, WantedNumber);
}

const VisitExample &VisitExamples::near(uint64_t Cycles) const {
  auto Longer = ByLength.upper_bound(Cycles);
  return (Longer == ByLength.begin() ? Longer : std::prev(Longer))->second;
}

void LabelNode::forEachCost(function_ref<void(Pc, const Cost &)> Visit) const {
  for (const auto &[Where, Cycles] : Totals.Instructions)
    Visit(Where, Cycles);
  for (const LabelNode &Child : make_second_range(Children))
    Child.forEachCost(Visit);
}

void VisitCounter::endVisit(const WaveChunk &Chunk, uint32_t Node, Visit &Ended,
                            bool IsCut) {
  uint64_t Number = Ended.Number + !Ended.IsEmpty;
  if (Ended.Hits && !Ended.IsEmpty) {
    Tallies.resize(std::max(Tallies.size(), Paths.size()));
    auto &[Totals, Examples, FirstEnd, Children] = Tallies[Node];
    FirstEnd = std::min(FirstEnd, Ended.End - Chunk.Begin);
    ++Totals.Count;
    Totals.Unclosed += IsCut;
    Totals.Interleaved += Ended.Entries.size() > 1;
    if (!IsCut && !Ended.LacksBeginning &&
        int64_t(Ended.Cycles) == Ended.Elapsed) {
      Totals.Cycles.add(Ended.Cycles);
      if (const CodeLabel *Label = Paths[Node].Label;
          Label && Label->Kind == "loop" && Ended.Entries.size() == 1)
        Examples.add(
            {Engine, Chunk.Offset, Chunk.Where, Ended.Begin, Ended.End, Number},
            WantedNumber);
    }
  }
  Ended = {};
  Ended.Number = Number;
}

void VisitCounter::onRunBegin(const WaveChunk &Chunk, uint32_t Node,
                              int64_t Time, uint32_t Code,
                              const LabelUse &Use) {
  WaveVisits &Wave = Waves[Chunk.Index];
  Visit &Current = Wave.Open[Node];
  if (!Current.Entries.empty() &&
      (Use.BeginsVisit || Current.Entries.contains(Code)))
    endVisit(Chunk, Node, Current, /*IsCut=*/false);
  if (Current.Entries.empty()) {
    Current.Begin = Time;
    Current.LacksBeginning = Use.IsPastBeginning;
  }
  Current.Entries.insert(Code);
  Current.RunBegin = Time;
  Current.Cycles -= Wave.Cycles;
  Current.Hits -= Wave.Hits;
}

void VisitCounter::onRunEnd(const WaveChunk &Chunk, uint32_t Node, int64_t Time,
                            const LabelUse &Use) {
  WaveVisits &Wave = Waves[Chunk.Index];
  Visit &Current = Wave.Open[Node];
  Current.Cycles += Wave.Cycles;
  Current.Hits += Wave.Hits;
  Current.Elapsed += Time - Current.RunBegin;
  Current.End = Time;
  Current.IsEmpty = Use.EndsEmptyVisit;
  // The kernel's run ends last.
  if (Paths[Node].Label)
    return;
  for (auto &[Index, Last] : Wave.Open)
    endVisit(Chunk, Index, Last, !Chunk.HasEnd && Last.End == Time);
  Wave = WaveVisits();
}

void VisitCounter::onRecord(const WaveChunk &Chunk, size_t Index, uint32_t Node,
                            Instruction Record, const Cost &Cycles) {
  WaveVisits &Wave = Waves[Chunk.Index];
  if (Index < IsInSlice.size())
    Wave.WasInSlice = IsInSlice[Index];
  if (!Wave.WasInSlice)
    return;
  Wave.Cycles += Cycles.cycles();
  Wave.Hits += Cycles.Hits;
  uint32_t Code = Record.code();
  auto [It, IsNew] = Costs.try_emplace(uint64_t(Node) << 32 | Code << 4 |
                                       unsigned(Record.category()));
  if (IsNew)
    It->second = {
        {},
        Chunk.Code->pc(Code),
        categoryName(Record.category(), Chunk.Code->info(Code).Class)};
  It->second.Cycles += Cycles;
}

void VisitCounter::onChunk(const WaveChunk &Chunk) {
  if (!Paths.covers(Chunk.Entry))
    return;
  Waves.resize(WaveChunk::MaxInFlight);
  IsInSlice = Filter.select(Chunk);
  Paths.walk(Chunk, *this);
}

void VisitCounter::addTo(LabelTree &Tree) {
  Tree.IsFull |= Paths.IsFull;
  Tallies.resize(Paths.size());
  std::vector<LabelNode *> Merged;
  for (auto [Index, Tally] : enumerate(Tallies)) {
    const LabelPaths::Node &Path = Paths[Index];
    LabelNode &Sum = Path.Label ? Merged[Path.Parent]->Children[Path.Label]
                                : Tree.Kernels[Path.Entry];
    Merged.push_back(&Sum);
    Sum.Totals.Count += Tally.Totals.Count;
    Sum.Totals.Unclosed += Tally.Totals.Unclosed;
    Sum.Totals.Interleaved += Tally.Totals.Interleaved;
    Sum.Totals.Cycles.merge(Tally.Totals.Cycles);
    Sum.FirstEnd = std::min(Sum.FirstEnd, Tally.FirstEnd);
    Sum.Examples.merge(Tally.Examples, WantedNumber);
  }
  for (const auto &[Key, Site] : Costs) {
    ScopeNode &Sum = Merged[Key >> 32]->Totals;
    Sum.SelfCycles += Site.Cycles.cycles();
    Sum.Detail.WaveCost += Site.Cycles;
    Sum.Instructions[Site.Where] += Site.Cycles;
    if (Site.Cycles.Stall)
      Sum.Detail.Stalls[Site.Category] += Site.Cycles.Stall;
  }
}
