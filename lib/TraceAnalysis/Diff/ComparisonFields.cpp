//===- ComparisonFields.cpp - What changed, as tables ---------------------===//

#include "TraceAnalysis/Core/Heading.h"
#include "TraceAnalysis/Diff/Comparison.h"
#include "TraceAnalysis/Stalls/Causes.h"

using namespace llvm;
using namespace sqtt;

static Fields<CycleChange> changeFields() {
  return Fields<CycleChange>("Change")
      .add("before", "The value in the first capture.", &CycleChange::Before)
      .add("after", "The value in the second.", &CycleChange::After)
      .add("noise", "The largest difference that chance would explain.",
           &CycleChange::Noise)
      .add("changed", "Whether the difference is larger.",
           &CycleChange::isSignificant);
}

/// Adds a table of things that are matched between the two captures.
template <typename Row>
static void addPairs(Fields<Comparison, size_t> &Record, StringRef Name,
                     StringRef Meaning,
                     std::vector<MatchedPair<Row>> Comparison::*Pairs,
                     const Fields<Row> &Side) {
  using Pair = MatchedPair<Row>;
  auto PairFields =
      Fields<Pair>()
          .add("before", Side, "It in the first capture.", &Pair::Before)
          .add("after", Side, "It in the second.", &Pair::After)
          .add("status", "`new` or `gone`, if only one capture has it.",
               [](const Pair &Matched) {
                 return !Matched.Before ? "new" : !Matched.After ? "gone" : "";
               })
          .nullIfEmpty()
          .add("cycles", changeFields(), "Its cycles.", &Pair::Cycles);
  Record
      .add(Name, PairFields, Meaning,
           [=](const Comparison &Compared, size_t Top) {
             return ArrayRef(Compared.*Pairs).take_front(Top);
           })
      .add(("changed_" + Name).str(), PairFields, "",
           [=](const Comparison &Compared, size_t Top) {
             std::vector<const Pair *> Changed;
             for (const Pair &Matched : Compared.*Pairs)
               if (Matched.Cycles.isSignificant() && Changed.size() < Top)
                 Changed.push_back(&Matched);
             return Changed;
           })
      .internal();
}

static StringRef verdictOf(const Comparison &Compared) {
  const CycleChange &Change = Compared.verdict();
  if (!Compared.hasVerdict())
    return "unknown";
  if (!Change.isSignificant())
    return "same";
  return Change.difference() > 0 ? "slower" : "faster";
}

