//===- CounterSeries.cpp - Hardware counters over time --------------------===//

#include "Views/CounterSeries.h"

using namespace llvm;
using namespace sqtt;

CounterTally::CounterTally(const OccupancyProfile &All,
                           const EngineOccupancy *Engine) {
  constexpr uint64_t MaxBuckets = 256;
  if (!Engine || !All.Span)
    return;
  Begin = Engine->Begin;
  Width = PowerOf2Ceil(divideCeil(All.Span, MaxBuckets));
  Buckets = divideCeil(All.Span, Width);
}

void CounterTally::add(const CounterSample &Sample) {
  auto [It, IsNew] = Latest.try_emplace({Sample.Cu, Sample.Bank}, Sample.Time);
  if (int64_t Gap = Sample.Time - std::exchange(It->second, Sample.Time);
      Gap > 0)
    Period = std::min<uint64_t>(Period, Gap);
  if (!Begin || Sample.Time < *Begin ||
      uint64_t(Sample.Time - *Begin) / Width >= Buckets)
    return;
  Units.insert(Sample.Cu);
  size_t First = size_t(4) * Sample.Bank;
  Sums.resize(std::max(Sums.size(), First + 4), std::vector<uint64_t>(Buckets));
  for (auto [Index, Value] : enumerate(Sample.Values))
    Sums[First + Index][(Sample.Time - *Begin) / Width] += Value;
}

CounterSeries CounterTally::merge(ArrayRef<const CounterTally *> Engines) {
  CounterSeries Result;
  uint64_t Width = 0, Period = UINT64_MAX, Units = 0;
  for (const CounterTally *Own : Engines) {
    Width = std::max(Width, Own->Width);
    Period = std::min(Period, Own->Period);
    Units += Own->Units.size();
  }
  if (!Units)
    return Result;
  // Buckets that are shorter than the period would be full and empty in turn.
  uint64_t Joined = Period == UINT64_MAX
                        ? 1
                        : std::max<uint64_t>(divideNearest(Period, Width), 1);
  Result.BucketCycles = Joined * Width;
  for (const CounterTally *Own : Engines)
    for (auto [Counter, Sums] : enumerate(Own->Sums)) {
      if (Counter == Result.Rates.size()) {
        Result.Rates.emplace_back(divideCeil(Sums.size(), Joined));
        Result.Totals.push_back(0);
      }
      for (auto [Bucket, Sum] : enumerate(Sums)) {
        Result.Rates[Counter][Bucket / Joined] +=
            double(Sum) / double(Result.BucketCycles * Units);
        Result.Totals[Counter] += Sum;
      }
    }
  return Result;
}
