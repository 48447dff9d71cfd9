//===- PhasesView.cpp - Where in an iteration does the time go? -----------===//

#include "TraceAnalysis/Limits/Limits.h"
#include "TraceAnalysis/Regions/LoopVisits.h"
#include "TraceAnalysis/Stalls/ProfileFields.h"

using namespace llvm;
using namespace sqtt;

namespace {
struct Chosen {
  std::optional<LoopVisits> Visits;
};

struct PhaseRow {
  const PhaseVisits *Phase = nullptr;
  uint64_t WaveCycles = 0, Exposed = 0;
  /// Its part of the waves' cycles in the loop.
  double Share = 0;
  std::vector<Cause> Causes;
  RegionLimits Use;
  std::string Sketch;
};
} // namespace

static PhaseRow summarizePhase(const Limits &Peaks, const PhaseVisits &Phase) {
  const DispatchProfile &Profile = Peaks.Profile;
  PhaseRow Row;
  Row.Phase = &Phase;
  CauseTally Causes;
  Work Done;
  for (const auto &[Where, Spent] : Phase.Costs) {
    const InstructionProfile &Whole = Profile.at(Where);
    Row.WaveCycles += Spent.cycles();
    if (Spent.cycles())
      Row.Exposed +=
          uint64_t(__uint128_t(Whole.Exposed.cycles()) * Spent.cycles() /
                   std::max(Whole.WaveCost.cycles(), Spent.cycles()));
    Causes.add(busyCause(Profile, Whole), Spent.Issue, Whole.Inst);
    // A matrix instruction stalls while its pipe works.
    Causes.add(Whole.kind() == InstKind::Matrix ? "matrix"
                                                : waitingCause(Profile, Whole),
               Spent.Stall + Spent.Idle, Whole.Inst);
    if (Whole.Inst)
      Peaks.Pipes.add(Done, *Whole.Inst, Spent.Hits, Spent.Issue);
  }
  Row.Causes = Causes.causes();
  Row.Use = Peaks.ofWaves(Done, double(Row.WaveCycles));
  Row.Sketch = sketchInstructions(Phase.Instructions);
  return Row;
}

static std::vector<PhaseRow> summarizePhases(const LoopVisits &Visits,
                                             const ViewContext &Context) {
  Limits Peaks(profileIn(Context), {});
  std::vector<PhaseRow> Rows;
  uint64_t Cycles = 0;
  for (const PhaseVisits &Phase : Visits.Phases)
    Cycles += Rows.emplace_back(summarizePhase(Peaks, Phase)).WaveCycles;
  for (PhaseRow &Row : Rows)
    Row.Share = Cycles ? double(Row.WaveCycles) / double(Cycles) : 0;
  return Rows;
}

static ViewFields<PhaseRow> phaseFields() {
  Fields<RegionLimits> UnitShares("PhaseLimits");
  for (size_t Index : seq(PipeCount))
    UnitShares.add(
        nameOf(Pipe(Index)), Unit::Share,
        ("How much of the phase its wave holds " + describe(Pipe(Index)) + ".")
            .str(),
        [Index](const RegionLimits &Use) { return Use.Rows[Index].Share; });
  return ViewFields<PhaseRow>("Phase")
      .add("name", "Its number, and a word for what it does.",
           [](auto &Row) -> auto & { return Row.Phase->Name; })
      .add("first", instructionFields(), "Its first instruction.",
           [](auto &Row) -> auto & { return *Row.Phase->Instructions.front(); })
      .add("last", instructionFields(), "Its last instruction.",
           [](auto &Row) -> auto & { return *Row.Phase->Instructions.back(); })
      .add("region", "The value of `--region` that names it in other views.",
           [](auto &Row) {
             const LoopPhase &Phase = *Row.Phase;
             return CodeRegion{Phase.Name,
                               CodePlace::of(Phase.Instructions.front()->Where),
                               CodePlace::of(Phase.Instructions.back()->Where)}
                 .str();
           })
      .add("sketch", "Its instructions in order, with a letter for each run.",
           &PhaseRow::Sketch)
      .add("count", Unit::Count, "How often waves came to it.",
           [](auto &Row) { return Row.Phase->Count; })
      .add("inclusive", Unit::Cycles, "The waves' time in it, with callees.",
           &PhaseRow::WaveCycles)
      .add("share", Unit::Share, "Its part of the waves' time in the loop.",
           &PhaseRow::Share)
      .add("exposed", Unit::Cycles, "The SIMDs' time that it accounts for.",
           &PhaseRow::Exposed)
      .add("cycles", distributionFields(), "The cycles of each visit.",
           [](auto &Row) -> auto & { return Row.Phase->Cycles; })
      .add("causes", causeFields(),
           "What the waves did in it. These cycles are theirs, and add up to "
           "`inclusive`.",
           &PhaseRow::Causes)
      .add("limits", UnitShares,
           "The use of each unit. A shared one counts a wave on each SIMD.",
           &PhaseRow::Use);
}

