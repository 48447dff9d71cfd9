//===- HotspotsView.cpp - Where does the time go? -------------------------===//

#include "Capture/UserFrames.h"
#include "TraceAnalysis/Hotspots/Hotspots.h"
#include "TraceAnalysis/Stalls/ProfileFields.h"

using namespace llvm;
using namespace sqtt;

const Fields<InstructionCost> &sqtt::instructionCostFields() {
  static const auto Record =
      Fields<InstructionCost>("InstructionCost")
          .add("pc", pcFields(),
               "Where it is. One row, without a pc, has all unmatched records.",
               &InstructionCost::PC)
          .add("instruction", "Its disassembly.", &InstructionCost::Text)
          .nullIfEmpty()
          .add("function", "The function whose code holds it.",
               &InstructionCost::Function)
          .nullIfEmpty()
          .onlyIf([](auto &Row) { return Row.PC.isKnown(); })
          .add("source", sourceFields(),
               "Its line, and then those of the calls that were inlined.",
               &InstructionCost::Frames)
          .flattensToFirst()
          .add("user_source", sourceFields(),
               "The first of those outside HIP's headers, if it is not the "
               "first "
               "of all.",
               [](auto &Row) { return userFrames(Row.Frames).front(); })
          .onlyIf([](auto &Row) {
            return userFrames(Row.Frames).size() < Row.Frames.size();
          })
          .omittedIfNull()
          .include(costFields(), &InstructionCost::WaveCost);
  return Record;
}

std::string sqtt::userLineOf(Cell Instruction) {
  if (Instruction["source"].empty())
    return "";
  Cell User = Instruction["user_source"];
  return formatCell(User.isNull() ? Instruction["source"].at(0) : User);
}

static bool tracksExposure(const ViewOptions &Options) {
  return Options.Flags.text("exposed") != "skip";
}

static bool ranksBy(const ViewOptions &Options, StringRef Ranking) {
  return !Options.Flags.has("by") ||
         is_contained(Options.Flags.list("by"), Ranking);
}

/// Adds the table \p Name, whose rows have \p RowFields and exposed cycles. It
/// is left out if --by does not name \p Ranking.
template <typename Row>
static void addRanking(ViewFields<Hotspots> &Record, StringRef Name,
                       StringRef Ranking, StringRef Meaning,
                       std::vector<Row> Hotspots::*Rows,
                       const Fields<Row> &RowFields) {
  Record
      .add(Name,
           ViewFields<Row>()
               .include(RowFields, Itself)
               .add("exposed", Unit::Cycles,
                    "The SIMDs' time that it accounts for.", &Row::Exposed)
               .onlyIf([](auto &, auto &Context) {
                 return tracksExposure(Context.Options);
               }),
           Meaning, Rows)
      .onlyIf([=](auto &, auto &Context) {
        // Without code, only the categories say anything.
        return ranksBy(Context.Options, Ranking) ||
               (Ranking == "category" && !profileIn(Context).hasCode());
      })
      .omittedIfNull();
}

