//===- Scopes.h - The time spent in each marked scope -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPES_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPES_H

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Markers/ScopeDetail.h"

namespace sqtt {

/// A kernel, or a scope or a point at one place in its tree.
struct ScopeRow {
  /// Its FuncmapRow is null, since a funcmap lasts only as long as its capture.
  ScopeNode Node;
  /// The depth is 0 for a kernel.
  unsigned Depth = 0;
  /// The index of the enclosing scope's row. A kernel has its own index here.
  size_t Parent = 0;
  std::string Name, Location;
  /// One of "kernel", "function", "scope", "point", "numeric", "addresses" and
  /// "region".
  llvm::StringRef Kind;
  /// Whether it comes from the pcs of the traced waves, and not from markers. A
  /// kernel may have a row for each.
  bool IsFromCode = false;
  /// These two include the scopes within this one.
  uint64_t InclusiveCycles = 0;
  DetailCost Detail;
  /// The few instructions directly in this scope that stalled longest, the
  /// worst first.
  std::vector<InstructionCost> WorstStalls;

  bool isPoint() const { return Node.Kind >= ScopeNode::Point; }
};

/// The cycles of marked scopes are summed over the waves that sent markers, and
/// those of static scopes and regions over the traced waves. In either tree,
/// each cycle is the self time of exactly one scope or kernel.
struct ScopeProfile {
  DispatchInfo Info;
  MarkerTotals MarkerCounts;
  DetailTotals Detail;
  /// The cycles of all kernels in each of the two trees.
  uint64_t MarkedCycles = 0, TracedCycles = 0;
  /// The rows are in depth-first order, with marked siblings as they were first
  /// met, and others in the order in which waves finish them.
  std::vector<ScopeRow> Rows;

  /// Returns the names from the kernel down to \p Row.
  std::vector<llvm::StringRef> pathOf(const ScopeRow &Row) const;
  const ScopeRow &kernelOf(const ScopeRow &Row) const {
    return Row.Depth ? kernelOf(Rows[Row.Parent]) : Row;
  }
};

/// Adds the analysis that times the marked scopes. \p WithDetail, the traced
/// waves are stitched too, for their stalls and the markers' cost. They always
/// are for static scopes and regions.
void requireScopes(AnalysisSet &Analyses, bool WithDetail);
const ScopeProfile &scopesOf(AnalysisSet &Analyses);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPES_H
