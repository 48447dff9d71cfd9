//===- TimeAxis.h - Engines' cycles as nanoseconds --------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMEAXIS_H
#define SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMEAXIS_H

#include "TraceAnalysis/Core/DispatchInfo.h"
#include "TraceAnalysis/Timeline/EngineClock.h"

namespace sqtt {

/// The time axis of one dispatch. It is 0 when the first engine's trace begins.
class TimeAxis {
public:
  /// For the clocks. Real gfx12 traces have a reading every 8 ticks, each up to
  /// 16 ticks off. Following all would make equal instructions differ many
  /// times in length. gfx11's, 140 ticks or more apart, show changes that all
  /// engines agree on.
  static constexpr uint64_t LeastSpacing = 100;

  /// \p Clocks has one for each engine of \p Covered. With \p InCycles they are
  /// not used.
  TimeAxis(const DispatchInfo &Info, std::vector<EngineClock> Clocks,
           bool InCycles);

  /// Engines go by their indices.
  uint64_t nanoseconds(size_t Engine, int64_t Time) const;
  /// The same, in cycles of the engines' mean clock. It is linear between the
  /// engine's readings.
  double meanCycles(size_t Engine, int64_t Time) const;
  const EngineClock &clock(size_t Engine) const { return Clocks[Engine]; }
  bool isRealTime() const {
    return llvm::any_of(Clocks, std::mem_fn(&EngineClock::isKnown));
  }

  /// The numbers of the engines whose events cannot be compared with others'.
  std::set<unsigned> Adrift;
  /// The ways in which the axis is not plain real time: the grave ones in a few
  /// words, and all in full.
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
  double Start = 0;
  /// In nanoseconds. The second is for engines without readings.
  double Tick = 0, Cycle = 1;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMEAXIS_H
