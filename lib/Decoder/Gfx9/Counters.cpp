//===- Counters.cpp - The performance counters of gfx9 --------------------===//

#include "Decoder/Gfx9/Counters.h"

using namespace sqtt;

void Counters::add(const Token &T) {
  if (T[Field::Sa])
    return;
  auto Value = [&](Field Counter) { return static_cast<uint16_t>(T[Counter]); };
  auto Cu = static_cast<uint8_t>(T[Field::Cu]);
  // The units are read one after another, four cycles apart.
  Samples.push_back({T.Time - int64_t(4) * Cu,
                     {Value(Field::Counter0), Value(Field::Counter1),
                      Value(Field::Counter2), Value(Field::Counter3)},
                     Cu,
                     static_cast<uint8_t>(T[Field::Bank])});
  if (Samples.size() == Output::BatchSize)
    flush(false);
}

void Counters::finish() { flush(true); }

void Counters::flush(bool IsLast) {
  auto Interval = static_cast<int64_t>(Out.Summary.CounterInterval);
  auto AddZero = [&](unsigned Index) {
    Samples.push_back({Latest[Index] + Interval,
                       {},
                       static_cast<uint8_t>(Index / Banks),
                       static_cast<uint8_t>(Index % Banks)});
  };
  for (size_t I = 0, TracedCount = Samples.size(); I < TracedCount; ++I) {
    int64_t Time = Samples[I].Time;
    unsigned Index = Samples[I].Cu * Banks + Samples[I].Bank;
    if (Interval && Latest[Index] > 0 && Time > Latest[Index] + Interval)
      AddZero(Index);
    Latest[Index] = Time;
  }
  for (unsigned Index = 0; IsLast && Interval && Index < Series; ++Index)
    if (Latest[Index])
      AddZero(Index);
  sortByTime(Samples);
  if (!Samples.empty())
    Out.add(Batch<CounterSample>{Samples.data(), Samples.size()});
  Samples.clear();
}