static ViewFields<Hotspots> hotspotFields() {
  auto Record =
      ViewFields<Hotspots>()
          .include(dispatchFields(), &Hotspots::Info)
          .add("unit", "What the cycles are summed over, in words.",
               [](auto &) {
                 return "shader cycles, summed over the traced waves";
               })
          .add("total", costFields(), "The time of the traced waves, added up.",
               [](auto &, auto &Context) {
                 return profileIn(Context).Total.WaveCost;
               })
          .add("simds", simdFields(), "The time of their SIMDs.",
               [](auto &, auto &Context) -> auto & {
                 return profileIn(Context);
               })
          .onlyIf([](auto &, auto &Context) {
            return tracksExposure(Context.Options);
          })
          .add("records_with_source", Unit::Count,
               "The instruction records that have a source line.",
               &Hotspots::RecordsWithSource)
          .add("has_dominant_line", "", &Hotspots::HasDominantLine)
          .internal();
  addRanking(Record, "categories", "category",
             "The time by kind of instruction.", &Hotspots::Categories,
             Fields<CategoryCost>()
                 .add("category", "The kind.", &CategoryCost::Name)
                 .include(costFields(), &CategoryCost::WaveCost));
  addRanking(Record, "instructions", "instruction", "The time by instruction.",
             &Hotspots::Instructions, instructionCostFields());
  addRanking(Record, "lines", "line", "The time by source line.",
             &Hotspots::Lines,
             Fields<LineCost>()
                 .add("source", sourceFields(), "The line.", &LineCost::Line)
                 .include(costFields(), &LineCost::WaveCost));
  addRanking(Record, "loops", "loop",
             "The time by innermost loop. One row has the code outside loops.",
             &Hotspots::Loops,
             Fields<LoopCost>()
                 .add("header", pcFields(), "The loop's first instruction.",
                      &LoopCost::Header)
                 .add("source", sourceFields(), "Its line.", &LoopCost::Line)
                 .include(costFields(), &LoopCost::WaveCost));
  addRanking(
      Record, "paths", "path",
      "The time by inlined call, as a tree in which callees follow their "
      "caller.",
      &Hotspots::Paths,
      Fields<PathCost>()
          .add("depth", Unit::Count, "The calls that lead to it.",
               &PathCost::Depth)
          .add("function", "The function.", &PathCost::Function)
          .add("inlined_at", sourceFields(), "The line that calls it.",
               &PathCost::CalledAt)
          .add("self", costFields(), "The time in its own lines.",
               &PathCost::Self)
          .add("inclusive", costFields(), "The time with its callees.",
               &PathCost::Inclusive));
  return Record;
}

static void printHeading(TextWriter &Out, Cell Dispatch, uint64_t Records) {
  printTitle(Out, Dispatch);
  printCoverage(Out, Dispatch);
  printPart(Out, Dispatch);
  printOccupancy(Out, Dispatch);
  Cell Total = Dispatch["total"], Simds = Dispatch["simds"];
  uint64_t Cycles = Total["cycles"].count(), Empty = Simds["no_wave"].count();
  bool IsLowerBound = Dispatch["lower_bound"].boolean();
  if (Total["hits"].count())
    Out.labelled(
        "Cycles",
        formatv("{0}{1:N}, summed over the traced waves: {2} issue, {3} stall, "
                "{4} idle.{5}",
                IsLowerBound ? "At least " : "", Cycles,
                percentage(Total["issue"].count(), Cycles),
                percentage(Total["stall"].count(), Cycles),
                percentage(Total["idle"].count(), Cycles),
                IsLowerBound ? " Data was lost, so all totals are lower bounds."
                             : ""));
  if (Total["hits"].count() && !Simds.isNull())
    Out.labelled(
        "Exposed",
        formatv("Shares of the {0:N} cycles of {1}, each of which has one "
                "cause{2}.",
                Simds["cycles"].count(),
                counted(Simds["count"].count(), "SIMD"),
                Empty ? "; " + percentage(Empty, Simds["cycles"].count()) +
                            " had no wave"
                      : ""));
  if (uint64_t Recovered = Dispatch["pcs.recovered"].count())
    Out.labelled(
        "Pcs", formatv("{0} were recovered after a fault, and {1} are unknown.",
                       percentage(Recovered, Records),
                       percentage(Dispatch["pcs.unknown"].count(), Records)));
  printDiagnostics(Out, Dispatch);
}

