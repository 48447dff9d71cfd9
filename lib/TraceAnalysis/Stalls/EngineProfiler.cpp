//===- EngineProfiler.cpp - Profiles the waves of one engine --------------===//

#include "TraceAnalysis/Stalls/EngineProfiler.h"

using namespace llvm;
using namespace sqtt;

EngineProfiler::EngineProfiler(DispatchProfile &Result, std::mutex &Lock,
                               SliceFilter Filter, bool HasOwnThread)
    : Result(Result), Options(Result.Options), Lock(Lock),
      Filter(std::move(Filter)), HasOwnThread(HasOwnThread) {}

EngineProfiler::Trackers::Trackers(DispatchProfile &Result, TraceFormat Format)
    : Maker(*Result.Model, Format, Result.Options.TrackWaits),
      Waits(*Result.Model, Format), Barriers(Format),
      Variance(Result.Model->capture()) {
  while (Timelines.size() < VarianceTracker::Simds)
    Timelines.emplace_back(Result.Options.TheSlice,
                           hasFeature(Format, Feature::MatrixQueue));
}

void EngineProfiler::onHeader(const TraceHeader &NewHeader) {
  Header = NewHeader;
  Active = std::make_unique<Trackers>(Result, Header.Format);
  if (HasOwnThread)
    Pipeline = std::make_unique<ChunkPipeline>(
        [this](const WaveChunk &Chunk) { track(Chunk); },
        [this](int64_t Watermark) { advance(Watermark); });
}

void EngineProfiler::onChunk(const WaveChunk &Chunk) {
  if (Pipeline)
    Pipeline->add(Chunk);
  else
    track(Chunk);
}

void EngineProfiler::onWatermark(int64_t Time) {
  if (Pipeline)
    Pipeline->addWatermark(Time);
  else if (Active)
    advance(Time);
}

void EngineProfiler::onClockPairs(Batch<ClockPair> Records) {
  for (const ClockPair &Reading : Records)
    Clock.add(Reading);
}

void EngineProfiler::countCycles(RunningWave &Running, const NewEvents &Added) {
  const WaveEvents &Wave = Added.Wave;
  if (Options.TheSlice.isWhole() && !Options.TrackVariance) {
    Running.Cycles += Wave.Events.back().end() - Wave.startOf(Added.First);
    return;
  }
  Running.CyclesByRow.resize(Options.TrackVariance ? Active->Maker.Rows.size()
                                                   : 0);
  for (size_t Index = Added.First; Index < Wave.Events.size(); ++Index) {
    IssueEvent Event = Wave.Events[Index];
    uint64_t Cycles = Event.isInSlice() ? Event.end() - Wave.startOf(Index) : 0;
    Running.Cycles += Cycles;
    if (!Options.TrackVariance || !Cycles)
      continue;
    uint32_t Row = EventMaker::firstRowOf(Event.row());
    if (!Running.CyclesByRow[Row])
      Running.RowsWithCycles.push_back(Row);
    Running.CyclesByRow[Row] += Cycles;
  }
}

void EngineProfiler::finishWave(RunningWave &Running, unsigned Simd) {
  constexpr size_t MaxFirstWaves = 1024;
  uint64_t Cycles = std::exchange(Running.Cycles, 0);
  if (Cycles)
    WaveCycles.add(Cycles);
  if (Cycles && Options.TrackVariance && FirstWaves.size() < MaxFirstWaves)
    FirstWaves.emplace_back(Running.Recent->Begin, Cycles);
  if (Cycles && Options.TrackVariance)
    Active->Variance.addWave(Simd, Running.RowsWithCycles, Running.CyclesByRow,
                             Active->Maker.Rows);
  for (uint32_t Row : Running.RowsWithCycles) {
    __uint128_t InRow = std::exchange(Running.CyclesByRow[Row], 0);
    Active->SumsOfSquares[Row] += InRow * InRow;
  }
  Running.RowsWithCycles.clear();
  Running.Recent.reset();
}

