//===- FeedbackReport.cpp - The report of sqtt profile --------------------===//

#include "PGO/FeedbackReport.h"
#include "Support/Text.h"
#include "TraceAnalysis/Hotspots/HotspotReport.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

static double tripsOf(const Feedback::Loop &Own) {
  return double(Own.Iterations) / double(Own.Entries);
}

void sqtt::printFeedbackText(raw_ostream &OS, const Feedback &Data,
                             const ReportStyle &Style) {
  auto List = [&](const auto &All, std::vector<TextTable::Column> Columns,
                  const char *Title, auto Cells) {
    if (All.empty())
      return;
    Columns.insert(Columns.end(), {{Title, TextTable::Path, false, 24},
                                   {"function", TextTable::Name}});
    TextTable Rows(std::move(Columns));
    for (const auto &Own : ArrayRef(All).take_front(Style.Top)) {
      std::vector<std::string> Row = Cells(Own);
      Row.insert(Row.end(),
                 {Own.Line.File.empty() ? "(no line)" : briefLocation(Own.Line),
                  Own.Line.Function});
      Rows.add(std::move(Row));
    }
    printTable(OS, Rows, Style.Width);
  };
  using Cells = std::vector<std::string>;
  std::string Unit = Data.IsFromTrace ? "waves" : "lanes";
  List(Data.Blocks, {{Unit}, {"in full waves"}}, "block",
       [](const Feedback::Block &Own) {
         return Cells{grouped(Own.Count),
                      Own.InFullWaves ? percentage(*Own.InFullWaves, Own.Count)
                                      : ""};
       });
  List(Data.Loops, {{Unit}, {"mean trips"}}, "loop",
       [](const Feedback::Loop &Own) {
         return Cells{grouped(Own.Entries), formatv("{0:f1}", tripsOf(Own))};
       });
  auto Divergent =
      ArrayRef(Data.Branches).take_while([](const Feedback::Branch &Own) {
        return Own.Split != 0;
      });
  List(Divergent, {{"waves split"}, {"share"}, {"all true"}, {"all false"}},
       "divergent branch", [](const Feedback::Branch &Own) {
         return Cells{
             grouped(Own.Split),
             percentage(Own.Split,
                        SaturatingAdd(Own.AllTrue, Own.AllFalse, Own.Split)),
             grouped(Own.AllTrue), grouped(Own.AllFalse)};
       });
  if (Data.IsFromTrace)
    OS << "\nA trace does not tell which branches split a wave; counters do.\n";
  else if (Divergent.empty())
    OS << (Data.Blocks.empty() ? "\nNothing was counted.\n"
                               : "\nNo two-way branch split a wave.\n");
  if (Data.Switches)
    OS << "Not measured: whether a switch split a wave (" << Data.Switches
       << " ran).\n";
}

json::Object sqtt::toJson(const Feedback &Data, size_t Top) {
  auto List = [&](const auto &All, auto Fields) {
    return jsonArray(ArrayRef(All).take_front(Top), [&](const auto &Own) {
      json::Object Row = Fields(Own);
      Row["source"] = toJson(Own.Line);
      Row["function"] = textOrNull(Own.Line.Function);
      return Row;
    });
  };
  json::Value Branches = nullptr;
  if (!Data.IsFromTrace)
    Branches = List(Data.Branches, [](const Feedback::Branch &Own) {
      return json::Object{{"all_true", Own.AllTrue},
                          {"all_false", Own.AllFalse},
                          {"split", Own.Split}};
    });
  return json::Object{
      {"schema_version", SchemaVersion},
      {"kind", Data.IsFromTrace ? "samples" : "counters"},
      {"unit", Data.IsFromTrace ? "executions by a traced wave"
                                : "lanes; waves for branches"},
      {"blocks", List(Data.Blocks,
                      [](const Feedback::Block &Own) {
                        return json::Object{
                            {"count", Own.Count},
                            {"in_full_waves", valueOrNull(Own.InFullWaves)}};
                      })},
      {"loops", List(Data.Loops,
                     [](const Feedback::Loop &Own) {
                       return json::Object{{"entries", Own.Entries},
                                           {"iterations", Own.Iterations},
                                           {"mean_trips", tripsOf(Own)}};
                     })},
      {"branches", std::move(Branches)}};
}
