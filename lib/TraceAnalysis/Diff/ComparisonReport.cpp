//===- ComparisonReport.cpp - sqtt diff -----------------------------------===//

#include "TraceAnalysis/Diff/ComparisonReport.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Hotspots/HotspotReport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

using Cells = std::vector<std::string>;

static std::string amount(double Value) {
  return Value < 100 && Value != std::round(Value)
             ? formatv("{0:f1}", Value).str()
             : grouped(std::llround(Value));
}

static Cells cellsOf(const CycleChange &Own, const Cells &After) {
  std::string Sign = Own.difference() < 0 ? "-" : "+";
  Cells Row = {
      amount(Own.Before), amount(Own.After),
      Own.isSignificant() ? Sign + amount(std::abs(Own.difference())) : "noise",
      Own.isSignificant() && Own.Before
          ? Sign +
                formatv("{0:P1}", std::abs(Own.difference()) / Own.Before).str()
          : ""};
  if (!Own.difference())
    Row[2] = "0";
  append_range(Row, After);
  return Row;
}

static TextTable changeTable(std::vector<TextTable::Column> After) {
  After.insert(After.begin(), {{"before"}, {"after"}, {"change"}, {""}});
  return TextTable(std::move(After));
}

static StringRef verdictOf(const Comparison &Data) {
  const CycleChange &Own = Data.verdict();
  return !Data.hasVerdict()     ? "unknown"
         : !Own.isSignificant() ? "same"
         : Own.difference() > 0 ? "slower"
                                : "faster";
}

static std::string linesOf(const SourceFrame *Before,
                           const SourceFrame *After) {
  std::string One = Before ? briefLocation(*Before) : "",
              Other = After ? briefLocation(*After) : "";
  return One.empty() || One == Other ? Other
         : Other.empty()             ? One
                                     : One + " -> " + Other;
}

template <typename T> static std::string fateOf(const MatchedPair<T> &Own) {
  return !Own.Before ? "new" : !Own.After ? "gone" : "";
}

static void printSide(raw_ostream &OS, StringRef Name,
                      const ProfileSnapshot &Own, unsigned Width) {
  OS << Name;
  printTitleAndKernel(OS, Own.Info, Width - Name.size());
  printField(
      OS, "Waves",
      formatv("{0:N} compared, of {1:N} seen{2}.{3}", Own.Waves,
              Own.Info.Waves.Seen,
              Own.ClockHz ? formatv(", at {0:f2} GHz", *Own.ClockHz / 1e9).str()
                          : "",
              Own.TheSlice.isWhole() ? "" : " " + describeSlice(Own.TheSlice)),
      Width);
  std::vector<Diagnostic> Diagnostics = Own.Info.Diagnostics;
  erase_if(Diagnostics, [&](const Diagnostic &Each) {
    return Each.Severity == Diagnostic::Note && !Each.IsAlwaysShown &&
           !Own.Instructions.empty();
  });
  printDiagnostics(OS, Diagnostics, Width);
}

static void printTotals(raw_ostream &OS, const Comparison &Data,
                        unsigned Width) {
  const CycleChange &Verdict = Data.verdict();
  OS << '\n';
  if (!Data.Differences.empty())
    printWrapped(OS, "note: ",
                 "the captures differ in " +
                     join(Data.Differences, ", and in ") +
                     ". Check that they do the same work.",
                 Width);
  if (!Data.hasVerdict())
    OS << "No verdict, because data was lost. Iterations of loops still "
          "compare.\n";
  else if (Verdict.isSignificant())
    OS << formatv(
        "The second is {0}: {1:P1} {2} cycles. Noise is up to {3:P1}.\n",
        verdictOf(Data), std::abs(Verdict.difference()) / Verdict.Before,
        Verdict.difference() > 0 ? "more" : "fewer",
        Verdict.Noise / Verdict.Before);
  else
    OS << formatv("No change beyond noise, which is up to {0:P1}.\n",
                  Verdict.Noise / Verdict.Before);
  TextTable Rows = changeTable({{"in all", TextTable::Word}});
  if (Data.Elapsed)
    Rows.add(cellsOf(*Data.Elapsed, {"cycles of the dispatch"}));
  if (const std::optional<CycleChange> &Time = Data.Seconds)
    Rows.add(cellsOf({Time->Before * 1e6, Time->After * 1e6, Time->Noise * 1e6},
                     {"microseconds of the dispatch"}));
  Rows.add(cellsOf(Data.WaveCycles, {"cycles of a wave"}));
  printTable(OS, Rows, Width);
  if (Data.Differences.empty() && Data.hasVerdict() &&
      std::min(Data.SavedCycles, Data.AddedCycles) > Data.WaveCycles.Noise)
    printWrapped(OS, "",
                 formatv("Some instructions shed {0} cycles a wave and others "
                         "gained {1}, so {2} merely moved.",
                         amount(Data.SavedCycles), amount(Data.AddedCycles),
                         amount(std::min(Data.SavedCycles, Data.AddedCycles)))
                     .str(),
                 Width);
}

