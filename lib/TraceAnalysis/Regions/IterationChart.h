//===- IterationChart.h - A unit's waves during one iteration ---*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REGIONS_ITERATIONCHART_H
#define SQTT_LIB_TRACEANALYSIS_REGIONS_ITERATIONCHART_H

#include "TraceAnalysis/Regions/IterationWindow.h"

namespace sqtt {

/// What one wave did during one row.
struct ChartCell {
  /// The instructions that it issued, by kind, in order of first appearance.
  std::vector<std::pair<InstKind, uint64_t>> Issued;
  /// The instruction that it was at when the row began, or its first.
  const StaticInstruction *First = nullptr;
  /// The instruction at which it stood for half of the row or more, or null.
  const StaticInstruction *StalledAt = nullptr;
  /// Whether it leaves a barrier as the row ends.
  bool LeavesBarrier = false;
};

struct ChartRow {
  /// It counts from the start of the iteration.
  int64_t Start = 0, Cycles = 0;
  /// There is one for each wave of the window.
  std::vector<ChartCell> Cells;
  /// The share of the row in which the matrix pipe worked, for each SIMD of the
  /// window.
  std::vector<double> MatrixShares;
};

/// Divides the window into rows that fit a screen. A row ends wherever waves
/// leave a barrier, and otherwise where one of them turns to other work.
std::vector<ChartRow> chartIteration(const IterationWindow &Window);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REGIONS_ITERATIONCHART_H
