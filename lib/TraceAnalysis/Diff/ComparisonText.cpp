//===- ComparisonText.cpp - What changed, as text -------------------------===//

#include "TraceAnalysis/Core/Heading.h"
#include "TraceAnalysis/Diff/Comparison.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

using Line = std::vector<std::string>;

static std::string amount(double Value) {
  if (Value >= 100 || Value == std::round(Value))
    return grouped(std::llround(Value));
  return formatv(Value < 10 ? "{0:f2}" : "{0:f1}", Value);
}

/// The columns of figureCells(), and then \p Labels.
static std::vector<TextColumn> changeColumns(ArrayRef<TextColumn> Labels) {
  std::vector<TextColumn> Columns;
  for (const char *Title : {"before", "after", "scaled", "change", ""})
    Columns.emplace_back(Title, [](Cell) { return ""; });
  append_range(Columns, Labels);
  return Columns;
}

/// Shows \p Change, multiplied by \p Scale. If there is a change \p
/// ForEqualWork, the difference is taken from that.
static Line figureCells(Cell Change, std::optional<Cell> ForEqualWork = {},
                        double Scale = 1) {
  bool IsScaled = ForEqualWork && !ForEqualWork->isNull();
  Cell Judged = IsScaled ? *ForEqualWork : Change;
  double Before = Scale * Judged["before"].real(),
         After = Scale * Judged["after"].real(), Gap = std::abs(After - Before);
  Line Cells = {amount(Before), amount(Scale * Change["after"].real()),
                IsScaled ? amount(After) : ""};
  if (!Judged["changed"].boolean()) {
    Cells.insert(Cells.end(), {Gap == 0 ? "0" : "noise", ""});
    return Cells;
  }
  std::string Sign = After < Before ? "-" : "+";
  Cells.push_back(Sign + amount(Gap));
  Cells.push_back(Before == 0 ? ""
                              : Sign + formatv("{0:P1}", Gap / Before).str());
  return Cells;
}

static void printSide(TextWriter &Out, StringRef Lead, Cell Side) {
  printTitle(Out, Side, Lead);
  Cell Part = Side["part.description"];
  Out.labelled("Waves", formatv("{0:N} compared, of {1:N} seen{2}.{3}{4}",
                                Side["waves_covered"].count(),
                                Side["waves.seen"].count(),
                                describeClock(Side["clock_hz"]),
                                Part.isNull() ? "" : " ", Part.text()));
  printDiagnostics(Out,
                   diagnosticsOf(Side, /*IsBrief=*/Side["has_code"].boolean()));
}

/// Returns such as "12.5% fewer cycles".
static std::string describeChange(Cell Change) {
  double Before = Change["before"].real(), After = Change["after"].real();
  return formatv("{0:P1} {1} cycles", std::abs(After - Before) / Before,
                 After > Before ? "more" : "fewer");
}

static std::string describeVerdict(Cell Compared) {
  Cell Change =
      Compared[Compared["dispatch_cycles"].isNull() ? "wave_cycles"
                                                    : "dispatch_cycles"];
  std::string Noise =
      formatv("{0:P1}", Change["noise"].real() / Change["before"].real());
  StringRef Verdict = Compared["verdict"].text();
  if (Verdict == "unknown")
    return "There is no verdict, because data was lost. The iterations of "
           "loops can still be compared.";
  std::string Subject = "The second";
  if (Compared["work.relation"].text() == "different") {
    Cell Measure = Compared["work.measures"].at(0);
    Change = Measure["cycles_per_unit"];
    Verdict = Compared["work.verdict"].text();
    Subject = formatv("For each {0}, the second", Measure["noun"].text());
    if (Verdict == "same")
      return formatv("{0} is as fast as the first. Noise is up to {1}.",
                     Subject, Noise);
  }
  if (Verdict == "same")
    return formatv("No change beyond noise, which is up to {0}.", Noise);
  return formatv("{0} is {1}: {2}. Noise is up to {3}.", Subject, Verdict,
                 describeChange(Change), Noise);
}

/// Adds the cycles for as many units of work as make a figure of 1 or more.
static void addUnitCost(std::vector<Line> &Lines, Cell Measure,
                        StringRef Timed) {
  Cell Change = Measure["cycles_per_unit"];
  uint64_t Units = 1;
  while (Units < 1'000'000'000'000 &&
         double(Units) *
                 std::max(Change["before"].real(), Change["after"].real()) <
             1)
    Units *= 1000;
  Lines.push_back(figureCells(Change, {}, double(Units)));
  StringRef Noun = Measure["noun"].text();
  Lines.back().push_back(
      formatv("cycles of {0} for each {1}", Timed,
              Units == 1 ? Noun.str() : counted(Units, Noun)));
}

