//===- WaitRules.cpp - Advice on waits, barriers and dependencies ---------===//

#include "TraceAnalysis/Advice/Adviser.h"
#include "TraceAnalysis/Advice/Dependence.h"
#include "TraceAnalysis/Replay/Slack.h"

using namespace llvm;
using namespace sqtt;

using Instructions = std::vector<const StaticInstruction *>;

/// A load that is moved takes the arithmetic for its address with it, and so
/// does not get quite as far as in a replay.
constexpr double ReachOfMove = 0.7;

static const WaitTally &tallyOf(const Adviser &Ctx,
                                const StaticInstruction &Wait) {
  return Ctx.Profile.Waits.at(Wait.Where);
}

/// The loads of \p Kind that could issue sooner, among those that the waits in
/// the same loop as \p Lost retire. A stall would move on to the next of those
/// waits, so all of them count.
static Instructions movableLoads(const Adviser &Ctx, const LostCycles &Lost,
                                 InstKind Kind) {
  const Loop *TheLoop = Lost.Worst->Inst->loop();
  std::map<Pc, const StaticInstruction *> Loads;
  for (const WaitTally &Wait : make_second_range(Ctx.Profile.Waits))
    if (Wait.Inst->loop() == TheLoop)
      for (const StaticInstruction *Load : loadsOf(Wait))
        if (Load->Kind == Kind && Load->loop() == TheLoop &&
            !Load->operation().contains({"permute", "swizzle"}))
          Loads[Load->Where] = Load;
  Instructions Movable;
  for (const StaticInstruction *Load : make_second_range(Loads))
    if (!hasLoadedAddress(*Ctx.Profile.Model, *Load))
      Movable.push_back(Load);
  return Movable;
}

/// Says what the wait at which \p Added stands waits for.
static void explainWait(const Adviser &Ctx, Advice &Added) {
  const WaitTally &Wait = tallyOf(Ctx, *Added.Inst);
  Added.Facts.StallCycles = std::llround(Wait.Cycles.mean());
  Added.Evidence = formatv("{0} stalls {1}", Ctx.describe(*Added.Inst),
                           counted(*Added.Facts.StallCycles, "cycle"));
  if (std::vector<const WaitSource *> Sources = mainSources(Wait);
      !Sources.empty()) {
    Added.Facts.LeadCycles = Sources.front()->Lead.percentile(50);
    Added.Evidence += formatv(" for {0}, which issued {1} before",
                              Ctx.describe(*Sources.front()->Inst),
                              counted(*Added.Facts.LeadCycles, "cycle"));
  }
  Added.Evidence += ".";
}

/// Offers advice on the waits of \p Lost, and explains the worst.
static Advice *offerOnWaits(Adviser &Ctx, Advice Weighed,
                            const LostCycles &Lost, StringRef Awaited,
                            const Twine &Suggestion) {
  Advice *Added = Ctx.offer(std::move(Weighed),
                            "Waiting for " + Awaited + Ctx.placeOf(Lost));
  if (Added) {
    explainWait(Ctx, *Added);
    Added->Suggestion = Suggestion.str();
  }
  return Added;
}

static bool isNeedless(const WaitTally &Wait) {
  return 2 * Wait.NeedlessCycles > Wait.TotalCycles;
}

static bool adviseOnLdsDrains(Adviser &Ctx, const LostCycles &AllWaits) {
  LostCycles Lost;
  for (const InstructionProfile *Row : AllWaits.Rows)
    if (const WaitTally &Wait = tallyOf(Ctx, *Row->Inst);
        isNeedless(Wait) &&
        any_of(loadsOf(Wait), std::mem_fn(&StaticInstruction::loadsToLds)))
      Lost.add(*Row);
  if (!Ctx.isLarge(Lost))
    return false;
  Advice *Added = Ctx.offer(
      Ctx.weigh("remove_wait", Lost, Trial().edit(Lost, {/*IsDropped=*/true})),
      "A wait that drains loads to LDS" + Ctx.placeOf(Lost));
  if (!Added)
    return false;
  explainWait(Ctx, *Added);
  Added->Evidence += " Nothing seems to need them yet: the loop waits for them "
                     "again at its next barrier.";
  Added->Suggestion =
      "Remove this wait. The compiler adds it before an LDS read that may "
      "overlap those loads, so show that it does not: give the read the async "
      "wait's token in Triton, or an array of its own in HIP.";
  Added->Related = loadsOf(tallyOf(Ctx, *Added->Inst));
  for (const InstructionProfile *Row : Lost.Rows)
    Added->WhatIf.push_back("--drop-wait=" + toString(Row->Inst->Where));
  return true;
}

