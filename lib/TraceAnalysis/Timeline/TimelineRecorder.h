//===- TimelineRecorder.h - The timeline of one engine ----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINERECORDER_H
#define SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINERECORDER_H

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Timeline/TimeAxis.h"
#include "TraceAnalysis/Timeline/Timeline.h"
#include "llvm/ADT/DenseSet.h"
#include <bitset>

namespace sqtt {

/// An engine's share of TimelineOptions.
struct TimelineBudget {
  std::bitset<256> Units;
  uint64_t Waves = 0, Steps = 0, Marks = 0, SampleCycles = 1;
  /// The waves that were asked for, as Wave::Offset, and their own marks.
  llvm::DenseSet<uint64_t> Chosen;
  uint64_t ChosenMarks = 0;
};

class TimelineRecorder final : public MarkerReader {
public:
  TimelineRecorder(Capture &TheCapture, size_t Engine,
                   const DispatchProfile &Data, const TimelineOptions &Options,
                   TimelineBudget Budget, CounterTally Counters);

  /// Its knots are left to the caller.
  EngineTimeline Result;
  EngineClock Clock{TimeAxis::LeastSpacing};
  CounterTally Counters;

private:
  using Slot = std::tuple<uint8_t, uint8_t, uint8_t>;
  static Slot slotOf(Place Where) { return {Where.Cu, Where.Simd, Where.Slot}; }
  static constexpr size_t Unrecorded = SIZE_MAX;

  void onHeader(const TraceHeader &Given) override { Header = Given; }
  bool wants(uint64_t) override { return Result.Waves.size() < Budget.Waves; }
  void onNumberedWave(Wave &W, uint64_t Number) override;
  void onOccupancy(Batch<Occupancy> Records) override;
  void onCounters(Batch<CounterSample> Records) override;
  void onClockPairs(Batch<ClockPair> Records) override;
  void onWaveBegin(const MarkerWave &W) override;
  void onMarkers(Batch<DecodedMarker> Markers) override;
  void onWaveEnd(const MarkerWave &W) override;
  void finish(const EngineInfo &Found, const CodeTable *Code) override;

  uint32_t rowOf(const Wave &W, Instruction Record);
  size_t stepsFor(const Wave &W, uint64_t Number);
  /// Returns its index, or Unrecorded.
  size_t addMark(const DecodedMarker &Marker, int64_t Time);

  const DispatchProfile &Data;
  const TimelineOptions &Options;
  TimelineBudget Budget;
  TraceHeader Header;
  bool HasSteps = false;
  llvm::DenseMap<uint32_t, uint32_t> Rows;

  /// The waves as occupancy records tell them, and those not yet ended.
  std::vector<TimelineWave> Lives;
  std::map<Slot, size_t> Running;
  std::map<Pc, bool> Included;

  struct OpenScopes {
    std::vector<size_t> Marks;
    int64_t Done = 0;
  };
  /// By MarkerWave::Index.
  std::vector<OpenScopes> Scopes;
  /// Absent for the markers of address records, which are not shown.
  std::map<std::pair<const FuncmapMarker *, uint32_t>, std::optional<uint32_t>>
      Names;
  uint64_t MarksShared = 0, MarksElsewhere = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINERECORDER_H
