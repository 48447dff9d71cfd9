//===- Replay.cpp - Runs a script again, with changes ---------------------===//
//
// Each wave runs ahead by itself until it needs a pipe that others use, meets a
// barrier, or ends. Those moments are taken in order of time.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Replay/Replay.h"
#include "TraceAnalysis/Replay/Agenda.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

using Step = Script::Step;
constexpr uint32_t None = Script::None;

static int64_t scale(int64_t Cycles, double Factor) {
  return Factor == 1 ? Cycles : std::llround(double(Cycles) * Factor);
}

namespace {
class Replayer {
public:
  Replayer(const Script &Traced, const Scenario &Changes,
           Buffer<StepTiming> *Timings);
  std::optional<int64_t> run();

private:
  struct Runner {
    uint32_t Next = 0, End = 0, Copy = 0;
    /// The step after which it came to `Next`.
    uint32_t Previous = None;
    /// The end of its latest step, and its start.
    int64_t Now = 0, Begin = 0;
    bool HasIssued = false, IsAtBarrier = false;
  };
  struct PipeState {
    int64_t FreeAt = 0, DrainedAt = 0;
    uint32_t Holder = None;
    SmallVector<uint32_t, 8> Waiting;
  };
  struct AccessState {
    int64_t Issue = 0, Request = 0, Done = 0;
    /// The step of the access that finishes at `Done`. It may be an older one.
    uint32_t Slowest = None;
  };
  struct MeetingState {
    int64_t LastArrival = 0;
    uint32_t Arrived = 0, LateStep = None;
  };
  /// One copy of all the waves.
  struct Population {
    std::vector<AccessState> Accesses;
    std::vector<MeetingState> Meetings;
    /// The time and the last step of each wave that has ended.
    std::vector<std::pair<int64_t, uint32_t>> Ends;
    uint32_t Launched = 0;
    /// The last step of the wave whose end made room for the latest launch.
    uint32_t Launcher = None;
  };

  const Edit *editOf(const Step &Next) const { return EditByRow[Next.Row]; }
  int64_t delayOf(const Step &Next, const Edit *Change) const;
  void launch(uint32_t Copy);
  /// Runs a wave until it must wait. Returns its moment if it waits only for
  /// others that come sooner.
  std::optional<Moment> advance(uint32_t Index);
  void issue(Runner &Wave, int64_t Time, StepTiming::Reason Why,
             uint32_t After);
  void hold(const Runner &Wave, int64_t Time, const Edit *Change);
  void request(Runner &Wave, int64_t Time, const Edit *Change);
  void wait(Runner &Wave, int64_t Ready);
  /// Returns whether the wave may go on.
  bool arrive(Runner &Wave, bool IsDropped);
  /// Gives a free pipe to the wave that is first in line, and returns that.
  uint32_t grant(const Moment &Free);

  const Script &Traced;
  const Scenario &Changes;
  Buffer<StepTiming> *Timings;
  std::vector<const Edit *> EditByRow;
  std::vector<Runner> Runners;
  std::vector<Population> Copies;
  std::array<PipeState, Script::ResourceCount> Pipes;
  Agenda Pending;
};
} // namespace

Replayer::Replayer(const Script &Traced, const Scenario &Changes,
                   Buffer<StepTiming> *Timings)
    : Traced(Traced), Changes(Changes), Timings(Timings),
      Copies(Changes.Copies) {
  for (const InstInfo &Row : Traced.Rows) {
    auto It =
        Row.Inst ? Changes.Edits.find(Row.Inst->Where) : Changes.Edits.end();
    EditByRow.push_back(It == Changes.Edits.end() ? nullptr : &It->second);
  }
  for (auto [Copy, State] : enumerate(Copies)) {
    State.Accesses.resize(Traced.Accesses.size());
    State.Meetings.resize(Traced.Meetings.size());
    for (const Script::Wave &Wave : Traced.Waves)
      Runners.push_back({Wave.FirstStep, Wave.EndStep, uint32_t(Copy)});
  }
  if (Timings) {
    Timings->resize(Traced.Steps.size());
    for (StepTiming &Timing : *Timings)
      Timing = {};
  }
}

