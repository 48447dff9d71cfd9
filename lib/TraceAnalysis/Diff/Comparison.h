//===- Comparison.h - What changed between two captures ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_DIFF_COMPARISON_H
#define SQTT_LIB_TRACEANALYSIS_DIFF_COMPARISON_H

#include "TraceAnalysis/Diff/MemoryChange.h"
#include "sqtt/Table/Fields.h"
#include "sqtt/Table/TextWriter.h"

namespace sqtt {

struct CycleChange {
  double Before = 0, After = 0;
  /// A difference is significant only if it is larger than this.
  double Noise = 0;

  double difference() const { return After - Before; }
  bool isSignificant() const { return std::abs(difference()) > Noise; }
};

/// The change in one row of a comparison.
struct RowChange {
  CycleChange Cycles;
  /// If the row stands for different amounts of work, this has the second
  /// capture's cycles scaled to the work of the first.
  std::optional<CycleChange> ForEqualWork;

  /// Returns the change that says whether the row got better.
  const CycleChange &judged() const {
    return ForEqualWork ? *ForEqualWork : Cycles;
  }
};

struct CauseChange : RowChange {
  std::string Name;
};

/// The cycles that the verdict compares, for each unit of work.
struct UnitCost {
  WorkMeasure Work;
  CycleChange Cycles;
};

/// A loop, a line or an instruction in both snapshots. If only one snapshot has
/// it, the other pointer is null.
template <typename T> struct MatchedPair : RowChange {
  const T *Before = nullptr, *After = nullptr;
};

/// The differences between two snapshots, into which it points. The scopes are
/// in the order of their tree, the loops are sorted by their cycles, and the
/// other lists by their differences, the largest first.
struct Comparison {
  const ProfileSnapshot *Before = nullptr, *After = nullptr;
  RowChange Wave;
  std::optional<CycleChange> Elapsed, Seconds, WaveSeconds;
  WorkComparison Work;
  /// These are in the order of the measures of Work.
  std::vector<UnitCost> UnitCosts;
  /// The exposed cycles of each cause, divided by the number of waves.
  std::vector<CauseChange> Causes;
  /// Loops are compared by the cycles of one iteration.
  std::vector<MatchedPair<ProfileSnapshot::Loop>> Loops;
  /// Scopes are compared by the cycles of one visit.
  std::vector<MatchedPair<ProfileSnapshot::Scope>> Scopes;
  /// Lines and instructions are compared by their cycles in one wave.
  std::vector<MatchedPair<SourceFrame>> Lines;
  std::vector<MatchedPair<ProfileSnapshot::Instruction>> Instructions;
  /// The cycles that significant changes at instructions removed, and added.
  double SavedCycles = 0, AddedCycles = 0;

  /// Other things in which the captures differ, such as "target".
  std::vector<std::string> Differences;
  /// It is absent unless both captures have address records.
  std::optional<MemoryChange> Memory;
  /// What could not be compared, and what was assumed.
  std::vector<Diagnostic> Diagnostics;

  /// There is no verdict if data was lost, since waves that were cut short
  /// would look fast.
  bool hasVerdict() const {
    return !Before->Info.IsIncomplete && !After->Info.IsIncomplete;
  }
  /// Returns the change that decides whether the second capture is faster.
  const CycleChange &verdict() const {
    return Elapsed ? *Elapsed : Wave.Cycles;
  }
};

Comparison compare(const ProfileSnapshot &Before, const ProfileSnapshot &After);

/// The context is the most rows of a ranking.
Fields<Comparison, size_t> comparisonFields();
/// Lists at most \p Top real changes of each kind.
void printComparison(TextWriter &Out, Cell Compared, size_t Top);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_DIFF_COMPARISON_H
