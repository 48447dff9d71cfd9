//===- ScopeDetail.cpp - Charge traced instructions to scopes -------------===//

#include "TraceAnalysis/Markers/ScopeDetail.h"
#include "TraceAnalysis/Core/Cost.h"

using namespace llvm;
using namespace sqtt;

DetailTotals &DetailTotals::operator+=(const DetailTotals &More) {
  Waves += More.Waves;
  Sending += More.Sending;
  Placed += More.Placed;
  Spent += More.Spent;
  Markers += More.Markers;
  return *this;
}

void ScopeDetail::add(Wave &W) {
  if (W.Instructions.empty())
    return;
  while (RoleOf.size() < W.Code->size())
    RoleOf.push_back(Roles.roleOf(W.Code->pc(RoleOf.size())));
  Recent.resize(RoleOf.size());

  Cost ByRole[3];
  chargeRecords(W, [&](Instruction Record) -> Cost & {
    return ByRole[static_cast<size_t>(RoleOf[Record.code()])];
  });
  auto &[OfKernel, OfMarkers, Sends] = ByRole;
  ++Totals.Waves;
  Totals.Markers += OfMarkers += Sends;
  Totals.Spent += OfKernel += OfMarkers;
  Totals.Sending += Sends.Hits != 0;
  if (Sends.Hits && !W.Stitch.Failure && W.Gaps.empty()) {
    Kept &Own = Waves[{W.Where.Simd, W.Where.Slot}];
    Buffer<Instruction> Records = std::move(W.Instructions);
    Own = {W, Sends.Hits};
    Own.Traced.Instructions.swap(Records);
  }
}

void ScopeDetail::place(const MarkerWave &Markers, uint32_t Kernel,
                        ArrayRef<ScopeChange> Changes) {
  auto It = Waves.find({Markers.Where.Simd, Markers.Where.Slot});
  if (It == Waves.end() || It->second.Traced.Offset != Markers.Offset)
    return;
  Kept Own = std::move(It->second);
  Waves.erase(It);
  // At the end of a trace, either an instruction or its word may be missing.
  if (Markers.IsCut || (Own.Traced.HasEnd && Own.Sends != Markers.Words))
    return;
  ++Totals.Placed;
  uint32_t Node = Kernel;
  uint64_t Sent = 0;
  Cost Unplaced;
  chargeRecords(Own.Traced, [&](Instruction Record) -> Cost & {
    if (Sent > Markers.Words)
      return Unplaced;
    auto &[LastNode, Found] = Recent[Record.code()];
    if (!Found || LastNode != Node) {
      LastNode = Node;
      Found = &Rows[uint64_t(Node) << 32 | Record.code()];
      Found->Kind = Record.category();
    }
    if (RoleOf[Record.code()] == InstructionRole::Send) {
      if (!Changes.empty() && Changes.front().Word == Sent) {
        Node = Changes.front().Node;
        Changes = Changes.drop_front();
      }
      ++Sent;
    }
    return Found->Spent;
  });
}

void ScopeDetail::finish(const CodeTable &Code, ScopeTree &Tree) {
  for (const auto &[Key, Own] : Rows) {
    ScopeNode &Node = Tree[Key >> 32];
    auto Index = static_cast<uint32_t>(Key);
    Node.Detail.Spent += Own.Spent;
    if (RoleOf[Index] != InstructionRole::Kernel)
      Node.Detail.Markers += Own.Spent;
    if (!Own.Spent.Stall)
      continue;
    Node.Detail.Stalls[categoryName(Own.Kind, Code.info(Index).Class)] +=
        Own.Spent.Stall;
    Node.Stalled[Code.pc(Index)] += Own.Spent;
  }
  Waves.clear();
  Recent.clear();
  Rows.clear();
}
