//===- CounterSeries.h - Hardware counters over time ------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_TIMELINE_COUNTERSERIES_H
#define SQTT_LIB_TRACEANALYSIS_TIMELINE_COUNTERSERIES_H

#include "TraceAnalysis/Occupancy/OccupancyProfile.h"

namespace sqtt {

/// Events for each cycle of a unit, over the units that sampled. As occupancy
/// does, each engine counts from its own first wave.
struct CounterSeries {
  uint64_t BucketCycles = 0;
  /// By four times the bank plus the counter; then by bucket.
  std::vector<std::vector<double>> Rates;
  /// By counter, of all samples, also those outside the buckets.
  std::vector<uint64_t> Totals;
};

/// One engine's samples, in buckets that all engines share.
class CounterTally {
public:
  /// Without \p Engine, it counts nothing.
  CounterTally(const OccupancyProfile &All, const EngineOccupancy *Engine);

  void add(const CounterSample &Sample);
  static CounterSeries merge(llvm::ArrayRef<CounterTally *> Engines);

private:
  void spread(const CounterSample &Sample);
  std::optional<int64_t> Begin;
  int64_t Width = 1, Buckets = 0;
  /// The least time between two samples of a unit and bank.
  std::optional<int64_t> Period;
  std::map<std::pair<uint8_t, uint8_t>, int64_t> Latest;
  std::set<uint8_t> Units;
  /// Each unit's first samples wait until the period is known.
  std::vector<CounterSample> Firsts;
  std::vector<std::vector<double>> Sums;
  std::vector<uint64_t> Totals;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_TIMELINE_COUNTERSERIES_H
