//===- LaunchRules.cpp - Advice on the launch as a whole ------------------===//

#include "TraceAnalysis/Advice/Adviser.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace sqtt;

/// Advice about the launch needs a larger share than other advice, because its
/// gain is less certain.
constexpr double MinLaunchShare = 2 * MinShareForAdvice,
                 MinGapShare = 5 * MinShareForAdvice, LaunchReach = 0.3;

ColdFetches sqtt::findColdFetches(const Adviser &Ctx) {
  const Script *Traced = Ctx.Replays.script();
  if (!Traced)
    return {};
  std::map<Pc, ColdFetch> ByPc;
  for (const Script::Step &Executed : Traced->Steps)
    if (Executed.IsColdFetch) {
      ColdFetch &Fetch = ByPc[Traced->instOf(Executed)->Where];
      ++Fetch.Waves;
      Fetch.WaveCycles += Executed.Delay;
    }
  // The other traced units are taken to have waited as the replayed one did.
  double Units = double(Ctx.Profile.WaveCycles.Sum) /
                 double(Ctx.Profile.RecordedUnitCycles);
  ColdFetches Result;
  for (auto [Where, Fetch] : ByPc) {
    const InstructionProfile &Row = Ctx.Profile.at(Where);
    Fetch.Exposed = std::min(Row.Exposed.Waiting,
                             uint64_t(Units * double(Fetch.WaveCycles)));
    if (Fetch.Exposed)
      Result[&Row] = Fetch;
  }
  return Result;
}

/// Whether most of the code that ran repeats, opcode for opcode, a stretch at a
/// lower address. An unrolled loop does.
static bool repeatsItself(const DispatchProfile &Profile) {
  constexpr size_t StretchLength = 8;
  std::vector<StringRef> Opcodes;
  for (const InstructionProfile &Row : make_second_range(Profile.Instructions))
    if (Row.Inst)
      Opcodes.push_back(Row.Inst->mnemonic());
  DenseSet<ArrayRef<StringRef>> Stretches;
  size_t Repeats = 0;
  for (size_t Begin = 0; Begin + StretchLength <= Opcodes.size(); ++Begin)
    if (!Stretches.insert(ArrayRef(Opcodes).slice(Begin, StretchLength)).second)
      ++Repeats;
  return 2 * Repeats > Opcodes.size();
}

void sqtt::adviseOnColdFetch(Adviser &Ctx) {
  ColdFetches Fetches = findColdFetches(Ctx);
  if (Fetches.empty())
    return;
  const Script &Traced = *Ctx.Replays.script();
  LostCycles Lost;
  uint64_t AfterEntry = 0;
  const StaticInstruction *Entry = Traced.instOf(Traced.Steps[0]);
  for (auto [Row, Fetch] : Fetches) {
    Lost.add(*Row, Fetch.Exposed, Fetch.Exposed);
    AfterEntry += Row->Inst == Entry ? 0 : Fetch.Exposed;
  }
  // No change to a kernel saves the fetch of its first instruction.
  if (double(AfterEntry) < MinLaunchShare * double(Ctx.Profile.simdCycles()))
    return;
  bool IsUnrolled = repeatsItself(Ctx.Profile);
  Trial Tried{{},
              IsUnrolled ? 0.5 * double(AfterEntry) / double(Lost.Exposed) : 0};
  Tried.Changes.IsWarm = true;
  Advice *Added =
      Ctx.offer(Ctx.weigh("warm_up", Lost, Tried), "The first fetch of code");
  if (!Added)
    return;
  const ColdFetch &Worst = Fetches[Lost.Worst];
  Added->Facts.Count = Lost.Rows.size();
  Added->Facts.StallCycles = Worst.WaveCycles / Worst.Waves;
  Added->Evidence = formatv(
      "The instruction cache was cold at {0}. At {1}, a wave idled {2}.",
      counted(Lost.Rows.size(), "place"), Ctx.describe(*Added->Inst),
      counted(*Added->Facts.StallCycles, "cycle"));
  if (double Matrix = Ctx.Replays.Peaks.Whole[Pipe::Matrix].Share.value_or(0);
      Matrix >= MinGapShare) {
    Added->Facts.UnitShare = Matrix / (1 - Added->MaxGain);
    Added->Evidence += formatv(" Once warm, the matrix pipe would be up to "
                               "{0:P0} busy.",
                               *Added->Facts.UnitShare);
  }
  Added->Suggestion =
      IsUnrolled ? "Give each launch more work, since it pays this only once. "
                   "The code repeats itself, so less unrolling would save all "
                   "but the first fetch."
                 : "Give each launch more work, since it pays this only once. "
                   "To judge the code itself, trace a longer run.";
}

