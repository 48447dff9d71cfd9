//===- TimeAxis.h - Engines' cycles as nanoseconds --------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMEAXIS_H
#define SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMEAXIS_H

#include "TraceAnalysis/Timeline/EngineClock.h"
#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

/// The time axis of one dispatch. It is 0 when the first engine's trace begins.
class TimeAxis {
public:
  /// The spacing to give each EngineClock. Real gfx12 traces have a reading
  /// every 8 ticks, each up to 16 ticks off. Following all of them would make
  /// equal instructions differ many times in length. The readings of gfx11 are
  /// 140 ticks or more apart, and show changes that all engines agree on.
  static constexpr uint64_t MinReadingSpacing = 100;

  /// There is a clock for each engine of \p Info. With \p InCycles the clocks
  /// are not used, and a nanosecond stands for a cycle.
  TimeAxis(const DispatchInfo &Info, std::vector<EngineClock> Clocks,
           bool InCycles);

  /// \p Engine is an index into DispatchInfo::Engines.
  uint64_t nanoseconds(size_t Engine, int64_t Time) const;
  /// Returns the same time in cycles of the engines' mean clock. It is linear
  /// between the engine's readings.
  double meanCycles(size_t Engine, int64_t Time) const;
  const EngineClock &clock(size_t Engine) const { return Clocks[Engine]; }
  bool isRealTime() const {
    return llvm::any_of(Clocks, std::mem_fn(&EngineClock::isKnown));
  }

  /// The numbers of the engines whose events cannot be compared with others'.
  std::set<unsigned> UnalignedEngines;
  /// The ways in which the axis is not plain real time. Caveats has the serious
  /// ones in a few words each, and Notes has all of them in full.
  std::vector<std::string> Caveats;
  std::vector<Diagnostic> Notes;

private:
  /// Gives a clock with a single reading the mean rate of the others.
  bool borrowRate(EngineClock &Clock) const;
  void placeEngines(const DispatchInfo &Info);
  void noteCycles(const DispatchInfo &Info, bool WasAsked);
  void note(llvm::StringRef Kind, std::string Brief, std::string Message);

  std::vector<EngineClock> Clocks;
  /// A reading of the reference clock, and the ticks from it to time 0.
  uint64_t Origin = 0;
  double StartTicks = 0;
  /// The lengths of a tick of the reference clock and of a mean cycle.
  double TickNs = 0, CycleNs = 1;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMEAXIS_H
