//===- LoopsView.cpp - How good is each loop? -----------------------------===//

#include "TraceAnalysis/Stalls/ProfileFields.h"

using namespace llvm;
using namespace sqtt;

const ViewFields<RegionSummary> &sqtt::regionFields() {
  auto Rate = [](uint64_t RegionSummary::*Amount) {
    return [=](const RegionSummary &Region) {
      return valueIf(Region.SimdCycles,
                     double(Region.*Amount) / double(Region.SimdCycles));
    };
  };
  auto KnowsMatrixCosts = [](auto &Region) { return !Region.UnknownMatrix; };
  static const auto Record =
      ViewFields<RegionSummary>("Region")
          .add("exposed", Unit::Cycles, "The SIMDs' time that it accounts for.",
               &RegionSummary::SimdCycles)
          .add("matrix_cycles", Unit::Cycles,
               "The time for which it keeps the matrix pipes working.",
               &RegionSummary::MatrixCycles)
          .onlyIf(KnowsMatrixCosts)
          .add("matrix_efficiency", Unit::Share,
               "`matrix_cycles` over `exposed`, if it has matrix instructions.",
               &RegionSummary::matrixEfficiency)
          .add("unknown_matrix_instruction",
               "A matrix instruction whose cost on this GPU is unknown.",
               [](auto &Region) { return Region.UnknownMatrix->mnemonic(); })
          .onlyIf(&RegionSummary::UnknownMatrix)
          .add("matrix_flops_per_cycle", Unit::PerCycle,
               "The matrix FLOPs of a SIMD.", Rate(&RegionSummary::Flops))
          .onlyIf(KnowsMatrixCosts)
          .add("memory_bytes_per_cycle", Unit::PerCycle,
               "The bytes that a SIMD loads and stores, if all lanes are "
               "active. Cache hits count, so this is not the traffic to device "
               "memory.",
               Rate(&RegionSummary::MemoryBytes))
          .add("lds_bytes_per_cycle", Unit::PerCycle,
               "A SIMD's bytes of LDS, if all lanes are active.",
               Rate(&RegionSummary::LdsBytes))
          .add("matrix_gap_cycles", Unit::Cycles,
               "The cycles of `matrix_gaps`, added up.",
               [](const RegionSummary &Region) {
                 uint64_t Sum = 0;
                 for (const auto &Gap : Region.MatrixGaps)
                   Sum += Gap.Cycles;
                 return Sum;
               })
          .add("matrix_gaps", causeFields(),
               "What the matrix pipe waited for while it was idle.",
               [](const RegionSummary &Region, auto &Context) {
                 return ArrayRef(Region.MatrixGaps)
                     .take_front(Context.Options.Flags.has("top")
                                     ? Context.Options.Top
                                     : SIZE_MAX);
               })
          .add("sketch",
               "Its instructions in order, with a letter for each run.",
               &RegionSummary::Sketch);
  return Record;
}

