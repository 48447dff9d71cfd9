//===- EngineProfiler.cpp - Profiles the waves of one engine --------------===//

#include "TraceAnalysis/Stalls/EngineProfiler.h"

using namespace llvm;
using namespace sqtt;

/// Returns the record's index in the table of InstInfo.
static uint32_t rowOf(Instruction Record) {
  auto Kind = static_cast<uint32_t>(Record.category());
  static_assert(int(Category::Next) == 8 && int(Category::Immed) == 9);
  return Record.code() ? CategoryCount + 2 * Record.code() + (Kind / 2 == 4)
                       : Kind;
}

EngineProfiler::EngineProfiler(DispatchProfile &Result, std::mutex &Lock,
                               SliceFilter Filter)
    : Result(Result), Options(Result.Options), Lock(Lock),
      Filter(std::move(Filter)) {}

void EngineProfiler::onHeader(const TraceHeader &NewHeader) {
  Header = NewHeader;
  while (Timelines.size() < RunningSince.size())
    Timelines.emplace_back(Options.TheSlice,
                           hasFeature(NewHeader.Format, Feature::MatrixQueue));
  if (Options.TrackWaits)
    Waits = std::make_unique<WaitTracker>(*Result.Model, NewHeader.Format);
}

void EngineProfiler::onClockPairs(Batch<ClockPair> Records) {
  for (const ClockPair &Reading : Records)
    Clock.add(Reading);
}

void EngineProfiler::onChange(const WaveChange &Change) {
  const Place &Placement = Change.Where;
  if (Change.What != WaveChange::Start || !isTraced(Header, Placement))
    return;
  std::map<uint8_t, int64_t> &Slots =
      RunningSince[Placement.Simd % RunningSince.size()];
  if (Options.Decode.includesKernel(Result.Model->capture(), Change.Entry))
    Slots[Placement.Slot] = Change.Time;
  else
    Slots.erase(Placement.Slot);
}

int64_t EngineProfiler::horizon(unsigned Simd) const {
  int64_t Earliest = INT64_MAX;
  for (const auto &SlotAndStart : RunningSince[Simd])
    Earliest = std::min(Earliest, SlotAndStart.second);
  return Earliest;
}

void EngineProfiler::describeRow(uint32_t Row, const Wave &W,
                                 Instruction Record) {
  IsDescribed[Row] = true;
  InstInfo &Info = Rows[Row];
  Info.TokenCategory = Record.category();
  Info.Inst = Record.code() ? Result.Model->at(W.pcOf(Record)) : nullptr;
  if (!Info.Inst) {
    Info.ChangesLoops = true;
    Info.UsesCounters = Info.TokenCategory != Category::Context;
    return;
  }
  const StaticInstruction &Inst = *Info.Inst;
  Info.Kind = Inst.Kind;
  Info.InnermostLoop = Inst.loop();
  Info.ChangesLoops =
      (Info.InnermostLoop && Info.InnermostLoop->Header == Inst.Index) ||
      is_contained({InstClass::DirectCall, InstClass::IndirectCall,
                    InstClass::IndirectJump},
                   Inst.Class);
  Info.UsesCounters =
      !Inst.Counters.Raises.empty() || !Inst.Counters.Waits.empty();
  if (Inst.Matrix && Info.TokenCategory == Category::Valu)
    Info.MatrixCycles = Inst.Matrix->Cycles;
  // A memory instruction also stalls on its queue, which is reported apart.
  if (Options.TrackWaits && Inst.Kind <= InstKind::Scalar)
    Info.Producer = Result.Model->producerOf(Inst);
}

template <bool IsSliced>
void EngineProfiler::makeEvents(const Wave &W, const uint8_t *NextInSlice,
                                std::vector<IssueEvent> &Events) {
  constexpr unsigned PassiveCategories = 1U << unsigned(Category::Immed) |
                                         1U << unsigned(Category::Message) |
                                         1U << unsigned(Category::Context);
  Events.resize(W.Instructions.size());
  IssueEvent *Next = Events.data();
  uint64_t Cycles = 0;
  forEachSpan(W, [&](Instruction Record, int64_t IdleStart, int64_t Start,
                     int64_t Issued, int64_t End) {
    uint32_t Row = rowOf(Record);
    if (__builtin_expect(!IsDescribed[Row], 0))
      describeRow(Row, W, Record);
    bool IsInSlice = !IsSliced || *NextInSlice++;
    if (IsInSlice) {
      Costs[Row] += {1, uint64_t(End - Issued), uint64_t(Issued - Start),
                     uint64_t(Start - IdleStart)};
      Cycles += End - IdleStart;
    }
    Issued =
        PassiveCategories >> unsigned(Record.category()) & 1 ? End : Issued;
    *Next++ = {W.Begin + Issued, uint32_t(End - Issued), Row, IsInSlice};
  });
  constexpr size_t MaxFirstWaves = 1024;
  if (Cycles)
    WaveCycles.add(Cycles);
  if (Cycles && Options.TrackVariance && FirstWaves.size() < MaxFirstWaves)
    FirstWaves.emplace_back(W.Begin, Cycles);
  // The last instruction lasts to the wave's end, and keeps nothing busy
  // meanwhile.
  if (int64_t Waited =
          int64_t(Events.back().Busy) - W.Instructions.back().duration();
      Waited > 0) {
    Events.back().Issue += Waited;
    Events.back().Busy -= Waited;
  }
  // On gfx10 the token marks the start of a wait, so the waiting shows as idle
  // time of the next instruction. Move it back to the wait.
  if (!hasFeature(Header.Format, Feature::WaitTokenAtStart))
    return;
  for (size_t Index = 1; Index < Events.size(); ++Index)
    if (IssueEvent &Previous = Events[Index - 1];
        Rows[Previous.Row].Kind == InstKind::Wait)
      Previous.Issue = std::clamp(W.timeOf(W.Instructions[Index]),
                                  Previous.Issue, Events[Index].Issue);
}

