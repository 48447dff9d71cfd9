//===- ScopeDetail.cpp - Charge traced instructions to scopes -------------===//

#include "TraceAnalysis/Markers/ScopeDetail.h"

using namespace llvm;
using namespace sqtt;

DetailTotals &DetailTotals::operator+=(const DetailTotals &Other) {
  Waves += Other.Waves;
  SendingWaves += Other.SendingWaves;
  AttributedWaves += Other.AttributedWaves;
  WaveCost += Other.WaveCost;
  MarkerCost += Other.MarkerCost;
  return *this;
}

Cost &ScopeDetail::CostTable::at(uint32_t Node, Instruction Record) {
  if (Record.code() >= Latest.size())
    Latest.resize(Record.code() + 1);
  uint64_t Key =
      uint64_t(Node) << 32 | Record.code() << 4 | unsigned(Record.category());
  auto &[LatestKey, Sum] = Latest[Record.code()];
  if (!Sum || LatestKey != Key)
    Sum = &Costs[LatestKey = Key];
  return *Sum;
}

ScopeDetail::TracedScopes *ScopeDetail::scopesOf(Place Where, uint64_t Offset) {
  TracedScopes &Scopes = Slots[{Where.Simd, Where.Slot}];
  if (Offset > Scopes.Offset) {
    Scopes = {};
    Scopes.Offset = Offset;
  }
  return Offset == Scopes.Offset ? &Scopes : nullptr;
}

void ScopeDetail::addChange(const MarkerWave &Markers, ScopeChange Change) {
  TracedScopes *Scopes = scopesOf(Markers.Where, Markers.Offset);
  if (!Scopes)
    return;
  // The records of a wave are never so far behind its words, unless the trace
  // has none.
  constexpr size_t MaxChanges = 1 << 19;
  Scopes->IsBroken |=
      Change.Word < Scopes->PlacedSends || Scopes->Changes.size() == MaxChanges;
  if (Scopes->IsBroken)
    Scopes->Changes.clear();
  else
    Scopes->Changes.push_back(Change);
}

void ScopeDetail::place(TracedScopes &Scopes, size_t Count, uint64_t Words,
                        CostTable &Table) {
  for (const auto &[Record, Cycles] :
       ArrayRef(Scopes.Unplaced).take_front(Count)) {
    if (Scopes.PlacedSends > Words)
      break;
    Table.at(Scopes.Node, Record) += Cycles;
    if (RoleByCode[Record.code()] != InstructionRole::Send)
      continue;
    if (!Scopes.Changes.empty() &&
        Scopes.Changes.front().Word == Scopes.PlacedSends) {
      Scopes.Node = Scopes.Changes.front().Node;
      Scopes.Changes.pop_front();
    }
    ++Scopes.PlacedSends;
  }
  Scopes.Unplaced.erase(Scopes.Unplaced.begin(),
                        Scopes.Unplaced.begin() + Count);
}

void ScopeDetail::countWave(TracedScopes &Scopes) {
  auto [KernelCost, MarkerCost, Sends] = Scopes.ByRole;
  KernelCost += MarkerCost += Sends;
  Scopes.IsComplete = KernelCost.Hits && Scopes.Sends;
  Totals.Waves += KernelCost.Hits != 0;
  Totals.SendingWaves += Scopes.IsComplete;
  Totals.MarkerCost += MarkerCost;
  Totals.WaveCost += KernelCost;
}

void ScopeDetail::add(const WaveChunk &Chunk) {
  TracedScopes *Found = scopesOf(Chunk.Where, Chunk.Offset);
  if (!Found)
    return;
  TracedScopes &Scopes = *Found;
  while (RoleByCode.size() < Chunk.Code->size())
    RoleByCode.push_back(Roles.roleOf(Chunk.Code->pc(RoleByCode.size())));
  const uint8_t *NextInSlice = Filter.select(Chunk).data();
  Scopes.Spans.walk(Chunk, [&](Instruction Record, RecordSpan Span) {
    InstructionRole Role = RoleByCode[Record.code()];
    Cost Cycles = *NextInSlice++ ? Span.cost() : Cost();
    Scopes.Sends += Role == InstructionRole::Send;
    Scopes.ByRole[size_t(Role)] += Cycles;
    Scopes.Unplaced.push_back({Record, Cycles});
  });
  if (Chunk.Instructions.empty() && !Scopes.Unplaced.empty() &&
      Scopes.Unplaced.back().Cycles.Hits) {
    ChargedRecord &Last = Scopes.Unplaced.back();
    Cost Rest{0, Scopes.Spans.remainder(Chunk), 0, 0};
    Scopes.ByRole[size_t(RoleByCode[Last.Record.code()])] += Rest;
    Last.Cycles += Rest;
  }
  Scopes.IsBroken |= Chunk.Stitch.Failure || !Chunk.Gaps.empty();
  Scopes.HasEnd = Chunk.HasEnd;
  if (Chunk.IsLast)
    countWave(Scopes);

  // A word is in the trace long before its wave has run this many more
  // instructions.
  constexpr size_t MaxWordLag = 1024;
  if (Scopes.Unplaced.size() > 3 * MaxWordLag)
    place(Scopes, Scopes.Unplaced.size() - MaxWordLag, UINT64_MAX,
          Scopes.Provisional);
}

void ScopeDetail::attribute(const MarkerWave &Markers, uint32_t Kernel) {
  TracedScopes *Scopes = scopesOf(Markers.Where, Markers.Offset);
  // At the end of a trace, either an instruction or its word may be missing.
  if (!Scopes || !Scopes->IsComplete || Scopes->IsBroken || Markers.IsCut ||
      (Scopes->HasEnd && Scopes->Sends != Markers.Words))
    return;
  ++Totals.AttributedWaves;
  for (const auto &[Key, Sum] : Scopes->Provisional.Costs)
    Attributed
        .Costs[Key >> 32 == KernelNode ? uint64_t(Kernel) << 32 | uint32_t(Key)
                                       : Key] += Sum;
  if (Scopes->Node == KernelNode)
    Scopes->Node = Kernel;
  place(*Scopes, Scopes->Unplaced.size(), Markers.Words, Attributed);
}

void ScopeDetail::finish(const CodeTable &Code, ScopeTree &Tree) {
  std::map<std::pair<uint32_t, uint32_t>, Cost> ByInstruction;
  for (const auto &[Key, Sum] : Attributed.Costs) {
    ScopeNode &Node = Tree[Key >> 32];
    uint32_t Index = uint32_t(Key) >> 4;
    ByInstruction[{Key >> 32, Index}] += Sum;
    Node.Detail.WaveCost += Sum;
    if (RoleByCode[Index] != InstructionRole::Kernel)
      Node.Detail.MarkerCost += Sum;
    if (Sum.Stall)
      Node.Detail
          .Stalls[categoryName(Category(Key % 16), Code.info(Index).Class)] +=
          Sum.Stall;
  }
  for (const auto &[Key, Sum] : ByInstruction)
    Tree[Key.first].Instructions[Code.pc(Key.second)] += Sum;
  Slots.clear();
  Attributed = {};
}
