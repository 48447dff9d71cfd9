//===- TimelineRecorder.h - The timeline of one engine ----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINERECORDER_H
#define SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINERECORDER_H

#include "TraceAnalysis/Core/WaveSpool.h"
#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Regions/LabelPaths.h"
#include "TraceAnalysis/Timeline/TimeAxis.h"
#include "TraceAnalysis/Timeline/Timeline.h"
#include "llvm/ADT/DenseSet.h"
#include <bitset>

namespace sqtt {

/// An engine's share of TimelineOptions.
struct TimelineBudget {
  std::bitset<256> Units;
  uint64_t Waves = 0, Instructions = 0, Marks = 0, SampleCycles = 1;
  /// The waves that were asked for, by Wave::Offset, and the number of marks
  /// that are reserved for them.
  llvm::DenseSet<uint64_t> DetailedWaves;
  uint64_t DetailedMarks = 0;
  /// The runs of static scopes and regions.
  uint64_t LabelRuns = 0;
};

class TimelineRecorder final : public MarkerReader,
                               private LabelPaths::Listener {
public:
  TimelineRecorder(Capture &TheCapture, size_t Engine,
                   const DispatchProfile &Profile,
                   const TimelineOptions &Options, TimelineBudget Budget,
                   CounterTally Counters, CodeLabeller &Labeller);

  /// The caller must fill in its knots.
  EngineTimeline Result;
  EngineClock Clock{TimeAxis::MinReadingSpacing};
  CounterTally Counters;

private:
  using Slot = std::tuple<uint8_t, uint8_t, uint8_t>;
  static Slot slotOf(Place Placement) {
    return {Placement.Cu, Placement.Simd, Placement.Slot};
  }
  static constexpr size_t Unrecorded = SIZE_MAX;

  bool hasRoomForWave() const { return Result.Waves.size() < Budget.Waves; }
  WaveDetail detailOf(const WaveInfo &) override {
    return hasRoomForWave() ? WaveDetail::Pcs : WaveDetail::Totals;
  }
  void onChunk(const WaveChunk &Chunk) override;
  void onRunBegin(const WaveChunk &Chunk, uint32_t Node, int64_t Time, uint32_t,
                  const LabelUse &) override;
  void onRunEnd(const WaveChunk &Chunk, uint32_t Node, int64_t Time,
                const LabelUse &) override;
  void onTracedWave(const TracedWave &W) override;
  void onOccupancy(Batch<Occupancy> Records) override;
  void onCounters(Batch<CounterSample> Records) override;
  void onClockPairs(Batch<ClockPair> Records) override;
  void onWaveBegin(const MarkerWave &W) override;
  void onMarkers(Batch<DecodedMarker> Markers) override;
  void onWaveEnd(const MarkerWave &W) override;
  void finish(const EngineInfo &Info, const CodeTable *Code) override;

  uint32_t rowOf(const TracedWave &W, Instruction Record);
  size_t takeInstructionBudget(const TracedWave &W);
  /// Returns the new mark's index, or Unrecorded.
  size_t addMark(const DecodedMarker &Marker, int64_t Time);

  const DispatchProfile &Profile;
  const TimelineOptions &Options;
  TimelineBudget Budget;
  WaveSpool Unfinished;
  bool HasKeptInstructions = false;
  llvm::DenseMap<uint32_t, uint32_t> Rows;

  /// The waves that the occupancy records describe, and the index of the one
  /// that is running in each slot.
  std::vector<TimelineWave> OccupancyWaves;
  std::map<Slot, size_t> Running;

  struct OpenScopes {
    std::vector<size_t> Marks;
    int64_t LastTime = 0;
  };
  /// This is indexed by MarkerWave::Index.
  std::vector<OpenScopes> Scopes;
  /// The index of each marker's name. Address records are not shown, and have
  /// none.
  std::map<std::pair<const FuncmapMarker *, uint32_t>, std::optional<uint32_t>>
      Names;
  uint64_t SharedMarks = 0, UntracedUnitMarks = 0;

  LabelPaths Paths;
  std::vector<TimelineMark> LabelRuns;
  /// By WaveChunk::Index, the runs that have begun, as indices in LabelRuns.
  std::array<std::vector<size_t>, WaveChunk::MaxInFlight> OpenRuns;
  std::map<const CodeLabel *, uint32_t> LabelNames;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINERECORDER_H
