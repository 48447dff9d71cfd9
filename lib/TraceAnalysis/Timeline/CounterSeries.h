//===- CounterSeries.h - Hardware counters over time ------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_TIMELINE_COUNTERSERIES_H
#define SQTT_LIB_TRACEANALYSIS_TIMELINE_COUNTERSERIES_H

#include "TraceAnalysis/Occupancy/OccupancyProfile.h"

namespace sqtt {

/// The rates of hardware counters, in events for each cycle of a unit, averaged
/// over the units that sent samples. Each engine counts time from its own first
/// wave, as it does for occupancy.
struct CounterSeries {
  uint64_t BucketCycles = 0;
  /// The outer index is four times the bank plus the counter, and the inner
  /// index is the bucket.
  std::vector<std::vector<double>> Rates;
  /// The sum of each counter, including samples outside the buckets.
  std::vector<uint64_t> Totals;
};

/// One engine's samples, in buckets that all engines share.
class CounterTally {
public:
  /// If \p Engine is null, nothing is counted.
  CounterTally(const OccupancyProfile &Profile, const EngineOccupancy *Engine);

  void add(const CounterSample &Sample);
  static CounterSeries merge(llvm::ArrayRef<CounterTally *> Engines);

private:
  void addToBuckets(const CounterSample &Sample);
  std::optional<int64_t> Begin;
  int64_t BucketCycles = 1, NumBuckets = 0;
  /// The least time between two samples of a unit and bank.
  std::optional<int64_t> Period;
  std::map<std::pair<uint8_t, uint8_t>, int64_t> LastSampleTimes;
  std::set<uint8_t> Units;
  /// Each unit's first samples wait until the period is known.
  std::vector<CounterSample> FirstSamples;
  std::vector<std::vector<double>> Sums;
  std::vector<uint64_t> Totals;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_TIMELINE_COUNTERSERIES_H
