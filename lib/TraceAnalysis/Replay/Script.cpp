//===- Script.cpp - Traced waves, ready to be replayed --------------------===//

#include "TraceAnalysis/Replay/Script.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

using Step = Script::Step;
constexpr uint32_t None = Script::None;

uint8_t Script::resourceOf(Pipe Used, unsigned Simd) {
  constexpr unsigned OwnPipes = 3, Simds = UnitHardware::Simds;
  auto Index = static_cast<unsigned>(Used);
  return 1 + (isShared(Used) ? OwnPipes * Simds + Index - OwnPipes
                             : Simd % Simds * OwnPipes + Index);
}

namespace {
/// A step, and when its wave came to it.
struct Use {
  int64_t Issue, Start;
  uint32_t Index, Wave;

  bool operator<(const Use &Other) const {
    return std::tie(Issue, Index) < std::tie(Other.Issue, Other.Index);
  }
};

class ScriptWriter {
public:
  ScriptWriter(const DispatchProfile &Profile, Script &Result)
      : Profile(Profile), Recording(Profile.Recording), Pipes(Profile),
        Result(Result) {}

  void write();

private:
  /// The accesses of one wave that one counter counts.
  struct Counter {
    std::vector<uint32_t> InOrder, OutOfOrder;
    /// How many of each have certainly finished.
    size_t Retired = 0, RetiredOutOfOrder = 0;
  };
  /// What the trace says about an access whose latency no wait showed.
  struct Bounds {
    int64_t MaxLatency = INT64_MAX;
    /// An access that the same wait retired, and stalled for.
    uint32_t SeenNeighbour = None;
  };

  void addSteps(const RecordedWave &Wave);
  void addAccess(const StaticInstruction &Inst);
  void addWait(const StaticInstruction &Inst, int64_t Start);
  void inferLatencies();
  void findColdFetches();
  void explainByPipe(size_t Resource);
  void findMeetings();
  void chainLaunches();
  const StaticInstruction &instOfAccess(uint32_t Access) const {
    return *Result.instOf(Result.Steps[Result.Accesses[Access].StepIndex]);
  }
  int64_t issueOf(uint32_t Access) const {
    return Result.Steps[Result.Accesses[Access].StepIndex].Issue;
  }

  const DispatchProfile &Profile;
  const UnitRecording &Recording;
  const PipeModel Pipes;
  Script &Result;

  /// These two describe the wave that is being added.
  std::array<Counter, WaitCounterCount> Counters;
  DenseMap<uint32_t, uint32_t> LatestOfRow;
  /// This is indexed as Script::Accesses is.
  std::vector<Bounds> AccessBounds;
  std::array<std::vector<Use>, Script::ResourceCount> PipeUses;
  std::vector<Use> Releases;
};
} // namespace

void ScriptWriter::addAccess(const StaticInstruction &Inst) {
  Step &Issued = Result.Steps.back();
  Issued.Kind = Step::Access;
  Issued.Link = Result.Accesses.size();
  // A flat access is taken to go to device memory, whose counter is its last.
  Counter &Queue = Counters[static_cast<size_t>(Inst.Counters.Raises.back())];
  std::vector<uint32_t> &Stream =
      Inst.Counters.IsUnordered && !Inst.Counters.IsFlat ? Queue.OutOfOrder
                                                         : Queue.InOrder;
  uint32_t &Latest = LatestOfRow.try_emplace(Issued.Row, None).first->second;
  Result.Accesses.push_back({0, uint32_t(Result.Steps.size() - 1),
                             Stream.empty() ? None : Stream.back(),
                             std::exchange(Latest, Issued.Link),
                             pipeOf(Inst.Kind) == Pipe::LoadStore});
  AccessBounds.emplace_back();
  Stream.push_back(Issued.Link);
}

