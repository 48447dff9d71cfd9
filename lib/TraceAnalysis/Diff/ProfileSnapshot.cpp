//===- ProfileSnapshot.cpp - What a comparison keeps of a profile ---------===//

#include "TraceAnalysis/Diff/ProfileSnapshot.h"
#include "TraceAnalysis/Limits/Limits.h"

using namespace llvm;
using namespace sqtt;

static Estimate estimate(const Moments &Samples) {
  return {Samples.mean(), Samples.deviation() /
                              std::sqrt(std::max(double(Samples.Count), 1.0))};
}

/// Estimates the median. Its error comes from the percentiles around it, so a
/// few very long values do not count.
static Estimate estimateMedian(const Distribution &Values) {
  if (!Values.count())
    return {};
  // The rank of the true median has a standard deviation of 50% / sqrt(n).
  double RankError = 50 / std::sqrt(double(Values.count()));
  unsigned Reach = std::min(unsigned(std::ceil(3 * RankError)), 50U);
  uint64_t Low = Reach == 50 ? Values.min() : Values.percentile(50 - Reach);
  return {double(Values.percentile(50)),
          double(Values.percentile(50 + Reach) - Low) / (2 * Reach) *
              RankError};
}

static std::map<std::string, uint64_t> causesOf(const DispatchProfile &Profile,
                                                const SimdSample &Simd) {
  std::map<std::string, uint64_t> Cycles = {{"no_wave", Simd.EmptyCycles}};
  for (const SimdSample::Row &Exposed : Simd.Rows) {
    if (!Profile.hasCode()) {
      Cycles[std::string(Exposed.Category)] += Exposed.Busy + Exposed.Waiting;
      continue;
    }
    const InstructionProfile &Row =
        Profile.at(Exposed.Inst ? Exposed.Inst->Where : Pc());
    Cycles[busyCause(Profile, Row).str()] += Exposed.Busy;
    Cycles[waitingCause(Profile, Row).str()] += Exposed.Waiting;
  }
  return Cycles;
}

/// Exposed cycles belong to SIMDs, so each SIMD is one sample of a cause. Few
/// SIMDs may be traced, so the error is at least the one that follows from how
/// the cause's instructions vary among the waves.
static std::map<std::string, Estimate>
estimateCauses(const DispatchProfile &Profile) {
  uint64_t Waves = Profile.WaveCycles.Count;
  std::map<std::string, Estimate> Causes;
  for (const Cause &TheCause : findCauses(Profile))
    Causes[TheCause.Name].Mean = double(TheCause.Cycles) / double(Waves);

  std::map<std::string, double> AmongSimds, AmongWaves;
  auto Simds = double(Profile.SimdSamples.size());
  for (const SimdSample &Simd : make_second_range(Profile.SimdSamples)) {
    std::map<std::string, uint64_t> Cycles = causesOf(Profile, Simd);
    for (const auto &[Name, OfWave] : Causes) {
      double Residual = double(Cycles[Name]) - OfWave.Mean * double(Simd.Waves);
      AmongSimds[Name] +=
          Residual * Residual * Simds / std::max(Simds - 1, 1.0);
    }
  }
  for (const InstructionProfile &Row :
       make_second_range(Profile.Instructions)) {
    Estimate Cycles =
        estimate({Waves, Row.WaveCost.cycles(), Row.SumOfSquares});
    if (!Row.Inst || Cycles.Mean == 0)
      continue;
    double Relative = Cycles.StandardError / Cycles.Mean;
    AmongWaves[busyCause(Profile, Row).str()] +=
        std::pow(Relative * double(Row.Exposed.Busy), 2);
    AmongWaves[waitingCause(Profile, Row).str()] +=
        std::pow(Relative * double(Row.Exposed.Waiting), 2);
  }
  for (auto &[Name, OfWave] : Causes)
    OfWave.StandardError =
        std::sqrt(std::max(AmongSimds[Name], AmongWaves[Name])) / double(Waves);
  return Causes;
}

using LoopIndexMap = DenseMap<const Loop *, size_t>;

