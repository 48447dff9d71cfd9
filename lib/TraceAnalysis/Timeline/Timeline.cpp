//===- Timeline.cpp - Every wave in its slot, over time -------------------===//

#include "TraceAnalysis/Timeline/Timeline.h"
#include "TraceAnalysis/Timeline/TimelineRecorder.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

static uint64_t shareOf(uint64_t Budget, uint64_t Part, uint64_t Whole) {
  return Whole ? uint64_t(__uint128_t(Budget) * Part / Whole) : Budget;
}

/// Whole units, so that what is shown runs to the dispatch's end. The traced
/// one comes first, and is kept even if it does not fit.
static std::bitset<256> unitsWithin(const EngineInfo &Engine, uint64_t Room) {
  std::bitset<256> Units;
  const std::map<uint8_t, uint64_t> &Starts = Engine.Occupancy.StartsByCu;
  if (Starts.empty())
    return Units.set();
  uint8_t First = Engine.Trace.Header.value_or(TraceHeader())
                      .TracedCu.value_or(Starts.begin()->first);
  Units.set(First);
  uint64_t Used = Starts.count(First) ? Starts.at(First) : 0;
  for (auto [Unit, Count] : Starts)
    if (Unit != First && (Used + Count <= Room || !Used)) {
      Units.set(Unit);
      Used += Count;
    }
  return Units;
}

static std::vector<TimelineBudget> budgetsOf(const DispatchInfo &Info,
                                             const TimelineOptions &Options) {
  // Closer samples would take more room than the instructions.
  constexpr uint64_t Densest = 16;
  auto IsChosen = [&](const EngineInfo &Engine) {
    return !Options.InFull ||
           any_of(*Options.InFull, [&](const WaveRange &Own) {
             return Own.contains(Engine.Number, Own.First);
           });
  };
  auto WavesOf = [](const WaveCounts &Own) {
    return std::max(Own.Seen, Own.Traced + Own.Silent);
  };
  uint64_t Waves = 0, Words = 0, Chosen = 0, StepsLeft = Options.Steps;
  for (const EngineInfo &Engine : Info.Engines) {
    Waves += WavesOf(Engine.Waves);
    Words += Engine.ShaderWords;
    Chosen += IsChosen(Engine) ? Engine.Waves.Instructions : 0;
  }
  std::vector<TimelineBudget> Budgets;
  for (const EngineInfo &Engine : Info.Engines) {
    TimelineBudget &Own = Budgets.emplace_back();
    Own.Waves = shareOf(Options.Waves, WavesOf(Engine.Waves), Waves);
    Own.Units = unitsWithin(Engine, Own.Waves);
    Own.Marks = shareOf(Options.Marks, Engine.ShaderWords, Words);
    Own.SampleCycles =
        std::max(Info.Waves.Cycles / (Options.Samples + 1) + 1, Densest);
    if (Options.InFull) {
      Own.Steps = shareOf(Options.Steps, Engine.Waves.Instructions, Chosen);
    } else if (StepsLeft == Options.Steps ||
               Engine.Waves.Instructions <= StepsLeft) {
      Own.Steps = std::min(StepsLeft, Engine.Waves.Instructions);
      StepsLeft -= Own.Steps;
    }
  }
  return Budgets;
}

namespace {
/// A wave's markers come before its number is known, so this takes a pass.
struct ChosenWaveFinder final : EngineConsumer {
  ChosenWaveFinder(ArrayRef<WaveRange> Ranges, unsigned Engine)
      : Ranges(Ranges), Engine(Engine) {}
  bool wants(uint64_t Number) override {
    return any_of(Ranges, [&](const WaveRange &Own) {
      return Own.contains(Engine, Number);
    });
  }
  bool wantsPcs() override { return false; }
  void onNumberedWave(Wave &W, uint64_t) override { Offsets.insert(W.Offset); }

  ArrayRef<WaveRange> Ranges;
  unsigned Engine;
  DenseSet<uint64_t> Offsets;
};
} // namespace

static void reserveMarks(Capture &TheCapture, const DispatchProfile &Data,
                         const TimelineOptions &Options,
                         MutableArrayRef<TimelineBudget> Budgets) {
  uint64_t Words = 0, Waves = 0;
  for (const EngineInfo &Engine : Data.Info.Engines)
    Words += Engine.ShaderWords;
  if (!Options.InFull || Words <= Options.Marks / 2)
    return;
  std::deque<ChosenWaveFinder> Finders;
  for (const EngineInfo &Engine : Data.Info.Engines)
    Finders.emplace_back(*Options.InFull, Engine.Number);
  decodeDispatch(
      TheCapture, Data.Options.Waves,
      [&](size_t Engine) -> EngineConsumer & { return Finders[Engine]; });
  for (const ChosenWaveFinder &Own : Finders)
    Waves += Own.Offsets.size();
  for (auto [Budget, Own] : zip(Budgets, Finders)) {
    Budget.ChosenMarks = shareOf(Options.Marks, Own.Offsets.size(), Waves);
    Budget.Chosen = std::move(Own.Offsets);
  }
}

