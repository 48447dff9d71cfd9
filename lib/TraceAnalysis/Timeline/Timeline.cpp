//===- Timeline.cpp - Every wave in its slot, over time -------------------===//

#include "TraceAnalysis/Timeline/Timeline.h"
#include "TraceAnalysis/Regions/ScopeLabeller.h"
#include "TraceAnalysis/Timeline/TimelineRecorder.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

static uint64_t shareOf(uint64_t Budget, uint64_t Amount, uint64_t Total) {
  return Total ? uint64_t(__uint128_t(Budget) * Amount / Total) : Budget;
}

/// Chooses the units whose waves are kept. Units are kept whole, so that what
/// is shown runs to the dispatch's end. The traced unit is always kept, even if
/// it does not fit.
static std::bitset<256> chooseUnits(const EngineInfo &Engine,
                                    uint64_t MaxWaves) {
  std::bitset<256> Units;
  const std::map<uint8_t, uint64_t> &Starts = Engine.Occupancy.StartsByCu;
  if (Starts.empty())
    return Units.set();
  uint8_t First = Engine.Trace.Header.value_or(TraceHeader())
                      .TracedCu.value_or(Starts.begin()->first);
  Units.set(First);
  uint64_t Used = Starts.count(First) ? Starts.at(First) : 0;
  for (auto [Unit, Count] : Starts)
    if (Unit != First && (Used + Count <= MaxWaves || !Used)) {
      Units.set(Unit);
      Used += Count;
    }
  return Units;
}

static std::vector<TimelineBudget>
divideBudget(const DispatchInfo &Info, const TimelineOptions &Options) {
  // Closer samples would take more room than the instructions.
  constexpr uint64_t MinSampleCycles = 16;
  auto HasDetailedWaves = [&](const EngineInfo &Engine) {
    return !Options.DetailedWaves ||
           any_of(*Options.DetailedWaves, [&](const WaveRange &Range) {
             return Range.contains(Engine.Number, Range.First);
           });
  };
  auto WavesOf = [](const WaveCounts &Counts) {
    return std::max(Counts.Seen, Counts.Traced + Counts.Silent);
  };
  uint64_t Waves = 0, Words = 0, DetailedInstructions = 0,
           InstructionsLeft = Options.MaxInstructions;
  for (const EngineInfo &Engine : Info.Engines) {
    Waves += WavesOf(Engine.Waves);
    Words += Engine.ShaderWords;
    DetailedInstructions +=
        HasDetailedWaves(Engine) ? Engine.Waves.Instructions : 0;
  }
  std::vector<TimelineBudget> Budgets;
  for (const EngineInfo &Engine : Info.Engines) {
    TimelineBudget &Budget = Budgets.emplace_back();
    Budget.Waves = shareOf(Options.MaxWaves, WavesOf(Engine.Waves), Waves);
    Budget.Units = chooseUnits(Engine, Budget.Waves);
    Budget.Marks = shareOf(Options.MaxMarks, Engine.ShaderWords, Words);
    Budget.LabelRuns = shareOf(Options.MaxMarks, Engine.Waves.Instructions,
                               Info.Waves.Instructions);
    Budget.SampleCycles = std::max(
        Info.Waves.Cycles / (Options.MaxSamples + 1) + 1, MinSampleCycles);
    if (Options.DetailedWaves) {
      Budget.Instructions =
          shareOf(Options.MaxInstructions, Engine.Waves.Instructions,
                  DetailedInstructions);
    } else if (InstructionsLeft == Options.MaxInstructions ||
               Engine.Waves.Instructions <= InstructionsLeft) {
      Budget.Instructions =
          std::min(InstructionsLeft, Engine.Waves.Instructions);
      InstructionsLeft -= Budget.Instructions;
    }
  }
  return Budgets;
}

namespace {
/// Finds the offsets of the waves that were asked for. This needs a decode of
/// its own, because a wave's markers arrive before its number is known.
struct ChosenWaveFinder final : EngineConsumer {
  ChosenWaveFinder(ArrayRef<WaveRange> Ranges, unsigned Engine)
      : Ranges(Ranges), Engine(Engine) {}
  WaveDetail detailOf(const WaveInfo &) override { return WaveDetail::Totals; }
  void onTracedWave(const TracedWave &W) override {
    if (any_of(Ranges, [&](const WaveRange &Range) {
          return Range.contains(Engine, W.Number);
        }))
      Offsets.insert(W.Offset);
  }

  ArrayRef<WaveRange> Ranges;
  unsigned Engine;
  DenseSet<uint64_t> Offsets;
};
} // namespace

