//===- Forecast.cpp - What a change to a kernel would gain ----------------===//

#include "TraceAnalysis/Replay/Forecast.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace sqtt;

Forecaster::Forecaster(const DispatchProfile &Profile, const LimitFlags &Flags)
    : Profile(Profile), Peaks(Profile, Flags) {
  if (!Profile.hasCode() || Profile.Recording.Waves.empty())
    return;
  ReplayedCycles = replay(Traced.emplace(Profile), {}, &Timings).value_or(0);
  if (!ReplayedCycles)
    Traced.reset();
}

double Forecaster::untracedFactor() const {
  std::set<unsigned> Simds;
  for (const RecordedWave &Wave : Profile.Recording.Waves)
    Simds.insert(Wave.Info.Where.Simd);
  return std::max(Peaks.SharingSimds / double(Simds.size()), 1.0);
}

// A script may hold only the start of the trace, and it holds whatever ran
// beside a scope. So the changed loops may count for more or less in it.
std::optional<double> Forecaster::weightOf(const Scenario &Changes) const {
  bool HasScope = !Profile.Options.TheSlice.Scope.empty();
  if (!Profile.Recording.IsCut && !HasScope)
    return 1;
  SmallPtrSet<const Loop *, 4> Loops;
  for (Pc Where : make_first_range(Changes.Edits))
    if (const StaticInstruction *Inst = Profile.at(Where).Inst)
      Loops.insert(Inst->loop());
  auto IsChanged = [&](const StaticInstruction *Inst) {
    return Inst && Profile.at(Inst->Where).WaveCost.Hits &&
           (Changes.Edits.empty() || Loops.contains(Inst->loop()));
  };
  std::vector<double> CyclesByRow(script()->Rows.size());
  for (auto [Executed, Timing] : zip(script()->Steps, Timings))
    CyclesByRow[Executed.Row] += double(Timing.Cycles);
  double All = 0, InScript = 0, InProfile = 0;
  for (auto [Row, Cycles] : zip(script()->Rows, CyclesByRow)) {
    All += Cycles;
    InScript += IsChanged(Row.Inst) ? Cycles : 0;
  }
  if (InScript == 0)
    return std::nullopt;
  // Code is fetched only once, however long the trace goes on.
  if (Changes.IsWarm)
    return All / std::max(double(Profile.RecordedUnitCycles), InScript);
  if (Changes.Edits.empty())
    return 1;
  for (const InstructionProfile &Row : make_second_range(Profile.Instructions))
    InProfile += IsChanged(Row.Inst) ? double(Row.WaveCost.cycles()) : 0;
  return InProfile / double(Profile.Total.WaveCost.cycles()) * All / InScript;
}

/// A kernel that runs faster loads device memory more, and so lengthens its own
/// latency. Memory is taken to be a simple queue, whose latency goes with
/// 1 / (1 - Load). Returns the time at which the two agree. \p Time is that at
/// the traced latency, and \p Slope its growth with the factor on the latency.
/// Both are shares of the traced time.
static double settleWithMemory(double Time, double Slope, double Load) {
  if (Time >= 1 || Slope <= 0 || Load <= 0)
    return Time;
  double TooShort = std::max(Time, Load), TooLong = 1;
  for (unsigned Halvings = 0; Halvings < 24; ++Halvings) {
    double Middle = (TooShort + TooLong) / 2,
           Latency = (1 - Load) / (1 - Load / Middle);
    (Time + Slope * (Latency - 1) > Middle ? TooShort : TooLong) = Middle;
  }
  return TooLong;
}

std::optional<GainRange> Forecaster::gainOf(const Scenario &Changes,
                                            double MinGain) const {
  std::optional<double> Weight = script() ? weightOf(Changes) : std::nullopt;
  if (!Weight)
    return std::nullopt;
  return estimate(Changes, *Weight, 1, MinGain);
}

GainRange Forecaster::gainOfFilling(double EmptyShare) const {
  return script() ? estimate({}, 1, 1 - EmptyShare, 0)
                  : GainRange{EmptyShare, EmptyShare};
}

GainRange Forecaster::estimate(const Scenario &Changes, double Weight,
                               double Factor, double MinGain) const {
  auto TimeOf = [&](const Scenario &Tried) {
    double Unchanged = double(ReplayedCycles) * Tried.Copies;
    std::optional<int64_t> Cycles =
        Tried.isEmpty() ? ReplayedCycles : replay(*script(), Tried);
    return Cycles ? Factor * (1 - Weight * (1 - double(*Cycles) / Unchanged))
                  : 1;
  };
  double Time = std::max(TimeOf(Changes), 0.0), Slope = 0;
  // Below this load, the latency hardly depends on it.
  constexpr double MinLoad = 0.05, Longer = 1.5;
  // If caches evidently serve the kernel, nothing is known of the load.
  double Load = std::min(Peaks.Whole.memory().Share.value_or(
                             Peaks.Whole.MemoryDemand > 1 ? 0.5 : 0),
                         0.99);
  if (Load >= MinLoad && Time < 1 - MinGain && Changes.MemoryLatency == 1) {
    Scenario Loaded = Changes;
    Loaded.MemoryLatency = Longer;
    Slope = (TimeOf(Loaded) - Time) / (Longer - 1);
  }
  // At best, caches serve half of the bytes.
  return GainRange{
      1 - settleWithMemory(Time, Slope, Load),
      1 - settleWithMemory(Time, Slope, Peaks.Flags.Bytes ? Load : Load / 2)};
}

namespace {
/// It reads nothing of the trace itself, and only keeps the Forecaster.
struct ForecastAnalysis final : Analysis, private EngineConsumer {
  using Analysis::Analysis;

  EngineConsumer &addEngine(size_t) override { return *this; }
  void finish(const DispatchInfo &) override {
    Result = std::make_unique<Forecaster>(profileOf(Analyses), Flags);
  }

  LimitFlags Flags;
  std::unique_ptr<Forecaster> Result;

private:
  using EngineConsumer::finish;
  WaveDetail detailOf(const WaveInfo &) override { return WaveDetail::Totals; }
};
} // namespace

ProfileOptions &sqtt::requireForecast(const ViewContext &Context,
                                      size_t Events) {
  ProfileOptions &Profile = requireProfile(Context.Analyses);
  Profile.TrackLoops = Profile.TrackWaits = Profile.TrackOccupancy = true;
  Profile.RecordedEvents = std::max(Profile.RecordedEvents, Events);
  requireOccupancy(Context.Analyses);
  Context.Analyses.require<ForecastAnalysis>().Flags = LimitFlags::of(Context);
  return Profile;
}

const Forecaster &sqtt::forecasterIn(const ViewContext &Context) {
  return *Context.Analyses.get<ForecastAnalysis>().Result;
}