/// Writes the ranking \p Name, with \p Labels after its figures.
static void printRanking(TextWriter &Out, Cell Dispatch, StringRef Name,
                         ArrayRef<TextColumn> Labels) {
  auto PartOfCycles = [](const char *Part) {
    return TextColumn(Part, [=](Cell Row) {
      return formatv("{0:P0}",
                     Row[Part].real() / std::max(Row["cycles"].real(), 1.0))
          .str();
    });
  };
  std::vector<TextColumn> Columns = {
      shareColumn(Dispatch),
      {"cycles", "cycles"},
      TextColumn("hits", "hits").optional(),
      TextColumn("per hit",
                 [](Cell Row) {
                   return formatv("{0:f1}",
                                  Row["cycles"].real() / Row["hits"].real())
                       .str();
                 })
          .optional(),
      PartOfCycles("stall"),
      PartOfCycles("idle"),
      exposedColumn(Dispatch)};
  append_range(Columns, Labels);
  Out.table(Dispatch[Name].items(), Columns);
}

/// Shows the field \p Path, or \p Substitute where it is null.
static auto fieldOr(StringRef Path, StringRef Substitute) {
  return [=](Cell Row) {
    return Row[Path].isNull() ? Substitute.str() : formatCell(Row[Path]);
  };
}

// A ranking with nothing to tell apart is left out; the findings say why.
static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &Options) {
  uint64_t Matched =
      Dispatch["pcs.exact"].count() + Dispatch["pcs.recovered"].count();
  printHeading(Out, Dispatch, Matched + Dispatch["pcs.unknown"].count());
  printRanking(Out, Dispatch, "categories",
               {{"category", "category", TextColumn::Word}});
  if (!Matched)
    return;
  printRanking(
      Out, Dispatch, "instructions",
      {{"pc", "pc", TextColumn::Word},
       {"instruction", fieldOr("instruction", "(no pc)"), TextColumn::Text, 28},
       {"source", userLineOf, TextColumn::Path, 18}});
  auto WholePath = [](Cell Row) -> std::string {
    if (Row["source"].isNull())
      return "(no line)";
    return Row["source.file"].text().str() + ":" +
           fieldOr("source.line", "?")(Row);
  };
  if (Dispatch["records_with_source"].count())
    printRanking(Out, Dispatch, "lines",
                 {{"line", WholePath, TextColumn::Path}});
  // Unless they are asked for, loops are shown only to divide a dominant line.
  bool AreChosen = Options.Flags.has("by");
  if (AreChosen ||
      (Dispatch["has_dominant_line"].boolean() && Dispatch["loops"].size() > 1))
    printRanking(Out, Dispatch, "loops",
                 {{"loop", fieldOr("header", "(none)"), TextColumn::Word},
                  {"source", "source", TextColumn::Path}});
  auto IndentedName = [](Cell Row) {
    return std::string(2 * Row["depth"].count(), ' ') +
           formatCell(Row["function"]);
  };
  if (AreChosen)
    Out.table(Dispatch["paths"].items(),
              {shareColumn(Dispatch, "inclusive.cycles"),
               {"inclusive", "inclusive.cycles"},
               {"self", "self.cycles"},
               exposedColumn(Dispatch),
               {"function", IndentedName, TextColumn::Name},
               {"inlined at", "inlined_at", TextColumn::Path}});
}

View sqtt::hotspotsView() {
  auto Rank = [](const ViewContext &Context) {
    const ViewOptions &Options = Context.Options;
    return rankHotspots(profileIn(Context),
                        {Options.Flags.text("exposed") == "rank", Options.Top});
  };
  View Ranked{
      [](const ViewContext &Context) {
        requireProfile(Context.Analyses, tracksExposure(Context.Options));
      },
      ViewFields<ViewContext>("Hotspots").include(hotspotFields(), Rank),
      print};
  Ranked.Parameters = {
      {"by", Parameter::Choice, "category|instruction|line|loop|path",
       "What to rank, where a path is one of inlined calls (default: all but "
       "paths and loops; in JSON, all)",
       Parameter::CommaSeparated},
      {"exposed", Parameter::Choice, "show|rank|skip",
       "Show exposed cycles (the default), rank by them, or leave them out, "
       "which is faster"}};
  Ranked.HasRankings = true;
  Ranked.Example = "capture --by=line --exposed=rank";
  return Ranked;
}
