//===- AdviceRules.cpp - The rules of advice ------------------------------===//
//
// A rule is a function, and a row in the table at the end of this file.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Advice/Adviser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

/// Advice about the launch needs a larger share than other advice, because its
/// gain is less certain.
constexpr double MinTailShare = 2 * MinShareForAdvice,
                 MinGapShare = 5 * MinShareForAdvice;

/// Names the accesses that a wait was for. \p Suggestion applies unless the
/// wait was mostly needless.
static void explainWait(const Adviser &Ctx, Advice &Added,
                        StringRef Suggestion) {
  const WaitTally &Wait = Ctx.Profile.Waits.at(Added.Inst->Where);
  std::vector<const WaitSource *> Sources = mainSources(Wait);
  std::vector<std::string> Accesses;
  for (const WaitSource *Source : ArrayRef(Sources).take_front(2)) {
    uint64_t Lead = Source->Lead.percentile(50);
    Accesses.push_back(formatv("{0}, issued {1:N} cycle{2} before",
                               Ctx.describe(*Source->Inst), Lead,
                               Lead == 1 ? "" : "s"));
  }
  Added.Evidence =
      formatv("{0} takes {1:N} cycles at the median and {2:N} at "
              "most. It waits for {3}.",
              Ctx.describe(*Added.Inst), Wait.Cycles.percentile(50),
              Wait.Cycles.max(), join(Accesses, ", or "));
  Added.Suggestion =
      2 * Wait.NeedlessCycles > Wait.TotalCycles
          ? "The next instructions do not need that. Wait later, or for a "
            "higher count; a fence or an aliasing store is the usual reason."
          : Suggestion;
}

static void adviseOnMemoryWaits(Adviser &Ctx) {
  for (Advice *Added :
       Ctx.addForEachLoop("memory_wait", "Waiting for device memory"))
    explainWait(Ctx, *Added,
                Added->Inst->loop()
                    ? "Prefetch further ahead, with more stages or "
                      "buffers, or run more waves on a SIMD."
                    : "Issue all the loads before the first use of any, or "
                      "give each wave more work to cover them.");
}

static void adviseOnLdsWaits(Adviser &Ctx) {
  for (Advice *Added : Ctx.addForEachLoop("lds_wait", "Waiting for LDS"))
    explainWait(Ctx, *Added,
                "Read LDS earlier, into spare registers, and check "
                "for bank conflicts with sqtt memory.");
}

static void adviseOnScalarWaits(Adviser &Ctx) {
  for (Advice *Added :
       Ctx.addForEachLoop("scalar_wait", "Waiting for scalar loads"))
    explainWait(Ctx, *Added,
                "Load arguments and constants once, early and together, or "
                "have the kernel's arguments preloaded.");
}

static void adviseOnQueue(Adviser &Ctx, StringRef Cause, StringRef Problem,
                          StringRef Suggestion) {
  for (Advice *Added : Ctx.addForEachLoop(Cause, Problem)) {
    const Cost &WaveCost = Ctx.Profile.at(Added->Inst->Where).WaveCost;
    Added->Evidence =
        formatv("{0} stalls {1:N} cycles on average before it issues.",
                Ctx.describe(*Added->Inst), WaveCost.Stall / WaveCost.Hits);
    Added->Suggestion = Suggestion;
  }
}

static void adviseOnMemoryQueue(Adviser &Ctx) {
  adviseOnQueue(
      Ctx, "memory_queue", "A full memory queue",
      "Too many accesses are in flight, so prefetching more would not help. "
      "Spread them out, and make them wider and coalesced.");
}

static void adviseOnLdsQueue(Adviser &Ctx) {
  adviseOnQueue(Ctx, "lds_queue", "A full LDS queue",
                "Spread LDS accesses among other instructions, and make them "
                "wider. Bank conflicts are likely; sqtt memory can tell.");
}

