//===- IterationView.cpp - What do the waves do in one iteration? ---------===//

#include "TraceAnalysis/Regions/IterationChart.h"
#include "TraceAnalysis/Regions/LoopVisits.h"
#include "TraceAnalysis/Stalls/ProfileFields.h"

using namespace llvm;
using namespace sqtt;

namespace {
struct ChartedIteration {
  VisitExample Visit;
  unsigned Engine = 0;
  IterationWindow Window;
  std::vector<ChartRow> Rows;
};

struct IterationResult {
  std::optional<LoopVisits> Visits;
  std::optional<ChartedIteration> Charted;
};
} // namespace

static std::string choiceOf(const Arguments &Flags) {
  return StringRef(Flags.text("iteration", "median")).trim().lower();
}

/// Returns 0 unless --iteration is a number.
static uint64_t numberOf(const Arguments &Flags) {
  uint64_t Number = 0;
  return to_integer(choiceOf(Flags), Number, 10) ? Number : 0;
}

static IterationResult chart(const DispatchProfile &Profile,
                             const ViewContext &Context) {
  const Arguments &Flags = Context.Options.Flags;
  IterationResult Result{loopVisitsIn(Context), std::nullopt};
  if (!Result.Visits || Result.Visits->Examples.ByLength.empty())
    return Result;
  const VisitExamples &Examples = Result.Visits->Examples;
  std::optional<VisitExample> Visit =
      numberOf(Flags) ? Examples.Numbered : Examples.Longest;
  // The median is that of `sqtt loops`, which leaves out first iterations.
  if (const Distribution &Typical = Result.Visits->Summary.typicalIterations();
      choiceOf(Flags) == "median")
    Visit = Examples.near(
        (Typical.count() ? Typical : Result.Visits->Iterations).percentile(50));
  if (!Visit)
    return Result;
  std::string Columns = Flags.text("columns", Flags.has("simd") ? "simd" : "");
  IterationWindow Window =
      readWindow(Context.Analyses, *Profile.Model, *Visit,
                 Columns.empty()     ? WindowScope::UnitIfItFits
                 : Columns == "simd" ? WindowScope::Simd
                                     : WindowScope::Unit);
  std::vector<ChartRow> Rows = chartIteration(Window);
  Result.Charted = {*Visit, Profile.Info.Engines[Visit->Engine].Number,
                    std::move(Window), std::move(Rows)};
  return Result;
}

/// Returns such as "wait mem", "barrier" or "stall L".
static std::string describeStall(const DispatchProfile &Profile,
                                 const StaticInstruction &Inst) {
  if (Inst.Kind == InstKind::Barrier)
    return "barrier";
  if (Inst.Kind != InstKind::Wait)
    return letterOf(Inst.Kind).empty() ? "stall"
                                       : ("stall " + letterOf(Inst.Kind)).str();
  StringRef Cause = waitingCause(Profile, Profile.at(Inst.Where));
  return Cause == "memory_wait" ? "wait mem"
         : Cause == "lds_wait"  ? "wait LDS"
                                : "wait";
}

static std::string describeActivity(const ChartCell &Done,
                                    const ViewContext &Context) {
  std::vector<std::string> Words;
  uint64_t Others = 0;
  for (auto [Kind, Count] : Done.Issued)
    if (letterOf(Kind).size() == 1)
      Words.push_back(letterOf(Kind).str() + utostr(Count));
    else if (Kind == InstKind::Barrier && !Done.StalledAt)
      Words.push_back("B" + utostr(Count));
    else if (Kind != InstKind::Wait && Kind != InstKind::Barrier)
      Others += Count;
  if (Others)
    Words.push_back("s" + utostr(Others));
  if (Done.StalledAt)
    Words.push_back(describeStall(profileIn(Context), *Done.StalledAt));
  return Words.empty() && Done.First ? "." : join(Words, " ");
}

