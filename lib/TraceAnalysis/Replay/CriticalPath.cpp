//===- CriticalPath.cpp - The chain that sets the duration ----------------===//
//
// Each step of a replay knows the step that it was the last to wait for. The
// path follows those back from the step that ends last.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Replay/CriticalPath.h"

using namespace llvm;
using namespace sqtt;

using Step = Script::Step;
constexpr StringLiteral Run = "run";

namespace {
class PathTracer {
public:
  explicit PathTracer(const Forecaster &Replays)
      : Profile(Replays.Profile), Traced(*Replays.script()),
        Timings(Replays.Timings.data(), Replays.Timings.size()) {}

  /// Returns a link for each step of the path, in order.
  std::vector<PathLink> trace();

  std::vector<Cause> causes() const;

private:
  void charge(StringRef Name, int64_t Cycles, const StaticInstruction *Inst) {
    // The path also runs through the code between two visits to a scope.
    if (Inst && !Profile.Options.TheSlice.Scope.empty() &&
        !Profile.at(Inst->Where).WaveCost.Hits)
      Name = "outside_scope";
    Charges[{Inst ? Inst->Where : Pc(), Name}] += Cycles;
  }
  PathLink linkTo(uint32_t Index);
  /// Charges cycles in which \p Runner ran, or held its pipe.
  void addWork(PathLink &Link, const Step &Runner, int64_t Cycles);
  const InstructionProfile &rowOf(const Step &Executed) const {
    const StaticInstruction *Inst = Traced.instOf(Executed);
    return Profile.at(Inst ? Inst->Where : Pc());
  }

  const DispatchProfile &Profile;
  const Script &Traced;
  ArrayRef<StepTiming> Timings;
  std::map<std::pair<Pc, StringRef>, uint64_t> Charges;
};
} // namespace

std::vector<Cause> PathTracer::causes() const {
  CauseTally Tally;
  for (const auto &[Key, Cycles] : Charges)
    Tally.add(Key.second, Cycles, Profile.Model->at(Key.first));
  return Tally.causes();
}

void PathTracer::addWork(PathLink &Link, const Step &Runner, int64_t Cycles) {
  InstructionProfile Row;
  Row.Inst = Traced.instOf(Runner);
  charge(busyCause(Profile, Row), Cycles, Row.Inst);
  Link.MatrixCycles += Row.kind() == InstKind::Matrix ? Cycles : 0;
}

static StringRef causeOfLatency(InstKind Access) {
  return Access == InstKind::Scratch         ? "scratch"
         : Access == InstKind::ScalarLoad    ? "scalar_wait"
         : pipeOf(Access) == Pipe::Lds       ? "lds_wait"
         : pipeOf(Access) == Pipe::LoadStore ? "memory_wait"
                                             : "other_wait";
}

static bool sleeps(const StaticInstruction *Inst) {
  return Inst && Inst->mnemonic().starts_with("s_sleep");
}

PathLink PathTracer::linkTo(uint32_t Index) {
  const StepTiming &Timing = Timings[Index];
  const Step &Next = Traced.Steps[Index];
  const auto *Wave =
      partition_point(ArrayRef(Traced.Waves), [&](const Script::Wave &Earlier) {
        return Earlier.EndStep <= Index;
      });
  PathLink Link{Run, nullptr, Traced.instOf(Next),
                Profile.Recording.Waves[Wave - Traced.Waves.data()].Info.Where};
  Link.Count = 1;
  const Step *Before = nullptr;
  if (Timing.After != Script::None) {
    Before = &Traced.Steps[Timing.After];
    Link.From = Traced.instOf(*Before);
    Link.Start = Timings[Timing.After].Issue;
  }
  Link.Cycles = Timing.Issue - Link.Start;
  InstKind KindBefore = Link.From ? Link.From->Kind : InstKind::Other;
  if (!Before || Timing.Why == StepTiming::Launch)
    Link.Kind = Next.IsColdFetch ? "fetch" : "launch";
  else if (Timing.Why == StepTiming::Access)
    Link.Kind = causeOfLatency(KindBefore);
  else if (Timing.Why == StepTiming::Barrier)
    Link.Kind = "barrier";
  else if (Timing.Why == StepTiming::Order && Next.IsColdFetch)
    Link.Kind = "fetch";
  else if (Timing.Why == StepTiming::Order &&
           (sleeps(Link.From) || (sleeps(Link.To) && Next.Delay)))
    Link.Kind = "sleep";
  else if (Timing.Why == StepTiming::BusyPipe &&
           pipeOf(KindBefore) >= Pipe::Lds)
    Link.Kind = pipeOf(KindBefore) == Pipe::Lds ? "lds_queue" : "memory_queue";
  if (Link.Kind != Run) {
    charge(Link.Kind, Link.Cycles, Link.To);
    return Link;
  }
  int64_t Worked = Timing.Why == StepTiming::BusyPipe
                       ? Link.Cycles
                       : std::min<int64_t>(Link.Cycles, Before->Busy);
  addWork(Link, *Before, Worked);
  StringRef Delayed = Next.Kind == Step::Wait
                          ? "other_wait"
                          : waitingCause(Profile, rowOf(Next));
  // A matrix instruction stalls until the one whose result it needs has ended.
  if (Delayed == "stall" && rowOf(Next).kind() == InstKind::Matrix)
    addWork(Link, Next, Link.Cycles - Worked);
  else
    charge(Delayed, Link.Cycles - Worked, Link.To);
  return Link;
}