static std::string earlierFlag(Pc Where, int64_t Cycles) {
  return formatv("--earlier={0}:{1}", toString(Where), Cycles);
}

// To wait later comes to the same as to issue the loads sooner.
static bool adviseOnEarlyWait(Adviser &Ctx, const LostCycles &AllWaits) {
  const WaitTally &Wait = tallyOf(Ctx, *AllWaits.Worst->Inst);
  Instructions Loads = loadsOf(Wait);
  LostCycles Lost;
  Lost.add(*AllWaits.Worst);
  if (!isNeedless(Wait) || !Ctx.Replays.script() || !Ctx.isLarge(Lost))
    return false;
  RegisterSet Results;
  for (const WaitSource *Source : mainSources(Wait))
    Results |= Source->Inst->Registers.Writes;
  Edit Change;
  Change.Earlier = cyclesUntilUse(*Ctx.Replays.script(), *Wait.Inst, Results);
  Advice *Added = offerOnWaits(
      Ctx, Ctx.weigh("wait_later", Lost, Trial().edit(Loads, Change)), Lost,
      "device memory",
      "Wait just before that use. A fence, a store that may alias, or a count "
      "that is too low is the usual reason for an early wait.");
  if (!Added)
    return false;
  Added->Facts.SlackCycles = Change.Earlier;
  Added->Evidence += formatv(" The result is first used {0} later.",
                             counted(Change.Earlier, "cycle"));
  Added->Related = Loads;
  Added->WhatIf = {earlierFlag(Wait.Inst->Where, Change.Earlier)};
  return true;
}

/// Weighs moving \p Loads up as far as findLoadSlack() allows. \p Anchor gets
/// what the load that the worst wait is for would then follow.
static Advice weighHoisting(const Adviser &Ctx, const LostCycles &Lost,
                            const Instructions &Loads, StringRef Change,
                            const StaticInstruction *&Anchor) {
  std::map<Pc, LoadSlack> Slacks;
  if (Ctx.Replays.script())
    Slacks = findLoadSlack(*Ctx.Replays.script(), Loads);
  Trial Tried{{}, ReachOfMove};
  std::vector<std::string> Flags;
  for (const auto &[Where, Slack] : Slacks)
    if (Slack.Cycles) {
      Tried.Changes.Edits[Where].Earlier = Slack.Cycles;
      Flags.push_back(earlierFlag(Where, Slack.Cycles));
    }
  Advice Weighed;
  Weighed.Gain.emplace();
  if (Flags.empty())
    return Weighed;
  Weighed = Ctx.weigh(Change, Lost, Tried);
  Weighed.WhatIf = std::move(Flags);
  Weighed.Related = Loads;
  for (const WaitSource *Source : mainSources(tallyOf(Ctx, *Weighed.Inst)))
    if (auto It = Slacks.find(Source->Inst->Where);
        It != Slacks.end() && !Weighed.Facts.SlackCycles) {
      Weighed.Facts.SlackCycles = It->second.Cycles;
      Anchor = It->second.After;
    }
  return Weighed;
}

static Advice weighPlacement(const Adviser &Ctx, const LostCycles &Lost,
                             const Instructions &Loads, StringRef Change,
                             Edit::Placement Request) {
  Edit Moved;
  Moved.Request = Request;
  Advice Weighed =
      Ctx.weigh(Change, Lost, Trial{{}, ReachOfMove}.edit(Loads, Moved));
  Weighed.Related = Loads;
  return Weighed;
}

static double hopeOf(const Advice &Weighed) {
  return Weighed.Gain.value_or(GainRange()).High;
}

/// Whether LDS could also hold what \p Loads bring in one more iteration,
/// without room for fewer workgroups.
static bool hasRoomForStage(const Adviser &Ctx, const Instructions &Loads) {
  const OccupancyProfile &Launch = *Ctx.Profile.Occupancy;
  if (!Launch.Needs || !Launch.ResourceLimits)
    return true;
  KernelDemand Larger = Launch.Needs->Demand;
  for (const StaticInstruction *Load : Loads)
    if (Load->loadsToLds())
      Larger.LdsBytes +=
          Load->Bytes * Larger.WaveSize * Larger.WavesInWorkgroup.value_or(1);
  std::optional<OccupancyLimit> Room =
      computeOccupancyLimit(Larger, findGpu(Launch.Needs->Processor)->Unit);
  return Room && Room->WavesOnUnit == Launch.ResourceLimits->WavesOnUnit;
}

