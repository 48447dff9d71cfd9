//===- SummaryView.cpp - Why is the kernel slow? --------------------------===//

#include "TraceAnalysis/Advice/AdviceFields.h"

using namespace llvm;
using namespace sqtt;

constexpr size_t AdviceInSummary = 3;

static size_t topOr(const ViewContext &Context, size_t Default) {
  return Context.Options.Flags.has("top") ? Context.Options.Top : Default;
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
               "The first rows of `sqtt advise`: three, unless --top is given.",
               [](const LoopList &Loops, auto &Context) {
                 std::vector<Advice> Pieces = advise(Context, Loops);
                 Pieces.resize(
                     std::min(Pieces.size(), topOr(Context, AdviceInSummary)));
                 return Pieces;
               });
  return ViewFields<DispatchProfile>()
      .include(verdictFields(), Itself)
      .add("seconds", Unit::Seconds,
           "The length of the dispatch, or a SIMD's mean time in the part. "
           "Without `clock_hz`, it assumes the product's peak clock.",
           [](auto &, auto &Context) {
             return forecasterIn(Context).Peaks.Whole.Seconds;
           })
      .add("trusted", "Whether waves were traced, and there is no warning.",
           [](auto &Profile) {
             return Profile.Info.Waves.Traced && !Profile.Info.hasWarnings();
           })
      .add("causes", causeFields(),
           "Where the SIMDs' time went. Each cycle has one cause.",
           [](auto &Profile, auto &Context) {
             std::vector<Cause> Causes = findCauses(Profile);
             Causes.resize(std::min(Causes.size(), topOr(Context, SIZE_MAX)));
             return Causes;
           })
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

static std::string describeTime(Cell Dispatch) {
  std::string Text = formatv("A wave takes {0:N} shader cycles on average.",
                             std::llround(Dispatch["total.cycles"].real() /
                                          Dispatch["waves_covered"].real()));
  if (Dispatch["seconds"].isNull())
    return Text;
  Cell Clock = Dispatch["clock_hz"];
  return formatSeconds(Dispatch["seconds"].real()) +
         (Clock.isNull() ? ", at the peak clock" : describeClock(Clock)) +
         ". " + Text;
}

static void printCauses(TextWriter &Out, Cell Dispatch) {
  constexpr size_t MaxCauses = 7;
  uint64_t SimdCycles = Dispatch["simds.cycles"].count(),
           OtherCycles = SimdCycles;
  if (!SimdCycles)
    return;
  std::vector<TextColumn> Columns = causeColumns(
      {TextColumn::share("share", "cycles", SimdCycles)},
      "of the cycles of " + counted(Dispatch["simds.count"].count(), "SIMD"),
      20);
  std::vector<std::vector<std::string>> Lines;
  for (Cell Blamed : Dispatch["causes"].items())
    if (Lines.size() < MaxCauses &&
        100 * Blamed["cycles"].count() >= SimdCycles) {
      Lines.push_back(TextWriter::lineOf(Blamed, Columns));
      OtherCycles -= Blamed["cycles"].count();
    }
  if (OtherCycles)
    Lines.push_back({percentage(OtherCycles, SimdCycles), "all else", "", ""});
  Out.lines(Lines, Columns);
}

static void printSummary(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  printTitle(Out, Dispatch);
  printVerdict(Out, Dispatch);
  Out.labelled("Trust", describeTrust(Dispatch));
  printPart(Out, Dispatch);
  if (Dispatch["waves_covered"].count())
    Out.labelled("Time", describeTime(Dispatch));
  if (Dispatch["waves.seen"].count())
    Out.labelled("Occupancy",
                 formatv("{0:f1} waves a SIMD on average. {1}",
                         Dispatch["occupancy.mean_waves_per_simd"].real(),
                         Dispatch["limit_description"].text()));
  if (!Dispatch["main_loop"].isNull())
    Out.labelled("Main loop", describeLoop(Dispatch["main_loop"], Dispatch));
  else if (Cell Efficiency = Dispatch["matrix_efficiency"];
           !Efficiency.isNull())
    Out.labelled("Matrix",
                 formatv("{0:P0} efficient, over the {1}.", Efficiency.real(),
                         Dispatch["part.description"].isNull()
                             ? "whole kernel"
                             : "selected part"));
  bool HasCode = Dispatch["has_code"].boolean();
  printDiagnostics(Out, diagnosticsOf(Dispatch, /*IsBrief=*/HasCode));
  printCauses(Out, Dispatch);
  printAdvice(Out, Dispatch);
}

View sqtt::summaryView() {
  View Summary{requireAdvice, profileRecord("Summary", summaryFields()),
               printSummary};
  Summary.HasRankings = true;
  return LimitFlags::addTo(Summary);
}