Fields<Comparison, size_t> sqtt::comparisonFields() {
  auto SideFields =
      Fields<ProfileSnapshot>("ComparedDispatch")
          .include(dispatchFields(), &ProfileSnapshot::Info)
          .add("waves_covered", Unit::Count,
               "The traced waves that are compared.", &ProfileSnapshot::Waves)
          .add("clock_hz", Unit::Hertz, "The shader clock, if it is known.",
               &ProfileSnapshot::ClockHz)
          .add("has_code", "Whether any instruction was matched to code.",
               [](auto &Side) { return !Side.Instructions.empty(); });
  using CauseChange = std::pair<std::string, CycleChange>;
  auto CauseFields =
      Fields<CauseChange>()
          .add("cause", "A fixed name, for scripts.", &CauseChange::first)
          .add("description", "The cause in words.",
               [](auto &Blamed) { return describeCause(Blamed.first); })
          .add("cycles", changeFields(), "Its exposed cycles for each wave.",
               &CauseChange::second);
  auto Record =
      Fields<Comparison, size_t>("Comparison")
          .include(versionFields(), Itself)
          .add(
              "unit", "What the cycles are taken over, in words.",
              [](auto &) {
                return "shader cycles: of an iteration for loops, and else for "
                       "each wave";
              })
          .add("before", SideFields, "The first capture.",
               [](auto &Compared) -> auto & { return *Compared.Before; })
          .add("after", SideFields, "The second capture.",
               [](auto &Compared) -> auto & { return *Compared.After; })
          .add("verdict",
               "`faster`, `slower` or `same` for the second, or `unknown` if "
               "data "
               "was lost.",
               verdictOf)
          .add("differences", "Signs that the two do not do the same work.",
               &Comparison::Differences)
          .add("dispatch_cycles", changeFields(),
               "The length of the dispatch. If it is known, it gives the "
               "verdict.",
               &Comparison::Elapsed)
          .add("dispatch_seconds", changeFields(),
               "The length of the dispatch in seconds.", &Comparison::Seconds)
          .add("wave_cycles", changeFields(), "The mean cycles of a wave.",
               &Comparison::WaveCycles)
          .add("cycles_shed", Unit::Cycles,
               "What the instructions that became faster save a wave.",
               &Comparison::SavedCycles)
          .add("cycles_gained", Unit::Cycles,
               "What those that became slower cost a wave.",
               &Comparison::AddedCycles)
          .add("causes", CauseFields, "Where the SIMDs' time went.",
               &Comparison::Causes);
  using LoopSide = ProfileSnapshot::Loop;
  addPairs(Record, "loops", "The time of an iteration of each loop.",
           &Comparison::Loops,
           Fields<LoopSide>("ComparedLoop")
               .add("header", pcFields(), "The loop's first instruction.",
                    &LoopSide::HeaderPC)
               .neverNull()
               .add("source", sourceFields(), "Its line.", &LoopSide::Line)
               .add("iterations_per_wave", Unit::Count,
                    "The iterations of a wave.", &LoopSide::Iterations)
               .add("cycles_per_wave", Unit::Cycles, "A wave's time in it.",
                    &LoopSide::Cycles)
               .add("matrix_efficiency", Unit::Share,
                    "The part of its time in which the matrix pipes worked.",
                    &LoopSide::MatrixEfficiency));
  addPairs(Record, "lines", "A wave's time at each source line.",
           &Comparison::Lines, sourceFields());
  using InstSide = ProfileSnapshot::Instruction;
  addPairs(Record, "instructions", "A wave's time at each instruction.",
           &Comparison::Instructions,
           Fields<InstSide>("ComparedInstruction")
               .add("pc", pcFields(), "Where it is.", &InstSide::PC)
               .neverNull()
               .add("instruction", "Its disassembly.", &InstSide::Text)
               .add("source", sourceFields(), "Its line.", &InstSide::Line));
  return Record;
}

static std::string amount(double Value) {
  return Value < 100 && Value != std::round(Value)
             ? formatv("{0:f1}", Value).str()
             : grouped(std::llround(Value));
}