void Replayer::launch(uint32_t Copy) {
  Population &State = Copies[Copy];
  for (; State.Launched < Traced.Waves.size(); ++State.Launched) {
    const Script::Wave &Wave = Traced.Waves[State.Launched];
    if (State.Ends.size() < Wave.EndsNeeded)
      return;
    uint32_t Index = Copy * Traced.Waves.size() + State.Launched;
    Runner &Started = Runners[Index];
    if (State.Launched)
      Started.Begin = Runners[Index - 1].Begin + Wave.SincePrevious;
    Started.Previous = State.Launcher;
    if (Wave.EndsNeeded) {
      auto [End, LastStep] = State.Ends[Wave.EndsNeeded - 1];
      if (End + Wave.SinceEnd >= Started.Begin) {
        Started.Begin = End + Wave.SinceEnd;
        Started.Previous = State.Launcher = LastStep;
      }
    }
    Started.Now = Started.Begin;
    Pending.add({Started.Begin, Moment::AtOnce, Index});
  }
}

int64_t Replayer::delayOf(const Step &Next, const Edit *Change) const {
  if (Next.IsColdFetch && Changes.IsWarm)
    return 0;
  if (!Change || Next.IsColdFetch)
    return Next.Delay;
  return Change->IsDropped ? 0 : scale(Next.Delay, Change->Delay);
}

void Replayer::hold(const Runner &Wave, int64_t Time, const Edit *Change) {
  const Step &Next = Traced.Steps[Wave.Next];
  int64_t Hold = Next.Hold, Work = Next.Work;
  if (Change) {
    int64_t Excess = std::max<int64_t>(Hold - Work, 0);
    Hold = scale(Hold - Excess, Change->Work) + scale(Excess, Change->Queueing);
    Work = scale(Work, Change->Work);
  }
  PipeState &State = Pipes[Next.Resource];
  State.DrainedAt = std::max(State.DrainedAt, Time) + Work;
  State.FreeAt = std::max(
      Time + Hold, State.DrainedAt - Traced.Resources[Next.Resource].Depth);
  State.Holder = Wave.Next;
}

void Replayer::request(Runner &Wave, int64_t Time, const Edit *Change) {
  const Step &Next = Traced.Steps[Wave.Next];
  uint32_t Index = Next.Link;
  const Script::MemoryAccess &Access = Traced.Accesses[Index];
  std::vector<AccessState> &States = Copies[Wave.Copy].Accesses;
  double Factor = Access.IsVector ? Changes.MemoryLatency : 1;
  int64_t Sent = Time;
  if (Change) {
    if (Change->Request == Edit::WithPreviousAccess && Access.Previous != None)
      Sent = States[Access.Previous].Request + CyclesToIssueLoad;
    else if (Change->Request == Edit::OneIterationAhead &&
             Access.PreviousOfRow != None)
      Sent = States[Access.PreviousOfRow].Issue;
    Sent = std::min(Sent, Time) - Change->Earlier;
    Factor *= Change->Latency;
  }
  AccessState &State = States[Index];
  State = {Time, Sent, Sent + scale(Access.Latency, Factor), Wave.Next};
  if (Access.Previous != None && States[Access.Previous].Done > State.Done) {
    State.Done = States[Access.Previous].Done;
    State.Slowest = States[Access.Previous].Slowest;
  }
}

void Replayer::issue(Runner &Wave, int64_t Time, StepTiming::Reason Why,
                     uint32_t After) {
  const Step &Next = Traced.Steps[Wave.Next];
  const Edit *Change = editOf(Next);
  if (Next.Resource && !(Change && Change->SkipsQueue))
    hold(Wave, Time, Change);
  if (Next.Kind == Step::Access)
    request(Wave, Time, Change);
  int64_t End = Time + (Change ? scale(Next.Busy, Change->Work) : Next.Busy);
  if (Timings)
    (*Timings)[Wave.Next] = {
        Time, End - Wave.Now, After,
        Why == StepTiming::Order && !Wave.HasIssued ? StepTiming::Launch : Why};
  Wave.HasIssued = true;
  Wave.Now = End;
  Wave.Previous = Wave.Next++;
}

void Replayer::wait(Runner &Wave, int64_t Ready) {
  StepTiming::Reason Why = StepTiming::Order;
  uint32_t After = Wave.Previous;
  for (uint32_t Access : Traced.Waits[Traced.Steps[Wave.Next].Link]) {
    const AccessState &State = Copies[Wave.Copy].Accesses[Access];
    if (State.Done > Ready)
      std::tie(Ready, Why, After) =
          std::tuple(State.Done, StepTiming::Access, State.Slowest);
  }
  issue(Wave, Ready, Why, After);
}

