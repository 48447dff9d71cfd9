//===- Scopes.h - How long does each named phase take? ----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPES_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPES_H

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Markers/ScopeDetail.h"

namespace sqtt {

/// A kernel, or a scope or a point at one place in its tree.
struct ScopeRow {
  /// Its `Row` is null, since a funcmap lasts only as long as its capture.
  ScopeNode Own;
  /// 0 for a kernel.
  unsigned Depth = 0;
  /// The row of the scope around it; a kernel's own.
  size_t Parent = 0;
  std::string Name, Location;
  /// "kernel", "function", "scope", "point", "numeric" or "addresses".
  llvm::StringRef Kind;
  /// Both take in the scopes within it.
  uint64_t Inclusive = 0;
  DetailCost Detail;
  /// Of its own instructions, the few that stalled longest, the worst first.
  std::vector<InstructionCost> Stalls;

  bool isPoint() const { return Own.Kind >= ScopeNode::Point; }
};

struct ScopeOptions {
  DecodeOptions Waves;
  /// Whether to stitch the traced waves, for stalls and the markers' cost.
  bool WithDetail = true;
};

/// Cycles are summed over the waves that sent markers. Each cycle of those is
/// the self time of exactly one scope or kernel.
struct ScopeProfile {
  DispatchInfo Info;
  MarkerTotals Words;
  DetailTotals Detail;
  uint64_t Cycles = 0;
  /// In depth-first order, and otherwise as they were first met.
  std::vector<ScopeRow> Rows;

  /// The names from the kernel down to \p Row.
  std::vector<llvm::StringRef> pathOf(const ScopeRow &Row) const;
};

ScopeProfile profileScopes(Capture &TheCapture, const ScopeOptions &Options);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPES_H
