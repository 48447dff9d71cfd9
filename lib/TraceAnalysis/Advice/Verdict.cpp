//===- Verdict.cpp - What bounds a kernel, and how nearly -----------------===//

#include "TraceAnalysis/Advice/Verdict.h"
#include "TraceAnalysis/Advice/Advice.h"
#include "TraceAnalysis/Replay/CriticalPath.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

namespace {
/// What bounds a kernel that is near no peak.
struct KindOfTime {
  StringLiteral Name, Description;
  /// The names of its causes, with spaces between.
  StringLiteral Causes;
};
} // namespace

constexpr KindOfTime KindsOfTime[] = {
    {"memory_latency", "waiting for device memory", "memory_wait"},
    {"memory_queue", "a full memory queue", "memory_queue"},
    {"scalar_latency", "waiting for scalar loads", "scalar_wait"},
    {"lds_latency", "waiting for LDS", "lds_wait lds_queue"},
    {"scratch", "scratch memory", "scratch"},
    {"barrier", "waiting at barriers", "barrier"},
    {"issue", "issuing instructions",
     "matrix vector scalar memory_issue lds_issue valu salu smem jump next"},
    {"dependency", "delays between instructions", "idle stall"},
    {"fetch", "the first fetch of code", "fetch"},
    {"sleep", "sleeping", "sleep"},
    {"launch", "starting and ending waves", "launch no_wave wave_end message"},
    {"waiting", "waits, barriers and no-ops", "immed other_wait"},
    {"accesses", "memory and LDS instructions", "vmem flat lds"},
};

static void judgeByLimit(const Limits &Peaks, const Limit &Nearest,
                         Verdict &Result) {
  Result.Bound = Nearest.name();
  Result.Share = Nearest.Share.value_or(0);
  Result.IsAtLimit = Peaks.Whole.isAtLimit();
  Result.Text = formatv("Bound by {0}, at {1:P0} of its peak",
                        Nearest.Used == Pipe::Vector && !Peaks.Profile.hasCode()
                            ? "vector or matrix arithmetic"
                            : Nearest.description(),
                        Result.Share);
  if (!Nearest.Used)
    Result.Text += formatv(
        " ({0}{1})", formatAmount(Peaks.Whole.ByteRate.value_or(0), "B/s"),
        Peaks.Flags.Bytes ? "" : ", if no access hits a cache");
  Result.Text +=
      Result.IsAtLimit
          ? ". Little is left to gain, unless the kernel asks less of it."
          : formatv(". At most {0:P0} is left to gain, unless the kernel asks "
                    "less of it.",
                    Result.Headroom)
                .str();
}

using TimeShares = std::vector<std::pair<const KindOfTime *, double>>;

/// Returns the largest share first.
static TimeShares divideTime(ArrayRef<Cause> Causes) {
  double All = 0;
  for (const Cause &Blamed : Causes)
    All += double(Blamed.Cycles);
  TimeShares Shares;
  for (const KindOfTime &Kind : KindsOfTime) {
    double Cycles = 0;
    for (const Cause &Blamed : Causes)
      if (is_contained(split(Kind.Causes, ' '), Blamed.Name))
        Cycles += double(Blamed.Cycles);
    Shares.emplace_back(&Kind, Cycles / All);
  }
  rankBy(Shares, [](const auto &Entry) { return Entry.second; });
  return Shares;
}

// The SIMDs may be busy with work that is hidden behind something else, so the
// critical path says better what bounds a kernel. But it ignores the slice, and
// need not pass through the waves that keep a busy SIMD from another.
static void judgeByTime(const Forecaster &Replays, Verdict &Result) {
  constexpr double MinSecondShare = 0.25, MinShareToMention = 0.1;
  const DispatchProfile &Profile = Replays.Profile;
  bool HasPath = Replays.script() && Profile.Options.TheSlice.isWhole() &&
                 busyShare(Profile) < MinShareOfBound;
  TimeShares Shares =
      divideTime(HasPath ? findCausesOfPath(Replays) : findCauses(Profile));
  Result.Bound = Shares[0].first->Name;
  Result.Share = Shares[0].second;
  Result.Text =
      formatv("Bound by {0} ({1:P0} of the {2})", Shares[0].first->Description,
              Result.Share, HasPath ? "critical path" : "cycles");
  bool HasSecond = Shares[1].second >= MinSecondShare;
  if (HasSecond)
    Result.Text += formatv(" and by {0} ({1:P0})", Shares[1].first->Description,
                           Shares[1].second);
  if (!Profile.hasCode())
    Result.Text += ". Without the code, most limits are unknown.";
  else if (1 - Result.Headroom >= MinShareToMention)
    Result.Text += formatv(". The nearest limit is {0}, at {1:P0} of its peak.",
                           Result.Nearest->description(), 1 - Result.Headroom);
  else
    Result.Text += Replays.Peaks.Whole.MemoryDemand >= MinShareOfBound
                       ? "."
                       : ". No unit is near its peak.";
  for (auto [Kind, Share] : drop_begin(Shares, 1 + HasSecond))
    if (Kind->Name == "fetch" && Share >= MinShareToMention &&
        !Profile.Recording.IsCut)
      Result.Caveats.push_back(formatv(
          "The first fetch of code, which a launch pays once, is {0:P0} of it.",
          Share));
}