/// The share of all SIMDs' cycles that come after their last waves.
static double emptyShare(const OccupancyProfile &Launch) {
  double Empty = 0;
  for (const EngineOccupancy &Engine : Launch.Engines)
    Empty += Engine.Tail ? Engine.Tail->EmptySimdCycles +
                               double(Launch.Span - Engine.Span) * Engine.Simds
                         : 0;
  return Empty / (double(Launch.Span) * Launch.Simds);
}

void sqtt::adviseOnTail(Adviser &Ctx) {
  const OccupancyProfile *Launch = Ctx.launch();
  const DispatchInfo &Info = Ctx.Profile.Info;
  if (!Launch || !Launch->Span || Info.IsIncomplete ||
      Info.Kernels.size() != 1 || !Launch->Lifetimes.Cycles.count())
    return;
  // SIMDs end apart even if they have equal work: by the spread of their
  // starts, and by the luck of their last waves with memory.
  const Distribution &Lifetimes = Launch->Lifetimes.Cycles;
  bool IsUneven = Lifetimes.percentile(90) >= 2 * Lifetimes.percentile(10),
       HasLastRound = Launch->Rounds > 1.0;
  double Share = std::min(emptyShare(*Launch),
                          double(Launch->TailLoss) / double(Launch->Span));
  if (Share < MinLaunchShare || (!IsUneven && !HasLastRound))
    return;
  Advice Measured;
  Measured.Change = "balance_grid";
  Measured.MaxGain = std::min(Share, Ctx.Replays.Peaks.Whole.headroom());
  GainRange Gain = Ctx.Replays.gainOfFilling(Share).cappedAt(Measured.MaxGain);
  Measured.Gain = {LaunchReach * Gain.Low, Gain.High};
  Measured.Facts.UnitShare = 1 - Share;
  Measured.Evidence =
      HasLastRound
          ? formatv("The grid fills the units {0:f2} times, so the last round "
                    "leaves some empty.",
                    Launch ? Launch->Rounds.value_or(0) : 0)
                .str()
          : formatv("A tenth of the waves take under {0:N} cycles, and a tenth "
                    "over {1:N}.",
                    Lifetimes.percentile(10), Lifetimes.percentile(90))
                .str();
  Measured.Suggestion =
      HasLastRound
          ? "Choose a number of workgroups that fills every CU a whole "
            "number of times, or share out the last round, as stream-K "
            "does."
          : "Give the workgroups equal work, or split the longest.";
  Ctx.offer(
      Measured,
      formatv("SIMDs that have run out of waves are {0:P0} of the dispatch",
              Share));
}

/// The share of the SIMDs' cycles that is latency in \p Region, which another
/// wave could fill.
static double latencyShare(const Adviser &Ctx, const RegionSummary &Region) {
  double Cycles = 0;
  for (const InstructionProfile *Row : Region.Instructions)
    if (is_contained(
            {"memory_wait", "lds_wait", "scalar_wait", "barrier", "stall"},
            waitingCause(Ctx.Profile, *Row)) ||
        Ctx.Profile.RegisterStalls.count(Row->Inst->Where))
      Cycles += double(Row->Exposed.Waiting);
  return Cycles / double(Ctx.Profile.simdCycles());
}

