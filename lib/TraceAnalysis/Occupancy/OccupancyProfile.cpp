//===- OccupancyProfile.cpp - How full the machine was --------------------===//

#include "TraceAnalysis/Occupancy/OccupancyProfile.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <deque>

using namespace llvm;
using namespace sqtt;

static void addUpEngines(OccupancyProfile &Result) {
  double WaveCycles = 0, SimdCycles = 0;
  std::vector<double> &Shares = Result.TimeShares;
  for (const EngineOccupancy &Engine : Result.Engines) {
    Result.Waves += Engine.Waves;
    Result.Units += Engine.Units;
    Result.Simds += Engine.Simds;
    Result.Span = std::max(Result.Span, Engine.Span);
    Result.Lifetimes.merge(Engine.Lifetimes);
    WaveCycles += Engine.waveCycles();
    SimdCycles += double(Engine.Span) * Engine.Simds;
    Shares.resize(std::max(Shares.size(), Engine.SimdCycles.size()));
    for (auto [Count, Cycles] : enumerate(Engine.SimdCycles))
      Shares[Count] += Cycles;
  }
  for (double &Share : Shares)
    Share /= SimdCycles;
  Result.Mean = WaveCycles / SimdCycles;
  Result.Peak = Shares.size() - 1;
}

static void fillBuckets(OccupancyProfile &Result) {
  constexpr unsigned MaxBuckets = 64;
  uint64_t WidestBucket = 1;
  for (const EngineOccupancy &Engine : Result.Engines)
    WidestBucket = std::max(WidestBucket, Engine.History.bucketCycles());
  uint64_t Cycles = alignTo(divideCeil(Result.Span, MaxBuckets), WidestBucket);
  Result.BucketCycles = Cycles;
  Result.Buckets.resize(divideCeil(Result.Span, Cycles));
  for (const EngineOccupancy &Engine : Result.Engines)
    for (auto [Index, WaveCycles] : enumerate(Engine.History.waveCycles()))
      Result.Buckets[Index * Engine.History.bucketCycles() / Cycles] +=
          WaveCycles;
  for (auto [Index, Waves] : enumerate(Result.Buckets))
    Waves /=
        double(std::min(Cycles, Result.Span - Index * Cycles)) * Result.Simds;
}

static void findTail(OccupancyProfile &Result, const DispatchInfo &Info) {
  const EngineOccupancy &Longest =
      *find_if(Result.Engines,
               [&](const auto &Engine) { return Engine.Span == Result.Span; });
  if (!Longest.Tail)
    return;
  Result.HasTail = true;
  Result.Tail = Longest.Tail->Cycles;
  Result.TailLoss = Longest.Tail->Loss;

  // Engines could share their work too, but their spans compare only if each
  // is one whole run of one kernel.
  if (Info.IsIncomplete || Info.Kernels.size() != 1)
    return;
  double WaveCycles = 0, Capacity = 0;
  for (const EngineOccupancy &Engine : Result.Engines) {
    if (!Engine.Tail || Engine.BusyCycles != Engine.Span)
      return;
    WaveCycles += double(Engine.Span - Engine.Tail->Loss) * Engine.PeakWaves;
    Capacity += Engine.PeakWaves;
  }
  uint64_t BalancedSpan = std::llround(WaveCycles / Capacity);
  Result.TailLoss = std::max(Result.TailLoss,
                             Result.Span - std::min(Result.Span, BalancedSpan));
}

/// The rounds are counted over the whole dispatch, whatever the slice is.
static std::optional<double> roundsOf(const DispatchInfo &Info, Pc Entry,
                                      const OccupancyLimit &Limits) {
  std::optional<double> MaxRounds;
  for (const EngineInfo &Engine : Info.Engines) {
    if (Engine.isIncomplete())
      return std::nullopt;
    auto Kernel = Engine.Kernels.find(Entry);
    if (Kernel == Engine.Kernels.end() || !Kernel->second.Waves.Seen)
      continue;
    double Capacity =
        double(Engine.Occupancy.StartsByCu.size()) * Limits.WavesOnUnit;
    MaxRounds = std::max(MaxRounds.value_or(0),
                         double(Kernel->second.Waves.Seen) / Capacity);
  }
  return MaxRounds;
}