static void printTotals(TextWriter &Out, Cell Compared) {
  std::vector<Line> Lines;
  auto Add = [&](Cell Change, const char *Label, double Scale = 1,
                 std::optional<Cell> ForEqualWork = {}) {
    if (!Change.isNull())
      Lines.emplace_back(figureCells(Change, ForEqualWork, Scale))
          .emplace_back(Label);
  };
  Add(Compared["dispatch_cycles"], "cycles of the dispatch");
  Add(Compared["dispatch_seconds"], "microseconds of the dispatch", 1e6);
  Add(Compared["wave_cycles"], "cycles of a wave", 1,
      Compared["wave_cycles_for_equal_work"]);
  Add(Compared["wave_seconds"], "microseconds of a wave", 1e6);
  if (!Compared["work.description"].isNull())
    for (Cell Measure : Compared["work.measures"].items())
      addUnitCost(Lines, Measure,
                  Compared["dispatch_cycles"].isNull() ? "a wave"
                                                       : "the dispatch");
  Out.lines(Lines, changeColumns({{"in all", [](Cell) { return ""; },
                                   TextColumn::Text}}));

  double Saved = Compared["cycles_shed"].real(),
         Added = Compared["cycles_gained"].real();
  if (Compared["differences"].empty() &&
      Compared["work.description"].isNull() &&
      Compared["verdict"].text() != "unknown" &&
      std::min(Saved, Added) > Compared["wave_cycles.noise"].real())
    Out.paragraph(formatv("A wave spends {0} fewer cycles at some "
                          "instructions, and {1} more at others.",
                          amount(Saved), amount(Added)));
}

static std::string beforeAndAfter(const std::string &Before,
                                  const std::string &After) {
  if (Before.empty() || After.empty() || Before == After)
    return std::max(Before, After);
  return Before + " -> " + After;
}

/// Shows what \p Format makes of the two sides of a pair, once if it is the
/// same.
static auto bothSides(std::string (*Format)(Cell)) {
  return [=](Cell Pair) {
    return beforeAndAfter(Pair["before"].isNull() ? "" : Format(Pair["before"]),
                          Pair["after"].isNull() ? "" : Format(Pair["after"]));
  };
}

/// Lists the changes of at least \p MinCycles, and returns whether any is
/// scaled.
static bool printChanges(TextWriter &Out, Cell Rows, double MinCycles,
                         ArrayRef<TextColumn> Labels) {
  std::vector<Line> Lines;
  bool AnyIsScaled = false;
  for (Cell Row : Rows.items()) {
    Cell Scaled = Row["for_equal_work"],
         Judged = Scaled.isNull() ? Row["cycles"] : Scaled;
    if (std::abs(Judged["after"].real() - Judged["before"].real()) < MinCycles)
      continue;
    AnyIsScaled |= !Scaled.isNull();
    append_range(Lines.emplace_back(figureCells(Row["cycles"], Scaled)),
                 TextWriter::lineOf(Row, Labels));
  }
  Out.lines(Lines, changeColumns(Labels));
  return AnyIsScaled;
}

static void printMemory(TextWriter &Out, Cell Memory) {
  std::vector<Line> Lines;
  auto Add = [&](Cell Change, std::string Accesses, std::string Source = "") {
    auto TimesIdeal = [](Cell Demand) {
      return Demand.isNull()
                 ? "-"
                 : formatv("{0:f2}x", Demand["times_ideal"].real()).str();
    };
    auto Ways = [](Cell Demand) {
      return Demand["worst_ways"].isNull() ? ""
                                           : formatCell(Demand["worst_ways"]);
    };
    if (!Change.isNull())
      Lines.push_back({TimesIdeal(Change["before"]),
                       TimesIdeal(Change["after"]), bothSides(Ways)(Change),
                       std::move(Accesses), std::move(Source)});
  };
  Add(Memory["cache_lines"], "all cache lines");
  Add(Memory["bank_turns"], "all turns of LDS banks");
  auto Brief = [](Cell Location) {
    return sys::path::filename(Location.text()).str();
  };
  for (Cell Row : Memory["lines"].items())
    if (Row["changed"].boolean())
      Add(Row, (Row["space"].text() + " " + Row["access"].text()).str(),
          beforeAndAfter(Brief(Row["location_before"]),
                         Brief(Row["location_after"])));
  if (Lines.empty())
    return;
  auto Blank = [](Cell) { return ""; };
  Out.lines(Lines, {{"before", Blank},
                    {"after", Blank},
                    {"ways", Blank},
                    {"coalescing and bank conflicts", Blank, TextColumn::Word},
                    {"source", Blank, TextColumn::Path}});
  Out.paragraph("At 1.00x, accesses need the fewest cache lines or turns that "
                "would do. The ways are those of the worst bank conflict.");
}

