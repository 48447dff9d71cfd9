//===- MemoryChange.h - What changed in address records ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_DIFF_MEMORYCHANGE_H
#define SQTT_LIB_TRACEANALYSIS_DIFF_MEMORYCHANGE_H

#include "TraceAnalysis/Diff/Alignment.h"

namespace sqtt {

/// The cache lines or the turns of LDS banks that the same accesses need in
/// both captures.
struct DemandChange {
  AccessDemand Before, After;

  /// Returns how many times the ideal is needed, unless nothing was judged.
  static std::optional<double> timesIdeal(const AccessDemand &Demand);
  bool isSignificant() const;
};

/// The accesses of one kind on a source line. If only one snapshot has them,
/// the other pointer is null.
struct AccessChange {
  const AccessRow *Before = nullptr, *After = nullptr;

  const AccessRow &latest() const { return After ? *After : *Before; }
  DemandChange demand() const;
};

struct MemoryChange {
  /// Each is absent if neither capture has such accesses.
  std::optional<DemandChange> CacheLines, BankTurns;
  /// The greatest change in waste comes first.
  std::vector<AccessChange> Lines;
};

/// \p LineMatches pairs the source lines of the snapshots. It may be empty.
MemoryChange compareMemory(const ProfileSnapshot &Before,
                           const ProfileSnapshot &After,
                           const MatchIndices &LineMatches);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_DIFF_MEMORYCHANGE_H