/// Maps both rows of an instruction to the first.
static uint32_t firstRowOf(uint32_t Row) {
  return Row < CategoryCount ? 0 : Row - (Row - CategoryCount) % 2;
}

void EngineProfiler::addSquares(const WaveEvents &Wave) {
  CyclesInWave.resize(Rows.size());
  SumsOfSquares.resize(Rows.size());
  for (auto [Index, Event] : enumerate(Wave.Events))
    CyclesInWave[firstRowOf(Event.Row)] +=
        Event.InSlice ? Event.end() - Wave.startOf(Index) : 0;
  for (const IssueEvent &Event : Wave.Events) {
    __uint128_t Cycles = std::exchange(CyclesInWave[firstRowOf(Event.Row)], 0);
    SumsOfSquares[firstRowOf(Event.Row)] += Cycles * Cycles;
  }
}

void EngineProfiler::onNumberedWave(Wave &W, uint64_t Number) {
  unsigned Simd = W.Where.Simd % RunningSince.size();
  RunningSince[Simd].erase(W.Where.Slot);
  if (W.Instructions.empty() || !W.Code)
    return;
  size_t Size = CategoryCount + 2 * W.Code->size();
  Rows.resize(Size);
  IsDescribed.resize(Size);
  Costs.resize(Size);
  Exposures.resize(Size);

  if (!Options.needsEvents())
    return chargeRecords(W, [&](Instruction Record) -> Cost & {
      uint32_t Row = rowOf(Record);
      if (__builtin_expect(!IsDescribed[Row], 0))
        describeRow(Row, W, Record);
      return Costs[Row];
    });
  WaveEvents Events{W.Where, W.By, W.Begin, W.HasEnd, {}, W.Gaps};
  if (Options.TheSlice.isWhole())
    makeEvents<false>(W, nullptr, Events.Events);
  else
    makeEvents<true>(W, Filter.select(W, Number).data(), Events.Events);
  if (Options.TrackVariance)
    addSquares(Events);
  if (Options.TrackLoops)
    Loops.add(Events, Rows.data());
  if (Waits)
    Waits->add(Events, Rows);
  if (Options.TrackBarriers) {
    Barriers.add(Events, Rows.data());
    Barriers.advance(
        std::min({horizon(0), horizon(1), horizon(2), horizon(3)}));
  }
  if (Options.TrackExposure && Options.TheSlice.hasSimd(Simd)) {
    Timelines[Simd].add(std::move(Events));
    Timelines[Simd].advance(horizon(Simd), Rows.data(), Exposures.data());
  }
}

void EngineProfiler::mergeRows() {
  for (auto [Row, Info] : enumerate(Rows)) {
    if (!Costs[Row].Hits)
      continue;
    InstructionProfile *Profile =
        &Result.Instructions[Info.Inst ? Info.Inst->Where : Pc()];
    Profile->Inst = Info.Inst;
    if (Options.TrackVariance)
      Profile->SumOfSquares += std::exchange(SumsOfSquares[firstRowOf(Row)], 0);
    CostAndExposure Sum{Costs[Row], Exposures[Row]};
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
  for (const SimdTimeline &Timeline : Timelines) {
    Result.Simds.Count += Timeline.Totals.Count;
    Result.Simds.EmptyCycles += Timeline.Totals.EmptyCycles;
    Result.Simds.OverlappedAccesses += Timeline.Totals.OverlappedAccesses;
  }
  for (const auto &[TheLoop, Tally] : Loops.Tallies)
    if (Tally.Waves)
      Result.Loops.try_emplace(TheLoop->Where, TheLoop, LoopTally())
          .first->second.second.merge(Tally);
  for (const auto &[PC, Tally] : Barriers.Tallies)
    Result.Barriers[PC].merge(Tally);
  if (!Waits)
    return;
  for (const auto &[PC, Tally] : Waits->Tallies)
    Result.Waits[PC].merge(Tally);
  for (const RegisterStall &Stall : Waits->RegisterStalls)
    if (Stall.Hits) {
      RegisterStall &Sum = Result.RegisterStalls[Stall.Consumer->Where];
      Sum = {Stall.Producer, Stall.Consumer, Sum.Hits + Stall.Hits,
             Sum.Cycles + Stall.Cycles};
    }
}

void EngineProfiler::finish(const EngineInfo &, const CodeTable *) {
  for (SimdTimeline &Timeline : Timelines)
    Timeline.advance(INT64_MAX, Rows.data(), Exposures.data());
  Barriers.advance(INT64_MAX);
  {
    std::scoped_lock Guard(Lock);
    Result.WaveCycles += WaveCycles;
    mergeRows();
    mergeTrackers();
  }
  Loops = {};
  Barriers = {};
  Waits.reset();
}
