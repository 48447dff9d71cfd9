//===- EngineProfiler.h - One engine's share of a profile -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_ENGINEPROFILER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_ENGINEPROFILER_H

#include "TraceAnalysis/Markers/ScopeRanges.h"
#include "TraceAnalysis/Occupancy/OccupancyCounter.h"
#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "TraceAnalysis/Stalls/HiddenLatency.h"
#include "TraceAnalysis/Timeline/EngineClock.h"

namespace sqtt {

/// Turns waves into steps for the trackers. It holds a wave only until all that
/// overlap it have ended.
class EngineProfiler final : public EngineConsumer, private WordConsumer {
public:
  /// It adds to \p Result, under \p Lock, when the engine is finished. All is
  /// whole numbers, so the order of the engines does not matter.
  EngineProfiler(DispatchProfile &Result, std::mutex &Lock, ScopeRanges Scopes);

  std::optional<OccupancyCounter> Occupancy;
  std::vector<std::pair<int64_t, uint64_t>> FirstWaves;
  EngineClock Clock;

private:
  void onHeader(const TraceHeader &Own) override;
  void onOccupancy(Batch<sqtt::Occupancy> Records) override;
  void onDispatch(const Dispatch &Record) override;
  void onClockPairs(Batch<ClockPair> Records) override;
  void onOtherSimd(Batch<OtherSimdInstruction> Records) override;
  void onNumberedWave(Wave &W, uint64_t Number) override;
  void finish(const EngineInfo &Engine, const CodeTable *Code) override;
  WordConsumer *words() override { return this; }
  void onWords(Batch<ShaderData>) override {}
  void onChange(const WaveChange &Change) override;
  void onEarlierObject(const LoadedObject &) override {}

  void describeRow(uint32_t Row, const Wave &W, Instruction Record);
  void select(const Wave &W, uint64_t Number);
  template <bool IsSliced>
  void makeSteps(const Wave &W, std::vector<IssueEvent> &Steps);
  void addSpreads(const WaveEvents &Wave);
  int64_t horizon(unsigned Simd) const;
  void mergeRows();
  void mergeTrackers();

  DispatchProfile &Result;
  const ProfileOptions &Options;
  std::mutex &Lock;
  ScopeRanges Scopes;
  TraceHeader Header;

  /// These go by Step::Row. A row is described when a record first has it.
  std::vector<InstInfo> Rows;
  std::vector<uint8_t> IsDescribed;
  std::vector<Cost> Costs;
  std::vector<Exposure> Exposures;
  /// By the instruction's first row.
  std::vector<uint64_t> InWave;
  std::vector<__uint128_t> Squares;
  /// For each record of the current wave, if there is a slice.
  std::vector<uint8_t> Counts;
  Moments WaveCycles;

  /// By SIMD and slot: when its wave started, until that is handed on.
  std::array<std::map<uint8_t, int64_t>, 4> Running;
  std::vector<SimdTimeline> Timelines;
  HiddenLatency Hidden;
  LoopTracker Loops;
  std::unique_ptr<WaitTracker> Waits;
  BarrierTracker Barriers;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_ENGINEPROFILER_H
