//===- ScopeTree.cpp - Scopes and points, by the path to them -------------===//

#include "TraceAnalysis/Markers/ScopeTree.h"
#include "sqtt/Format/AddressSite.h"

using namespace llvm;
using namespace sqtt;

DetailCost &DetailCost::operator+=(const DetailCost &More) {
  Spent += More.Spent;
  Markers += More.Markers;
  for (auto [Name, Cycles] : More.Stalls)
    Stalls[Name] += Cycles;
  return *this;
}

uint32_t ScopeTree::kernel(Pc Entry) {
  auto [It, IsNew] = Kernels.try_emplace(Entry, Nodes.size());
  if (IsNew)
    Nodes.emplace_back().Entry = Entry;
  return It->second;
}

uint32_t ScopeTree::findOrAdd(uint32_t Parent, ScopeNode::Kinds Kind,
                              uint32_t Id, const FuncmapMarker *Row) {
  auto [It, IsNew] = Edges.try_emplace(
      keyOf(Parent, Id, Kind == ScopeNode::Scope), Nodes.size());
  if (IsNew) {
    ScopeNode &Own = Nodes.emplace_back();
    Own.Kind = Kind;
    Own.Parent = Parent;
    Own.Id = Id;
    Own.Row = Row;
    Nodes[Parent].Children.push_back(It->second);
  }
  return It->second;
}

uint32_t ScopeTree::addChild(uint32_t Parent, const DecodedMarker &Marker) {
  constexpr size_t MaxEdges = size_t(16) * MaxNodes;
  if (Nodes.size() >= MaxNodes || Edges.size() >= MaxEdges)
    return Full;
  if (Marker.opens())
    return findOrAdd(Parent, ScopeNode::Scope, Marker.Id, Marker.Row);
  if (!Marker.Row || !AddressSite::fromRow(Marker.Id, *Marker.Row))
    return findOrAdd(Parent, ScopeNode::Point, Marker.Id, Marker.Row);
  uint32_t Shared = findOrAdd(Parent, ScopeNode::Addresses, 0, nullptr);
  return Edges[keyOf(Parent, Marker.Id, /*IsScope=*/false)] = Shared;
}

void ScopeTree::merge(const ScopeTree &More) {
  std::vector<uint32_t> Twins;
  for (const ScopeNode &Other : More.Nodes) {
    Twins.push_back(
        Other.Kind == ScopeNode::Kernel
            ? kernel(Other.Entry)
            : findOrAdd(Twins[Other.Parent], Other.Kind, Other.Id, Other.Row));
    ScopeNode &Own = Nodes[Twins.back()];
    Own.Count += Other.Count;
    Own.Unclosed += Other.Unclosed;
    Own.Self += Other.Self;
    Own.Cycles.merge(Other.Cycles);
    Own.Values.merge(Other.Values);
    Own.EachValue.merge(Other.EachValue);
    Own.Detail += Other.Detail;
    for (const auto &[Where, Spent] : Other.Stalled)
      Own.Stalled[Where] += Spent;
  }
}
