//===- HotspotReport.cpp - The report of sqtt hotspots --------------------===//

#include "Export/HotspotReport.h"
#include "Export/SurveyReport.h"
#include "Export/Table.h"
#include "Export/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::briefLocation(const SourceFrame &Frame) {
  return Frame.File.empty() ? "" : sys::path::filename(Frame.location()).str();
}

namespace {

class TextReport {
public:
  TextReport(raw_ostream &OS, const Hotspots &Data, unsigned Width)
      : OS(OS), Data(Data), Width(Width) {}
  void print(Rankings Shown);

private:
  static Table costTable(std::vector<Table::Column> After) {
    After.insert(After.begin(), {{"share"},
                                 {"cycles"},
                                 {"hits", Table::Number, true},
                                 {"per hit", Table::Number, true},
                                 {"stall"},
                                 {"idle"}});
    return Table(std::move(After));
  }
  std::vector<std::string> costRow(const Cost &Spent,
                                   std::vector<std::string> After) const;
  void show(const Table &Rows) {
    OS << '\n';
    Rows.print(OS, Width);
  }
  void printHeading();
  void printInstructions();
  void printLines();
  void printPaths();

  raw_ostream &OS;
  const Hotspots &Data;
  unsigned Width;
};

} // namespace

std::vector<std::string>
TextReport::costRow(const Cost &Spent, std::vector<std::string> After) const {
  auto Part = [&](uint64_t Cycles) {
    return formatv("{0:P0}",
                   Cycles ? double(Cycles) / double(Spent.cycles()) : 0)
        .str();
  };
  After.insert(After.begin(),
               {percentage(Spent.cycles(), Data.Total.cycles()),
                grouped(Spent.cycles()), grouped(Spent.Hits),
                formatv("{0:f1}", double(Spent.cycles()) / double(Spent.Hits)),
                Part(Spent.Stall), Part(Spent.Idle)});
  return After;
}

void TextReport::printHeading() {
  const Survey &Covered = Data.Covered;
  const Cost &Total = Data.Total;
  printTitleAndKernel(OS, Covered, Width);
  printWrapped(OS, "  Waves      ",
               formatv("{0:N} traced of {1:N} seen. {2}", Covered.Waves.Traced,
                       Covered.Waves.Seen, describeSample(Covered))
                   .str(),
               Width);
  if (Covered.Waves.Seen)
    printWrapped(OS, "  Occupancy  ", describeOccupancy(Covered), Width);
  if (Total.Hits)
    printWrapped(OS, "  Cycles     ",
                 formatv("{0}{1:N}, summed over the traced waves: {2} issue, "
                         "{3} stall, {4} idle.{5}",
                         Covered.IsIncomplete ? "At least " : "",
                         Total.cycles(),
                         percentage(Total.Issue, Total.cycles()),
                         percentage(Total.Stall, Total.cycles()),
                         percentage(Total.Idle, Total.cycles()),
                         Covered.IsIncomplete
                             ? " Data was lost, so all totals are lower bounds."
                             : "")
                     .str(),
                 Width);
  if (const StitchCounts &Pcs = Covered.Waves.Pcs; Pcs.Recovered)
    printWrapped(
        OS, "  Pcs        ",
        formatv("{0} were recovered after a fault, and {1} are unknown.",
                percentage(Pcs.Recovered, Pcs.total()),
                percentage(Pcs.Unknown, Pcs.total()))
            .str(),
        Width);
  printFindings(OS, Covered.Findings, Width);
}

void TextReport::printInstructions() {
  Table Rows = costTable({{"pc", Table::Word},
                          {"instruction", Table::Text, false, 28},
                          {"source", Table::Path, false, 18}});
  for (const InstructionCost &Row : Data.Instructions)
    Rows.add(costRow(
        Row.Spent,
        {toString(Row.Where), Row.Where.isKnown() ? Row.Text : "(no pc)",
         Row.Frames.empty() ? "" : briefLocation(Row.Frames.front())}));
  show(Rows);
}

void TextReport::printLines() {
  Table Rows = costTable({{"line", Table::Path}});
  for (const LineCost &Row : Data.Lines)
    Rows.add(costRow(Row.Spent, {Row.Line.File.empty() ? "(no line)"
                                                       : Row.Line.location()}));
  show(Rows);
}

