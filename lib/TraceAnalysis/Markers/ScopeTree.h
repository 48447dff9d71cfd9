//===- ScopeTree.h - Scopes and points, by the path to them -----*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPETREE_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPETREE_H

#include "TraceAnalysis/Core/Distribution.h"
#include "TraceAnalysis/Hotspots/Hotspots.h"
#include "llvm/ADT/DenseMap.h"

namespace sqtt {

/// What the instructions of waves traced in detail did in a scope.
struct DetailCost {
  /// All the instructions, and those of them that serve only markers.
  Cost Spent, Markers;
  /// Stall cycles, by CategoryCost::Name.
  std::map<std::string_view, uint64_t> Stalls;

  DetailCost &operator+=(const DetailCost &More);
};

struct ScopeNode {
  /// One node of `Addresses` stands for all the address records in a scope.
  enum Kinds : uint8_t { Kernel, Scope, Point, Addresses } Kind = Kernel;
  uint32_t Parent = 0, Id = 0;
  const FuncmapMarker *Row = nullptr;
  /// Only of a kernel.
  Pc Entry;
  /// In the order in which they were first met.
  std::vector<uint32_t> Children;

  /// Waves, enters or points; and the scopes that never got their exit.
  uint64_t Count = 0, Unclosed = 0;
  uint64_t Self = 0;
  /// The inclusive cycles of each visit that is whole in the trace.
  Distribution Cycles;
  /// Of a marker that has one word of payload.
  Distribution Values;
  ValueCounts EachValue;

  /// Both leave out the scopes within it.
  DetailCost Detail;
  std::map<Pc, Cost> Stalled;
};

/// A node comes after its parent.
class ScopeTree {
public:
  static constexpr uint32_t MaxNodes = 1 << 14, MaxDepth = 256;
  static constexpr uint32_t Full = UINT32_MAX;

  uint32_t kernel(Pc Entry);
  /// The node of a marker in \p Parent, or Full if there is no room for it.
  uint32_t child(uint32_t Parent, const DecodedMarker &Marker) {
    auto It = Edges.find(keyOf(Parent, Marker.Id, Marker.opens()));
    return It == Edges.end() ? addChild(Parent, Marker) : It->second;
  }
  void merge(const ScopeTree &More);

  ScopeNode &operator[](uint32_t Index) { return Nodes[Index]; }
  const std::map<Pc, uint32_t> &kernels() const { return Kernels; }

private:
  static uint64_t keyOf(uint32_t Parent, uint32_t Id, bool IsScope) {
    return uint64_t(Id) << 33 | uint64_t(IsScope) << 32 | Parent;
  }
  uint32_t addChild(uint32_t Parent, const DecodedMarker &Marker);
  uint32_t findOrAdd(uint32_t Parent, ScopeNode::Kinds Kind, uint32_t Id,
                     const FuncmapMarker *Row);

  std::vector<ScopeNode> Nodes;
  std::map<Pc, uint32_t> Kernels;
  llvm::DenseMap<uint64_t, uint32_t> Edges;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPETREE_H