static LoopIndexMap addLoops(const DispatchProfile &Profile,
                             ProfileSnapshot &Result) {
  constexpr size_t MaxLoops = 256;
  std::vector<LoopSummary> Summaries = summarizeLoops(Profile);
  const LoopSummary *Main = mainLoop(Profile, Summaries);
  LoopIndexMap Indices;
  for (const LoopSummary &Summary : ArrayRef(Summaries).take_front(MaxLoops)) {
    auto Iterations = double(Summary.Tally->Iterations);
    if (&Summary == Main) {
      Result.MainLoop = Result.Loops.size();
      Result.WaveWork[WorkUnit::Iteration] = Iterations / double(Result.Waves);
    }
    Indices[Summary.TheLoop] = Result.Loops.size();
    ProfileSnapshot::Loop &Snapshot =
        Result.Loops.emplace_back(ProfileSnapshot::Loop{
            Summary.TheLoop->Where,
            Summary.Line,
            Summary.TheLoop->Depth,
            estimateMedian(Summary.typicalIterations()),
            Iterations / double(Result.Waves),
            double(Summary.Tally->Cycles) / double(Result.Waves),
            Summary.matrixEfficiency(),
            {},
            Iterations > 0 ? WorkAmounts::of(Summary.Instructions,
                                             Profile.WaveSize, Iterations)
                           : WorkAmounts()});
    for (const InstructionProfile *Row : Summary.Instructions)
      if (!Row->Inst->Where.IsPlanted)
        ++Snapshot.Mnemonics[Row->Inst->mnemonic().str()];
  }
  return Indices;
}

static void addInstructionsAndLines(const DispatchProfile &Profile,
                                    const LoopIndexMap &LoopIndices,
                                    ProfileSnapshot &Result) {
  struct LineSum {
    size_t Index = 0;
    uint64_t Cycles = 0;
  };
  std::map<LineKey, LineSum> Sums;
  for (const auto &[PC, Row] : Profile.Instructions) {
    if (!Row.Inst)
      continue;
    ProfileSnapshot::Instruction &Inst =
        Result.Instructions.emplace_back(ProfileSnapshot::Instruction{
            PC,
            Row.Inst->Text,
            Profile.Model->lineOf(PC),
            {},
            {},
            estimate({Result.Waves, Row.WaveCost.cycles(), Row.SumOfSquares})});
    if (auto It = LoopIndices.find(Row.Inst->loop()); It != LoopIndices.end())
      Inst.LoopIndex = It->second;
    SourceFrame Line = chargedLine(Profile.Model->capture(), PC);
    if (Line.File.empty())
      continue;
    auto [It, IsNew] =
        Sums.try_emplace({Line.File, Line.Line}, LineSum{Result.Lines.size()});
    if (IsNew)
      Result.Lines.push_back({std::move(Line), {}});
    Inst.LineIndex = It->second.Index;
    It->second.Cycles += Row.WaveCost.cycles();
  }
  for (const auto &[Key, SumOfSquares] : Profile.LineSquares)
    if (auto It = Sums.find(Key); It != Sums.end())
      Result.Lines[It->second.Index].Cycles =
          estimate({Result.Waves, It->second.Cycles, SumOfSquares});
}

static void addScopes(const ScopeProfile &Marked, ProfileSnapshot &Result) {
  for (const ScopeRow &Row : Marked.Rows) {
    if (!Row.Depth || Row.isPoint())
      continue;
    auto Waves = double(Marked.kernelOf(Row).Node.Count);
    std::vector<StringRef> Path = Marked.pathOf(Row);
    Result.Scopes.push_back({{Path.begin() + 1, Path.end()},
                             Row.IsFromCode,
                             estimateMedian(Row.Node.Cycles),
                             double(Row.Node.Count) / Waves,
                             double(Row.InclusiveCycles) / Waves});
  }
  copy_if(Marked.Info.Diagnostics, std::back_inserter(Result.EmptyRegions),
          [](const Diagnostic &Diag) { return Diag.Kind == "empty_region"; });
}

ProfileSnapshot::ProfileSnapshot(const DispatchProfile &Profile,
                                 const MemoryUse &Memory,
                                 const ScopeProfile &Marked)
    : Info(Profile.Info), TheSlice(Profile.Options.TheSlice),
      Waves(Profile.WaveCycles.Count), WaveCycles(estimate(Profile.WaveCycles)),
      FirstWaves(Profile.FirstWaves), ClockHz(Profile.ClockHz),
      IsReferenceAssumed(Profile.IsReferenceAssumed),
      CacheLines(Memory.CacheLines), BankTurns(Memory.BankTurns),
      Accesses(Memory.Lines) {
  if (!Waves)
    return;
  Device Gpu = Limits(Profile, {}).Gpu;
  ClockHz = Gpu.ClockHz;
  IsClockAssumed = Gpu.IsClockAssumed;
  if (TheSlice.isWhole() && !Info.IsIncomplete && Info.Kernels.size() == 1 &&
      Profile.Options.Decode.KernelFilter.empty())
    for (const EngineInfo &Engine : Info.Engines)
      Elapsed = std::max(Elapsed.value_or(0), double(Engine.Occupancy.Span));
  Causes = estimateCauses(Profile);
  addScopes(Marked, *this);
  WaveWork = WorkAmounts::of(summarizeKernel(Profile).Instructions,
                             Profile.WaveSize, double(Waves));
  addInstructionsAndLines(Profile, addLoops(Profile, *this), *this);
}