/// Weighs running \p Region with \p Factor times the waves. The estimate is for
/// at most twice as many.
static Advice weighMoreWaves(const Adviser &Ctx, StringRef Change,
                             const RegionSummary &Region, double Factor) {
  Trial Tried{{}, LaunchReach};
  Tried.Changes.Copies = 2;
  Advice Weighed = Ctx.weigh(Change, {}, Tried);
  double Most = std::min(Ctx.gapShare(), 1 - 1 / Factor),
         Part = std::min(2 * (1 - 1 / Factor), 1.0) *
                double(Region.SimdCycles) / double(Ctx.Profile.simdCycles());
  GainRange Gain = Weighed.Gain.value_or(GainRange());
  Weighed.Gain = GainRange{Part * Gain.Low, Part * Gain.High}.cappedAt(Most);
  Weighed.MaxGain = std::min(Most, Ctx.Replays.Peaks.Whole.headroom());
  Weighed.Raises = Advice::Burst;
  return Weighed;
}

void sqtt::adviseOnGrid(Adviser &Ctx) {
  constexpr double MaxRounds = 0.5;
  const OccupancyProfile *Launch = Ctx.launch();
  const LoopSummary *Main = mainLoop(Ctx.Profile, Ctx.Loops);
  // Without a loop to divide, more waves would have nothing to do.
  if (!Launch || !Launch->Rounds || *Launch->Rounds > MaxRounds || !Main ||
      !Main->Tally->LaterIterations.count() ||
      latencyShare(Ctx, *Main) < MinGapShare)
    return;
  Advice Weighed =
      weighMoreWaves(Ctx, "larger_grid", *Main, 1 / *Launch->Rounds);
  Weighed.Lowers = Advice::WorkOfWave;
  Weighed.Facts.Waves = Ctx.Profile.Info.peakWavesPerSimd();
  Weighed.Facts.NextWaves = Launch->Limit;
  Weighed.Evidence =
      formatv("A SIMD had at most {0}, and has room for {1}.",
              counted(*Weighed.Facts.Waves, "wave"), Launch->Limit.value_or(0));
  Weighed.Suggestion = "Divide the main loop among more workgroups, as split-K "
                       "does. The gain is that of twice as many.";
  Ctx.offer(Weighed, formatv("The grid is too small to hide latency: a SIMD "
                             "runs nothing in {0:P0} of the cycles",
                             Ctx.gapShare()));
}

// A larger saving means other tiles, and so another kernel than the traced one.
void sqtt::adviseOnOccupancy(Adviser &Ctx) {
  constexpr unsigned MaxWaves = 4, MaxPartSaved = 8;
  const OccupancyProfile *Launch = Ctx.launch();
  if (!Launch || !Launch->ResourceLimits || !(Launch->Rounds > 1.0))
    return;
  const OccupancyLimit &Room = *Launch->ResourceLimits;
  if (!Room.NextWaves || !isAdjustable(Room.LimitedBy) ||
      Room.Waves > MaxWaves ||
      Ctx.Profile.Info.peakWavesPerSimd() < Room.Waves ||
      any_of(Room.Resources, [](const ResourceLimit &Limit) {
        return (Limit.Used - Limit.NextStepBudget.value_or(Limit.Used)) *
                   MaxPartSaved >
               Limit.Used;
      }))
    return;
  RegionSummary Kernel = summarizeKernel(Ctx.Profile);
  if (latencyShare(Ctx, Kernel) < MinGapShare)
    return;
  Advice Weighed = weighMoreWaves(Ctx, "more_waves", Kernel,
                                  std::min(double(*Room.NextWaves) / Room.Waves,
                                           Launch->Rounds.value_or(1)));
  Weighed.Lowers = Advice::Storage;
  Weighed.Facts.Waves = Room.Waves;
  Weighed.Facts.NextWaves = Room.NextWaves;
  Weighed.Evidence = Launch->NextStep + ".";
  Weighed.Suggestion =
      Room.LimitedBy == Resource::Lds
          ? "Save that much, by less padding or by reusing a buffer."
          : "Ask the compiler for that many waves, with waves_per_eu or "
            "__launch_bounds__, and check that it does not spill.";
  Ctx.offer(Weighed,
            formatv("A SIMD holds only {0}, and runs nothing in {1:P0} of the "
                    "cycles",
                    counted(Room.Waves, "wave"), Ctx.gapShare()));
}
