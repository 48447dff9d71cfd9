//===- CounterSeries.cpp - Hardware counters over time --------------------===//

#include "TraceAnalysis/Timeline/CounterSeries.h"

using namespace llvm;
using namespace sqtt;

CounterTally::CounterTally(const OccupancyProfile &Profile,
                           const EngineOccupancy *Engine) {
  constexpr uint64_t MaxBuckets = 256;
  if (!Engine || !Profile.Span)
    return;
  Begin = Engine->Begin;
  BucketCycles = int64_t(divideCeil(Profile.Span, MaxBuckets));
  NumBuckets = int64_t(divideCeil(Profile.Span, BucketCycles));
}

void CounterTally::add(const CounterSample &Sample) {
  auto [It, IsNew] =
      LastSampleTimes.try_emplace({Sample.Cu, Sample.Bank}, Sample.Time);
  if (int64_t Gap = Sample.Time - std::exchange(It->second, Sample.Time);
      Gap > 0)
    Period = std::min(Period.value_or(Gap), Gap);
  if (IsNew)
    FirstSamples.push_back(Sample);
  else
    addToBuckets(Sample);
}

// Samples of zero are left out of a trace, so a sample counts the period before
// it, and not all the time since the last.
void CounterTally::addToBuckets(const CounterSample &Sample) {
  if (!Begin)
    return;
  Units.insert(Sample.Cu);
  size_t First = size_t(4) * Sample.Bank;
  Sums.resize(std::max(Sums.size(), First + 4),
              std::vector<double>(NumBuckets));
  Totals.resize(Sums.size());
  for (auto [Index, Value] : enumerate(Sample.Values))
    Totals[First + Index] += Value;
  int64_t Length = Period.value_or(BucketCycles), To = Sample.Time - *Begin;
  int64_t From = std::max<int64_t>(To - Length, 0);
  To = std::min(To, NumBuckets * BucketCycles);
  for (int64_t Next = 0; From < To; From = Next) {
    Next = std::min(To, (From / BucketCycles + 1) * BucketCycles);
    for (auto [Index, Value] : enumerate(Sample.Values))
      Sums[First + Index][From / BucketCycles] +=
          Value * double(Next - From) / double(Length);
  }
}

CounterSeries CounterTally::merge(ArrayRef<CounterTally *> Engines) {
  CounterSeries Result;
  size_t Units = 0;
  for (CounterTally *Engine : Engines) {
    for (const CounterSample &Sample : std::exchange(Engine->FirstSamples, {}))
      Engine->addToBuckets(Sample);
    Units += Engine->Units.size();
  }
  for (const CounterTally *Engine : Engines)
    for (auto [Counter, Sums] : enumerate(Engine->Sums)) {
      Result.BucketCycles = Engine->BucketCycles;
      if (Counter == Result.Rates.size()) {
        Result.Rates.emplace_back(Sums.size());
        Result.Totals.push_back(0);
      }
      Result.Totals[Counter] += Engine->Totals[Counter];
      for (auto [Rate, Sum] : zip(Result.Rates[Counter], Sums))
        Rate += Sum / double(Result.BucketCycles * Units);
    }
  return Result;
}
