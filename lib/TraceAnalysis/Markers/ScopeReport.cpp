//===- ScopeReport.cpp - The report of sqtt markers -----------------------===//

#include "TraceAnalysis/Markers/ScopeReport.h"
#include "Capture/UserFrames.h"
#include "Support/ShortNames.h"
#include "Support/Text.h"
#include "Table/TextTable.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Hotspots/HotspotReport.h"
#include "TraceAnalysis/Markers/MarkerTotalsReport.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

namespace {

class TextReport {
public:
  TextReport(raw_ostream &OS, const ScopeProfile &Data, unsigned Width)
      : OS(OS), Data(Data), Width(Width) {}
  void print();

private:
  void show(const TextTable &Rows) {
    OS << '\n';
    Rows.print(OS, Width);
  }
  void printHeading();
  void printScopes();
  void printPoints();
  void printDetail();
  void printStalls();

  raw_ostream &OS;
  const ScopeProfile &Data;
  unsigned Width;
};

} // namespace

/// Far down, a number takes the place of more blanks.
static std::string indented(const ScopeRow &Row) {
  constexpr size_t Deepest = 6;
  if (Row.Depth <= Deepest)
    return std::string(size_t(2) * Row.Depth, ' ') + Row.Name;
  return std::string(2 * Deepest, ' ') + utostr(Row.Depth) + ": " + Row.Name;
}

/// By the name of each row.
static StringMap<std::string> shortNamesOf(const ScopeProfile &Data,
                                           size_t Width) {
  std::vector<std::string> Names;
  append_range(Names, map_range(Data.Rows, std::mem_fn(&ScopeRow::Name)));
  StringMap<std::string> ShortNames;
  for (auto [Name, Short] : zip(Names, abbreviateNames(Names, Width)))
    ShortNames[Name] = Short;
  return ShortNames;
}

static std::string percentile(const Distribution &Values, unsigned Percent) {
  return Values.count() ? grouped(Values.percentile(Percent)) : "-";
}

void TextReport::printHeading() {
  const DetailTotals &Detail = Data.Detail;
  printMarkerHeading(OS, Data.Info, Data.MarkerCounts, Width);
  if (!Data.Rows.empty())
    printWrapped(OS, "  Cycles     ",
                 grouped(Data.Cycles) + ", summed over the waves that sent.",
                 Width);
  if (Detail.AttributedWaves)
    printWrapped(
        OS, "  Stalls     ",
        formatv("From {0} traced in detail. {1}",
                counted(Detail.AttributedWaves, "wave"),
                StringRef(describeSample(Data.Info)).split(" Starts").first)
            .str(),
        Width);
  if (Detail.MarkerCost.Hits)
    printWrapped(
        OS, "  Cost       ",
        formatv(
            "Markers are {0:N} of {1:N} instructions ({2}) and take {3} "
            "of the cycles, in {4}.",
            Detail.MarkerCost.Hits, Detail.WaveCost.Hits,
            percentage(Detail.MarkerCost.Hits, Detail.WaveCost.Hits),
            percentage(Detail.MarkerCost.cycles(), Detail.WaveCost.cycles()),
            counted(Detail.Waves, "traced wave"))
            .str(),
        Width);
  printDiagnostics(OS, Data.Info.Diagnostics, Width);
}

void TextReport::printScopes() {
  TextTable Rows({{"share"},
                  {"inclusive"},
                  {"self"},
                  {"count"},
                  {"unclosed", TextTable::Number, true},
                  {"p50"},
                  {"p90", TextTable::Number, true},
                  {"p99", TextTable::Number, true},
                  {"max", TextTable::Number, true},
                  {"scope", TextTable::Name, false, 20}});
  for (const ScopeRow &Row : Data.Rows) {
    const ScopeNode &Own = Row.Node;
    if (!Row.isPoint())
      Rows.add({percentage(Row.InclusiveCycles, Data.Cycles),
                grouped(Row.InclusiveCycles), grouped(Own.SelfCycles),
                grouped(Own.Count), Own.Unclosed ? grouped(Own.Unclosed) : "",
                percentile(Own.Cycles, 50), percentile(Own.Cycles, 90),
                percentile(Own.Cycles, 99), percentile(Own.Cycles, 100),
                indented(Row)});
  }
  show(Rows);
}

/// Each value with its count if there are few, and otherwise their range.
static std::string describeValues(const ScopeNode &Node) {
  constexpr size_t MostListed = 4;
  const auto &Each = Node.CountsByValue.counts();
  if (Each.size() > MostListed)
    return formatv("{0} to {1}, mean {2:f1}, {3}{4} distinct",
                   Node.Values.min(), Node.Values.max(), Node.Values.mean(),
                   Node.CountsByValue.isTruncated() ? "over " : "",
                   Each.size());
  std::string Text;
  for (auto [Value, Count] : Each)
    Text += formatv("{0}{1} ({2:N}x)", Text.empty() ? "" : ", ", Value, Count);
  return Text;
}

void TextReport::printPoints() {
  TextTable Rows({{"count"},
                  {"point", TextTable::Text},
                  {"in", TextTable::Path},
                  {"values", TextTable::Text}});
  StringMap<std::string> ShortNames = shortNamesOf(Data, Width / 3);
  bool HasAny = false;
  for (const ScopeRow &Row : Data.Rows) {
    if (!Row.isPoint() && !Row.Node.Values.count())
      continue;
    HasAny = true;
    std::vector<std::string> Path;
    for (StringRef Scope : Data.pathOf(Data.Rows[Row.Parent]))
      Path.push_back(ShortNames.lookup(Scope));
    Rows.add({grouped(Row.Node.Count), Row.Name,
              join(drop_begin(Path, Path.size() > 1), " > "),
              describeValues(Row.Node)});
  }
  if (HasAny)
    show(Rows);
}

