//===- ScopeTree.h - The tree of scopes and points --------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPETREE_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPETREE_H

#include "TraceAnalysis/Core/Distribution.h"
#include "TraceAnalysis/Hotspots/Hotspots.h"
#include "llvm/ADT/DenseMap.h"

namespace sqtt {

/// What the instructions of waves traced in detail did in a scope.
struct DetailCost {
  /// The cost of all instructions, and of those that serve only markers.
  Cost WaveCost, MarkerCost;
  /// The stall cycles, by categoryName().
  std::map<std::string_view, uint64_t> Stalls;

  DetailCost &operator+=(const DetailCost &Other);
};

struct ScopeNode {
  /// One node of `Addresses` stands for all the address records in a scope.
  enum NodeKind : uint8_t { Kernel, Scope, Point, Addresses } Kind = Kernel;
  uint32_t Parent = 0, Id = 0;
  const FuncmapMarker *FuncmapRow = nullptr;
  /// This is set only for a kernel.
  Pc Entry;
  /// The children are in the order in which they were first met.
  std::vector<uint32_t> Children;

  /// Count is the number of a kernel's waves, a scope's visits or a point's
  /// hits. Unclosed is the number of visits that never got their exit.
  uint64_t Count = 0, Unclosed = 0;
  /// The visits between whose instructions others ran. Markers have none.
  uint64_t Interleaved = 0;
  uint64_t SelfCycles = 0;
  /// The inclusive cycles of each visit that is whole in the trace.
  Distribution Cycles;
  /// The payloads, if the marker has one word of payload.
  Distribution Values;
  ValueCounts CountsByValue;

  /// These two exclude the scopes within this one.
  DetailCost Detail;
  std::map<Pc, Cost> Instructions;
};

/// A node's index is always higher than its parent's.
class ScopeTree {
public:
  static constexpr uint32_t MaxNodes = 1 << 14, MaxDepth = 256;
  static constexpr uint32_t NoRoom = UINT32_MAX;

  uint32_t kernel(Pc Entry);
  /// Returns the node of a marker under \p Parent, or NoRoom if the tree is
  /// full.
  uint32_t child(uint32_t Parent, const DecodedMarker &Marker) {
    auto It = Edges.find(keyOf(Parent, Marker.Id, Marker.opens()));
    return It == Edges.end() ? addChild(Parent, Marker) : It->second;
  }
  void merge(const ScopeTree &Other);

  ScopeNode &operator[](uint32_t Index) { return Nodes[Index]; }
  const std::map<Pc, uint32_t> &kernels() const { return Kernels; }

private:
  static uint64_t keyOf(uint32_t Parent, uint32_t Id, bool IsScope) {
    return uint64_t(Id) << 33 | uint64_t(IsScope) << 32 | Parent;
  }
  uint32_t addChild(uint32_t Parent, const DecodedMarker &Marker);
  uint32_t findOrAdd(uint32_t Parent, ScopeNode::NodeKind Kind, uint32_t Id,
                     const FuncmapMarker *Row);

  std::vector<ScopeNode> Nodes;
  std::map<Pc, uint32_t> Kernels;
  llvm::DenseMap<uint64_t, uint32_t> Edges;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPETREE_H
