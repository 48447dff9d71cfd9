//===- Forecast.h - What a change to a kernel would gain --------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REPLAY_FORECAST_H
#define SQTT_LIB_TRACEANALYSIS_REPLAY_FORECAST_H

#include "TraceAnalysis/Limits/Limits.h"
#include "TraceAnalysis/Replay/Replay.h"

namespace sqtt {

/// Shares of the time. A loss is negative.
struct GainRange {
  double Low = 0, High = 0;

  double middle() const { return (Low + High) / 2; }
  GainRange cappedAt(double Most) const {
    return {std::min(Low, Most), std::min(High, Most)};
  }
};

/// Replays the recording of a profile, and turns the results into gains of the
/// whole slice.
class Forecaster {
public:
  Forecaster(const DispatchProfile &Profile, const LimitFlags &Flags);

  /// Returns null if there is no code, or nothing that can be replayed.
  const Script *script() const { return Traced ? &*Traced : nullptr; }
  /// Returns what \p Changes gain, before any cap by the limits. There is no
  /// result if the script lacks the code that they change. A gain below
  /// \p MinGain may come out too high, which saves a replay.
  std::optional<GainRange> gainOf(const Scenario &Changes,
                                  double MinGain = 0) const;
  /// Returns what is gained if the same waves run where SIMDs are now empty,
  /// for \p EmptyShare of the time.
  GainRange gainOfFilling(double EmptyShare) const;
  /// Returns the SIMDs that use the shared pipes, for each that the script has.
  /// Those that were not traced are taken to do the same as the others.
  double untracedFactor() const;

  const DispatchProfile &Profile;
  const Limits Peaks;
  /// The cycles of a replay that changes nothing, and the timing of its steps.
  int64_t ReplayedCycles = 0;
  Buffer<StepTiming> Timings;

private:
  /// The factor from a gain in the script to a gain in the slice.
  std::optional<double> weightOf(const Scenario &Changes) const;
  /// Replays \p Changes, with the time that results multiplied by \p Factor.
  GainRange estimate(const Scenario &Changes, double Weight, double Factor,
                     double MinGain) const;

  std::optional<Script> Traced;
};

/// The instructions that a replay covers unless the user says otherwise.
constexpr size_t DefaultReplayedEvents = 1 << 17;

/// Adds all that a Forecaster needs of the profile.
ProfileOptions &requireForecast(const ViewContext &Context,
                                size_t Events = DefaultReplayedEvents);
/// The views of one dispatch share it.
const Forecaster &forecasterIn(const ViewContext &Context);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REPLAY_FORECAST_H