// A wait depends on accesses that earlier waits retired too, since a replay may
// drop those waits.
void ScriptWriter::addWait(const StaticInstruction &Inst, int64_t Start) {
  Step &Wait = Result.Steps.back();
  Wait.Kind = Step::Wait;
  Wait.Link = Result.Waits.size();
  Script::Dependencies &Needed = Result.Waits.emplace_back();
  SmallVector<ArrayRef<uint32_t>, 2> Batches;
  auto Retire = [&](ArrayRef<uint32_t> Stream, size_t &Retired, size_t Limit) {
    if (Stream.size() <= Limit)
      return;
    Stream = Stream.drop_back(Limit);
    Needed.push_back(Stream.back());
    if (Stream.size() > Retired)
      Batches.push_back(
          Stream.drop_front(std::exchange(Retired, Stream.size())));
  };
  for (auto [Kind, Limit] : Inst.Counters.Waits) {
    Counter &Queue = Counters[static_cast<size_t>(Kind)];
    Retire(Queue.InOrder, Queue.Retired, Limit);
    if (!Limit)
      Retire(Queue.OutOfOrder, Queue.RetiredOutOfOrder, 0);
  }
  for (ArrayRef<uint32_t> Batch : Batches)
    for (uint32_t Access : Batch)
      AccessBounds[Access].MaxLatency = Wait.Issue - issueOf(Access);

  int64_t EmptyCycles = infoOf(Profile.Info.Format).EmptyWaitCycles;
  if (Batches.empty() || Wait.Issue - Start <= EmptyCycles)
    return;
  auto Likelihood = [&](ArrayRef<uint32_t> Batch) {
    int64_t Issue = issueOf(Batch.back());
    return std::pair(
        rankAsCauseOfWait(instOfAccess(Batch.back()).Kind, Wait.Issue - Issue),
        Issue);
  };
  ArrayRef<uint32_t> Slowest =
      *max_element(Batches, [&](ArrayRef<uint32_t> A, ArrayRef<uint32_t> B) {
        return Likelihood(A) < Likelihood(B);
      });
  for (uint32_t Access : Slowest)
    AccessBounds[Access].SeenNeighbour = Slowest.back();
  Script::MemoryAccess &Seen = Result.Accesses[Slowest.back()];
  Seen.IsSeen = true;
  Seen.Latency = Wait.Issue - issueOf(Slowest.back());
  Wait.Delay = std::min<int64_t>(EmptyCycles, Pipes.Peaks.IssueCycles);
}

/// Whether the record of \p Info is only the first half of the barrier that
/// \p Next completes.
static bool isArrival(const InstInfo &Info, const InstInfo &Next) {
  return Info.Kind == InstKind::Barrier && Next.Kind == InstKind::Barrier &&
         (Info.Inst->Class == InstClass::BarrierSignal
              ? Next.Inst->Class == InstClass::BarrierWait
              : Info.Inst == Next.Inst &&
                    Info.TokenCategory == Category::Message &&
                    Next.TokenCategory != Category::Message);
}

void ScriptWriter::addSteps(const RecordedWave &Wave) {
  Counters = {};
  LatestOfRow.clear();
  auto WaveIndex = uint32_t(Result.Waves.size());
  Script::Wave &Added = Result.Waves.emplace_back();
  Added.FirstStep = Result.Steps.size();
  int64_t Start = Added.Begin = Wave.Info.Begin;
  for (auto [Position, Event] : enumerate(Wave.Events)) {
    const InstInfo &Info = Result.Rows[Event.row()];
    if (Position + 1 < Wave.Events.size() &&
        isArrival(Info, Result.Rows[Wave.Events[Position + 1].row()]))
      continue;
    int64_t Issue = std::max(Event.Issue, Start);
    Use This{Issue, Start, uint32_t(Result.Steps.size()), WaveIndex};
    Result.Steps.push_back(
        {Issue, Issue - Start, 0, Event.Busy, 0, Event.row()});
    Step &Executed = Result.Steps.back();

    Start = Issue + Event.Busy;
    if (!Info.Inst)
      continue;
    const StaticInstruction &Inst = *Info.Inst;
    // Hardware skips a vector instruction that has no active lane.
    if (std::optional<Pipe> Used = pipeOf(Inst.Kind);
        Used && Info.TokenCategory != Category::Immed) {
      Executed.Resource = Script::resourceOf(*Used, Wave.Info.Where.Simd);
      Executed.Work = uint32_t(Pipes.cyclesOf(Inst, Event.Busy));
      PipeUses[Executed.Resource].push_back(This);
    }
    if (Info.RaisedCounters)
      addAccess(Inst);
    else if (Info.MayWait)
      addWait(Inst, This.Start);
    else if (Inst.Kind == InstKind::Barrier &&
             Inst.Class != InstClass::BarrierSignal)
      Releases.push_back(This);
  }
  Added.EndStep = Result.Steps.size();
}