static void reserveMarks(Capture &TheCapture, const DispatchProfile &Profile,
                         const TimelineOptions &Options,
                         MutableArrayRef<TimelineBudget> Budgets) {
  uint64_t Words = 0, Waves = 0;
  for (const EngineInfo &Engine : Profile.Info.Engines)
    Words += Engine.ShaderWords;
  if (!Options.DetailedWaves || Words <= Options.MaxMarks / 2)
    return;
  std::deque<ChosenWaveFinder> Finders;
  for (const EngineInfo &Engine : Profile.Info.Engines)
    Finders.emplace_back(*Options.DetailedWaves, Engine.Number);
  decodeDispatch(
      TheCapture, Profile.Options.Decode,
      [&](size_t Engine) -> EngineConsumer & { return Finders[Engine]; });
  for (const ChosenWaveFinder &Finder : Finders)
    Waves += Finder.Offsets.size();
  for (auto [Budget, Finder] : zip(Budgets, Finders)) {
    Budget.DetailedMarks =
        shareOf(Options.MaxMarks, Finder.Offsets.size(), Waves);
    Budget.DetailedWaves = std::move(Finder.Offsets);
  }
}

static std::pair<int64_t, int64_t> extentOf(const EngineTimeline &Engine) {
  int64_t Begin = INT64_MAX, End = INT64_MIN;
  for (const TimelineWave &Wave : Engine.Waves) {
    Begin = std::min(Begin, Wave.Begin);
    End = std::max(End, Wave.End);
  }
  return {Begin, std::max(End, Begin + 1)};
}

/// \p Indices are those of the timeline's engines in the capture.
static void placeOnAxis(Timeline &Result, const TimeAxis &Times,
                        ArrayRef<size_t> Indices) {
  if (Indices.size() > 1)
    Result.Axis = Times.isRealTime() ? Timeline::AxisKind::Aligned
                                     : Timeline::AxisKind::Unaligned;
  if (Result.Axis != Timeline::AxisKind::Aligned) {
    for (EngineTimeline &Engine : Result.Engines) {
      auto [Begin, End] = extentOf(Engine);
      int64_t Origin =
          Result.Axis == Timeline::AxisKind::SingleEngine ? 0 : Begin;
      Engine.Knots = {{Begin, double(Begin - Origin)},
                      {End, double(End - Origin)}};
    }
    return;
  }
  Result.AxisNotes = Times.Notes;
  erase_if(Result.AxisNotes, [](const Diagnostic &Diag) {
    return Diag.Kind == "assumed_frequency";
  });
  // A clock may idle far slower or faster than it runs waves, so the axis has
  // the mean rate of the time in which they ran.
  double Earliest = std::numeric_limits<double>::max(), EngineCycles = 0,
         AxisCycles = 0;
  for (auto [Engine, Index] : zip(Result.Engines, Indices)) {
    auto [Begin, End] = extentOf(Engine);
    Earliest = std::min(Earliest, Times.meanCycles(Index, Begin));
    EngineCycles += double(End - Begin);
    AxisCycles += Times.meanCycles(Index, End) - Times.meanCycles(Index, Begin);
  }
  double Scale = AxisCycles > 0 ? EngineCycles / AxisCycles : 1;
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

Timeline sqtt::recordTimeline(Capture &TheCapture,
                              const DispatchProfile &Profile,
                              const TimelineOptions &Options) {
  static const OccupancyProfile NoOccupancy;
  const OccupancyProfile &Occupancy =
      Profile.Occupancy ? *Profile.Occupancy : NoOccupancy;
  Timeline Result;
  ScopeLabeller Labeller(TheCapture, Profile.Options.TheSlice.Regions);
  std::deque<TimelineRecorder> Recorders;
  std::vector<TimelineBudget> Budgets = divideBudget(Profile.Info, Options);
  reserveMarks(TheCapture, Profile, Options, Budgets);
  for (auto [Index, Budget] : enumerate(Budgets)) {
    unsigned Number = Profile.Info.Engines[Index].Number;
    auto It = find_if(Occupancy.Engines, [&](const EngineOccupancy &Engine) {
      return Engine.Number == Number;
    });
    Recorders.emplace_back(
        TheCapture, Index, Profile, Options, Budget,
        CounterTally(Occupancy, It == Occupancy.Engines.end() ? nullptr : &*It),
        Labeller);
    Result.SampleCycles = Budget.SampleCycles;
  }
  decodeDispatch(
      TheCapture, Profile.Options.Decode,
      [&](size_t Engine) -> EngineConsumer & { return Recorders[Engine]; });

  std::vector<EngineClock> Clocks;
  std::vector<size_t> Indices;
  std::vector<CounterTally *> Counters;
  for (auto [Index, Recorder, Info] :
       enumerate(Recorders, Profile.Info.Engines)) {
    Counters.push_back(&Recorder.Counters);
    Clocks.push_back(std::move(Recorder.Clock));
    if (Info.Waves.Seen > Recorder.Result.Waves.size() &&
        Profile.Info.Waves.Seen > Options.MaxWaves)
      Result.DroppedWaves += Info.Waves.Seen - Recorder.Result.Waves.size();
    if (Recorder.Result.Waves.empty())
      continue;
    Indices.push_back(Index);
    Result.Engines.push_back(std::move(Recorder.Result));
  }
  placeOnAxis(Result,
              TimeAxis(Profile.Info, std::move(Clocks), /*InCycles=*/false),
              Indices);
  Result.Counters = CounterTally::merge(Counters);
  return Result;
}