static void explainBarrier(const Adviser &Ctx, Advice &Added) {
  Added.Suggestion =
      "Even out the work between barriers, or use fewer, as with a "
      "second buffer. Another work-group on the CU would fill the time.";
  auto It = Ctx.Profile.Barriers.find(Added.Inst->Where);
  if (It == Ctx.Profile.Barriers.end()) {
    Added.Evidence = Ctx.describe(*Added.Inst) + " has most of them.";
    return;
  }
  const BarrierTally &Barrier = It->second;
  Added.Evidence = formatv(
      "At {0} a wave waits {1:N} cycles at the median and {2:N} at most.",
      Ctx.describe(*Added.Inst), Barrier.WaitCycles.percentile(50),
      Barrier.WaitCycles.max());
  auto Late = rankValues(Barrier.LateInstructions, &LateInstruction::Cycles);
  if (Late.empty())
    return;
  const StaticInstruction &Longest = *Late.front()->Inst;
  Added.Evidence +=
      " The last to come was held up most by " + Ctx.describe(Longest) + ".";
  if (Longest.Kind == InstKind::Wait || isMemory(Longest.Kind))
    Added.Suggestion =
        "The barrier passes on a delay of memory, so cure that first. "
        "With a second buffer, waves need not meet so often.";
}

static void adviseOnBarriers(Adviser &Ctx) {
  for (Advice *Added : Ctx.addForEachLoop("barrier", "Waiting at barriers"))
    explainBarrier(Ctx, *Added);
}

static void adviseOnScratch(Adviser &Ctx) {
  const DispatchProfile &Profile = Ctx.Profile;
  LostCycles Lost;
  uint64_t Executions = 0, Instructions = 0;
  for (const InstructionProfile &Row :
       make_second_range(Profile.Instructions)) {
    if (waitingCause(Profile, Row) == "scratch")
      Lost.add(Row, Row.Exposed.cycles(),
               Row.Exposed.Busy + Row.Exposed.Uncovered);
    if (Row.kind() == InstKind::Scratch) {
      Executions += Row.Executions;
      ++Instructions;
    }
  }
  Advice *Added = Ctx.addIfLarge(Lost, "Scratch memory");
  if (!Added)
    return;
  Added->Evidence =
      formatv("A wave makes {0:N} scratch accesses, from {1:N} in the code. "
              "The dearest part is {2}.",
              Executions / std::max<uint64_t>(Profile.WaveCycles.Count, 1),
              Instructions, Ctx.describe(*Added->Inst));
  Added->Suggestion =
      "These are spills, or an array that is indexed by a variable. Keep fewer "
      "values live, unroll the loop over the array, or allow more registers.";
}

static void adviseOnDependencies(Adviser &Ctx) {
  LostCycles Lost;
  for (const auto &[PC, Stall] : Ctx.Profile.RegisterStalls) {
    const InstructionProfile &Row = Ctx.Profile.at(PC);
    Lost.add(Row, std::min(Stall.Cycles, Row.Exposed.Waiting),
             std::min(Stall.Cycles, Row.Exposed.Uncovered));
  }
  Advice *Added = Ctx.addIfLarge(Lost, "Waiting for the results of arithmetic");
  if (!Added)
    return;
  const RegisterStall &Stall =
      Ctx.Profile.RegisterStalls.at(Added->Inst->Where);
  Added->Evidence = formatv(
      "{0} waits {1:N} cycles on average for {2}.", Ctx.describe(*Added->Inst),
      Stall.Cycles / Stall.Hits, Ctx.describe(*Stall.Producer));
  Added->Suggestion =
      "Interleave independent chains, such as several accumulators, or "
      "run more waves on a SIMD.";
}

static void adviseOnMatrixLoop(Adviser &Ctx) {
  const LoopSummary *Main = mainLoop(Ctx.Profile, Ctx.Loops);
  std::optional<double> Efficiency =
      Main ? Main->matrixEfficiency() : std::nullopt;
  if (!Main || !Efficiency)
    return;
  LostCycles Lost;
  uint64_t Executions = 0;
  for (const InstructionProfile *Row : Main->Instructions)
    if (Row->kind() != InstKind::Matrix && Row->kind() != InstKind::Scratch &&
        Row->WaveCost.Issue) {
      Lost.add(*Row, Row->Exposed.Busy, Row->Exposed.Busy);
      Executions += Row->Executions;
    }
  Advice *Added = Ctx.addIfLarge(Lost, "Work beside an idle matrix pipe" +
                                           Ctx.inLoop(*Main->TheLoop));
  if (!Added)
    return;
  Added->Evidence = formatv(
      "The matrix pipe is {0:P0} busy there, and an "
      "iteration has about {1:N} other instructions, such as {2}.",
      *Efficiency, Executions / std::max<uint64_t>(Main->Tally->Iterations, 1),
      Ctx.describe(*Added->Inst));
  Added->Suggestion = "Put them between the matrix instructions, hoist address "
                      "arithmetic out of the loop, or use larger tiles.";
}

