//===- EngineProfiler.cpp - One engine's share of a profile ---------------===//

#include "TraceAnalysis/Stalls/EngineProfiler.h"

using namespace llvm;
using namespace sqtt;

static uint32_t rowOf(Instruction Record) {
  auto Kind = static_cast<uint32_t>(Record.category());
  static_assert(int(Category::Next) == 8 && int(Category::Immed) == 9);
  return Record.code() ? CategoryCount + 2 * Record.code() + (Kind / 2 == 4)
                       : Kind;
}

EngineProfiler::EngineProfiler(DispatchProfile &Result, std::mutex &Lock,
                               ScopeRanges Scopes)
    : Result(Result), Options(Result.Options), Lock(Lock),
      Scopes(std::move(Scopes)) {
  if (Options.Occupancy)
    Occupancy.emplace(Result.Model->capture(), Options.Waves, Options.Part);
}

void EngineProfiler::onHeader(const TraceHeader &Own) {
  Header = Own;
  while (Timelines.size() < Running.size())
    Timelines.emplace_back(Options.Part, Own.Format != TraceFormat::Gfx9);
  if (Options.Waits)
    Waits = std::make_unique<WaitTracker>(*Result.Model, Own.Format);
  if (Occupancy)
    Occupancy->onHeader(Own);
}

void EngineProfiler::onOccupancy(Batch<sqtt::Occupancy> Records) {
  if (Occupancy)
    Occupancy->onOccupancy(Records);
}

void EngineProfiler::onDispatch(const Dispatch &Record) {
  if (Occupancy)
    Occupancy->onDispatch(Record);
}

void EngineProfiler::onClockPairs(Batch<ClockPair> Records) {
  for (const ClockPair &Own : Records)
    Clock.add(Own);
}

void EngineProfiler::onOtherSimd(Batch<OtherSimdInstruction> Records) {
  if (Options.ExposedAsAmd)
    for (const OtherSimdInstruction &Own : Records)
      Hidden.add(Own);
}

void EngineProfiler::onChange(const WaveChange &Change) {
  const Place &At = Change.Where;
  if (Change.What != WaveChange::Start || Header.TracedCu != At.Cu ||
      !(Header.TracedSimds >> At.Simd & 1))
    return;
  std::map<uint8_t, int64_t> &Slots = Running[At.Simd % Running.size()];
  if (Options.Waves.includes(Result.Model->capture(), Change.Entry))
    Slots[At.Slot] = Change.Time;
  else
    Slots.erase(At.Slot);
}

int64_t EngineProfiler::horizon(unsigned Simd) const {
  int64_t Earliest = INT64_MAX;
  for (const auto &Each : Running[Simd])
    Earliest = std::min(Earliest, Each.second);
  return Earliest;
}

void EngineProfiler::describeRow(uint32_t Row, const Wave &W,
                                 Instruction Record) {
  IsDescribed[Row] = true;
  InstInfo &Own = Rows[Row];
  Own.TokenCategory = Record.category();
  Own.Code = Record.code() ? Result.Model->at(W.pcOf(Record)) : nullptr;
  if (!Own.Code) {
    Own.ChangesLoops = true;
    Own.UsesCounters = Own.TokenCategory != Category::Context;
    return;
  }
  const StaticInstruction &Code = *Own.Code;
  Own.Kind = Code.Kind;
  Own.In = Code.loop();
  Own.ChangesLoops =
      (Own.In && Own.In->Header == Code.Index) ||
      is_contained({InstClass::DirectCall, InstClass::IndirectCall,
                    InstClass::IndirectJump},
                   Code.Class);
  Own.UsesCounters =
      !Code.Counters.Raises.empty() || !Code.Counters.Waits.empty();
  if (Code.Matrix && Own.TokenCategory == Category::Valu)
    Own.MatrixCycles = Code.Matrix->Cycles;
  // A memory instruction also stalls on its queue, which is reported apart.
  if (Options.Waits && Code.Kind <= InstKind::Scalar)
    Own.Producer = Result.Model->producerOf(Code);
}