bool Replayer::arrive(Runner &Wave, bool IsDropped) {
  uint32_t Index = Traced.Steps[Wave.Next].Link;
  MeetingState &Meeting = Copies[Wave.Copy].Meetings[Index];
  if (!Meeting.Arrived++ || Wave.Now > Meeting.LastArrival)
    std::tie(Meeting.LastArrival, Meeting.LateStep) =
        std::pair(Wave.Now, Wave.Previous);
  if (IsDropped)
    issue(Wave, Wave.Now, StepTiming::Order, Wave.Previous);
  Wave.IsAtBarrier = !IsDropped;
  if (Meeting.Arrived < Traced.Meetings[Index].size())
    return IsDropped;
  for (uint32_t Member : Traced.Meetings[Index]) {
    Member += Wave.Copy * Traced.Waves.size();
    Runner &Released = Runners[Member];
    if (!Released.IsAtBarrier || Traced.Steps[Released.Next].Link != Index)
      continue;
    Released.IsAtBarrier = false;
    issue(Released, Meeting.LastArrival + Traced.Steps[Released.Next].Delay,
          StepTiming::Barrier, Meeting.LateStep);
    if (&Released != &Wave)
      Pending.add({Released.Now, Moment::AtOnce, Member});
  }
  return true;
}

std::optional<Moment> Replayer::advance(uint32_t Index) {
  Runner &Wave = Runners[Index];
  auto IsLater = [&](const Moment &Mine) {
    return !Pending.empty() && Mine > Pending.first();
  };
  while (Wave.Next != Wave.End) {
    const Step &Next = Traced.Steps[Wave.Next];
    const Edit *Change = editOf(Next);
    bool IsDropped = Change && Change->IsDropped;
    int64_t Ready = Wave.Now + delayOf(Next, Change);
    if (Next.Kind == Step::Barrier) {
      if (!arrive(Wave, IsDropped))
        return std::nullopt;
      continue;
    }
    if (Next.Kind == Step::Wait && !IsDropped) {
      wait(Wave, Ready);
      continue;
    }
    uint8_t Resource = Change && Change->SkipsQueue ? 0 : Next.Resource;
    PipeState &Needed = Pipes[Resource];
    bool IsContended = Resource && (!Traced.Resources[Resource].IsPrivate ||
                                    Copies.size() > 1);
    // A wave runs ahead on a private pipe, so another's use means nothing.
    if (!IsContended && Resource &&
        (Needed.Holder < Traced.Waves[Index].FirstStep ||
         Needed.Holder >= Wave.End))
      Needed = {};
    if (Moment Mine{Ready, Next.Issue, Index}; IsContended && IsLater(Mine))
      return Mine;
    if (Needed.FreeAt <= Ready && Needed.Waiting.empty()) {
      issue(Wave, Ready, StepTiming::Order, Wave.Previous);
    } else if (!IsContended) {
      issue(Wave, Needed.FreeAt, StepTiming::BusyPipe, Needed.Holder);
    } else {
      if (Needed.Waiting.empty())
        Pending.add({Needed.FreeAt, Moment::OfPipe, Next.Resource});
      Needed.Waiting.push_back(Index);
      return std::nullopt;
    }
  }
  if (Moment End{Wave.Now, Moment::AtOnce, Index}; IsLater(End))
    return End;
  Copies[Wave.Copy].Ends.emplace_back(Wave.Now, Wave.Previous);
  launch(Wave.Copy);
  return std::nullopt;
}

uint32_t Replayer::grant(const Moment &Free) {
  PipeState &State = Pipes[Free.Index];
  auto *First = min_element(State.Waiting, [&](uint32_t A, uint32_t B) {
    return std::pair(Traced.Steps[Runners[A].Next].Issue, A) <
           std::pair(Traced.Steps[Runners[B].Next].Issue, B);
  });
  uint32_t Index = std::exchange(*First, State.Waiting.back());
  State.Waiting.pop_back();
  issue(Runners[Index], Free.Time, StepTiming::BusyPipe, State.Holder);
  if (!State.Waiting.empty())
    Pending.add({State.FreeAt, Moment::OfPipe, Free.Index});
  return Index;
}

std::optional<int64_t> Replayer::run() {
  for (uint32_t Copy : seq(Changes.Copies))
    launch(Copy);
  for (std::optional<Moment> Deferred; !Pending.empty();) {
    Moment Next =
        Deferred ? Pending.exchangeFirst(*Deferred) : Pending.takeFirst();
    Deferred = advance(Next.Order == Moment::OfPipe ? grant(Next) : Next.Index);
  }
  int64_t Cycles = 0;
  for (const Population &State : Copies) {
    if (State.Ends.size() != Traced.Waves.size())
      return std::nullopt;
    for (int64_t End : make_first_range(State.Ends))
      Cycles = std::max(Cycles, End);
  }
  return Cycles;
}

std::optional<int64_t> sqtt::replay(const Script &Traced,
                                    const Scenario &Changes,
                                    Buffer<StepTiming> *Timings) {
  return Replayer(Traced, Changes, Timings).run();
}