// Hoisting costs no storage, so it is preferred unless another stage gains far
// more.
static void adviseOnLoopLoads(Adviser &Ctx, const LostCycles &Lost,
                              const Instructions &Loads) {
  constexpr double MinPartOfPrefetch = 1.0 / 3;
  const StaticInstruction *Anchor = nullptr;
  Advice Hoist = weighHoisting(Ctx, Lost, Loads, "hoist_loads", Anchor),
         Prefetch = weighPlacement(Ctx, Lost, Loads, "prefetch",
                                   Edit::OneIterationAhead);
  if (!Anchor ||
      hopeOf(Hoist) <
          std::max(MinShareForAdvice, MinPartOfPrefetch * hopeOf(Prefetch))) {
    Prefetch.Raises = Advice::Storage | Advice::Burst;
    bool Fits = hasRoomForStage(Ctx, Loads);
    // Stages of half the size put half as much more in flight.
    if (!Fits && Prefetch.Gain)
      Prefetch.Gain->Low /= 2;
    offerOnWaits(Ctx, Prefetch, Lost, "device memory",
                 Fits ? "Issue the loads a whole iteration sooner, with one "
                        "more stage of buffers."
                      : "Issue the loads sooner. LDS has no room for one more "
                        "stage, so use twice the stages at half the depth of a "
                        "tile, or hold a stage in registers.");
    return;
  }
  uint64_t Slack = Hoist.Facts.SlackCycles.value_or(0);
  Hoist.Raises = Advice::Burst;
  if (Advice *Added = offerOnWaits(
          Ctx, Hoist, Lost, "device memory",
          formatv("Hoist the loads to just after {0}, so that the work between "
                  "covers their latency.",
                  Ctx.describe(*Anchor))))
    Added->Evidence +=
        formatv(" It could issue {0} sooner.", counted(Slack, "cycle"));
}

/// Advises to batch those of \p Loads that follow a wait for no reason.
static bool adviseOnSerialLoads(Adviser &Ctx, const LostCycles &Lost,
                                Instructions Loads, StringRef Awaited,
                                StringRef Suggestion) {
  erase_if(Loads, [&](const StaticInstruction *Load) {
    return beginsPhase(*Ctx.Profile.Model, *Load) ||
           none_of(Lost.Rows, [&](const InstructionProfile *Wait) {
             return Wait->Inst->Where < Load->Where;
           });
  });
  if (Loads.empty())
    return false;
  Advice Weighed =
      weighPlacement(Ctx, Lost, Loads, "batch_loads", Edit::WithPreviousAccess);
  Weighed.Raises = Advice::Burst;
  Weighed.Facts.Count = Loads.size();
  Advice *Added = Weighed.IsReplayed
                      ? offerOnWaits(Ctx, Weighed, Lost, Awaited, Suggestion)
                      : nullptr;
  if (Added)
    Added->Evidence = formatv(
        "{0} issues only after a wait for earlier loads, although its address "
        "does not depend on them.{1}",
        Ctx.describe(*Loads.front()),
        Loads.size() > 1 ? " So do " + grouped(Loads.size() - 1) + " more."
                         : "");
  return Added;
}

/// A wave that loads once, and ends, can have more in flight only by doing
/// more.
static void adviseOnShortWaves(Adviser &Ctx, const LostCycles &Lost) {
  constexpr double MinShare = 0.25, Reach = 0.3;
  const OccupancyProfile *Launch = Ctx.launch();
  if (!Launch || !(Launch->Rounds > 2.0) || mainLoop(Ctx.Profile, Ctx.Loops) ||
      double(Lost.Exposed) < MinShare * double(Ctx.Profile.simdCycles()))
    return;
  Trial Tried{{}, Reach};
  Tried.Changes.Copies = 2;
  Advice Weighed = Ctx.weigh("more_per_wave", Lost, Tried);
  Weighed.Raises = Advice::Storage | Advice::Burst | Advice::WorkOfWave;
  offerOnWaits(Ctx, Weighed, Lost, "device memory",
               "Give each thread twice the elements, and load them all before "
               "the first use, so that more bytes are in flight.");
}

void sqtt::adviseOnMemoryWaits(Adviser &Ctx) {
  for (const LostCycles *Lost : Ctx.waitingFor("memory_wait")) {
    if (adviseOnLdsDrains(Ctx, *Lost) || adviseOnEarlyWait(Ctx, *Lost))
      continue;
    Instructions Loads = movableLoads(Ctx, *Lost, InstKind::Load);
    if (Loads.empty())
      continue;
    if (Ctx.repeats(*Lost))
      adviseOnLoopLoads(Ctx, *Lost, Loads);
    else if (!adviseOnSerialLoads(
                 Ctx, *Lost, Loads, "device memory",
                 "Issue these loads before the first use of any. The compiler "
                 "cannot move a load above a branch, or above a store unless "
                 "the pointers are __restrict__."))
      adviseOnShortWaves(Ctx, *Lost);
  }
}

