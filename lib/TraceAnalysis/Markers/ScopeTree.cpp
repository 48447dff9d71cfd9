//===- ScopeTree.cpp - The tree of scopes and points ----------------------===//

#include "TraceAnalysis/Markers/ScopeTree.h"
#include "sqtt/Format/AddressSite.h"

using namespace llvm;
using namespace sqtt;

DetailCost &DetailCost::operator+=(const DetailCost &Other) {
  WaveCost += Other.WaveCost;
  MarkerCost += Other.MarkerCost;
  for (auto [Name, Cycles] : Other.Stalls)
    Stalls[Name] += Cycles;
  return *this;
}

uint32_t ScopeTree::kernel(Pc Entry) {
  auto [It, IsNew] = Kernels.try_emplace(Entry, Nodes.size());
  if (IsNew)
    Nodes.emplace_back().Entry = Entry;
  return It->second;
}

uint32_t ScopeTree::findOrAdd(uint32_t Parent, ScopeNode::NodeKind Kind,
                              uint32_t Id, const FuncmapMarker *Row) {
  auto [It, IsNew] = Edges.try_emplace(
      keyOf(Parent, Id, Kind == ScopeNode::Scope), Nodes.size());
  if (IsNew) {
    ScopeNode &Node = Nodes.emplace_back();
    Node.Kind = Kind;
    Node.Parent = Parent;
    Node.Id = Id;
    Node.FuncmapRow = Row;
    Nodes[Parent].Children.push_back(It->second);
  }
  return It->second;
}

uint32_t ScopeTree::addChild(uint32_t Parent, const DecodedMarker &Marker) {
  constexpr size_t MaxEdges = size_t(16) * MaxNodes;
  if (Nodes.size() >= MaxNodes || Edges.size() >= MaxEdges)
    return NoRoom;
  if (Marker.opens())
    return findOrAdd(Parent, ScopeNode::Scope, Marker.Id, Marker.Row);
  if (!Marker.Row || !AddressSite::fromRow(Marker.Id, *Marker.Row))
    return findOrAdd(Parent, ScopeNode::Point, Marker.Id, Marker.Row);
  uint32_t Shared = findOrAdd(Parent, ScopeNode::Addresses, 0, nullptr);
  return Edges[keyOf(Parent, Marker.Id, /*IsScope=*/false)] = Shared;
}

void ScopeTree::merge(const ScopeTree &Other) {
  std::vector<uint32_t> MergedIndices;
  for (const ScopeNode &OtherNode : Other.Nodes) {
    MergedIndices.push_back(OtherNode.Kind == ScopeNode::Kernel
                                ? kernel(OtherNode.Entry)
                                : findOrAdd(MergedIndices[OtherNode.Parent],
                                            OtherNode.Kind, OtherNode.Id,
                                            OtherNode.FuncmapRow));
    ScopeNode &Node = Nodes[MergedIndices.back()];
    Node.Count += OtherNode.Count;
    Node.Unclosed += OtherNode.Unclosed;
    Node.SelfCycles += OtherNode.SelfCycles;
    Node.Cycles.merge(OtherNode.Cycles);
    Node.Values.merge(OtherNode.Values);
    Node.CountsByValue.merge(OtherNode.CountsByValue);
    Node.Detail += OtherNode.Detail;
    for (const auto &[PC, WaveCost] : OtherNode.Instructions)
      Node.Instructions[PC] += WaveCost;
  }
}
