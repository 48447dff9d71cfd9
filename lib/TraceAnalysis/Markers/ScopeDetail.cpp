//===- ScopeDetail.cpp - Charge traced instructions to scopes -------------===//

#include "TraceAnalysis/Markers/ScopeDetail.h"
#include "TraceAnalysis/Core/Cost.h"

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

void ScopeDetail::add(Wave &W, uint64_t Number) {
  ArrayRef<uint8_t> IsInSlice = Filter.select(W, Number);
  if (!is_contained(IsInSlice, 1))
    return;
  while (RoleByCode.size() < W.Code->size())
    RoleByCode.push_back(Roles.roleOf(W.Code->pc(RoleByCode.size())));
  LastCosts.resize(RoleByCode.size());

  Cost ByRole[3], Outside;
  uint64_t WordsSent = 0;
  const uint8_t *NextInSlice = IsInSlice.data();
  chargeRecords(W, [&](Instruction Record) -> Cost & {
    InstructionRole Role = RoleByCode[Record.code()];
    WordsSent += Role == InstructionRole::Send;
    return *NextInSlice++ ? ByRole[static_cast<size_t>(Role)] : Outside;
  });
  auto &[KernelCost, MarkerCost, Sends] = ByRole;
  ++Totals.Waves;
  Totals.MarkerCost += MarkerCost += Sends;
  Totals.WaveCost += KernelCost += MarkerCost;
  Totals.SendingWaves += WordsSent != 0;
  // It is a copy, since other analyses may still read the wave.
  if (WordsSent && !W.Stitch.Failure && W.Gaps.empty())
    PendingWaves[{W.Where.Simd, W.Where.Slot}] = {W, IsInSlice, WordsSent};
}

void ScopeDetail::attribute(const MarkerWave &Markers, uint32_t Kernel,
                            ArrayRef<ScopeChange> Changes) {
  auto It = PendingWaves.find({Markers.Where.Simd, Markers.Where.Slot});
  if (It == PendingWaves.end() ||
      It->second.TracedWave.Offset != Markers.Offset)
    return;
  PendingWave Pending = std::move(It->second);
  PendingWaves.erase(It);
  // At the end of a trace, either an instruction or its word may be missing.
  if (Markers.IsCut ||
      (Pending.TracedWave.HasEnd && Pending.Sends != Markers.Words))
    return;
  ++Totals.AttributedWaves;
  uint32_t Node = Kernel;
  uint64_t WordsSent = 0;
  Cost Unattributed;
  const uint8_t *NextInSlice = Pending.IsInSlice.data();
  chargeRecords(Pending.TracedWave, [&](Instruction Record) -> Cost & {
    if (WordsSent > Markers.Words)
      return Unattributed;
    auto &[LastNode, LastCost] = LastCosts[Record.code()];
    if (!LastCost || LastNode != Node) {
      LastNode = Node;
      LastCost = &Costs[uint64_t(Node) << 32 | Record.code()];
      LastCost->Kind = Record.category();
    }
    if (RoleByCode[Record.code()] == InstructionRole::Send) {
      if (!Changes.empty() && Changes.front().Word == WordsSent) {
        Node = Changes.front().Node;
        Changes = Changes.drop_front();
      }
      ++WordsSent;
    }
    return *NextInSlice++ ? LastCost->WaveCost : Unattributed;
  });
}

void ScopeDetail::finish(const CodeTable &Code, ScopeTree &Tree) {
  for (const auto &[Key, Sum] : Costs) {
    ScopeNode &Node = Tree[Key >> 32];
    auto Index = static_cast<uint32_t>(Key);
    Node.Detail.WaveCost += Sum.WaveCost;
    if (RoleByCode[Index] != InstructionRole::Kernel)
      Node.Detail.MarkerCost += Sum.WaveCost;
    if (!Sum.WaveCost.Stall)
      continue;
    Node.Detail.Stalls[categoryName(Sum.Kind, Code.info(Index).Class)] +=
        Sum.WaveCost.Stall;
    Node.StalledInstructions[Code.pc(Index)] += Sum.WaveCost;
  }
  PendingWaves.clear();
  LastCosts.clear();
  Costs.clear();
}