static std::string describeCauses(Cell Phase) {
  constexpr size_t MaxCauses = 3;
  constexpr double MinShare = 0.15;
  std::vector<std::string> Parts;
  for (Cell Blamed : Phase["causes"].items(MaxCauses))
    if (double Share = Blamed["cycles"].real() / Phase["inclusive"].real();
        Share >= MinShare || Parts.empty())
      Parts.push_back(
          formatv("{0:P0} {1}", Share, Blamed["description"].text()));
  return join(Parts, ", ");
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  if (!printProfileHeading(Out, Dispatch,
                           "Shader cycles of one wave. A share is of the "
                           "waves' cycles in the loop."))
    return;
  Cell TheLoop = Dispatch["loop"];
  if (TheLoop.isNull())
    return Out.blankLine().paragraph(explainNoLoop(Dispatch));
  Out.blankLine().labelled("Loop", describeLoop(TheLoop, Dispatch));
  auto Use = [](StringRef Title, StringRef Field) {
    return TextColumn(Title.str(), [=](Cell Phase) -> std::string {
      Cell Share = Phase["limits"][Field];
      if (Share.isNull())
        return Phase["count"].count() ? "?" : "";
      return Share.real() > 0 ? formatv("{0:P0}", Share.real()).str() : "";
    });
  };
  std::vector<Cell> Phases = Dispatch["phases"].items();
  TextColumn Name("phase", "name", TextColumn::Word);
  Out.table(Phases, {{"share", "share"},
                     TextColumn("p10", "cycles.p10").optional(),
                     {"p50", "cycles.p50"},
                     {"p90", "cycles.p90"},
                     Use("matrix", "matrix"),
                     Use("vector", "vector"),
                     Use("scalar", "scalar").optional(),
                     Use("LDS", "lds"),
                     Use("path", "load_store"),
                     Name,
                     {"instructions",
                      [&](Cell Phase) {
                        return shortened(Phase["sketch"].text(),
                                         Out.Width / 3 - 6);
                      },
                      TextColumn::Text, 20}});
  Out.table(Phases,
            {Name, {"where its cycles go", describeCauses, TextColumn::Code}});
  auto Lines = [](Cell Phase) {
    std::string First = formatCell(Phase["first.source"]),
                Last = formatCell(Phase["last.source"]);
    return First == Last ? First : First + " to " + Last;
  };
  Out.table(Phases, {{"--region", "region", TextColumn::Word},
                     {"source", Lines, TextColumn::Path}});
  Out.blankLine().paragraph(
      "A unit's percentage is the part of the phase for which the wave holds "
      "it. In a sketch: M matrix, V vector, R LDS read, W LDS write, L load, S "
      "store, X scratch.");
}

View sqtt::phasesView() {

  auto OfLoop =
      ViewFields<Chosen>()
          .add("loop", loopFields(), "The loop that is divided, if one ran.",
               [](const Chosen &Found) {
                 return Found.Visits ? &Found.Visits->Summary : nullptr;
               })
          .add("phases", phaseFields(), "Its phases, from its header on.",
               [](const Chosen &Found, auto &Context) {
                 return Found.Visits ? summarizePhases(*Found.Visits, Context)
                                     : std::vector<PhaseRow>();
               });
  auto Record =
      ViewFields<DispatchProfile>().include(OfLoop, [](auto &, auto &Context) {
        return Chosen{loopVisitsIn(Context)};
      });
  View Phases{[](const ViewContext &Context) { requireLoopVisits(Context); },
              profileRecord("Phases", Record), print};
  Phases.Parameters = {loopFlag()};
  Phases.CheckDispatch = checkLoopFlag;
  Phases.Example = "capture";
  return Phases;
}
