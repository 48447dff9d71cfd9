//===- AdviceViews.cpp - The summary, and all the advice ------------------===//

#include "TraceAnalysis/Advice/Advice.h"
#include "TraceAnalysis/Stalls/ProfileFields.h"

using namespace llvm;
using namespace sqtt;

constexpr size_t AdviceInSummary = 3;

static void requireForAdvice(const ViewContext &Context) {
  ProfileOptions &Profile = requireProfile(Context.Analyses);
  Profile.TrackLoops = Profile.TrackWaits = Profile.TrackBarriers = true;
  Profile.TrackOccupancy = true;
  requireOccupancy(Context.Analyses);
}

static ViewFields<Advice> adviceFields() {
  return ViewFields<Advice>("Advice")
      .add("kind", "The name of the rule that gave it.", &Advice::Kind)
      .add("page", "The tab of the HTML report that shows the evidence.",
           &Advice::Page)
      .add("problem", "What costs time.", &Advice::Problem)
      .add("evidence", "What in the trace shows it.", &Advice::Evidence)
      .add("cure", "What to try.", &Advice::Suggestion)
      .add("share", Unit::Share,
           "The part of the SIMDs' time that the problem takes. It is null for "
           "advice on the whole launch.",
           &Advice::Share)
      .add("most_gain", Unit::Share,
           "The most of that time which the change could save. Gains do not "
           "add up.",
           &Advice::MaxGain)
      .add("at", instructionFields(), "The instruction that shows it best.",
           &Advice::Inst);
}

static std::vector<Advice> bestAdvice(const DispatchProfile &Profile,
                                      ArrayRef<LoopSummary> Loops, size_t Top) {
  std::vector<Advice> Pieces = advise(Profile, Loops);
  Pieces.resize(std::min(Pieces.size(), Top));
  return Pieces;
}

static void printAdvice(TextWriter &Out, Cell Pieces, bool IsBrief) {
  if (Pieces.empty())
    Out.OS << formatv("\nNothing stands out: no cause with a known cure takes "
                      "{0:P0} of the cycles.\n",
                      MinShareForAdvice);
  else if (IsBrief)
    Out.blankLine().paragraph("Most worth trying:");
  for (auto [Index, Piece] : enumerate(Pieces.items())) {
    double Gain = Piece["most_gain"].real();
    std::string Text = Piece["problem"].text().str();
    if (Piece["share"].isNull())
      Text += formatv(". At most {0:P0} to gain.", Gain);
    else if (Gain - Piece["share"].real() < 0.01)
      Text += ", which is the most to gain.";
    else
      Text += formatv(", and overlaps other waiting. At most {0:P0} to gain.",
                      Gain);
    std::string Number = utostr(Index + 1) + ". ";
    StringRef Evidence = Piece["evidence"].text(),
              Suggestion = Piece["cure"].text();
    if (IsBrief) {
      Out.paragraph(Text + " " + Evidence + " " + Suggestion, Number);
      continue;
    }
    Out.blankLine().paragraph(Text, Number);
    Out.paragraph(Evidence, "   Evidence  ");
    Out.paragraph(Suggestion, "   Try       ");
  }
}

View sqtt::adviseView() {
  auto AdviceList = ViewFields<DispatchProfile>().add(
      "advice", adviceFields(), "The changes, the largest gain first.",
      [](auto &Profile, auto &Context) {
        return bestAdvice(Profile, summarizeLoops(Profile),
                          Context.Options.Top);
      });
  auto Print = [](TextWriter &Out, Cell Dispatch, const ViewOptions &) {
    if (printProfileHeading(Out, Dispatch,
                            "Shares of the traced SIMDs' cycles. Gains are "
                            "upper bounds, and do not add up.") ||
        !Dispatch["advice"].empty())
      printAdvice(Out, Dispatch["advice"], /*IsBrief=*/false);
  };
  View Advise{requireForAdvice, profileRecord("Advise", AdviceList), Print};
  Advise.HasRankings = true;
  Advise.Example = "capture --scope=main_loop";
  return Advise;
}

static ViewFields<DispatchProfile> summaryFields() {
  using LoopList = std::vector<LoopSummary>;
  auto FromLoops =
      ViewFields<LoopList>()
          .add("main_loop", loopFields(),
               "The loop that takes most of the time, if one does.",
               [](const LoopList &Loops, auto &Context) {
                 return mainLoop(profileIn(Context), Loops);
               })
          .add("advice", adviceFields(),
               "The first three rows of `sqtt advise`.",
               [](const LoopList &Loops, auto &Context) {
                 return bestAdvice(profileIn(Context), Loops, AdviceInSummary);
               });
  return ViewFields<DispatchProfile>()
      .add("trusted", "Whether waves were traced, and there is no warning.",
           [](auto &Profile) {
             return Profile.Info.Waves.Traced && !Profile.Info.hasWarnings();
           })
      .add("causes", causeFields(),
           "Where the SIMDs' time went. Each cycle has one cause.", findCauses)
      .add("matrix_efficiency", Unit::Share,
           "The part of the SIMDs' time in which the matrix pipes worked.",
           [](auto &Profile) {
             return summarizeKernel(Profile).matrixEfficiency();
           })
      .add("occupancy_limit", Unit::WavesPerSimd,
           "The most waves that the kernel's resources allow.",
           [](auto &, auto &Context) {
             return occupancyOf(Context.Analyses).Limit;
           })
      .add("limit_description", "What sets that limit, in words.",
           [](auto &, auto &Context) {
             return describeLimit(occupancyOf(Context.Analyses));
           })
      .include(FromLoops, summarizeLoops);
}