void TextReport::printPaths() {
  Table Rows({{"share"},
              {"inclusive"},
              {"self"},
              {"function", Table::Text},
              {"inlined at", Table::Path}});
  for (const PathCost &Row : Data.Paths)
    Rows.add({percentage(Row.Inclusive.cycles(), Data.Total.cycles()),
              grouped(Row.Inclusive.cycles()), grouped(Row.Self.cycles()),
              std::string(size_t(2) * Row.Depth, ' ') + Row.Function,
              briefLocation(Row.CalledAt)});
  show(Rows);
}

// A ranking with nothing to tell apart is left out; the findings say why.
void TextReport::print(Rankings Shown) {
  printHeading();
  if (!Data.Total.Hits)
    return;
  const StitchCounts &Pcs = Data.Covered.Waves.Pcs;
  bool HasPcs = Pcs.total() > Pcs.Unknown;
  if (Shown.Categories || !HasPcs) {
    Table Rows = costTable({{"category", Table::Word}});
    for (const CategoryCost &Row : Data.Categories)
      Rows.add(costRow(Row.Spent, {Row.Name}));
    show(Rows);
  }
  if (Shown.Instructions && HasPcs)
    printInstructions();
  if (Shown.Lines && Data.WithSource)
    printLines();
  if (Shown.Paths && HasPcs)
    printPaths();
}

void sqtt::printHotspotsText(raw_ostream &OS, ArrayRef<Hotspots> Dispatches,
                             Rankings Shown, unsigned Width) {
  for (const Hotspots &Own : Dispatches) {
    OS << (&Own == Dispatches.begin() ? "" : "\n");
    TextReport(OS, Own, Width).print(Shown);
  }
}

json::Object sqtt::costJson(const Cost &Spent) {
  return json::Object{{"hits", Spent.Hits},
                      {"cycles", Spent.cycles()},
                      {"issue", Spent.Issue},
                      {"stall", Spent.Stall},
                      {"idle", Spent.Idle}};
}

static json::Value frameJson(const SourceFrame &Frame) {
  if (Frame.File.empty())
    return nullptr;
  return json::Object{{"file", jsonText(Frame.File)},
                      {"line", Frame.Line ? json::Value(Frame.Line) : nullptr},
                      {"function", textOrNull(Frame.Function)}};
}

json::Object sqtt::instructionJson(const InstructionCost &Row) {
  json::Object Own = costJson(Row.Spent);
  Own["pc"] = toJson(Row.Where);
  Own["instruction"] = textOrNull(Row.Text);
  Own["function"] = textOrNull(Row.Where.isKnown() ? Row.Function : "");
  Own["source"] = jsonArray(Row.Frames, frameJson);
  return Own;
}

static json::Object hotspotsJson(const Hotspots &Data, Rankings Shown) {
  json::Object Own = toJson(Data.Covered);
  Own["unit"] = "shader cycles, summed over the traced waves";
  Own["total"] = costJson(Data.Total);
  auto With = [](const Cost &Spent, json::Object More) {
    for (auto &Entry : costJson(Spent))
      More.try_emplace(Entry.first, std::move(Entry.second));
    return More;
  };
  if (Shown.Categories)
    Own["categories"] =
        jsonArray(Data.Categories, [&](const CategoryCost &Row) {
          return With(Row.Spent, json::Object{{"category", Row.Name}});
        });
  if (Shown.Instructions)
    Own["instructions"] = jsonArray(Data.Instructions, instructionJson);
  if (Shown.Lines)
    Own["lines"] = jsonArray(Data.Lines, [&](const LineCost &Row) {
      return With(Row.Spent, json::Object{{"source", frameJson(Row.Line)}});
    });
  if (Shown.Paths)
    Own["paths"] = jsonArray(Data.Paths, [](const PathCost &Row) {
      return json::Object{{"depth", Row.Depth},
                          {"function", jsonText(Row.Function)},
                          {"inlined_at", frameJson(Row.CalledAt)},
                          {"self", costJson(Row.Self)},
                          {"inclusive", costJson(Row.Inclusive)}};
    });
  return Own;
}

void sqtt::printHotspotsJson(raw_ostream &OS, ArrayRef<Hotspots> Dispatches,
                             Rankings Shown) {
  printDispatchesJson(OS, jsonArray(Dispatches, [&](const Hotspots &Own) {
                        return hotspotsJson(Own, Shown);
                      }));
}