/// Lists the changes in the causes and in the code, and returns whether any is
/// scaled.
static bool printRankings(TextWriter &Out, Cell Compared, size_t Top) {
  // Unless all rows are asked for, those that hardly matter are left out.
  double MinCycles =
      Top == SIZE_MAX ? 0 : Compared["wave_cycles.before"].real() / 200;
  auto Changed = [&](StringRef Ranking) {
    return Compared[("changed_" + Ranking).str()];
  };
  TextColumn Status("", "status", TextColumn::Word);
  auto Trips = [](Cell Loop) {
    return amount(Loop["iterations_per_wave"].real());
  };
  auto Efficiency = [](Cell Loop) {
    Cell Share = Loop["matrix_efficiency"];
    return Share.isNull() ? "" : formatv("{0:P0}", Share.real()).str();
  };
  auto LoopPlace = [](Cell Loop) {
    return formatCell(Loop[Loop["source.line"].isNull() ? "header" : "source"]);
  };
  auto Latest = [](Cell Pair) {
    return Pair[Pair["after"].isNull() ? "before" : "after"];
  };
  bool AnyIsScaled = printChanges(
      Out, Changed("causes"), MinCycles,
      {{"exposed cycles for each wave", "description", TextColumn::Text}});
  AnyIsScaled |= printChanges(
      Out, Changed("loops"), 0,
      {TextColumn("trips", bothSides(Trips), TextColumn::Word).optional(),
       TextColumn("matrix", bothSides(Efficiency), TextColumn::Word).optional(),
       Status,
       {"an iteration of the loop at", bothSides(LoopPlace),
        TextColumn::Path}});
  auto Visits = [](Cell Scope) {
    return amount(Scope["visits_per_wave"].real());
  };
  auto Covers = [](Cell Scope) { return Scope["covers"].text().str(); };
  // A user has named each of these, so the unchanged ones are listed too.
  AnyIsScaled |= printChanges(
      Out, Compared["scopes"], 0,
      {TextColumn("visits", bothSides(Visits), TextColumn::Word).optional(),
       TextColumn("waves", bothSides(Covers), TextColumn::Word).optional(),
       Status,
       {"a visit to the scope",
        [&](Cell Pair) {
          return join(map_range(Latest(Pair)["path"].items(), formatCell),
                      " > ");
        },
        TextColumn::Path}});
  auto RegionsOf = [&](StringRef Side) {
    return join(map_range(Compared[Side]["part.regions"].items(), formatCell),
                " ");
  };
  if (std::string Moved = RegionsOf("after"); Moved != RegionsOf("before"))
    Out.paragraph("In the second capture the regions are at " + Moved + ".");
  AnyIsScaled |= printChanges(Out, Changed("lines"), MinCycles,
                              {Status,
                               {"a wave's cycles at the line",
                                bothSides(formatCell), TextColumn::Path}});
  AnyIsScaled |= printChanges(
      Out, Changed("instructions"), MinCycles,
      {Status,
       {"a wave's cycles at",
        [&](Cell Pair) {
          // Registers differ between any two builds, but a wait's counts
          // matter.
          auto Text = [](Cell Inst) { return formatCell(Inst["instruction"]); };
          std::string Shown = Text(Latest(Pair));
          return StringRef(Shown).starts_with("s_wait") ? bothSides(Text)(Pair)
                                                        : Shown;
        },
        TextColumn::Text, 34},
       {"source",
        [&](Cell Pair) {
          Cell Inst = Latest(Pair);
          return formatCell(Inst[Inst["source"].isNull() ? "pc" : "source"]);
        },
        TextColumn::Path}});
  return AnyIsScaled;
}

void sqtt::printComparison(TextWriter &Out, Cell Compared, size_t Top) {
  Cell Work = Compared["work.description"];
  if (!Work.isNull()) {
    Out.paragraph(Work.text());
    Out.blankLine();
  }
  printSide(Out, "Before: ", Compared["before"]);
  printSide(Out, "After: ", Compared["after"]);
  Out.blankLine();
  std::vector<Cell> Differences = Compared["differences"].items();
  if (!Work.isNull())
    erase_if(Differences, [](Cell Sign) {
      return !is_contained({"target", "kernel"}, Sign.text());
    });
  if (!Differences.empty())
    Out.paragraph("the captures differ in " +
                      join(map_range(Differences, formatCell), ", and in ") +
                      ". Check that they do the same work.",
                  "note: ");
  printDiagnostics(Out, Compared["findings"].items());
  Out.paragraph(describeVerdict(Compared));
  printTotals(Out, Compared);
  printMemory(Out, Compared["memory"]);
  if (printRankings(Out, Compared, Top) ||
      !Compared["work.wave_ratio"].isNull())
    Out.blankLine().paragraph(
        "A scaled figure is what the second capture takes for as much work as "
        "the "
        "first did. Where a row has one, its change is taken from that.");
}