static void checkTypical(const DispatchProfile &Profile, Verdict &Result) {
  constexpr double MaxRatio = 1.5;
  const WaveCounts &Waves = Profile.Info.Waves;
  const Distribution &All = Profile.Occupancy->Lifetimes.Cycles;
  if (!Profile.Options.TheSlice.isWhole() || !Waves.Traced ||
      All.count() <= Waves.Traced)
    return;
  double Traced = double(Waves.Cycles) / double(Waves.Traced);
  Result.IsTypical =
      Traced <= MaxRatio * All.mean() && All.mean() <= MaxRatio * Traced;
  if (!Result.IsTypical)
    Result.Caveats.push_back(formatv(
        "The traced waves are not typical: they took {0:N} cycles on average, "
        "and all waves took {1:N}. Trace another unit too.",
        std::llround(Traced), std::llround(All.mean())));
}

static void addCaveats(const Limits &Peaks, Verdict &Result) {
  // It takes some microseconds to launch any kernel.
  constexpr double LaunchSeconds = 3e-6;
  const DispatchProfile &Profile = Peaks.Profile;
  checkTypical(Profile, Result);
  double Demand = Peaks.Whole.MemoryDemand;
  if (Peaks.Flags.Bytes && Demand > 1)
    Result.Caveats.push_back(formatv(
        "--bytes is {0:P0} of what device memory could move in that time.",
        Demand));
  // Caches do not matter to a kernel that a unit of the CU bounds.
  bool IsBoundByUnit = Result.Nearest && Result.Nearest->Used &&
                       Result.Bound == Result.Nearest->name();
  if (!Peaks.Whole.memory().Binds && Demand >= MinShareOfBound &&
      !IsBoundByUnit)
    Result.Caveats.push_back(formatv(
        "It asks for {0:P0} of the bandwidth of device memory. Caches serve an "
        "unknown part of that; --bytes gives the true traffic.",
        Demand));
  if (IsBoundByUnit &&
      4 * Peaks.ActiveSimds <
          Peaks.Gpu.ComputeUnits * Peaks.Pipes.Peaks.Simds &&
      !Profile.Info.IsEmulated)
    Result.Caveats.emplace_back("That is the peak of the SIMDs that ran waves. "
                                "Most of the GPU seems to have had none.");
  if (Profile.Options.TheSlice.isWhole() && !Profile.Info.IsIncomplete &&
      Peaks.Whole.Seconds && *Peaks.Whole.Seconds < LaunchSeconds)
    Result.Caveats.emplace_back(
        "The kernel is shorter than a launch usually takes, so fusing or "
        "batching it would gain more than tuning it.");
  if (!Profile.hasCode() &&
      any_of(Profile.Info.Kernels, [](const KernelInfo &Kernel) {
        return Kernel.Tally.Launch && Kernel.Tally.Launch->UsesScratch;
      }))
    Result.Caveats.emplace_back(
        "The kernel has scratch memory, so it may spill registers.");
}

std::optional<Verdict> sqtt::judge(const ViewContext &Context) {
  const Forecaster &Replays = forecasterIn(Context);
  const Limits &Peaks = Replays.Peaks;
  if (!Peaks.Profile.simdCycles())
    return std::nullopt;
  Verdict Result;
  Result.Nearest = Peaks.Whole.nearest();
  Result.Headroom = Peaks.Whole.headroom();
  if (Result.Nearest && Result.Nearest->Share >= MinShareOfBound)
    judgeByLimit(Peaks, *Result.Nearest, Result);
  else
    judgeByTime(Replays, Result);
  addCaveats(Peaks, Result);
  if (tracedAddresses(Context))
    Result.Caveats.emplace_back(
        "The times include those of the address records. Trace a build without "
        "them to judge its speed.");
  return Result;
}