/// LLVM raises a descriptor's register counts until they allow no more waves
/// than it expects from the kernel's LDS or from an attribute. The author need
/// not save such padding, because it shrinks by itself when the kernel uses
/// less LDS.
static void allowForPadding(OccupancyLimit &Limits, const KernelNeeds &Needs,
                            std::vector<Diagnostic> &Diagnostics) {
  for (ResourceLimit &Limit : Limits.Resources) {
    bool IsVgprs = Limit.Kind == Resource::Vgprs;
    std::optional<unsigned> InCode =
        IsVgprs ? Needs.PaddedVgprs : Needs.PaddedSgprs;
    if ((!IsVgprs && Limit.Kind != Resource::Sgprs) || !InCode ||
        !Limit.NextStepBudget)
      continue;
    bool FollowsLds = Limits.LimitedBy == Resource::Lds && Needs.LdsFromObject;
    if (FollowsLds && *InCode <= *Limit.NextStepBudget)
      Limit.NextStepBudget.reset();
    Diagnostics.push_back(
        {Diagnostic::Note, "padded_registers",
         formatv("the descriptor reserves {0} {1}GPRs, but the compiler "
                 "counted {2}",
                 Limit.Used, IsVgprs ? "V" : "S", *InCode),
         FollowsLds
             ? "It pads them to the waves that LDS allows."
             : "Look for amdgpu_waves_per_eu, or for a count set by hand."});
  }
}

static std::string nextStepOf(const OccupancyLimit &Limits) {
  if (Limits.LimitedBy == Resource::WorkgroupSlots)
    return "larger workgroups would allow more waves";
  if (Limits.LimitedBy == Resource::WorkgroupSize)
    return "smaller workgroups would allow more waves";
  if (!Limits.NextWaves)
    return "";
  std::vector<std::string> Savings;
  for (const ResourceLimit &Limit : Limits.Resources) {
    if (!Limit.NextStepBudget)
      continue;
    uint64_t Excess = Limit.Used - *Limit.NextStepBudget;
    StringRef Plural = Excess == 1 ? "" : "s";
    Savings.push_back(
        Limit.Kind == Resource::Lds
            ? formatv("{0:N} fewer byte{1} of LDS", Excess, Plural).str()
            : formatv("{0} fewer {1}GPR{2}", Excess,
                      Limit.Kind == Resource::Vgprs ? "V" : "S", Plural)
                  .str());
  }
  return formatv("{0} would allow {1}", join(Savings, " and "),
                 counted(*Limits.NextWaves, "wave"));
}

static void nameLimit(OccupancyProfile &Result, const OccupancyLimit &Limits) {
  Result.Limit = Limits.Waves;
  if (Result.Rounds && *Result.Rounds < 1) {
    Result.LimitedBy = "grid";
    Result.NextStep =
        formatv("the units in use could hold {0:f1} times as many waves",
                1 / *Result.Rounds);
    return;
  }
  Result.LimitedBy = nameOf(Limits.LimitedBy);
  Result.NextStep = nextStepOf(Limits);
  if (Result.Rounds == 1.0 && !Result.NextStep.empty())
    Result.NextStep += ", given a larger grid";
}

static void checkIdleUnits(OccupancyProfile &Result, const DispatchInfo &Info,
                           unsigned WavesInWorkgroup) {
  uint64_t Units = 0;
  for (const EngineInfo &Engine : Info.Engines)
    Units += Engine.Occupancy.StartsByCu.size();
  if (!Info.IsEmulated && !Info.IsIncomplete && Units &&
      Info.Waves.Seen == Units * WavesInWorkgroup)
    Result.Diagnostics.push_back(
        {Diagnostic::Note, "one_workgroup_a_unit",
         "each unit in use ran just one workgroup, so others may have had "
         "none; an idle unit leaves no trace",
         "Compare the number of workgroups with the GPU's units."});
}

/// Says where the trace and the computed limit disagree.
static void checkLimit(OccupancyProfile &Result, const DispatchInfo &Info,
                       unsigned Limit) {
  if (Info.IsEmulated || Info.IsIncomplete || Info.Kernels.size() != 1)
    return;
  unsigned Peak = Info.peakWavesPerSimd();
  if (Result.Peak > Limit)
    Result.Diagnostics.push_back(
        {Diagnostic::Note, "above_limit",
         formatv("a SIMD held {0} waves, more than the limit of {1}, which "
                 "assumes that a unit spreads its waves evenly",
                 Result.Peak, Limit)});
  else if (Peak < Limit && Result.Rounds > 1.0)
    Result.Diagnostics.push_back(
        {Diagnostic::Note, "below_limit",
         "no SIMD reached the limit, although the grid is large enough: waves "
         "may end as fast as they are launched, or wait for scratch memory",
         "If they are short, give each more work."});
}

