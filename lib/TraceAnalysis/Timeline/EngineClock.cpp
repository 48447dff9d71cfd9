//===- EngineClock.cpp - An engine's cycles as real time ------------------===//

#include "TraceAnalysis/Timeline/EngineClock.h"
#include "llvm/ADT/STLExtras.h"

using namespace sqtt;

void EngineClock::add(ClockPair Reading) {
  constexpr size_t MaxReadings = 512;
  if (!Readings.empty() && (Reading.Time <= Readings.back().Time ||
                            Reading.Reference <= Readings.back().Reference))
    return;
  if (isKnown() &&
      Readings.back().Reference - Readings.end()[-2].Reference < MinSpacing)
    Readings.pop_back();
  Readings.push_back(Reading);
  if (Readings.size() <= MaxReadings)
    return;
  for (size_t Index = 0; Index <= MaxReadings / 2; ++Index)
    Readings[Index] = Readings[2 * Index];
  Readings.resize(MaxReadings / 2 + 1);
  MinSpacing =
      (Reading.Reference - Readings.front().Reference) / (MaxReadings / 2);
}

double EngineClock::cyclesPerTick() const {
  return double(Readings.back().Time - Readings.front().Time) /
         double(Readings.back().Reference - Readings.front().Reference);
}

// No GPU runs outside 1 MHz to 20 GHz.
bool EngineClock::isCredible(double TickNs) const {
  return isKnown() && cyclesPerTick() >= 0.001 * TickNs &&
         cyclesPerTick() <= 20 * TickNs;
}

double EngineClock::ticksAt(int64_t Cycle, uint64_t Origin) const {
  auto Next = llvm::partition_point(Readings, [&](const ClockPair &Reading) {
    return Reading.Time <= Cycle;
  });
  const ClockPair &From = Next == Readings.begin() ? *Next : Next[-1];
  double Rate = Next == Readings.begin() || Next == Readings.end()
                    ? cyclesPerTick()
                    : double(Next->Time - From.Time) /
                          double(Next->Reference - From.Reference);
  return double(static_cast<int64_t>(From.Reference - Origin)) +
         double(Cycle - From.Time) / Rate;
}