// A wait that does not stall shows only that its accesses had finished. They
// are taken to have been as quick as those that were seen, or quicker.
void ScriptWriter::inferLatencies() {
  enum Space : uint8_t { Memory, Lds, Scalar, SpaceCount };
  auto SpaceOf = [&](uint32_t Access) {
    return Result.Accesses[Access].IsVector                 ? Memory
           : pipeOf(instOfAccess(Access).Kind) == Pipe::Lds ? Lds
                                                            : Scalar;
  };
  std::vector<int64_t> Seen[SpaceCount];
  for (auto [Index, Access] : enumerate(Result.Accesses))
    if (Access.IsSeen)
      Seen[SpaceOf(Index)].push_back(Access.Latency);
  // These serve if no wait stalled at all. They are those of an idle GPU.
  int64_t Typical[SpaceCount] = {500, 64, 64};
  for (auto [Latencies, Median] : zip(Seen, Typical))
    if (!Latencies.empty()) {
      auto Middle = Latencies.begin() + (Latencies.size() - 1) / 2;
      std::nth_element(Latencies.begin(), Middle, Latencies.end());
      Median = *Middle;
    }
  if (!Seen[Memory].empty())
    Result.MemoryLatency = Typical[Memory];
  for (auto [Index, Access, Known] : enumerate(Result.Accesses, AccessBounds))
    if (!Access.IsSeen)
      Access.Latency = std::min(
          Known.MaxLatency, Known.SeenNeighbour == None
                                ? Typical[SpaceOf(Index)]
                                : Result.Accesses[Known.SeenNeighbour].Latency);
}

/// Whether a wave that comes to \p Inst may need a new line of code.
static bool beginsFetch(const StaticInstruction &Inst) {
  constexpr uint64_t LineBytes = 64;
  if (!Inst.Function || !Inst.Index)
    return true;
  ArrayRef<ControlFlow::Node> Nodes = Inst.Function->Nodes;
  uint32_t First = Inst.Index;
  while (First && Nodes[First - 1].Info.Class == InstClass::Silent)
    --First;
  // A wave fetches a little ahead of the instruction that it issues.
  constexpr uint64_t Lookahead = 8;
  return Nodes[First].IsTarget ||
         (Nodes[First].Where.Address - 1) / LineBytes !=
             (Inst.Where.Address + Nodes[Inst.Index].Info.Size + Lookahead) /
                 LineBytes;
}

