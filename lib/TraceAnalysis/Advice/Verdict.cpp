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
    {"lds_latency", "waiting for LDS", "lds_wait"},
    {"lds_queue", "a full LDS queue", "lds_queue"},
    {"scratch", "scratch memory", "scratch"},
    {"barrier", "waiting at barriers", "barrier"},
    {"issue", "issuing instructions",
     "matrix vector scalar memory_issue lds_issue valu salu jump next"},
    {"dependency", "delays between instructions", "idle stall"},
    {"fetch", "the first fetch of code", "fetch"},
    {"sleep", "sleeping", "sleep"},
    {"launch", "starting and ending waves", "launch no_wave wave_end message"},
    {"waiting", "waits, barriers and no-ops", "immed other_wait"},
    {"accesses", "memory and LDS instructions", "vmem flat lds smem"},
};

constexpr double MinShareToMention = 0.1;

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

/// The share of \p Causes that those in \p Names have, with spaces between.
static double shareOf(ArrayRef<Cause> Causes, StringRef Names) {
  double All = 0, Named = 0;
  for (const Cause &Blamed : Causes) {
    All += double(Blamed.Cycles);
    if (is_contained(split(Names, ' '), Blamed.Name))
      Named += double(Blamed.Cycles);
  }
  return Named / All;
}

/// Returns the largest share first.
static TimeShares divideTime(ArrayRef<Cause> Causes) {
  TimeShares Shares;
  for (const KindOfTime &Kind : KindsOfTime)
    Shares.emplace_back(&Kind, shareOf(Causes, Kind.Causes));
  rankBy(Shares, [](const auto &Entry) { return Entry.second; });
  return Shares;
}

// If the SIMDs are nearly always busy once they have the code, a wave on the
// path is delayed by the other waves' instructions, and not by its own.
static std::vector<Cause> findCausesForVerdict(const Forecaster &Replays) {
  std::vector<Cause> Causes = findCausesOfPath(Replays);
  if (busyShare(Replays.Profile) >=
      MinShareOfBound * (1 - shareOf(Causes, "fetch")))
    for (Cause &Blamed : Causes)
      if (Blamed.Name == "idle" || Blamed.Name == "stall")
        Blamed.Name = "vector";
  return Causes;
}

/// Whether the kernel may be nearer to the peak of device memory than to any
/// limit that is certain.
static bool mayBeNearestToMemory(const RegionLimits &Whole) {
  constexpr double MinDemand = 1.0 / 3;
  return !Whole.memory().Binds &&
         Whole.MemoryDemand >=
             std::clamp(1 - Whole.headroom(), MinDemand, MinShareOfBound);
}

static std::string describeNearest(const Limits &Peaks, const Verdict &Result) {
  if (!Peaks.Profile.hasCode())
    return " Without the code, most limits are unknown.";
  bool IsOnlyOfCu = mayBeNearestToMemory(Peaks.Whole);
  if (1 - Result.Headroom < MinShareToMention)
    return IsOnlyOfCu ? "" : " No unit is near its peak.";
  return formatv(" {0} nearest limit is {1}, at {2:P0} of its peak{3}.",
                 IsOnlyOfCu ? "In a CU, the" : "The",
                 Result.Nearest->description(), 1 - Result.Headroom,
                 Result.Nearest->Used || Peaks.Flags.Bytes
                     ? ""
                     : " if no access hits a cache");
}

// The SIMDs may be busy with work that is hidden behind something else, so the
// critical path says better what bounds a kernel. But it ignores the slice, and
// need not pass through the waves that keep a busy SIMD from another.
static void judgeByTime(const Forecaster &Replays, Verdict &Result) {
  constexpr double MinSecondShare = 0.2;
  const DispatchProfile &Profile = Replays.Profile;
  bool HasPath = Replays.script() && Profile.Options.TheSlice.isWhole() &&
                 busyShare(Profile) < MinShareOfBound;
  std::vector<Cause> Causes =
      HasPath ? findCausesForVerdict(Replays) : findCauses(Profile);
  TimeShares Shares = divideTime(Causes);
  StringRef Whole = HasPath ? "critical path" : "cycles";
  Result.Bound = Shares[0].first->Name;
  Result.Share = Shares[0].second;
  Result.Text = formatv("Bound by {0} ({1:P0} of the {2})",
                        Shares[0].first->Description, Result.Share, Whole);
  bool HasSecond = Shares[1].second >= MinSecondShare;
  if (HasSecond)
    Result.Text += formatv(" and by {0} ({1:P0})", Shares[1].first->Description,
                           Shares[1].second);
  Result.Text += "." + describeNearest(Replays.Peaks, Result);
  if (double Matrix = shareOf(Causes, "matrix");
      Result.Bound == "issue" && Matrix >= MinShareToMention)
    Result.Caveats.push_back(formatv(
        "Matrix instructions are {0:P0} of the {1}, and the rest is time that "
        "they do not hide. sqtt phases shows where.",
        Matrix, Whole));
  // Two queues can together be a cause that neither is alone.
  if (double Queues = shareOf(Causes, "memory_queue lds_queue");
      Queues >= MinSecondShare &&
      none_of(ArrayRef(Shares).take_front(1 + HasSecond), [](auto &Named) {
        return Named.first->Name.ends_with("_queue");
      }))
    Result.Caveats.push_back(formatv(
        "Full queues of memory and LDS are {0:P0} of the {1}.", Queues, Whole));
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
  if (mayBeNearestToMemory(Peaks.Whole) && !IsBoundByUnit)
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