const ViewFields<LoopSummary> &sqtt::loopFields() {
  auto Tally = [](auto LoopTally::*Member) {
    return [=](const LoopSummary &Summary) -> auto & {
      return Summary.Tally->*Member;
    };
  };
  auto DividesWave = [](const LoopSummary &Summary,
                        const ViewContext &Context) {
    return !Summary.TheLoop->Parent && Context.Analyses.TheSlice.isWhole();
  };
  static const auto Record =
      ViewFields<LoopSummary>("Loop")
          .add("header", pcFields(), "The loop's first instruction.",
               [](auto &Summary) { return Summary.TheLoop->Where; })
          .neverNull()
          .add("parent", pcFields(), "The header of the loop around it.",
               [](auto &Summary) {
                 const Loop *Parent = Summary.TheLoop->Parent;
                 return Parent ? Parent->Where : Pc();
               })
          .add("depth", Unit::Count, "The loops around it.",
               [](auto &Summary) { return Summary.TheLoop->Depth; })
          .add("source", sourceFields(), "Its line.", &LoopSummary::Line)
          .add("instructions", Unit::Count, "The instructions in its code.",
               [](auto &Summary) { return Summary.TheLoop->Members.size(); })
          .add("waves", Unit::Count, "The traced waves that ran it.",
               Tally(&LoopTally::Waves))
          .add("iterations", Unit::Count, "Their iterations, added up.",
               Tally(&LoopTally::Iterations))
          .add("cycles", Unit::Cycles,
               "Their time in it, with inner loops and callees.",
               Tally(&LoopTally::Cycles))
          .add("cycles_before", Unit::Cycles,
               "Their time before it, for an outer loop of a whole dispatch.",
               Tally(&LoopTally::CyclesBefore))
          .onlyIf(DividesWave)
          .add("cycles_after", Unit::Cycles, "Their time after it, likewise.",
               Tally(&LoopTally::CyclesAfter))
          .onlyIf(DividesWave)
          .add("trips", distributionFields(), "The iterations of each visit.",
               Tally(&LoopTally::Trips))
          .add("first_iteration", distributionFields(),
               "The cycles of the first iteration of each visit.",
               Tally(&LoopTally::FirstIterations))
          .add("later_iterations", distributionFields(),
               "The cycles of each other iteration.",
               Tally(&LoopTally::LaterIterations))
          .include(regionFields(), Itself);
  return Record;
}

static ViewFields<DispatchProfile> loopListFields() {
  using LoopList = std::vector<LoopSummary>;
  auto ListFields =
      ViewFields<LoopList>()
          .add("loops", loopFields(), "The loops, the longest first.",
               [](const LoopList &Loops, auto &Context) {
                 return ArrayRef(Loops).take_front(Context.Options.Top);
               })
          .add("main_loop_header", pcFields(),
               "The loop that the summary calls the main one.",
               [](const LoopList &Loops, auto &Context) {
                 const LoopSummary *Main = mainLoop(profileIn(Context), Loops);
                 return Main ? Main->TheLoop->Where : Pc();
               });
  return ViewFields<DispatchProfile>()
      .include(ListFields, summarizeLoops)
      .add("whole_kernel", regionFields(),
           "A loop's figures, taken over all the code.", summarizeKernel)
      .onlyIf(&DispatchProfile::hasCode);
}

static void printMatrixUse(TextWriter &Out, Cell Region) {
  constexpr unsigned SketchLines = 6;
  if (Cell Unknown = Region["unknown_matrix_instruction"]; !Unknown.isNull())
    Out.labelled("Matrix", "Unknown, since the cost of " + Unknown.text() +
                               " on this GPU is.");
  else if (!Region["matrix_efficiency"].isNull())
    Out.labelled("Matrix", formatv("{0:P1} efficient: the pipes work for {1:N} "
                                   "of the SIMDs' {2:N} cycles in it.",
                                   Region["matrix_efficiency"].real(),
                                   Region["matrix_cycles"].count(),
                                   Region["exposed"].count()));
  double Flops = Region["matrix_flops_per_cycle"].real(),
         Memory = Region["memory_bytes_per_cycle"].real(),
         Lds = Region["lds_bytes_per_cycle"].real();
  if (Flops + Memory + Lds > 0)
    Out.labelled(
        "Rates",
        formatv("For a SIMD and cycle, with all lanes active: {0}{1:f1} bytes "
                "of loads and stores, including cache hits, and {2:f1} bytes "
                "of LDS.",
                Flops > 0 ? formatv("{0:f0} matrix FLOPs, ", Flops).str() : "",
                Memory, Lds));
  Out.labelled("Sketch", shortened(Region["sketch"].text(),
                                   SketchLines * (Out.Width - 20)));
  std::vector<Cell> Gaps = Region["matrix_gaps"].items();
  uint64_t IdleCycles = Region["matrix_gap_cycles"].count();
  erase_if(Gaps,
           [&](Cell Gap) { return 100 * Gap["cycles"].count() < IdleCycles; });
  Out.table(Gaps,
            causeColumns({TextColumn::share("of gaps", "cycles", IdleCycles),
                          {"cycles", "cycles"}},
                         "the matrix pipe waited for", 16));
}