void EngineProfiler::track(const WaveChunk &Chunk) {
  if (Chunk.isFirst() && Chunk.Instructions.empty())
    return;
  if (!Options.needsEvents())
    return Active->Maker.charge(Chunk);
  RunningWave &Running = Active->Waves[Chunk.Index];
  if (Chunk.isFirst())
    Running.Recent = std::make_shared<WaveEvents>();
  WaveEvents &Wave = *Running.Recent;
  NewEvents Added = Active->Maker.makeEvents(
      Chunk, Options.TheSlice.isWhole() ? nullptr : Filter.select(Chunk).data(),
      Wave);
  ArrayRef<InstInfo> Rows = Active->Maker.Rows;
  Active->Exposures.resize(Rows.size());
  Active->SumsOfSquares.resize(Options.TrackVariance ? Rows.size() : 0);

  countCycles(Running, Added);
  if (Recorder)
    Recorder->add(Added);
  if (Options.TrackLoops)
    Active->Loops.add(Added, Rows.data());
  if (Options.TrackWaits)
    Active->Waits.add(Added, Rows);
  if (Options.TrackBarriers)
    Active->Barriers.add(Added, Rows.data());
  unsigned Simd = Chunk.Where.Simd % Active->Timelines.size();
  if (!Options.TrackExposure || !Options.TheSlice.hasSimd(Simd))
    Wave.dropFront(Wave.Events.size() -
                   std::min(Wave.Events.size(), WaveEvents::History));
  else if (Chunk.isFirst())
    Active->Timelines[Simd].add(Running.Recent, Chunk.NotBefore);
  if (Chunk.IsLast)
    finishWave(Running, Simd);
}

void EngineProfiler::advance(int64_t Watermark) {
  ArrayRef<InstInfo> Rows = Active->Maker.Rows;
  for (auto [Simd, Timeline] : enumerate(Active->Timelines))
    Timeline.advance(Watermark, Rows.data(),
                     Options.TrackVariance
                         ? Active->Variance.exposuresOf(Simd, Rows.size())
                         : Active->Exposures.data());
  Active->Barriers.advance(Watermark);
}

void EngineProfiler::mergeRows() {
  const std::vector<Cost> &Costs = Active->Maker.Costs;
  Active->Exposures.resize(Costs.size());
  for (auto [Row, Info] : enumerate(Active->Maker.Rows)) {
    if (!Costs[Row].Hits)
      continue;
    InstructionProfile *Profile =
        &Result.Instructions[Info.Inst ? Info.Inst->Where : Pc()];
    Profile->Inst = Info.Inst;
    if (Options.TrackVariance)
      Profile->SumOfSquares +=
          std::exchange(Active->SumsOfSquares[EventMaker::firstRowOf(Row)], 0);
    CostAndExposure Sum{Costs[Row], Active->Exposures[Row]};
    *Profile += Sum;
    Result.Total += Sum;
    Result.Categories[categoryName(Info.TokenCategory,
                                   Info.Inst ? Info.Inst->Class
                                             : InstClass::Unknown)] += Sum;
    bool IsArrival = hasFeature(Header.Format, Feature::BarrierRecordPair) &&
                     Info.Kind == InstKind::Barrier &&
                     Info.TokenCategory == Category::Message;
    Profile->Executions += IsArrival ? 0 : Sum.WaveCost.Hits;
    Profile->Taken += Info.Inst && Info.TokenCategory == Category::Jump
                          ? Sum.WaveCost.Hits
                          : 0;
  }
}

void EngineProfiler::mergeTrackers() {
  for (const SimdTimeline &Timeline : Active->Timelines) {
    Result.Simds.Count += Timeline.Totals.Count;
    Result.Simds.EmptyCycles += Timeline.Totals.EmptyCycles;
    Result.Simds.OverlappedAccesses += Timeline.Totals.OverlappedAccesses;
  }
  for (const auto &[TheLoop, Tally] : Active->Loops.Tallies)
    if (Tally.Waves)
      Result.Loops.try_emplace(TheLoop->Where, TheLoop, LoopTally())
          .first->second.second.merge(Tally);
  for (const auto &[PC, Tally] : Active->Barriers.Tallies)
    Result.Barriers[PC].merge(Tally);
  for (const auto &[PC, Tally] : Active->Waits.Tallies)
    Result.Waits[PC].merge(Tally);
  for (const RegisterStall &Stall : Active->Waits.RegisterStalls)
    if (Stall.Hits) {
      RegisterStall &Sum = Result.RegisterStalls[Stall.Consumer->Where];
      Sum = {Stall.Producer, Stall.Consumer, Sum.Hits + Stall.Hits,
             Sum.Cycles + Stall.Cycles};
    }
}

void EngineProfiler::finish(const EngineInfo &Engine, const CodeTable *) {
  if (!Active)
    return;
  Pipeline.reset();
  advance(INT64_MAX);
  std::scoped_lock Guard(Lock);
  Result.WaveCycles += WaveCycles;
  if (Options.TrackVariance)
    Active->Variance.merge(Result, Engine.Number, Active->Maker.Rows,
                           Active->Timelines, Active->Exposures);
  mergeRows();
  mergeTrackers();
  if (Recorder && std::pair(WaveCycles.Sum, Result.Recording.Engine) >
                      std::pair(Result.RecordedUnitCycles, Engine.Number)) {
    Result.Recording = Recorder->finish(Engine.Number, Active->Maker.Rows);
    Result.RecordedUnitCycles = WaveCycles.Sum;
  }
  Recorder.reset();
  Active.reset();
}