// A wave that has no instruction to issue is idle, and not stalled. If that
// lasts long at code which no wave has run yet, the cache did not have it.
void ScriptWriter::findColdFetches() {
  constexpr int64_t MinMissCycles = 100;
  std::vector<int64_t> FirstIssues(Result.Rows.size(), INT64_MAX);
  for (const Step &Executed : Result.Steps)
    FirstIssues[Executed.Row] =
        std::min(FirstIssues[Executed.Row], Executed.Issue);
  for (auto [Index, Executed] : enumerate(Result.Steps)) {
    const StaticInstruction *Inst = Result.instOf(Executed);
    if (Executed.Delay < MinMissCycles || !Inst ||
        Executed.Issue - Executed.Delay / 2 > FirstIssues[Executed.Row] ||
        Inst->Kind == InstKind::Barrier || Inst->Class == InstClass::End)
      continue;
    const StaticInstruction *Before =
        Index ? Result.instOf(Result.Steps[Index - 1]) : nullptr;
    const Cost &Spent = Profile.at(Inst->Where).WaveCost;
    // A vector instruction without an active lane waits for no unit, but the
    // trace shows all of the time before it as a stall.
    bool IsSkipped = pipeOf(Inst->Kind) &&
                     Result.Rows[Executed.Row].TokenCategory == Category::Immed;
    bool WasIdle =
        2 * int64_t(Spent.Idle) > Executed.Delay && Spent.Idle > Spent.Stall;
    Executed.IsColdFetch =
        beginsFetch(*Inst) && (WasIdle || IsSkipped) &&
        !(Before && Before->mnemonic().starts_with("s_sleep"));
  }
}

// An instruction that waited while its pipe worked without a break has no delay
// of its own, unless it began to wait before that work began.
void ScriptWriter::explainByPipe(size_t Resource) {
  constexpr int64_t MinBackPressure = 32;
  std::vector<Use> &Uses = PipeUses[Resource];
  Script::Resource &State = Result.Resources[Resource];
  bool IsShared = Resource >= Script::resourceOf(Pipe::Lds, 0);
  // The uses are still in the order of their waves.
  State.IsPrivate =
      !IsShared && adjacent_find(Uses, [&](const Use &A, const Use &B) {
                     const Script::Wave &Earlier = Result.Waves[A.Wave];
                     return A.Wave != B.Wave &&
                            Result.startOf(Earlier, Earlier.EndStep) >
                                Result.Waves[B.Wave].Begin;
                   }) == Uses.end();
  if (!is_sorted(Uses))
    sort(Uses);
  // For each use, since when it or any later one had been waiting.
  std::vector<int64_t> WaitingSince(Uses.size() + 1, INT64_MAX);
  for (size_t Position = Uses.size(); IsShared && Position--;)
    WaitingSince[Position] = std::min(
        WaitingSince[Position + 1],
        Result.Steps[Uses[Position].Index].IsColdFetch ? INT64_MAX
                                                       : Uses[Position].Start);
  Step *Holder = nullptr;
  int64_t BusySince = 0, DrainedAt = INT64_MIN;
  for (auto [Position, This] : enumerate(Uses)) {
    Step &Executed = Result.Steps[This.Index];
    Executed.Hold = Executed.Work;
    int64_t Gap = Holder ? This.Issue - Holder->Issue : INT64_MAX,
            Waited = This.Issue - std::min(WaitingSince[Position], This.Issue);
    // A queue that is full lets an access in when it has finished with another.
    bool IsBackedUp = Waited > MinBackPressure && Gap / 2 <= Waited;
    // A SIMD may lose a turn or two as it passes to a wave that it has starved.
    int64_t Handover = This.Issue - This.Start > MinBackPressure && Holder &&
                               Holder->Issue > This.Start
                           ? 2 * Pipes.Peaks.IssueCycles
                           : 0;
    if (Holder && (Gap <= Holder->Hold + Handover || IsBackedUp))
      Holder->Hold = Gap;
    else
      BusySince = This.Issue;
    if (!Executed.IsColdFetch)
      Executed.Delay = std::max<int64_t>(BusySince - This.Start, 0);
    State.HeldCycles += Holder ? Holder->Hold : 0;
    DrainedAt = std::max(DrainedAt, This.Issue);
    State.Depth = std::max(State.Depth, DrainedAt - This.Issue);
    DrainedAt += Executed.Work;
    Holder = &Executed;
  }
  Uses = {};
}