void sqtt::adviseOnLdsWaits(Adviser &Ctx) {
  for (const LostCycles *Lost : Ctx.waitingFor("lds_wait")) {
    const StaticInstruction *Anchor = nullptr;
    Advice Weighed =
        weighHoisting(Ctx, *Lost, movableLoads(Ctx, *Lost, InstKind::LdsRead),
                      "hoist_reads", Anchor);
    offerOnWaits(Ctx, Weighed, *Lost, "LDS",
                 "Read the next operands from LDS into spare registers before "
                 "the arithmetic on the current ones.");
  }
}

void sqtt::adviseOnScalarWaits(Adviser &Ctx) {
  for (const LostCycles *Lost : Ctx.waitingFor("scalar_wait")) {
    Instructions Loads = movableLoads(Ctx, *Lost, InstKind::ScalarLoad);
    if (!Ctx.repeats(*Lost))
      adviseOnSerialLoads(Ctx, *Lost, Loads, "scalar loads",
                          "Load these values at the start of the kernel, "
                          "together with the first ones.");
    else if (!Loads.empty())
      offerOnWaits(Ctx,
                   weighPlacement(Ctx, *Lost, Loads, "prefetch",
                                  Edit::OneIterationAhead),
                   *Lost, "scalar loads",
                   "Load these values before the loop if they do not change, "
                   "and otherwise an iteration sooner.");
  }
}

/// Whether the barrier only passes on a delay that has its own cure, or that
/// the author asked for.
static bool passesOnDelay(const BarrierTally &Barrier) {
  auto Late = rankValues(Barrier.LateInstructions, &LateInstruction::Cycles);
  if (Late.empty())
    return false;
  const StaticInstruction &Longest = *Late.front()->Inst;
  return Longest.Kind == InstKind::Wait || isMemory(Longest.Kind) ||
         Longest.mnemonic().starts_with("s_sleep");
}

void sqtt::adviseOnBarriers(Adviser &Ctx) {
  constexpr double Reach = 0.25;
  for (const LostCycles *Lost : Ctx.waitingFor("barrier")) {
    auto It = Ctx.Profile.Barriers.find(Lost->Worst->Inst->Where);
    // Nothing is known of a wave that was not traced.
    if (It == Ctx.Profile.Barriers.end() || passesOnDelay(It->second) ||
        It->second.MaxWaves < 2 ||
        2 * It->second.UntracedLateMeetings > It->second.Meetings)
      continue;
    const BarrierTally &Barrier = It->second;
    Advice *Added =
        Ctx.offer(Ctx.weigh("fewer_barriers", *Lost,
                            Trial{{}, Reach}.edit(*Lost, {/*IsDropped=*/true})),
                  "Waiting at barriers" + Ctx.placeOf(*Lost));
    if (!Added)
      continue;
    Added->Facts.StallCycles = std::llround(Barrier.WaitCycles.mean());
    Added->Evidence = formatv("A wave waits {0} at {1}.",
                              counted(*Added->Facts.StallCycles, "cycle"),
                              Ctx.describe(*Added->Inst));
    Added->Suggestion = "Give the waves equal work between barriers, or meet "
                        "less often, as a second buffer allows.";
    for (const InstructionProfile *Row : Lost->Rows)
      Added->WhatIf.push_back("--drop-wait=" + toString(Row->Inst->Where));
  }
}

void sqtt::adviseOnDependencies(Adviser &Ctx) {
  constexpr double Reach = 0.4;
  LostCycles Lost;
  for (const auto &[Where, Stall] : Ctx.Profile.RegisterStalls) {
    const InstructionProfile &Row = Ctx.Profile.at(Where);
    Lost.add(Row, std::min(Stall.Cycles, Row.Exposed.Waiting),
             std::min(Stall.Cycles, Row.Exposed.Uncovered));
  }
  if (!Ctx.isLarge(Lost))
    return;
  Edit Prompt;
  Prompt.Delay = 0;
  Advice *Added = Ctx.offer(
      Ctx.weigh("interleave", Lost, Trial{{}, Reach}.edit(Lost, Prompt)),
      "Waiting for the results of arithmetic");
  if (!Added)
    return;
  const RegisterStall &Stall =
      Ctx.Profile.RegisterStalls.at(Added->Inst->Where);
  Added->Facts.StallCycles = Stall.Cycles / Stall.Hits;
  Added->Related = {Stall.Producer};
  Added->Evidence =
      formatv("{0} waits {1} for {2}.", Ctx.describe(*Added->Inst),
              counted(*Added->Facts.StallCycles, "cycle"),
              Ctx.describe(*Stall.Producer));
  Added->Suggestion =
      "Interleave independent chains, such as several accumulators.";
}