static void printLoop(TextWriter &Out, Cell Dispatch, Cell Loop) {
  uint64_t Total = Dispatch["total.cycles"].count();
  Out.blankLine().OS << "Loop at " << formatCell(Loop["header"])
                     << (Loop["source"].isNull() ? "" : ", ")
                     << shortened(formatCell(Loop["source"]), Out.Width - 32,
                                  /*KeepsEnd=*/true)
                     << '\n';
  if (!Loop["cycles_before"].isNull())
    Out.labelled("Shares",
                 formatv("Of the waves' cycles, {0} come before it, {1} are in "
                         "it, and {2} come after it.",
                         percentage(Loop["cycles_before"].count(), Total),
                         percentage(Loop["cycles"].count(), Total),
                         percentage(Loop["cycles_after"].count(), Total)));
  // A part of a dispatch cuts through iterations.
  if (uint64_t Iterations = Loop["iterations"].count();
      Iterations && !Loop["matrix_efficiency"].isNull() &&
      Dispatch["part.description"].isNull())
    Out.labelled(
        "Iteration",
        formatv("{0} at the median, with {1:N} of matrix work "
                "for its wave.",
                counted(typicalIterations(Loop)["p50"].count(), "cycle"),
                Loop["matrix_cycles"].count() / Iterations));
  printMatrixUse(Out, Loop);
}

static void printRanking(TextWriter &Out, Cell Dispatch) {
  if (Dispatch["loops"].empty())
    return Out.blankLine().paragraph(explainNoLoop(Dispatch));
  auto Trips = [](Cell Loop) {
    std::string Min = formatCell(Loop["trips.min"]),
                Max = formatCell(Loop["trips.max"]);
    return Min == Max ? Min : Min + "-" + Max;
  };
  auto Efficiency = [](Cell Loop) -> std::string {
    if (!Loop["matrix_efficiency"].isNull())
      return formatCell(Loop["matrix_efficiency"]);
    return Loop["unknown_matrix_instruction"].isNull() ? "" : "?";
  };
  auto Header = [](Cell Loop) {
    return std::string(Loop["depth"].count(), '>') + formatCell(Loop["header"]);
  };
  Out.OS << "\nCycles of an iteration: the first of each visit, then the "
            "others. Each > is a loop around it.";
  Out.table(Dispatch["loops"].items(),
            {shareColumn(Dispatch),
             TextColumn("waves", "waves").optional(),
             {"trips", Trips},
             {"first", "first_iteration.p50"},
             TextColumn("p10", "later_iterations.p10").optional(),
             {"median", "later_iterations.p50"},
             {"p90", "later_iterations.p90"},
             {"matrix", Efficiency},
             {"loop", Header, TextColumn::Word},
             {"source", "source", TextColumn::Path}});
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  constexpr size_t MaxInDetail = 3;
  if (!printProfileHeading(Out, Dispatch,
                           "Shader cycles. A share is of the traced waves' "
                           "cycles, with inner loops and callees."))
    return;
  printRanking(Out, Dispatch);
  Cell Main = Dispatch["main_loop_header"];
  for (Cell Loop : Dispatch["loops"].items(MaxInDetail))
    if (formatCell(Loop["header"]) == formatCell(Main) ||
        5 * Loop["cycles"].count() >= Dispatch["total.cycles"].count())
      printLoop(Out, Dispatch, Loop);
  if (Main.isNull()) {
    Out.blankLine().paragraph(Dispatch["part.description"].isNull()
                                  ? "The whole kernel"
                                  : "The selected part");
    printMatrixUse(Out, Dispatch["whole_kernel"]);
  }
  Out.blankLine().paragraph("In a sketch: M matrix, V vector, R LDS read, W "
                            "LDS write, L load, S store, X scratch.");
}

View sqtt::loopsView() {
  View Loops{[](const ViewContext &Context) {
               ProfileOptions &Profile = requireProfile(Context.Analyses);
               Profile.TrackLoops = Profile.TrackWaits = true;
             },
             profileRecord("Loops", loopListFields()), print};
  Loops.HasRankings = true;
  Loops.Example = "capture --wave=0";
  return Loops;
}
