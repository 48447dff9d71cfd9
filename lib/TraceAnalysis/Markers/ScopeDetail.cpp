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

void ScopeDetail::add(Wave &W) {
  if (W.Instructions.empty())
    return;
  while (RoleByCode.size() < W.Code->size())
    RoleByCode.push_back(Roles.roleOf(W.Code->pc(RoleByCode.size())));
  LastCosts.resize(RoleByCode.size());

  Cost ByRole[3];
  chargeRecords(W, [&](Instruction Record) -> Cost & {
    return ByRole[static_cast<size_t>(RoleByCode[Record.code()])];
  });
  auto &[KernelCost, MarkerCost, Sends] = ByRole;
  ++Totals.Waves;
  Totals.MarkerCost += MarkerCost += Sends;
  Totals.WaveCost += KernelCost += MarkerCost;
  Totals.SendingWaves += Sends.Hits != 0;
  if (Sends.Hits && !W.Stitch.Failure && W.Gaps.empty()) {
    // It is a copy, since other analyses may still read the wave.
    PendingWaves[{W.Where.Simd, W.Where.Slot}] = {W, Sends.Hits};
  }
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
    return LastCost->WaveCost;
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
