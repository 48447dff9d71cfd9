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
  /// One of "kernel", "function", "scope", "point", "numeric" and "addresses".
  llvm::StringRef Kind;
  /// These two include the scopes within this one.
  uint64_t InclusiveCycles = 0;
  DetailCost Detail;
  /// The few instructions directly in this scope that stalled longest, the
  /// worst first.
  std::vector<InstructionCost> WorstStalls;

  bool isPoint() const { return Node.Kind >= ScopeNode::Point; }
};

/// Cycles are summed over the waves that sent markers. Each cycle of those is
/// the self time of exactly one scope or kernel.
struct ScopeProfile {
  DispatchInfo Info;
  MarkerTotals MarkerCounts;
  DetailTotals Detail;
  uint64_t Cycles = 0;
  /// The rows are in depth-first order, with siblings as they were first met.
  std::vector<ScopeRow> Rows;

  /// Returns the names from the kernel down to \p Row.
  std::vector<llvm::StringRef> pathOf(const ScopeRow &Row) const;
};

/// Adds the analysis that times the marked scopes. \p WithDetail, the traced
/// waves are stitched too, for their stalls and the markers' cost.
void requireScopes(AnalysisSet &Analyses, bool WithDetail);
const ScopeProfile &scopesOf(AnalysisSet &Analyses);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPES_H