void sqtt::printComparisonText(raw_ostream &OS, const Comparison &Data,
                               const ReportStyle &Style) {
  printSide(OS, "Before: ", *Data.Before, Style.Width);
  printSide(OS, "After: ", *Data.After, Style.Width);
  printTotals(OS, Data, Style.Width);

  // Only real changes are listed.
  auto List = [&](std::vector<TextTable::Column> Columns, const auto &All,
                  auto ChangeOf, auto Describe) {
    TextTable Rows = changeTable(std::move(Columns));
    size_t Count = 0;
    for (const auto &Own : All)
      if (ChangeOf(Own).isSignificant() && Count++ < Style.Top)
        Rows.add(cellsOf(ChangeOf(Own), Describe(Own)));
    if (Count)
      printTable(OS, Rows, Style.Width);
  };
  auto Cycles = [](const auto &Own) { return Own.Cycles; };
  List(
      {{"exposed cycles for each wave", TextTable::Word}}, Data.Causes,
      [](const auto &Own) { return Own.second; },
      [](const auto &Own) { return Cells{describeCause(Own.first).str()}; });
  List({{"trips", TextTable::Word, true},
        {"matrix", TextTable::Word},
        {"", TextTable::Word},
        {"an iteration of the loop at", TextTable::Path}},
       Data.Loops, Cycles, [](const MatchedPair<ProfileSnapshot::Loop> &Own) {
         auto Both = [&](auto Text) {
           std::string One = Own.Before ? Text(*Own.Before) : "",
                       Other = Own.After ? Text(*Own.After) : "";
           return One == Other || Other.empty() ? One
                  : One.empty()                 ? Other
                                                : One + " -> " + Other;
         };
         return Cells{
             Both([](const ProfileSnapshot::Loop &Each) {
               return amount(Each.Iterations);
             }),
             Both([](const ProfileSnapshot::Loop &Each) {
               return Each.MatrixEfficiency
                          ? formatv("{0:P0}", *Each.MatrixEfficiency).str()
                          : "";
             }),
             fateOf(Own), Both([](const ProfileSnapshot::Loop &Each) {
               return Each.Line.Line ? briefLocation(Each.Line)
                                     : toString(Each.HeaderPC);
             })};
       });
  List(
      {{"", TextTable::Word}, {"a wave's cycles at the line", TextTable::Path}},
      Data.Lines, Cycles, [](const MatchedPair<SourceFrame> &Own) {
        return Cells{fateOf(Own), linesOf(Own.Before, Own.After)};
      });
  List({{"", TextTable::Word},
        {"a wave's cycles at the instruction", TextTable::Text, false, 34},
        {"source", TextTable::Path}},
       Data.Instructions, Cycles,
       [](const MatchedPair<ProfileSnapshot::Instruction> &Own) {
         const ProfileSnapshot::Instruction &Shown =
             Own.After ? *Own.After : *Own.Before;
         return Cells{fateOf(Own), Shown.Text,
                      Shown.Line.File.empty() ? toString(Shown.PC)
                                              : briefLocation(Shown.Line)};
       });
}

static json::Object changeJson(const CycleChange &Own) {
  return json::Object{{"before", Own.Before},
                      {"after", Own.After},
                      {"noise", Own.Noise},
                      {"changed", Own.isSignificant()}};
}

json::Object sqtt::toJson(const Comparison &Data, size_t Top) {
  auto Side = [](const ProfileSnapshot &Own) {
    json::Object Fields = toJson(Own.Info);
    Fields["part"] = toJson(Own.TheSlice);
    Fields["waves_covered"] = Own.Waves;
    Fields["clock_hz"] = valueOrNull(Own.ClockHz);
    return Fields;
  };
  auto Pairs = [&](const auto &All, auto Describe) {
    return jsonArray(ArrayRef(All).take_front(Top), [&](const auto &Own) {
      return json::Object{
          {"before", Own.Before ? Describe(*Own.Before) : nullptr},
          {"after", Own.After ? Describe(*Own.After) : nullptr},
          {"cycles", changeJson(Own.Cycles)}};
    });
  };
  auto Maybe = [](const std::optional<CycleChange> &Own) {
    return Own ? json::Value(changeJson(*Own)) : nullptr;
  };
  return json::Object{
      {"schema_version", SchemaVersion},
      {"unit",
       "shader cycles: of an iteration for loops, and else for each wave"},
      {"before", Side(*Data.Before)},
      {"after", Side(*Data.After)},
      {"verdict", verdictOf(Data)},
      {"differences", Data.Differences},
      {"dispatch_cycles", Maybe(Data.Elapsed)},
      {"dispatch_seconds", Maybe(Data.Seconds)},
      {"wave_cycles", changeJson(Data.WaveCycles)},
      {"cycles_shed", Data.SavedCycles},
      {"cycles_gained", Data.AddedCycles},
      {"causes", jsonArray(Data.Causes,
                           [](const auto &Own) {
                             return json::Object{
                                 {"cause", Own.first},
                                 {"cycles", changeJson(Own.second)}};
                           })},
      {"loops", Pairs(Data.Loops,
                      [](const ProfileSnapshot::Loop &Own) -> json::Value {
                        return json::Object{
                            {"header", toJson(Own.HeaderPC)},
                            {"source", toJson(Own.Line)},
                            {"iterations_per_wave", Own.Iterations},
                            {"cycles_per_wave", Own.Cycles},
                            {"matrix_efficiency",
                             valueOrNull(Own.MatrixEfficiency)}};
                      })},
      {"lines",
       Pairs(Data.Lines, [](const SourceFrame &Own) { return toJson(Own); })},
      {"instructions",
       Pairs(Data.Instructions,
             [](const ProfileSnapshot::Instruction &Own) -> json::Value {
               return json::Object{{"pc", toJson(Own.PC)},
                                   {"instruction", jsonText(Own.Text)},
                                   {"source", toJson(Own.Line)}};
             })}};
}

void sqtt::printComparisonJson(raw_ostream &OS, const Comparison &Data,
                               const ReportStyle &Style) {
  OS << formatv("{0:2}\n", json::Value(toJson(Data, Style.Top)));
}