// The waves of a workgroup leave a barrier together, after all have arrived.
void ScriptWriter::findMeetings() {
  constexpr int64_t MaxSkew = 48, MaxSkewInWorkgroup = 1024;
  constexpr size_t MaxNeighbours = 256;
  sort(Releases);
  for (auto [Position, First] : enumerate(Releases)) {
    if (Result.Steps[First.Index].Kind == Step::Barrier)
      continue;
    const Launch &Group = Recording.Waves[First.Wave].Info.By;
    SmallVector<uint32_t, 8> &Members = Result.Meetings.emplace_back();
    SmallVector<Step *, 8> Barriers;
    int64_t LastArrival = INT64_MIN;
    for (const Use &Other :
         ArrayRef(Releases).drop_front(Position).take_front(MaxNeighbours)) {
      if (Other.Issue - First.Issue >
          (Group.HasWorkgroup ? MaxSkewInWorkgroup : MaxSkew))
        break;
      Step &Barrier = Result.Steps[Other.Index];
      if (Barrier.Kind == Step::Barrier || Other.Start > First.Issue ||
          is_contained(Members, Other.Wave) ||
          (Group.HasWorkgroup &&
           Recording.Waves[Other.Wave].Info.By.Workgroup != Group.Workgroup))
        continue;
      Barrier.Kind = Step::Barrier;
      Barrier.Link = Result.Meetings.size() - 1;
      Members.push_back(Other.Wave);
      Barriers.push_back(&Barrier);
      LastArrival = std::max(LastArrival, Other.Start);
    }
    for (Step *Barrier : Barriers)
      Barrier->Delay = Barrier->Issue - LastArrival;
  }
}

// A wave that starts on a full unit had to wait for another to end. Any other
// came as soon as the GPU could launch it, which no change to the kernel helps.
void ScriptWriter::chainLaunches() {
  std::vector<int64_t> Ends;
  Ends.reserve(Result.Waves.size());
  for (const Script::Wave &Wave : Result.Waves)
    Ends.push_back(Result.startOf(Wave, Wave.EndStep));
  sort(Ends);
  std::vector<size_t> EndsBefore;
  size_t Peak = 0;
  for (auto [Index, Wave] : enumerate(Result.Waves)) {
    EndsBefore.push_back(
        std::min<size_t>(upper_bound(Ends, Wave.Begin) - Ends.begin(), Index));
    Peak = std::max(Peak, Index + 1 - EndsBefore.back());
  }
  bool CanBeFull = !Profile.Occupancy->Limit ||
                   Profile.Info.peakWavesPerSimd() >= *Profile.Occupancy->Limit;
  for (size_t Index = 1; Index < Result.Waves.size(); ++Index) {
    Script::Wave &Wave = Result.Waves[Index];
    Wave.SincePrevious = Wave.Begin - Result.Waves[Index - 1].Begin;
    size_t Residents = Index - EndsBefore[Index - 1];
    if (EndsBefore[Index] == EndsBefore[Index - 1] || !CanBeFull ||
        4 * Residents < 3 * Peak)
      continue;
    Wave.EndsNeeded = EndsBefore[Index];
    Wave.SinceEnd = Wave.Begin - Ends[Wave.EndsNeeded - 1];
    Wave.SincePrevious = 0;
  }
}

void ScriptWriter::write() {
  Result.Rows = Recording.Rows;
  size_t Events = 0;
  for (const RecordedWave &Wave : Recording.Waves) {
    Events += Wave.Events.size();
    Result.TracedCycles = std::max(
        Result.TracedCycles, Wave.Info.End - Recording.Waves[0].Info.Begin);
  }
  Result.Steps.reserve(Events);
  for (const RecordedWave &Wave : Recording.Waves)
    addSteps(Wave);
  inferLatencies();
  findColdFetches();
  for (size_t Resource : seq(Script::ResourceCount))
    explainByPipe(Resource);
  findMeetings();
  chainLaunches();
}

Script::Script(const DispatchProfile &Profile) {
  ScriptWriter(Profile, *this).write();
}