/// The columns that show the change which \p ChangeOf finds in a row, and then
/// \p Labels. Values are multiplied by \p Scale.
static std::vector<TextColumn>
changeColumns(const std::function<Cell(Cell)> &ChangeOf,
              ArrayRef<TextColumn> Labels, double Scale = 1) {
  auto Figure = [=](const char *Title, size_t Index) {
    return TextColumn(Title, [=](Cell Row) {
      Cell Change = ChangeOf(Row);
      double Before = Scale * Change["before"].real(),
             After = Scale * Change["after"].real(),
             Gap = std::abs(After - Before);
      std::string Sign = After < Before ? "-" : "+";
      bool IsReal = Change["changed"].boolean();
      return std::array<std::string, 4>{
          amount(Before), amount(After),
          Gap == 0 ? "0"
          : IsReal ? Sign + amount(Gap)
                   : "noise",
          IsReal && Before != 0 ? Sign + formatv("{0:P1}", Gap / Before).str()
                                : ""}[Index];
    });
  };
  std::vector<TextColumn> Columns = {Figure("before", 0), Figure("after", 1),
                                     Figure("change", 2), Figure("", 3)};
  append_range(Columns, Labels);
  return Columns;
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

static void printVerdict(TextWriter &Out, Cell Compared) {
  Cell Change =
      Compared[Compared["dispatch_cycles"].isNull() ? "wave_cycles"
                                                    : "dispatch_cycles"];
  double Before = Change["before"].real(),
         Noise = Change["noise"].real() / Before;
  StringRef Verdict = Compared["verdict"].text();
  if (Verdict == "unknown")
    Out.OS << "No verdict, because data was lost. Iterations of loops still "
              "compare.\n";
  else if (Verdict == "same")
    Out.OS << formatv("No change beyond noise, which is up to {0:P1}.\n",
                      Noise);
  else
    Out.OS << formatv(
        "The second is {0}: {1:P1} {2} cycles. Noise is up to {3:P1}.\n",
        Verdict, std::abs(Change["after"].real() - Before) / Before,
        Verdict == "slower" ? "more" : "fewer", Noise);
}

static void printTotals(TextWriter &Out, Cell Compared) {
  Out.blankLine();
  std::vector<Cell> Differences = Compared["differences"].items();
  if (!Differences.empty())
    Out.paragraph("the captures differ in " +
                      join(map_range(Differences, formatCell), ", and in ") +
                      ". Check that they do the same work.",
                  "note: ");
  printVerdict(Out, Compared);
  std::vector<std::vector<std::string>> Lines;
  std::vector<TextColumn> Columns;
  for (auto [Name, Label, Scale] :
       {std::tuple("dispatch_cycles", "cycles of the dispatch", 1.0),
        std::tuple("dispatch_seconds", "microseconds of the dispatch", 1e6),
        std::tuple("wave_cycles", "cycles of a wave", 1.0)}) {
    Columns = changeColumns(
        Itself,
        {{"in all", [Label = Label](Cell) { return Label; }, TextColumn::Word}},
        Scale);
    if (!Compared[Name].isNull())
      Lines.push_back(TextWriter::lineOf(Compared[Name], Columns));
  }
  Out.lines(Lines, Columns);
  double Shed = Compared["cycles_shed"].real(),
         Gained = Compared["cycles_gained"].real(),
         Moved = std::min(Shed, Gained);
  if (Differences.empty() && Compared["verdict"].text() != "unknown" &&
      Moved > Compared["wave_cycles.noise"].real())
    Out.paragraph(formatv("Some instructions shed {0} cycles a wave and others "
                          "gained {1}, so {2} merely moved.",
                          amount(Shed), amount(Gained), amount(Moved)));
}

/// Shows what \p Format makes of the two sides of a pair, once if it is the
/// same.
static auto bothSides(std::string (*Format)(Cell)) {
  return [=](Cell Pair) {
    std::string Before = Pair["before"].isNull() ? "" : Format(Pair["before"]),
                After = Pair["after"].isNull() ? "" : Format(Pair["after"]);
    if (Before.empty() || After.empty() || Before == After)
      return std::max(Before, After);
    return Before + " -> " + After;
  };
}

void sqtt::printComparison(TextWriter &Out, Cell Compared, size_t Top) {
  printSide(Out, "Before: ", Compared["before"]);
  printSide(Out, "After: ", Compared["after"]);
  printTotals(Out, Compared);
  auto PrintChanges = [&](StringRef Name, ArrayRef<TextColumn> Labels) {
    std::vector<Cell> Rows = Compared[Name].items();
    erase_if(Rows, [](Cell Row) { return !Row["cycles.changed"].boolean(); });
    Out.table(ArrayRef(Rows).take_front(Top),
              changeColumns([](Cell Row) { return Row["cycles"]; }, Labels));
  };
  TextColumn Status("", "status", TextColumn::Word);
  PrintChanges("causes", {{"exposed cycles for each wave", "description",
                           TextColumn::Word}});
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
  PrintChanges(
      "changed_loops",
      {TextColumn("trips", bothSides(Trips), TextColumn::Word).optional(),
       {"matrix", bothSides(Efficiency), TextColumn::Word},
       Status,
       {"an iteration of the loop at", bothSides(LoopPlace),
        TextColumn::Path}});
  PrintChanges("changed_lines", {Status,
                                 {"a wave's cycles at the line",
                                  bothSides(formatCell), TextColumn::Path}});
  auto Latest = [](Cell Pair) {
    return Pair[Pair["after"].isNull() ? "before" : "after"];
  };
  PrintChanges(
      "changed_instructions",
      {Status,
       {"a wave's cycles at the instruction",
        [&](Cell Pair) { return formatCell(Latest(Pair)["instruction"]); },
        TextColumn::Text, 34},
       {"source",
        [&](Cell Pair) {
          Cell Inst = Latest(Pair);
          return formatCell(Inst[Inst["source"].isNull() ? "pc" : "source"]);
        },
        TextColumn::Path}});
}