void TextReport::printDetail() {
  TextTable Rows({{"traced cycles"},
                  {"stall"},
                  {"idle", TextTable::Number, true},
                  {"mostly on", TextTable::Word},
                  {"instrs", TextTable::Number, true},
                  {"markers'"},
                  {"scope", TextTable::Name, false, 16}});
  for (const ScopeRow &Row : Data.Rows) {
    const auto &[Spent, Markers, Stalls] = Row.Detail;
    if (!Spent.Hits)
      continue;
    auto Most = max_element(Stalls, less_second());
    Rows.add({grouped(Spent.cycles()), percentage(Spent.Stall, Spent.cycles()),
              percentage(Spent.Idle, Spent.cycles()),
              Stalls.empty() ? "" : std::string(Most->first),
              grouped(Spent.Hits), grouped(Markers.Hits), indented(Row)});
  }
  show(Rows);
}

void TextReport::printStalls() {
  TextTable Rows({{"stall"},
                  {"scope", TextTable::Name},
                  {"pc", TextTable::Word, true},
                  {"worst instruction", TextTable::Text, false, 24},
                  {"source", TextTable::Path, false, 16}});
  bool HasAny = false;
  for (const ScopeRow &Row : Data.Rows)
    for (const InstructionCost &Worst :
         ArrayRef(Row.WorstStalls).take_front(1)) {
      HasAny = true;
      Rows.add({grouped(Worst.WaveCost.Stall), Row.Name, toString(Worst.PC),
                Worst.Text,
                Worst.Frames.empty()
                    ? ""
                    : briefLocation(userFrames(Worst.Frames).front())});
    }
  if (HasAny)
    show(Rows);
}

void TextReport::print() {
  printHeading();
  if (Data.Rows.empty())
    return;
  printScopes();
  printPoints();
  if (!Data.Detail.AttributedWaves)
    return;
  printDetail();
  printStalls();
}

void sqtt::printScopesText(raw_ostream &OS, ArrayRef<ScopeProfile> Dispatches,
                           unsigned Width) {
  for (const ScopeProfile &Own : Dispatches) {
    OS << (&Own == Dispatches.begin() ? "" : "\n");
    TextReport(OS, Own, Width).print();
  }
}

static json::Value valuesJson(const ScopeNode &Node) {
  json::Value Values = toJson(Node.Values);
  if (json::Object *Own = Values.getAsObject()) {
    (*Own)["each"] =
        jsonArray(Node.CountsByValue.counts(), [](const auto &Each) {
          return json::Object{{"value", Each.first}, {"count", Each.second}};
        });
    (*Own)["has_more"] = Node.CountsByValue.isTruncated();
  }
  return Values;
}

static json::Value detailJson(const ScopeRow &Row) {
  if (!Row.Detail.WaveCost.Hits)
    return nullptr;
  json::Object Stalls;
  for (auto [Name, Cycles] : Row.Detail.Stalls)
    Stalls[std::string(Name)] = Cycles;
  return json::Object{
      {"inclusive", costJson(Row.Detail.WaveCost)},
      {"self", costJson(Row.Node.Detail.WaveCost)},
      {"markers", costJson(Row.Detail.MarkerCost)},
      {"stall_by_category", std::move(Stalls)},
      {"worst_stalls", jsonArray(Row.WorstStalls, instructionJson)}};
}

static json::Object rowJson(const ScopeProfile &Data, const ScopeRow &Row) {
  const ScopeNode &Node = Row.Node;
  json::Object Own{{"name", jsonText(Row.Name)},
                   {"path", jsonArray(Data.pathOf(Row), jsonText)},
                   {"depth", Row.Depth},
                   {"kind", Row.Kind},
                   {"id", Node.Id ? json::Value(Node.Id) : nullptr},
                   {"location", textOrNull(Row.Location)},
                   {"count", Node.Count},
                   {"values", valuesJson(Node)}};
  if (Row.isPoint())
    return Own;
  Own["unclosed"] = Node.Unclosed;
  Own["inclusive"] = Row.InclusiveCycles;
  Own["self"] = Node.SelfCycles;
  Own["cycles"] = toJson(Node.Cycles);
  Own["detail"] = detailJson(Row);
  return Own;
}

json::Object sqtt::toJson(const ScopeProfile &Data) {
  json::Object Own = toJson(Data.Info);
  json::Array Scopes, Points;
  for (const ScopeRow &Row : Data.Rows)
    (Row.isPoint() ? Points : Scopes).push_back(rowJson(Data, Row));
  Own["unit"] = "shader cycles, summed over the waves that sent markers";
  Own["cycles"] = Data.Cycles;
  Own["markers"] = toJson(Data.MarkerCounts);
  Own["scopes"] = std::move(Scopes);
  Own["points"] = std::move(Points);
  Own["detail"] = nullptr;
  if (const DetailTotals &Detail = Data.Detail; Detail.Waves)
    Own["detail"] = json::Object{{"traced_waves", Detail.Waves},
                                 {"waves_in_scopes", Detail.AttributedWaves},
                                 {"total", costJson(Detail.WaveCost)},
                                 {"markers", costJson(Detail.MarkerCost)}};
  return Own;
}

void sqtt::printScopesJson(raw_ostream &OS, ArrayRef<ScopeProfile> Dispatches) {
  printDispatchesJson(OS, jsonArray(Dispatches, [](const ScopeProfile &Own) {
                        return toJson(Own);
                      }));
}