static std::string describeTrust(Cell Dispatch) {
  uint64_t Matched =
      Dispatch["pcs.exact"].count() + Dispatch["pcs.recovered"].count();
  uint64_t Records = Matched + Dispatch["pcs.unknown"].count();
  return formatv("{0} {1} traced of {2:N} seen{3}.{4}",
                 Dispatch["trusted"].boolean() ? "Sound." : "See the warnings.",
                 counted(Dispatch["waves.traced"].count(), "wave"),
                 Dispatch["waves.seen"].count(),
                 Records ? ", and " + percentage(Matched, Records) +
                               " of their instructions matched to code"
                         : "",
                 Dispatch["lower_bound"].boolean()
                     ? " Data was lost, so totals are lower bounds."
                     : "");
}

static std::string describeLoop(Cell Loop, uint64_t TotalCycles) {
  std::string Text = formatv(
      "At {0}, with {1} of the waves' cycles",
      formatCell(Loop[Loop["source.line"].isNull() ? "header" : "source"]),
      percentage(Loop["cycles"].count(), TotalCycles));
  if (!Loop["trips"].isNull())
    Text += formatv(": {0} of {1} cycles, at the median",
                    counted(Loop["trips.p50"].count(), "trip"),
                    formatCell(typicalIterations(Loop)["p50"]));
  if (Cell Efficiency = Loop["matrix_efficiency"]; !Efficiency.isNull())
    Text += formatv(". Matrix efficiency {0:P0}", Efficiency.real());
  return Text + ".";
}

static void printCauses(TextWriter &Out, Cell Dispatch) {
  constexpr size_t MaxCauses = 7;
  uint64_t SimdCycles = Dispatch["simds.cycles"].count(), OtherCycles = 0;
  if (!SimdCycles)
    return;
  std::vector<TextColumn> Columns = causeColumns(
      {TextColumn::share("share", "cycles", SimdCycles)},
      "of the cycles of " + counted(Dispatch["simds.count"].count(), "SIMD"),
      20);
  std::vector<std::vector<std::string>> Lines;
  for (Cell Blamed : Dispatch["causes"].items())
    if (Lines.size() < MaxCauses &&
        100 * Blamed["cycles"].count() >= SimdCycles)
      Lines.push_back(TextWriter::lineOf(Blamed, Columns));
    else
      OtherCycles += Blamed["cycles"].count();
  if (OtherCycles)
    Lines.push_back({percentage(OtherCycles, SimdCycles), "all else", "", ""});
  Out.lines(Lines, Columns);
}

static void printSummary(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  uint64_t TotalCycles = Dispatch["total.cycles"].count();
  printTitle(Out, Dispatch);
  Out.labelled("Trust", describeTrust(Dispatch));
  printPart(Out, Dispatch);
  if (Cell Waves = Dispatch["waves_covered"]; Waves.count())
    Out.labelled("A wave",
                 formatv("{0:N} shader cycles on average{1}.",
                         std::llround(double(TotalCycles) / Waves.real()),
                         describeClock(Dispatch["clock_hz"])));
  if (Dispatch["waves.seen"].count())
    Out.labelled("Occupancy",
                 formatv("{0:f1} waves a SIMD on average. {1}",
                         Dispatch["occupancy.mean_waves_per_simd"].real(),
                         Dispatch["limit_description"].text()));
  if (!Dispatch["main_loop"].isNull())
    Out.labelled("Main loop", describeLoop(Dispatch["main_loop"], TotalCycles));
  else if (Cell Efficiency = Dispatch["matrix_efficiency"];
           !Efficiency.isNull())
    Out.labelled("Matrix", formatv("{0:P0} efficient, over the whole kernel.",
                                   Efficiency.real()));
  bool HasCode = Dispatch["has_code"].boolean();
  printDiagnostics(Out, diagnosticsOf(Dispatch, /*IsBrief=*/HasCode));
  printCauses(Out, Dispatch);
  if (HasCode || !Dispatch["advice"].empty())
    printAdvice(Out, Dispatch["advice"], /*IsBrief=*/true);
}

View sqtt::summaryView() {
  return {requireForAdvice, profileRecord("Summary", summaryFields()),
          printSummary};
}