static void adviseOnTail(Adviser &Ctx) {
  const OccupancyProfile *Launch = Ctx.launch();
  if (!Launch || !Launch->Span || Ctx.Profile.Info.IsIncomplete)
    return;
  double Span = double(Launch->Span);
  if (double(Launch->TailLoss) < MinTailShare * Span)
    return;
  Advice &Added =
      Ctx.add(formatv("The machine drains for the last {0:P0} of the dispatch",
                      double(Launch->Tail) / Span),
              double(Launch->TailLoss) / Span);
  Added.Evidence = formatv(
      "Waves end, and none takes their place, during {0:N} of {1:N} cycles.",
      Launch->Tail, Launch->Span);
  Added.Suggestion =
      "Use more and smaller work-groups, a count that fills every CU "
      "evenly, or start the longest first.";
}

// More waves can fill only the gaps, and can gain no more than their share of
// all the waves that would then run. That bounds this gain and the next.
static void adviseOnGrid(Adviser &Ctx) {
  const OccupancyProfile *Launch = Ctx.launch();
  if (!Launch || Launch->LimitedBy != "grid" || !Launch->Rounds ||
      Ctx.gapShare() < MinGapShare)
    return;
  Advice &Added = Ctx.add(
      formatv("The grid is too small to hide latency: a SIMD runs nothing "
              "in {0:P0} of the cycles",
              Ctx.gapShare()),
      std::min(Ctx.gapShare(), 1 - *Launch->Rounds));
  Added.Evidence =
      formatv("{0:N} waves ran, and {1}.", Launch->Waves, Launch->NextStep);
  Added.Suggestion =
      "Launch more work-groups, with smaller tiles or a split reduction. "
      "Units that got none would add to the gain.";
}

static void adviseOnOccupancy(Adviser &Ctx) {
  constexpr unsigned MaxWaves = 4;
  const OccupancyProfile *Launch = Ctx.launch();
  if (!Launch || !Launch->ResourceLimits ||
      !Launch->ResourceLimits->NextWaves || Launch->NextStep.empty() ||
      Launch->LimitedBy == "grid")
    return;
  unsigned Waves = Launch->ResourceLimits->Waves;
  if (Waves > MaxWaves || Ctx.Profile.Info.peakWavesPerSimd() < Waves ||
      Ctx.gapShare() < MinGapShare)
    return;
  Advice &Added = Ctx.add(
      formatv("A SIMD holds only {0} wave{1}, and runs nothing in {2:P0} of "
              "the cycles",
              Waves, Waves == 1 ? "" : "s", Ctx.gapShare()),
      std::min(Ctx.gapShare(),
               1 - double(Waves) / *Launch->ResourceLimits->NextWaves));
  Added.Evidence = Launch->NextStep + ".";
  Added.Suggestion = "Use smaller tiles or fewer buffers, if the kernel cannot "
                     "hide its own latency.";
}

static constexpr AdviceRule Rules[] = {
    {"memory_wait", "Waves wait for loads from device memory, or for stores.",
     "waits", adviseOnMemoryWaits},
    {"lds_wait", "Waves wait for LDS accesses.", "waits", adviseOnLdsWaits},
    {"scalar_wait", "Waves wait for scalar loads.", "waits",
     adviseOnScalarWaits},
    {"memory_queue", "Loads and stores stall because their queue is full.",
     "waits", adviseOnMemoryQueue},
    {"lds_queue", "LDS accesses stall because their queue is full.", "waits",
     adviseOnLdsQueue},
    {"barrier", "Waves wait for each other at barriers.", "barriers",
     adviseOnBarriers},
    {"scratch",
     "The kernel spills registers, or keeps an array in scratch memory.",
     "loops", adviseOnScratch},
    {"dependency", "Instructions wait for the results of recent arithmetic.",
     "waits", adviseOnDependencies},
    {"other_work",
     "The main loop runs other instructions while the matrix pipe is idle.",
     "loops", adviseOnMatrixLoop},
    {"tail", "The last waves run on while the rest of the GPU is empty.",
     "occupancy", adviseOnTail},
    {"grid", "The grid has too few waves to hide latency.", "occupancy",
     adviseOnGrid},
    {"occupancy",
     "Registers or LDS allow too few waves on a SIMD to hide latency.",
     "occupancy", adviseOnOccupancy},
};

ArrayRef<AdviceRule> sqtt::adviceRules() { return Rules; }