static ViewFields<ChartedIteration> iterationFields() {
  auto WaveFields =
      Fields<WindowWave>("IterationWave")
          .add("wave", "Its number in its engine.", &WindowWave::Number)
          .add("simd", "Its SIMD.", [](auto &Wave) { return Wave.Where.Simd; })
          .add("slot", "Its slot.", [](auto &Wave) { return Wave.Where.Slot; })
          .add("is_chosen", "Whether the iteration is this wave's.",
               &WindowWave::IsChosen);
  auto CellFields =
      ViewFields<ChartCell>("IterationCell")
          .add("activity",
               "What the wave issued, by letter and count, and then where it "
               "stalled. It is empty if the wave was not running.",
               describeActivity)
          .add("first", instructionFields(),
               "The instruction that it was at when the row began.",
               &ChartCell::First)
          .add("stalled_at", instructionFields(),
               "The instruction at which it stood for half of the row or more.",
               &ChartCell::StalledAt)
          .add("leaves_barrier", "Whether it leaves a barrier as the row ends.",
               &ChartCell::LeavesBarrier);
  auto RowFields =
      ViewFields<ChartRow>("IterationRow")
          .add("start", Unit::Cycles, "When it begins, within the iteration.",
               &ChartRow::Start)
          .add("cycles", Unit::Cycles, "Its length.", &ChartRow::Cycles)
          .add("matrix", Unit::Share,
               "How much of it the matrix pipe of each of `simds` worked.",
               &ChartRow::MatrixShares)
          .add("cells", CellFields, "One for each of `waves`.",
               &ChartRow::Cells);
  return ViewFields<ChartedIteration>("ChartedIteration")
      .add("engine", "The shader engine that ran it.",
           &ChartedIteration::Engine)
      .add("number", Unit::Count, "Its place among its wave's, from 1.",
           [](auto &Shown) { return Shown.Visit.Number; })
      .add("begin", Unit::Cycles, "Its start, on the engine's clock.",
           [](auto &Shown) { return Shown.Visit.Begin; })
      .add("cycles", Unit::Cycles, "Its length.",
           [](auto &Shown) { return Shown.Visit.End - Shown.Visit.Begin; })
      .add("is_cut", "Whether it is too long, so that the rows end early.",
           [](auto &Shown) { return Shown.Window.IsCut; })
      .add(
          "simds", "The SIMDs of `waves`.",
          [](auto &Shown) { return make_first_range(Shown.Window.MatrixWork); })
      .add("waves", WaveFields, "The waves that are shown.",
           [](auto &Shown) -> auto & { return Shown.Window.Waves; })
      .add("waves_left_out", Unit::Count,
           "The other waves that ran beside them.",
           [](auto &Shown) { return Shown.Window.WavesLeftOut; })
      .add("rows", RowFields, "The iteration's time, in order.",
           &ChartedIteration::Rows);
}

/// Drops the words that say least until \p Activity fits.
static std::string fitActivity(StringRef Activity, size_t Width) {
  SmallVector<StringRef> Words;
  Activity.split(Words, ' ');
  for (char Letter : StringRef("sVBXSWRLM"))
    if (join(Words, " ").size() > Width && Words.size() > 1)
      erase_if(Words, [&](StringRef Word) {
        return Word.size() > 1 && Word[0] == Letter && isDigit(Word[1]);
      });
  return join(Words, " ").substr(0, Width);
}

static std::string gaugeOf(Cell Shares) {
  std::string Gauge;
  for (Cell Share : Shares.items())
    Gauge += Share.real() >= 0.75   ? '#'
             : Share.real() >= 0.25 ? '+'
             : Share.real() > 0     ? '.'
                                    : ' ';
  return "|" + Gauge + "|";
}