/// A wave's n-th `s_ttracedata` sent its n-th word.
void EngineProfiler::select(const Wave &W, uint64_t Number) {
  const Slice &Part = Options.Part;
  bool IsChosen = Part.Simd.value_or(W.Where.Simd) == W.Where.Simd &&
                  Part.Wave.value_or(Number) == Number;
  auto Found = Scopes.find(W.Offset);
  ArrayRef<uint64_t> Changes =
      Found == Scopes.end() ? ArrayRef<uint64_t>() : ArrayRef(Found->second);
  bool IsInside = Part.Scope.empty();
  uint64_t Sent = 0;
  Counts.clear();
  for (Instruction Record : W.Instructions) {
    int64_t Time = W.timeOf(Record);
    Counts.push_back(IsChosen && IsInside && Time >= Part.From &&
                     Time < Part.To);
    if (Changes.empty())
      continue;
    uint32_t Row = rowOf(Record);
    if (!IsDescribed[Row])
      describeRow(Row, W, Record);
    if (!Rows[Row].Code ||
        !StringRef(Rows[Row].Code->Text).starts_with("s_ttracedata"))
      continue;
    for (; !Changes.empty() && Changes.front() == Sent;
         Changes = Changes.drop_front())
      IsInside = !IsInside;
    ++Sent;
  }
}

template <bool IsSliced>
void EngineProfiler::makeSteps(const Wave &W, std::vector<IssueEvent> &Steps) {
  constexpr unsigned Passive = 1U << unsigned(Category::Immed) |
                               1U << unsigned(Category::Message) |
                               1U << unsigned(Category::Context);
  Steps.resize(W.Instructions.size());
  IssueEvent *Next = Steps.data();
  const uint8_t *Counted = Counts.data();
  uint64_t Cycles = 0;
  forEachSpan(W, [&](Instruction Record, int64_t Before, int64_t Start,
                     int64_t Issued, int64_t End) {
    uint32_t Row = rowOf(Record);
    if (__builtin_expect(!IsDescribed[Row], 0))
      describeRow(Row, W, Record);
    bool IsCounted = !IsSliced || *Counted++;
    if (IsCounted) {
      Costs[Row] += {1, uint64_t(End - Issued), uint64_t(Issued - Start),
                     uint64_t(Start - Before)};
      Cycles += End - Before;
    }
    Issued = Passive >> unsigned(Record.category()) & 1 ? End : Issued;
    *Next++ = {W.Begin + Issued, uint32_t(End - Issued), Row, IsCounted};
  });
  constexpr size_t MostFirstWaves = 1024;
  if (Cycles)
    WaveCycles.add(Cycles);
  if (Cycles && Options.Spreads && FirstWaves.size() < MostFirstWaves)
    FirstWaves.emplace_back(W.Begin, Cycles);
  // The last instruction lasts to the wave's end, and keeps nothing busy
  // meanwhile.
  if (int64_t Waited =
          int64_t(Steps.back().Busy) - W.Instructions.back().duration();
      Waited > 0) {
    Steps.back().Issue += Waited;
    Steps.back().Busy -= Waited;
  }
  // gfx10's token marks the start of a wait, and the next instruction idles.
  for (size_t Index = 1;
       Header.Format == TraceFormat::Gfx10 && Index < Steps.size(); ++Index)
    if (IssueEvent &Before = Steps[Index - 1];
        Rows[Before.Row].Kind == InstKind::Wait)
      Before.Issue = std::clamp(W.timeOf(W.Instructions[Index]), Before.Issue,
                                Steps[Index].Issue);
}

/// An instruction's two rows count as one here.
static uint32_t firstRowOf(uint32_t Row) {
  return Row < CategoryCount ? 0 : Row - (Row - CategoryCount) % 2;
}

void EngineProfiler::addSpreads(const WaveEvents &Wave) {
  InWave.resize(Rows.size());
  Squares.resize(Rows.size());
  for (auto [Index, Own] : enumerate(Wave.Steps))
    InWave[firstRowOf(Own.Row)] +=
        Own.Counts ? Own.end() - Wave.startOf(Index) : 0;
  for (const IssueEvent &Own : Wave.Steps) {
    __uint128_t Cycles = std::exchange(InWave[firstRowOf(Own.Row)], 0);
    Squares[firstRowOf(Own.Row)] += Cycles * Cycles;
  }
}

