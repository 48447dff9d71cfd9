//===- EngineClock.h - An engine's cycles as real time ----------*- C++ -*-===//
//
// Each engine counts cycles of its own, from its own start and at a rate that
// varies. Only readings of the GPU's reference clock relate two engines.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_TIMELINE_ENGINECLOCK_H
#define SQTT_LIB_TRACEANALYSIS_TIMELINE_ENGINECLOCK_H

#include "sqtt/Decoder/Records.h"
#include <vector>

namespace sqtt {

/// The frequency of the reference clock in a trace that does not give it.
constexpr uint64_t UsualReferenceHz = 100'000'000;

class EngineClock {
public:
  EngineClock() = default;
  /// Keeps readings at least \p Ticks apart, except the last.
  explicit EngineClock(uint64_t Ticks) : MinSpacing(Ticks) {}

  /// Readings come in order. One that does not advance both clocks is dropped,
  /// and very many are thinned out.
  void add(ClockPair Reading);

  /// Whether there are the two readings that tell a rate.
  bool isKnown() const { return Readings.size() > 1; }
  /// Whether the rate is known and is one at which a GPU can run, if a tick of
  /// the reference clock lasts \p TickNs. A damaged reading can give any rate.
  bool isCredible(double TickNs) const;
  /// Returns the reference clock at \p Cycle, less \p Origin. The result is
  /// linear between readings, follows the mean rate outside them, and never
  /// falls.
  double ticksAt(int64_t Cycle, uint64_t Origin) const;
  double cyclesPerTick() const;
  const std::vector<ClockPair> &readings() const { return Readings; }

private:
  std::vector<ClockPair> Readings;
  /// The fewest ticks between two readings that are kept, except the last two.
  uint64_t MinSpacing = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_TIMELINE_ENGINECLOCK_H
