//===- EngineProfiler.h - Profiles the waves of one engine ------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_ENGINEPROFILER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_ENGINEPROFILER_H

#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "TraceAnalysis/Timeline/EngineClock.h"

namespace sqtt {

/// Turns waves into issue events for the trackers. It holds a wave only until
/// all waves that overlap it have ended.
class EngineProfiler final : public EngineConsumer, private WordConsumer {
public:
  /// When the engine is finished, its totals are added to \p Result under \p
  /// Lock. They are all integers, so the order of the engines does not matter.
  EngineProfiler(DispatchProfile &Result, std::mutex &Lock, SliceFilter Filter);

  std::vector<std::pair<int64_t, uint64_t>> FirstWaves;
  EngineClock Clock;

private:
  void onHeader(const TraceHeader &NewHeader) override;
  void onClockPairs(Batch<ClockPair> Records) override;
  void onNumberedWave(Wave &W, uint64_t Number) override;
  void finish(const EngineInfo &Engine, const CodeTable *Code) override;
  WordConsumer *wordConsumer() override { return this; }
  void onWords(Batch<ShaderData>) override {}
  void onChange(const WaveChange &Change) override;
  void onEarlierObject(const LoadedObject &) override {}

  void describeRow(uint32_t Row, const Wave &W, Instruction Record);
  template <bool IsSliced>
  void makeEvents(const Wave &W, const uint8_t *NextInSlice,
                  std::vector<IssueEvent> &Events);
  void addSquares(const WaveEvents &Wave);
  int64_t horizon(unsigned Simd) const;
  void mergeRows();
  void mergeTrackers();

  DispatchProfile &Result;
  const ProfileOptions &Options;
  std::mutex &Lock;
  SliceFilter Filter;
  TraceHeader Header;

  /// These are indexed by IssueEvent::Row. A row is described when the first
  /// record uses it.
  std::vector<InstInfo> Rows;
  std::vector<uint8_t> IsDescribed;
  std::vector<Cost> Costs;
  std::vector<Exposure> Exposures;
  /// These are indexed by the first of an instruction's two rows.
  std::vector<uint64_t> CyclesInWave;
  std::vector<__uint128_t> SumsOfSquares;
  Moments WaveCycles;

  /// The start times of the waves that have not been delivered yet, by SIMD and
  /// slot.
  std::array<std::map<uint8_t, int64_t>, 4> RunningSince;
  std::vector<SimdTimeline> Timelines;
  LoopTracker Loops;
  std::unique_ptr<WaitTracker> Waits;
  BarrierTracker Barriers;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_ENGINEPROFILER_H
