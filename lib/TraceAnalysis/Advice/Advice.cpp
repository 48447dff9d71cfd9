//===- Advice.cpp - The changes most worth trying -------------------------===//

#include "TraceAnalysis/Advice/Advice.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

static std::string placeOf(const SourceFrame &Line, Pc Where) {
  return Line.Line ? sys::path::filename(Line.location()).str()
                   : toString(Where);
}

std::string sqtt::describeInstruction(CodeModel &Model,
                                      const StaticInstruction &Code) {
  return formatv("`{0}` ({1})",
                 Code.Kind == InstKind::Wait ? StringRef(Code.Text)
                                             : Code.mnemonic(),
                 placeOf(Model.lineOf(Code.Where), Code.Where));
}

namespace {

/// The instructions of one loop, or of none, that lose cycles to one cause.
struct Suspects {
  uint64_t Exposed = 0, Bound = 0, OfWaves = 0, WorstCycles = 0;
  const InstructionProfile *Worst = nullptr;

  void add(const InstructionProfile &Row, uint64_t Own, uint64_t Most) {
    Exposed += Own;
    Bound += Most;
    OfWaves += Row.WaveCost.cycles();
    if (Own + Most > WorstCycles)
      std::tie(Worst, WorstCycles) = std::pair(&Row, Own + Most);
  }
};

class Adviser {
public:
  Adviser(const DispatchProfile &Data, ArrayRef<LoopSummary> Loops)
      : Data(Data), Loops(Loops), Model(*Data.Model),
        Whole(double(Data.simdCycles())) {}

  std::vector<Advice> run();

private:
  bool matters(const Suspects &Own) const {
    return Own.Worst && double(Own.Exposed) >= MinShareForAdvice * Whole;
  }
  Advice &add(StringRef Kind, const Suspects &Own, const Twine &Problem);
  void explainWait(Advice &Own, StringRef Kind);
  void explainBarrier(Advice &Own);
  void adviseOnWaiting();
  void adviseOnScratch();
  void adviseOnRegisters();
  void adviseOnMatrixLoop();
  void adviseOnLaunch(const OccupancyProfile &Launch);

  const DispatchProfile &Data;
  ArrayRef<LoopSummary> Loops;
  CodeModel &Model;
  const double Whole;
  std::vector<Advice> Found;
};

} // namespace

Advice &Adviser::add(StringRef Kind, const Suspects &Own,
                     const Twine &Problem) {
  // Several waves may wait through one cycle, so the sum may be too high. No
  // more can be gained than all the gaps, or than the waves' own share.
  double Bound =
      std::max(double(Own.Exposed),
               std::min({double(Own.Bound), double(Data.Total.Exposed.Waiting),
                         Whole * double(Own.OfWaves) /
                             double(Data.Total.WaveCost.cycles())}));
  return Found.emplace_back(Advice{
      Kind.str(),
      formatv("{0} takes {1:P0} of the cycles", Problem.str(),
              double(Own.Exposed) / Whole),
      "", "", Own.Worst->Inst, Bound / Whole, double(Own.Exposed) / Whole});
}

void Adviser::explainWait(Advice &Own, StringRef Kind) {
  const WaitTally &Wait = Data.Waits.at(Own.Inst->Where);
  std::vector<const WaitSource *> Sources = mainSources(Wait);
  Sources.resize(std::min<size_t>(Sources.size(), 2));
  Own.Evidence = formatv(
      "{0} takes {1:N} cycles at the median and {2:N} at most. It waits for ",
      describeInstruction(Model, *Own.Inst), Wait.Cycles.percentile(50),
      Wait.Cycles.max());
  Own.Evidence +=
      join(map_range(Sources,
                     [&](const WaitSource *Each) {
                       return formatv("{0}, issued {1:N} cycle{2} before",
                                      describeInstruction(Model, *Each->Inst),
                                      Each->Lead.percentile(50),
                                      Each->Lead.percentile(50) == 1 ? "" : "s")
                           .str();
                     }),
           ", or ") +
      ".";
  if (2 * Wait.NeedlessCycles > Wait.TotalCycles)
    Own.Suggestion =
        "The next instructions do not need that. Wait later, or for a higher "
        "count; a fence or an aliasing store is the usual reason.";
  else if (Kind == "lds_wait")
    Own.Suggestion =
        "Read LDS earlier, into spare registers, and check for bank "
        "conflicts with sqtt memory.";
  else if (Kind == "scalar_wait")
    Own.Suggestion =
        "Load arguments and constants once, early and together, or have "
        "the kernel's arguments preloaded.";
  else if (Own.Inst->loop())
    Own.Suggestion =
        "Prefetch further ahead, with more stages or buffers, or run "
        "more waves on a SIMD.";
  else
    Own.Suggestion =
        "Issue all the loads before the first use of any, or give each "
        "wave more work to cover them.";
}