std::vector<PathLink> PathTracer::trace() {
  auto EndOf = [&](const Script::Wave &Wave) {
    return Timings[Wave.EndStep - 1].Issue +
           Traced.Steps[Wave.EndStep - 1].Busy;
  };
  uint32_t Last = max_element(Traced.Waves,
                              [&](const auto &A, const auto &B) {
                                return EndOf(A) < EndOf(B);
                              })
                      ->EndStep -
                  1;
  std::vector<PathLink> Path;
  for (uint32_t Index = Last; Index != Script::None;
       Index = Timings[Index].After)
    Path.push_back(linkTo(Index));
  Path.front().Cycles += Traced.Steps[Last].Busy;
  addWork(Path.front(), Traced.Steps[Last], Traced.Steps[Last].Busy);
  std::reverse(Path.begin(), Path.end());
  return Path;
}

static std::vector<PathLink> addUpLinks(ArrayRef<PathLink> Path) {
  auto PcOf = [](const StaticInstruction *Inst) {
    return Inst ? Inst->Where : Pc();
  };
  std::map<std::tuple<StringRef, Pc, Pc>, PathLink> Sums;
  for (const PathLink &Link : Path) {
    if (Link.Kind == Run || !Link.Cycles)
      continue;
    auto [Sum, IsNew] =
        Sums.try_emplace({Link.Kind, PcOf(Link.From), PcOf(Link.To)}, Link);
    if (!IsNew) {
      Sum->second.Cycles += Link.Cycles;
      ++Sum->second.Count;
    }
  }
  auto Values = make_second_range(Sums);
  std::vector<PathLink> Links(Values.begin(), Values.end());
  rankBy(Links, &PathLink::Cycles);
  return Links;
}

/// Cuts the path after each link to \p Anchor, and returns the piece of median
/// length. \p Pieces gets their number.
static ArrayRef<PathLink> medianPiece(ArrayRef<PathLink> Path,
                                      const StaticInstruction *Anchor,
                                      uint64_t &Pieces) {
  std::vector<ArrayRef<PathLink>> Repetitions;
  const PathLink *Begin = nullptr;
  for (const PathLink &Link : Path) {
    if (Link.To != Anchor)
      continue;
    if (Begin)
      Repetitions.emplace_back(Begin, &Link + 1);
    Begin = &Link + 1;
  }
  auto CyclesOf = [](ArrayRef<PathLink> Piece) {
    return Piece.back().Start + Piece.back().Cycles - Piece.front().Start;
  };
  int64_t Covered = 0;
  for (ArrayRef<PathLink> Piece : Repetitions)
    Covered += CyclesOf(Piece);
  if (Repetitions.size() < 2 || 2 * Covered < CyclesOf(Path))
    return Path;
  // The median is that of the time, since a path that passes from wave to wave
  // may meet the anchor several times in a row.
  rankBy(Repetitions, CyclesOf);
  Pieces = Repetitions.size();
  int64_t Passed = 0;
  return *find_if(Repetitions, [&](ArrayRef<PathLink> Piece) {
    return 2 * (Passed += CyclesOf(Piece)) >= Covered;
  });
}

/// Joins neighbours of one kind.
static std::vector<PathLink> joinLinks(ArrayRef<PathLink> Links) {
  std::vector<PathLink> Joined;
  for (const PathLink &Link : Links) {
    if (Joined.empty() || Joined.back().Kind != Link.Kind) {
      Joined.push_back(Link);
      continue;
    }
    PathLink &Sum = Joined.back();
    Sum.To = Link.To;
    Sum.Wave = Link.Wave;
    Sum.Cycles += Link.Cycles;
    Sum.MatrixCycles += Link.MatrixCycles;
    Sum.Count += Link.Count;
  }
  return Joined;
}

/// Keeps the longest links, and the barriers, which say where the path passes
/// to another wave.
static std::vector<PathLink> foldShortLinks(ArrayRef<PathLink> Links) {
  constexpr size_t MaxKept = 12;
  constexpr int64_t MinPartOfChain = 40;
  std::vector<PathLink> Chain = joinLinks(Links);
  int64_t Cycles = Chain.back().Start + Chain.back().Cycles - Chain[0].Start;
  std::vector<PathLink *> Waiting;
  for (PathLink &Link : Chain)
    if (Link.Kind != Run)
      Waiting.push_back(&Link);
  rankBy(Waiting, [](const PathLink *Link) { return Link->Cycles; });
  size_t Barriers = 0;
  for (auto [Rank, Link] : enumerate(Waiting))
    if (Link->Kind == "barrier"
            ? ++Barriers > MaxKept
            : Rank >= MaxKept || Link->Cycles * MinPartOfChain < Cycles)
      Link->Kind = Run;
  return joinLinks(Chain);
}

std::vector<Cause> sqtt::findCausesOfPath(const Forecaster &Replays) {
  PathTracer Tracer(Replays);
  Tracer.trace();
  return Tracer.causes();
}

CriticalPath sqtt::findCriticalPath(const Forecaster &Replays) {
  PathTracer Tracer(Replays);
  std::vector<PathLink> Path = Tracer.trace();
  CriticalPath Result{Tracer.causes(), addUpLinks(Path), {}};
  auto Repeating = find_if(Result.Links, [](const PathLink &Link) {
    return Link.Count > 2 && Link.To;
  });
  Result.Chain = foldShortLinks(
      Repeating == Result.Links.end()
          ? ArrayRef(Path)
          : medianPiece(Path, Repeating->To, Result.Repetitions));
  return Result;
}
