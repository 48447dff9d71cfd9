//===- PerfettoAxis.h - Engines' cycles as nanoseconds ----------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_PERFETTOAXIS_H
#define SQTT_LIB_EXPORT_PERFETTOAXIS_H

#include "Views/EngineClock.h"
#include "Views/Survey.h"

namespace sqtt::perfetto {

/// The time axis of one dispatch. It is 0 when the first engine's trace begins.
class Axis {
public:
  /// \p Clocks has one for each engine of \p Covered. With \p InCycles they are
  /// not used.
  Axis(const Survey &Covered, std::vector<EngineClock> Clocks, bool InCycles);

  /// Engines go by their indices.
  uint64_t nanoseconds(size_t Engine, int64_t Time) const;

  /// The numbers of the engines whose events cannot be compared with others'.
  std::set<unsigned> Adrift;
  /// The ways in which the axis is not plain real time: the grave ones in a few
  /// words, and all in full.
  std::vector<std::string> Caveats;
  std::vector<Finding> Notes;

private:
  /// Gives a clock with a single reading the mean rate of the others.
  bool borrowRate(EngineClock &Clock) const;
  void placeEngines(const Survey &Covered);
  void noteCycles(const Survey &Covered, bool WasAsked);
  void note(llvm::StringRef Kind, std::string Brief, std::string Message);

  std::vector<EngineClock> Clocks;
  /// A reading of the reference clock, and the ticks from it to time 0.
  uint64_t Origin = 0;
  double Start = 0;
  /// In nanoseconds. The second is for engines without readings.
  double Tick = 0, Cycle = 1;
};

} // namespace sqtt::perfetto

#endif // SQTT_LIB_EXPORT_PERFETTOAXIS_H