void Adviser::explainBarrier(Advice &Own) {
  Own.Suggestion =
      "Even out the work between barriers, or use fewer, as with a "
      "second buffer. Another work-group on the CU would fill the time.";
  auto Found = Data.Barriers.find(Own.Inst->Where);
  if (Found == Data.Barriers.end()) {
    Own.Evidence = describeInstruction(Model, *Own.Inst) + " has most of them.";
    return;
  }
  const BarrierTally &Tally = Found->second;
  Own.Evidence = formatv(
      "At {0} a wave waits {1:N} cycles at the median and {2:N} at most.",
      describeInstruction(Model, *Own.Inst), Tally.WaitCycles.percentile(50),
      Tally.WaitCycles.max());
  if (auto Longest = rankValues(Tally.LateInstructions,
                                std::mem_fn(&LateInstruction::Cycles));
      !Longest.empty()) {
    Own.Evidence += " The last to come was held up most by " +
                    describeInstruction(Model, *Longest.front()->Inst) + ".";
    if (InstKind Kind = Longest.front()->Inst->Kind;
        Kind == InstKind::Wait || isMemory(Kind))
      Own.Suggestion =
          "The barrier passes on a delay of memory, so cure that first. "
          "With a second buffer, waves need not meet so often.";
  }
}

void Adviser::adviseOnWaiting() {
  std::map<std::pair<StringRef, Pc>, Suspects> Groups;
  for (const InstructionProfile &Row : make_second_range(Data.Instructions))
    if (const Loop *In = Row.Inst ? Row.Inst->loop() : nullptr; Row.Inst)
      Groups[{waitingCause(Data, Row), In ? In->Where : Pc()}].add(
          Row, Row.Exposed.Waiting, Row.Exposed.Uncovered);

  for (const auto &[Key, Own] : Groups) {
    StringRef Kind = Key.first;
    bool IsWait =
        is_contained({"memory_wait", "lds_wait", "scalar_wait"}, Kind);
    if (!matters(Own) ||
        !(IsWait || Kind == "barrier" || Kind.ends_with("_queue")))
      continue;
    const Loop *In = Own.Worst->Inst->loop();
    std::string What =
        Kind == "barrier" ? "waiting at barriers" : describeCause(Kind).str();
    What[0] = toUpper(What[0]);
    Advice &New = add(
        Kind, Own,
        What + (In ? " in the loop at " + placeOf(lineOf(Model, *In), In->Where)
                : Loops.empty() ? ""
                                : " outside loops"));
    if (IsWait) {
      explainWait(New, Kind);
    } else if (Kind == "barrier") {
      explainBarrier(New);
    } else {
      New.Evidence =
          formatv("{0} stalls {1:N} cycles on average before it issues.",
                  describeInstruction(Model, *New.Inst),
                  Own.Worst->WaveCost.Stall / Own.Worst->WaveCost.Hits);
      New.Suggestion =
          Kind == "lds_queue"
              ? "Spread LDS accesses among other instructions, and make them "
                "wider. Bank conflicts are likely; sqtt memory can tell."
              : "Too many accesses are in flight, so prefetching more would "
                "not help. Spread them out, and make them wider and coalesced.";
    }
  }
}

void Adviser::adviseOnScratch() {
  Suspects Own;
  uint64_t Accesses = 0, Places = 0;
  for (const InstructionProfile &Row : make_second_range(Data.Instructions)) {
    if (waitingCause(Data, Row) == "scratch")
      Own.add(Row, Row.Exposed.cycles(),
              Row.Exposed.Busy + Row.Exposed.Uncovered);
    Accesses += Row.kind() == InstKind::Scratch ? Row.Executions : 0;
    Places += Row.kind() == InstKind::Scratch;
  }
  if (!matters(Own))
    return;
  Advice &New = add("scratch", Own, "Scratch memory");
  New.Evidence =
      formatv("A wave makes {0:N} scratch accesses, from {1:N} in the code. "
              "The dearest part is {2}.",
              Accesses / std::max<uint64_t>(Data.WaveCycles.Count, 1), Places,
              describeInstruction(Model, *New.Inst));
  New.Suggestion =
      "These are spills, or an array that is indexed by a variable. Keep fewer "
      "values live, unroll the loop over the array, or allow more registers.";
}

void Adviser::adviseOnRegisters() {
  Suspects Own;
  for (const auto &[Where, Stall] : Data.RegisterStalls) {
    const InstructionProfile &Row = Data.at(Where);
    Own.add(Row, std::min(Stall.Cycles, Row.Exposed.Waiting),
            std::min(Stall.Cycles, Row.Exposed.Uncovered));
  }
  if (!matters(Own))
    return;
  Advice &New = add("dependency", Own, "Waiting for the results of arithmetic");
  const RegisterStall &Stall = Data.RegisterStalls.at(New.Inst->Where);
  New.Evidence =
      formatv("{0} waits {1:N} cycles on average for {2}.",
              describeInstruction(Model, *New.Inst), Stall.Cycles / Stall.Hits,
              describeInstruction(Model, *Stall.Producer));
  New.Suggestion =
      "Interleave independent chains, such as several accumulators, or "
      "run more waves on a SIMD.";
}