void EngineProfiler::onNumberedWave(Wave &W, uint64_t Number) {
  unsigned Simd = W.Where.Simd % Running.size();
  Running[Simd].erase(W.Where.Slot);
  if (W.Instructions.empty() || !W.Code)
    return;
  size_t Size = CategoryCount + 2 * W.Code->size();
  Rows.resize(Size);
  IsDescribed.resize(Size);
  Costs.resize(Size);
  Exposures.resize(Size);

  if (!Options.needsSteps())
    return chargeRecords(W, [&](Instruction Record) -> Cost & {
      uint32_t Row = rowOf(Record);
      if (__builtin_expect(!IsDescribed[Row], 0))
        describeRow(Row, W, Record);
      return Costs[Row];
    });
  WaveEvents Own{W.Where, W.By, W.Begin, W.HasEnd, {}, W.Gaps};
  if (Options.Part.isWhole()) {
    makeSteps<false>(W, Own.Steps);
  } else {
    select(W, Number);
    makeSteps<true>(W, Own.Steps);
  }
  if (Options.Spreads)
    addSpreads(Own);
  if (Options.Loops)
    Loops.add(Own, Rows.data());
  if (Waits)
    Waits->add(Own, Rows);
  if (Options.Barriers) {
    Barriers.add(Own, Rows.data());
    Barriers.advance(
        std::min({horizon(0), horizon(1), horizon(2), horizon(3)}));
  }
  if (Options.ExposedAsAmd) {
    Hidden.add(W, Own);
  } else if (Options.Exposed && Options.Part.Simd.value_or(Simd) == Simd) {
    Timelines[Simd].add(std::move(Own));
    Timelines[Simd].advance(horizon(Simd), Rows.data(), Exposures.data());
  }
}

void EngineProfiler::mergeRows() {
  for (auto [Row, Info] : enumerate(Rows)) {
    if (!Costs[Row].Hits)
      continue;
    InstructionProfile *Own =
        &Result.Instructions[Info.Code ? Info.Code->Where : Pc()];
    Own->Code = Info.Code;
    if (Options.Spreads)
      Own->Squares += std::exchange(Squares[firstRowOf(Row)], 0);
    CostAndExposure Sum{Costs[Row], Exposures[Row]};
    *Own += Sum;
    Result.Total += Sum;
    Result.Categories[categoryName(Info.TokenCategory,
                                   Info.Code ? Info.Code->Class
                                             : InstClass::Unknown)] += Sum;
    bool IsArrival = Header.Format == TraceFormat::Gfx9 &&
                     Info.Kind == InstKind::Barrier &&
                     Info.TokenCategory == Category::Message;
    Own->Runs += IsArrival ? 0 : Sum.Spent.Hits;
    Own->Taken +=
        Info.Code && Info.TokenCategory == Category::Jump ? Sum.Spent.Hits : 0;
  }
}

void EngineProfiler::mergeTrackers() {
  for (const SimdTimeline &Own : Timelines) {
    Result.Simds.Simds += Own.Totals.Simds;
    Result.Simds.Empty += Own.Totals.Empty;
    Result.Simds.Overlapped += Own.Totals.Overlapped;
  }
  for (const auto &[Of, Tally] : Loops.Tallies)
    if (Tally.Waves)
      Result.Loops.try_emplace(Of->Where, Of, LoopTally())
          .first->second.second.merge(Tally);
  for (const auto &[Where, Tally] : Barriers.Tallies)
    Result.Barriers[Where].merge(Tally);
  if (!Waits)
    return;
  for (const auto &[Where, Tally] : Waits->Tallies)
    Result.Waits[Where].merge(Tally);
  for (const RegisterStall &Own : Waits->Registers)
    if (Own.Hits) {
      RegisterStall &Sum = Result.RegisterStalls[Own.Consumer->Where];
      Sum = {Own.Producer, Own.Consumer, Sum.Hits + Own.Hits,
             Sum.Cycles + Own.Cycles};
    }
}

void EngineProfiler::finish(const EngineInfo &Engine, const CodeTable *Code) {
  if (Occupancy)
    Occupancy->finish(Engine, Code);
  for (SimdTimeline &Own : Timelines)
    Own.advance(INT64_MAX, Rows.data(), Exposures.data());
  Barriers.advance(INT64_MAX);
  uint64_t HiddenCycles = Hidden.charge(Rows.data(), Exposures.data());
  {
    std::scoped_lock Guard(Lock);
    Result.Simds.Empty += HiddenCycles;
    Result.WaveCycles += WaveCycles;
    mergeRows();
    mergeTrackers();
  }
  Loops = {};
  Barriers = {};
  Waits.reset();
}