static std::pair<int64_t, int64_t> extentOf(const EngineTimeline &Engine) {
  int64_t Begin = INT64_MAX, End = INT64_MIN;
  for (const TimelineWave &Own : Engine.Waves) {
    Begin = std::min(Begin, Own.Begin);
    End = std::max(End, Own.End);
  }
  return {Begin, std::max(End, Begin + 1)};
}

/// \p Indices are those of the timeline's engines in the capture.
static void placeOnAxis(Timeline &Result, const TimeAxis &Times,
                        ArrayRef<size_t> Indices) {
  if (Indices.size() > 1)
    Result.Axis = Times.isRealTime() ? Timeline::Axes::Aligned
                                     : Timeline::Axes::Unaligned;
  if (Result.Axis != Timeline::Axes::Aligned) {
    for (EngineTimeline &Engine : Result.Engines) {
      auto [Begin, End] = extentOf(Engine);
      int64_t Origin = Result.Axis == Timeline::Axes::Own ? 0 : Begin;
      Engine.Knots = {{Begin, double(Begin - Origin)},
                      {End, double(End - Origin)}};
    }
    return;
  }
  Result.AxisNotes = Times.Notes;
  erase_if(Result.AxisNotes, [](const Diagnostic &Own) {
    return Own.Kind == "assumed_frequency";
  });
  // A clock may idle far slower or faster than it runs waves, so the axis has
  // the mean rate of the time in which they ran.
  double Earliest = std::numeric_limits<double>::max(), Counted = 0, Passed = 0;
  for (auto [Engine, Index] : zip(Result.Engines, Indices)) {
    auto [Begin, End] = extentOf(Engine);
    Earliest = std::min(Earliest, Times.meanCycles(Index, Begin));
    Counted += double(End - Begin);
    Passed += Times.meanCycles(Index, End) - Times.meanCycles(Index, Begin);
  }
  double Scale = Passed > 0 ? Counted / Passed : 1;
  for (auto [Engine, Index] : zip(Result.Engines, Indices)) {
    auto [Begin, End] = extentOf(Engine);
    std::set<int64_t> Cycles = {Begin, End};
    for (ClockPair Reading : Times.clock(Index).readings())
      Cycles.insert(std::clamp(Reading.Time, Begin, End));
    for (int64_t Cycle : Cycles)
      Engine.Knots.emplace_back(
          Cycle, Scale * (Times.meanCycles(Index, Cycle) - Earliest));
  }
}

Timeline sqtt::recordTimeline(Capture &TheCapture, const DispatchProfile &Data,
                              const TimelineOptions &Options) {
  static const OccupancyProfile None;
  const OccupancyProfile &Full = Data.Occupancy ? *Data.Occupancy : None;
  Timeline Result;
  std::deque<TimelineRecorder> Recorders;
  std::vector<TimelineBudget> Budgets = budgetsOf(Data.Info, Options);
  reserveMarks(TheCapture, Data, Options, Budgets);
  for (auto [Index, Budget] : enumerate(Budgets)) {
    unsigned Number = Data.Info.Engines[Index].Number;
    auto Own = find_if(Full.Engines, [&](const EngineOccupancy &Each) {
      return Each.Number == Number;
    });
    Recorders.emplace_back(
        TheCapture, Index, Data, Options, Budget,
        CounterTally(Full, Own == Full.Engines.end() ? nullptr : &*Own));
    Result.SampleCycles = Budget.SampleCycles;
  }
  decodeDispatch(
      TheCapture, Data.Options.Waves,
      [&](size_t Engine) -> EngineConsumer & { return Recorders[Engine]; });

  std::vector<EngineClock> Clocks;
  std::vector<size_t> Indices;
  std::vector<CounterTally *> Counters;
  for (auto [Index, Own, Found] : enumerate(Recorders, Data.Info.Engines)) {
    Counters.push_back(&Own.Counters);
    Clocks.push_back(std::move(Own.Clock));
    if (Found.Waves.Seen > Own.Result.Waves.size() &&
        Data.Info.Waves.Seen > Options.Waves)
      Result.WavesLeftOut += Found.Waves.Seen - Own.Result.Waves.size();
    if (Own.Result.Waves.empty())
      continue;
    Indices.push_back(Index);
    Result.Engines.push_back(std::move(Own.Result));
  }
  placeOnAxis(Result,
              TimeAxis(Data.Info, std::move(Clocks), /*InCycles=*/false),
              Indices);
  Result.Counters = CounterTally::merge(Counters);
  return Result;
}