void Adviser::adviseOnMatrixLoop() {
  const LoopSummary *Main = mainLoop(Data, Loops);
  std::optional<double> Efficiency =
      Main ? Main->matrixEfficiency() : std::nullopt;
  if (!Main || !Efficiency)
    return;
  Suspects Own;
  uint64_t Runs = 0;
  for (const InstructionProfile *Row : Main->Instructions)
    if (Row->kind() != InstKind::Matrix && Row->kind() != InstKind::Scratch &&
        Row->WaveCost.Issue) {
      Own.add(*Row, Row->Exposed.Busy, Row->Exposed.Busy);
      Runs += Row->Executions;
    }
  if (!matters(Own))
    return;
  Advice &New = add("other_work", Own,
                    "Work beside an idle matrix pipe in the loop at " +
                        placeOf(Main->Line, Main->TheLoop->Where));
  New.Evidence = formatv(
      "The matrix pipe is {0:P0} busy there, and an "
      "iteration has about {1:N} other instructions, such as {2}.",
      *Efficiency, Runs / std::max<uint64_t>(Main->Tally->Iterations, 1),
      describeInstruction(Model, *New.Inst));
  New.Suggestion = "Put them between the matrix instructions, hoist address "
                   "arithmetic out of the loop, or use larger tiles.";
}

void Adviser::adviseOnLaunch(const OccupancyProfile &Launch) {
  if (Launch.Span && !Data.Info.IsIncomplete &&
      double(Launch.TailLoss) >= 2 * MinShareForAdvice * double(Launch.Span))
    Found.push_back(
        {"tail",
         formatv("The machine drains for the last {0:P0} of the dispatch",
                 double(Launch.Tail) / double(Launch.Span)),
         formatv("Waves end, and none takes their place, during {0:N} of {1:N} "
                 "cycles.",
                 Launch.Tail, Launch.Span),
         "Use more and smaller work-groups, a count that fills every CU "
         "evenly, or start the longest first.",
         nullptr, double(Launch.TailLoss) / double(Launch.Span)});

  // More waves can add no more than their share, and fill only the gaps.
  double Gaps = double(Data.Total.Exposed.Waiting) / Whole;
  if (Launch.LimitedBy == "grid" && Launch.Rounds &&
      Gaps >= 5 * MinShareForAdvice) {
    Found.push_back(
        {"grid",
         formatv("The grid is too small to hide latency: a SIMD runs nothing "
                 "in {0:P0} of the cycles",
                 Gaps),
         formatv("{0:N} waves ran, and {1}.", Launch.Waves, Launch.NextStep),
         "Launch more work-groups, with smaller tiles or a split reduction. "
         "Units that got none would add to the gain.",
         nullptr, std::min(Gaps, 1 - *Launch.Rounds)});
    return;
  }
  if (!Launch.Limit || !Launch.ResourceLimits ||
      !Launch.ResourceLimits->NextWaves || Launch.NextStep.empty() ||
      Launch.LimitedBy == "grid" ||
      Data.Info.peakWavesPerSimd() < *Launch.Limit)
    return;
  if (double Gain = std::min(Gaps, 1 - double(*Launch.Limit) /
                                           *Launch.ResourceLimits->NextWaves);
      Gaps >= 5 * MinShareForAdvice && *Launch.Limit <= 4)
    Found.push_back(
        {"occupancy",
         formatv("A SIMD holds only {0} wave{1}, and runs nothing in {2:P0} of "
                 "the cycles",
                 *Launch.Limit, *Launch.Limit == 1 ? "" : "s", Gaps),
         Launch.NextStep + ".",
         "Use smaller tiles or fewer buffers, if the kernel cannot hide its "
         "own latency.",
         nullptr, Gain});
}

std::vector<Advice> Adviser::run() {
  if (!Data.simdCycles())
    return {};
  adviseOnWaiting();
  adviseOnScratch();
  adviseOnRegisters();
  adviseOnMatrixLoop();
  if (Data.Occupancy && Data.Options.TheSlice.isWhole())
    adviseOnLaunch(*Data.Occupancy);
  sort(Found, [](const Advice &A, const Advice &B) {
    return std::tie(B.MaxGain, A.Problem) < std::tie(A.MaxGain, B.Problem);
  });
  return std::move(Found);
}

std::vector<Advice> sqtt::advise(const DispatchProfile &Data,
                                 ArrayRef<LoopSummary> Loops) {
  return Adviser(Data, Loops).run();
}