/// Returns the waves that it had room for. With \p ShowsAll, the others go on
/// in further tables.
static std::vector<Cell> printChart(TextWriter &Out, Cell Shown,
                                    bool ShowsAll) {
  constexpr size_t Gap = 2, MinCellWidth = 8, MaxCellWidth = 24;
  std::vector<Cell> Rows = Shown["rows"].items(),
                    Waves = Shown["waves"].items();
  size_t Chosen =
             find_if(Waves,
                     [](Cell Wave) { return Wave["is_chosen"].boolean(); }) -
             Waves.begin(),
         Margin = std::max<size_t>(formatCell(Shown["cycles"]).size(), 5) +
                  Gap + std::max<size_t>(Shown["simds"].size() + 2, 4),
         Room = Out.Width - Margin,
         PerTable = std::min(Waves.size(), Room / (MinCellWidth + Gap)),
         Width = std::min(Room / PerTable - Gap, MaxCellWidth);
  auto Blank = [](Cell) { return ""; };
  size_t Begin = ShowsAll ? 0 : Chosen - std::min(Chosen, PerTable - 1),
         End = ShowsAll ? Waves.size() : Begin + PerTable;
  for (size_t First = Begin; First < End; First += PerTable) {
    auto Indices = seq(First, std::min(First + PerTable, Waves.size()));
    std::vector<TextColumn> Columns = {{"cycle", Blank},
                                       {"pipe", Blank, TextColumn::Word}};
    for (size_t Index : Indices)
      Columns.emplace_back(formatv("{0}.{1}{2}", Waves[Index]["simd"].count(),
                                   Waves[Index]["slot"].count(),
                                   Index == Chosen ? "*" : ""),
                           Blank, TextColumn::Word);
    Columns.push_back(
        TextColumn("* is at", Blank, TextColumn::Word).optional());
    std::vector<std::vector<std::string>> Lines;
    for (Cell Row : Rows) {
      std::vector<std::string> Line = {formatCell(Row["start"]),
                                       gaugeOf(Row["matrix"])},
                               Rule = {"", ""};
      for (size_t Index : Indices) {
        Cell Done = Row["cells"].at(Index);
        Line.push_back(fitActivity(Done["activity"].text(), Width));
        Rule.emplace_back(Done["leaves_barrier"].boolean() ? MinCellWidth : 0,
                          '=');
      }
      Cell At = Row["cells"].at(Chosen)["first"];
      Line.push_back(At.isNull()
                         ? ""
                         : formatv("{0:x} {1}", At["pc.address"].count(),
                                   formatCell(At["source"]))
                               .str());
      Lines.push_back(std::move(Line));
      Rule.emplace_back();
      if (any_of(Rule, [](StringRef Text) { return !Text.empty(); }))
        Lines.push_back(std::move(Rule));
    }
    Out.lines(Lines, Columns);
  }
  return ArrayRef(Waves).slice(Begin, End - Begin);
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &Options) {
  if (!printProfileHeading(Out, Dispatch, "Shader cycles."))
    return;
  Cell Shown = Dispatch["iteration"], Lengths = Dispatch["iterations"];
  if (Shown.isNull())
    return Out.blankLine().paragraph(
        Dispatch["loop"].isNull()
            ? explainNoLoop(Dispatch)
            : "No whole iteration of the loop is in the trace, or in the part "
              "that was asked for.");
  std::vector<Cell> Waves = Shown["waves"].items();
  Cell Wave = *find_if(
      Waves, [](Cell Candidate) { return Candidate["is_chosen"].boolean(); });
  Out.labelled("Loop", describeLoop(Dispatch["loop"], Dispatch));
  Out.labelled(
      "Iteration",
      formatv(
          "Number {0:N} of wave {1} in engine {2}, from cycle {3}. It takes "
          "{4:N}, and the worst takes {5:N}.{6}",
          Shown["number"].count(), Wave["wave"].count(),
          Shown["engine"].count(), Shown["begin"].integer(),
          Shown["cycles"].count(), Lengths["max"].count(),
          Shown["is_cut"].boolean() ? " Only its start is shown." : ""));
  std::vector<Cell> Printed =
      printChart(Out, Shown, Options.Flags.has("columns"));
  std::string Numbers = join(
      map_range(Printed,
                [](Cell Column) { return utostr(Column["wave"].count()); }),
      ",");
  uint64_t LeftOut =
      Shown["waves_left_out"].count() + Waves.size() - Printed.size();
  Out.blankLine().paragraph(
      "A column is a wave, as SIMD.slot, and --wave knows them as " + Numbers +
      ". M matrix, V vector, s scalar, R LDS "
      "read, W LDS write, L load, S store, X scratch; B or === a barrier. "
      "The pipe has a sign for each SIMD's matrix work: # most of the row, + "
      "some, . a little." +
      (LeftOut ? " " + counted(LeftOut, "more wave") +
                     " ran; --columns=cu shows all."
               : ""));
}

View sqtt::iterationView() {
  auto Record =
      ViewFields<IterationResult>()
          .add("loop", loopFields(), "The loop, if one ran.",
               [](const IterationResult &Result) {
                 return Result.Visits ? &Result.Visits->Summary : nullptr;
               })
          .add("iterations", distributionFields(),
               "The cycles of its whole iterations.",
               [](const IterationResult &Result) {
                 return Result.Visits ? &Result.Visits->Iterations : nullptr;
               })
          .add("iteration", iterationFields(), "The one that is shown.",
               &IterationResult::Charted);
  View Iteration{
      [](const ViewContext &Context) {
        requireLoopVisits(Context, numberOf(Context.Options.Flags));
      },
      profileRecord("Iteration",
                    ViewFields<DispatchProfile>().include(Record, chart)),
      print};
  Iteration.Parameters = {
      {"iteration", Parameter::Text, "median|worst|N",
       "The iteration to show. N counts a wave's iterations from 1 (default: "
       "median)"},
      {"columns", Parameter::Choice, "simd|cu",
       "The waves to show (default: the CU's, if they are at most 8)"}};
  Iteration.CheckFlags = [](const Arguments &Flags) -> Error {
    if (numberOf(Flags) || is_contained({"median", "worst"}, choiceOf(Flags)))
      return Error::success();
    return createStringError("--iteration takes median, worst or a number from "
                             "1, and not '" +
                             Flags.text("iteration") + "'");
  };
  Iteration.CheckDispatch = [](const ViewContext &Context) -> Error {
    if (Error Err = checkLoopFlag(Context))
      return Err;
    uint64_t Number = numberOf(Context.Options.Flags);
    std::optional<LoopVisits> Visits =
        Number ? loopVisitsIn(Context) : std::nullopt;
    if (!Visits || Visits->Examples.Numbered)
      return Error::success();
    return createStringError(formatv(
        "no selected wave has a whole iteration {0} of that loop; sqtt loops "
        "gives its trips",
        Number));
  };
  Iteration.Parameters.push_back(loopFlag());
  Iteration.Example = "capture --iteration=worst";
  return Iteration;
}
