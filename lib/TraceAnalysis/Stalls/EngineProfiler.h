//===- EngineProfiler.h - Profiles the waves of one engine ------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_ENGINEPROFILER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_ENGINEPROFILER_H

#include "TraceAnalysis/Core/ChunkPipeline.h"
#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "TraceAnalysis/Stalls/EventMaker.h"
#include "TraceAnalysis/Stalls/VarianceTracker.h"
#include "TraceAnalysis/Timeline/EngineClock.h"

namespace sqtt {

/// Gives the events of one engine's waves to the trackers. It holds an event
/// only until the watermark has passed it.
class EngineProfiler final : public EngineConsumer {
public:
  /// When the engine is finished, its totals are added to \p Result under \p
  /// Lock. They are all integers, so the order of the engines does not matter.
  /// With \p HasOwnThread, it works while the engine's thread decodes on.
  EngineProfiler(DispatchProfile &Result, std::mutex &Lock, SliceFilter Filter,
                 bool HasOwnThread);

  std::vector<std::pair<int64_t, uint64_t>> FirstWaves;
  EngineClock Clock;
  /// If this is set before decoding, the engine may supply the profile's
  /// recording.
  std::optional<UnitRecorder> Recorder;

private:
  void onHeader(const TraceHeader &NewHeader) override;
  void onClockPairs(Batch<ClockPair> Records) override;
  void onChunk(const WaveChunk &Chunk) override;
  void onWatermark(int64_t Time) override;
  void finish(const EngineInfo &Engine, const CodeTable *Code) override;

  struct RunningWave {
    /// A SimdTimeline shares this, and may need it after the wave has ended.
    std::shared_ptr<WaveEvents> Recent;
    /// Its cycles in the slice. With TrackVariance, they are also counted by
    /// the first of an instruction's two rows, and those rows are listed.
    uint64_t Cycles = 0;
    std::vector<uint64_t> CyclesByRow;
    std::vector<uint32_t> RowsWithCycles;
  };
  /// All that is needed only while the engine is decoded.
  struct Trackers {
    Trackers(DispatchProfile &Result, TraceFormat Format);

    EventMaker Maker;
    std::array<RunningWave, WaveChunk::MaxInFlight> Waves;
    std::vector<SimdTimeline> Timelines;
    LoopTracker Loops;
    WaitTracker Waits;
    BarrierTracker Barriers;
    VarianceTracker Variance;
    /// These are indexed by IssueEvent::row().
    std::vector<Exposure> Exposures;
    std::vector<__uint128_t> SumsOfSquares;
  };

  void track(const WaveChunk &Chunk);
  void advance(int64_t Watermark);
  void countCycles(RunningWave &Running, const NewEvents &Added);
  void finishWave(RunningWave &Running, unsigned Simd);
  void mergeRows();
  void mergeTrackers();

  DispatchProfile &Result;
  const ProfileOptions &Options;
  std::mutex &Lock;
  SliceFilter Filter;
  TraceHeader Header;
  Moments WaveCycles;
  std::unique_ptr<Trackers> Active;
  const bool HasOwnThread;
  std::unique_ptr<ChunkPipeline> Pipeline;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_ENGINEPROFILER_H
