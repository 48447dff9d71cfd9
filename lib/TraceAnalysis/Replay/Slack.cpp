//===- Slack.cpp - How far loads and waits could move ---------------------===//

#include "TraceAnalysis/Replay/Slack.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace sqtt;

using Step = Script::Step;

static ArrayRef<Step> stepsOf(const Script &Traced, const Script::Wave &Wave) {
  return ArrayRef(Traced.Steps.data(), Traced.Steps.size())
      .slice(Wave.FirstStep, Wave.EndStep - Wave.FirstStep);
}

std::map<Pc, LoadSlack>
sqtt::findLoadSlack(const Script &Traced,
                    ArrayRef<const StaticInstruction *> Loads) {
  SmallPtrSet<const StaticInstruction *, 16> Wanted(from_range, Loads);
  bool ReadsLds = !Loads.empty() && Loads.front()->Kind == InstKind::LdsRead;
  auto HoldsBack = [&](const Step &Executed) {
    if (Executed.Kind == Step::Wait)
      return any_of(Traced.Waits[Executed.Link], [&](uint32_t Access) {
        return Traced.Accesses[Access].IsVector;
      });
    return Executed.Kind == Step::Barrier ||
           (ReadsLds && Traced.Rows[Executed.Row].Kind == InstKind::LdsWrite);
  };
  std::map<Pc, std::vector<LoadSlack>> Samples;
  for (const Script::Wave &Wave : Traced.Waves) {
    int64_t Earliest = Wave.Begin;
    const StaticInstruction *After = nullptr;
    for (const Step &Executed : stepsOf(Traced, Wave)) {
      if (HoldsBack(Executed)) {
        Earliest = Executed.Issue + Executed.Busy;
        After = Traced.instOf(Executed);
      } else if (Executed.Kind == Step::Access &&
                 Wanted.contains(Traced.instOf(Executed))) {
        // No load can pass the time for which the one before holds its queue.
        Earliest = std::min(Earliest + CyclesToIssueLoad, Executed.Issue);
        Samples[Traced.instOf(Executed)->Where].push_back(
            {Executed.Issue - Earliest, After});
        Earliest += std::max<int64_t>(Executed.Hold - CyclesToIssueLoad, 0);
      }
    }
  }
  std::map<Pc, LoadSlack> Medians;
  for (auto &[Where, Slacks] : Samples) {
    rankBy(Slacks, &LoadSlack::Cycles);
    Medians[Where] = Slacks[Slacks.size() / 2];
  }
  return Medians;
}

int64_t sqtt::cyclesUntilUse(const Script &Traced,
                             const StaticInstruction &Wait,
                             const RegisterSet &Results) {
  Distribution Cycles;
  for (const Script::Wave &Wave : Traced.Waves) {
    const Step *Pending = nullptr;
    for (const Step &Executed : stepsOf(Traced, Wave)) {
      const StaticInstruction *Inst = Traced.instOf(Executed);
      if (Pending && Inst &&
          ((Inst->Registers.Reads | Inst->Registers.Writes) & Results).any())
        Cycles.add(Executed.Issue - std::exchange(Pending, nullptr)->Issue);
      if (Inst == &Wait && !Pending)
        Pending = &Executed;
    }
  }
  return Cycles.count() ? int64_t(Cycles.percentile(50)) : 0;
}

std::vector<const StaticInstruction *> sqtt::loadsOf(const WaitTally &Wait) {
  std::vector<const StaticInstruction *> Loads;
  for (const WaitSource &Source : make_second_range(Wait.Sources))
    if (!Source.Inst->writesMemory())
      Loads.push_back(Source.Inst);
  return Loads;
}