static void findLimit(OccupancyProfile &Result, Capture &TheCapture,
                      const DispatchInfo &Info,
                      ArrayRef<const OccupancyCounter *> Counters) {
  auto Named = find_if(Info.Kernels, [](const KernelInfo &Candidate) {
    return Candidate.Entry.isKnown();
  });
  const KernelInfo &Kernel =
      Named == Info.Kernels.end() ? Info.Kernels.front() : *Named;
  Result.Kernel = Kernel.name();
  if (count_if(Info.Kernels, [](const KernelInfo &Candidate) {
        return Candidate.Entry.isKnown();
      }) > 1)
    Result.Diagnostics.push_back(
        {Diagnostic::Note, "several_kernels",
         "the waves of several kernels are counted, and the limit is that of " +
             Result.Kernel,
         "Choose one with --kernel."});
  if (any_of(Counters, [&](const OccupancyCounter *Counter) {
        return Counter->launchesDiffer(Kernel.Entry);
      }))
    Result.Diagnostics.push_back(
        {Diagnostic::Note, "launches_differ",
         "the kernel was launched with different workgroups or LDS, and the "
         "limit is that of its first launch"});

  Result.Needs =
      findKernelNeeds(TheCapture, Result.Format, Kernel, Result.Diagnostics);
  if (!Result.Needs)
    return;
  const KernelNeeds &Needs = *Result.Needs;
  Result.ResourceLimits =
      computeOccupancyLimit(Needs.Demand, findGpu(Needs.Processor)->Unit);
  if (!Result.ResourceLimits) {
    Result.Diagnostics.push_back(
        {Diagnostic::Warning, "no_occupancy_limit",
         "the limit is unknown: not one such workgroup fits on " +
             Needs.Processor,
         "If another processor ran it, give --code-object FILE,cpu=NAME."});
    return;
  }
  OccupancyLimit &Limits = *Result.ResourceLimits;
  allowForPadding(Limits, Needs, Result.Diagnostics);
  if (Needs.Demand.WavesInWorkgroup) {
    checkIdleUnits(Result, Info, *Needs.Demand.WavesInWorkgroup);
    Result.Rounds = roundsOf(Info, Kernel.Entry, Limits);
  }
  nameLimit(Result, Limits);
  checkLimit(Result, Info, Limits.Waves);
}

static OccupancyProfile
summarizeOccupancy(Capture &TheCapture, const DispatchInfo &Info,
                   ArrayRef<const OccupancyCounter *> Counters) {
  OccupancyProfile Result;
  Result.Format = Info.Format;
  for (const OccupancyCounter *Counter : Counters)
    if (Counter->result().Span)
      Result.Engines.push_back(Counter->result());
  if (!Result.Engines.empty()) {
    addUpEngines(Result);
    fillBuckets(Result);
    findTail(Result, Info);
  }
  if (!Info.Kernels.empty())
    findLimit(Result, TheCapture, Info, Counters);
  return Result;
}

namespace {
struct OccupancyAnalysis : Analysis {
  using Analysis::Analysis;

  EngineConsumer &addEngine(size_t) override {
    return Counters.emplace_back(Analyses.TheCapture, Analyses.Decode,
                                 Analyses.TheSlice);
  }
  void finish(const DispatchInfo &Info) override {
    Result = summarizeOccupancy(
        Analyses.TheCapture, Info,
        to_vector_of<const OccupancyCounter *>(make_pointer_range(Counters)));
  }

  std::deque<OccupancyCounter> Counters;
  OccupancyProfile Result;
};

/// A wave stands for its SIMD while it runs. A scope stands for the time in
/// which traced waves are in it.
struct NarrowedOccupancy final : OccupancyAnalysis {
  using OccupancyAnalysis::OccupancyAnalysis;

  EngineConsumer &addEngine(size_t Engine) override {
    const SliceBounds &Bounds = Analyses.bounds(Engine);
    Slice Part = Analyses.TheSlice;
    Part.From = std::max(Part.From, Bounds.Begin);
    Part.To = std::min(Part.To, Bounds.End);
    if (!Part.Wave)
      return Counters.emplace_back(Analyses.TheCapture, Analyses.Decode, Part);
    Part.Simd = Bounds.WavePlace.Simd;
    return Counters.emplace_back(Analyses.TheCapture, Analyses.Decode, Part,
                                 Bounds.WavePlace.Cu);
  }
};
} // namespace

static bool isNarrowed(const AnalysisSet &Analyses) {
  return Analyses.TheSlice.Wave || !Analyses.TheSlice.Scope.empty();
}

void sqtt::requireOccupancyOfSlice(AnalysisSet &Analyses) {
  if (!isNarrowed(Analyses))
    return requireOccupancy(Analyses);
  Analyses.require<NarrowedOccupancy>();
}

const OccupancyProfile &sqtt::occupancyOfSlice(AnalysisSet &Analyses) {
  return isNarrowed(Analyses) ? Analyses.get<NarrowedOccupancy>().Result
                              : occupancyOf(Analyses);
}

void sqtt::requireOccupancy(AnalysisSet &Analyses) {
  Analyses.require<OccupancyAnalysis>();
}

const OccupancyProfile &sqtt::occupancyOf(AnalysisSet &Analyses) {
  return Analyses.get<OccupancyAnalysis>().Result;
}
