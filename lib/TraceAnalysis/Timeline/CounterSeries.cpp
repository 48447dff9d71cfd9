//===- CounterSeries.cpp - Hardware counters over time --------------------===//

#include "TraceAnalysis/Timeline/CounterSeries.h"

using namespace llvm;
using namespace sqtt;

CounterTally::CounterTally(const OccupancyProfile &All,
                           const EngineOccupancy *Engine) {
  constexpr uint64_t MaxBuckets = 256;
  if (!Engine || !All.Span)
    return;
  Begin = Engine->Begin;
  Width = int64_t(divideCeil(All.Span, MaxBuckets));
  Buckets = int64_t(divideCeil(All.Span, Width));
}

void CounterTally::add(const CounterSample &Sample) {
  auto [It, IsNew] = Latest.try_emplace({Sample.Cu, Sample.Bank}, Sample.Time);
  if (int64_t Gap = Sample.Time - std::exchange(It->second, Sample.Time);
      Gap > 0)
    Period = std::min(Period.value_or(Gap), Gap);
  if (IsNew)
    Firsts.push_back(Sample);
  else
    spread(Sample);
}

// Samples of zero are left out of a trace, so a sample counts the period before
// it, and not all the time since the last.
void CounterTally::spread(const CounterSample &Sample) {
  if (!Begin)
    return;
  Units.insert(Sample.Cu);
  size_t First = size_t(4) * Sample.Bank;
  Sums.resize(std::max(Sums.size(), First + 4), std::vector<double>(Buckets));
  Totals.resize(Sums.size());
  for (auto [Index, Value] : enumerate(Sample.Values))
    Totals[First + Index] += Value;
  int64_t Length = Period.value_or(Width), To = Sample.Time - *Begin;
  int64_t From = std::max<int64_t>(To - Length, 0);
  To = std::min(To, Buckets * Width);
  for (int64_t Next = 0; From < To; From = Next) {
    Next = std::min(To, (From / Width + 1) * Width);
    for (auto [Index, Value] : enumerate(Sample.Values))
      Sums[First + Index][From / Width] +=
          Value * double(Next - From) / double(Length);
  }
}

CounterSeries CounterTally::merge(ArrayRef<CounterTally *> Engines) {
  CounterSeries Result;
  size_t Units = 0;
  for (CounterTally *Own : Engines) {
    for (const CounterSample &Sample : std::exchange(Own->Firsts, {}))
      Own->spread(Sample);
    Units += Own->Units.size();
  }
  for (const CounterTally *Own : Engines)
    for (auto [Counter, Sums] : enumerate(Own->Sums)) {
      Result.BucketCycles = Own->Width;
      if (Counter == Result.Rates.size()) {
        Result.Rates.emplace_back(Sums.size());
        Result.Totals.push_back(0);
      }
      Result.Totals[Counter] += Own->Totals[Counter];
      for (auto [Rate, Sum] : zip(Result.Rates[Counter], Sums))
        Rate += Sum / double(Result.BucketCycles * Units);
    }
  return Result;
}
