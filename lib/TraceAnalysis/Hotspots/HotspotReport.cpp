//===- HotspotReport.cpp - The report of sqtt hotspots --------------------===//

#include "TraceAnalysis/Hotspots/HotspotReport.h"
#include "Capture/UserFrames.h"
#include "Support/Text.h"
#include "Table/TextTable.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"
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
  static TextTable costTable(std::vector<TextTable::Column> After) {
    After.insert(After.begin(), {{"share"},
                                 {"cycles"},
                                 {"hits", TextTable::Number, true},
                                 {"per hit", TextTable::Number, true},
                                 {"stall"},
                                 {"idle"},
                                 {"exposed"}});
    return TextTable(std::move(After));
  }
  std::vector<std::string> costRow(const Cost &Spent, uint64_t Exposed,
                                   std::vector<std::string> After) const;
  std::string exposedShare(uint64_t Cycles) const {
    return Data.Simds ? percentage(Cycles, Data.SimdCycles) : "";
  }
  void show(const TextTable &Rows) {
    OS << '\n';
    Rows.print(OS, Width);
  }
  void printHeading();
  void printInstructions();
  void printLines();
  void printLoops();
  void printPaths();

  raw_ostream &OS;
  const Hotspots &Data;
  unsigned Width;
};

} // namespace

std::vector<std::string>
TextReport::costRow(const Cost &Spent, uint64_t Exposed,
                    std::vector<std::string> After) const {
  auto Part = [&](uint64_t Cycles) {
    return formatv("{0:P0}",
                   Cycles ? double(Cycles) / double(Spent.cycles()) : 0)
        .str();
  };
  After.insert(After.begin(),
               {percentage(Spent.cycles(), Data.Total.cycles()),
                grouped(Spent.cycles()), grouped(Spent.Hits),
                formatv("{0:f1}", double(Spent.cycles()) / double(Spent.Hits)),
                Part(Spent.Stall), Part(Spent.Idle), exposedShare(Exposed)});
  return After;
}

void TextReport::printHeading() {
  const DispatchInfo &Info = Data.Info;
  const Cost &Total = Data.Total;
  printTitleAndKernel(OS, Info, Width);
  printWrapped(OS, "  Waves      ",
               formatv("{0:N} traced of {1:N} seen. {2}", Info.Waves.Traced,
                       Info.Waves.Seen, describeSample(Info))
                   .str(),
               Width);
  if (!Data.TheSlice.isWhole())
    printField(OS, "Part", describeSlice(Data.TheSlice), Width);
  if (Info.Waves.Seen)
    printWrapped(OS, "  Occupancy  ", describeOccupancy(Info), Width);
  if (Total.Hits)
    printWrapped(OS, "  Cycles     ",
                 formatv("{0}{1:N}, summed over the traced waves: {2} issue, "
                         "{3} stall, {4} idle.{5}",
                         Info.IsIncomplete ? "At least " : "", Total.cycles(),
                         percentage(Total.Issue, Total.cycles()),
                         percentage(Total.Stall, Total.cycles()),
                         percentage(Total.Idle, Total.cycles()),
                         Info.IsIncomplete
                             ? " Data was lost, so all totals are lower bounds."
                             : "")
                     .str(),
                 Width);
  if (Data.Simds && Total.Hits)
    printField(
        OS, "Exposed",
        formatv("Shares of the {0:N} cycles of {1}, each of which has one "
                "cause{2}.",
                Data.SimdCycles, counted(Data.Simds->Count, "SIMD"),
                Data.Simds->EmptyCycles
                    ? "; " + exposedShare(Data.Simds->EmptyCycles) +
                          " had no wave"
                    : ""),
        Width);
  if (const StitchCounts &Pcs = Info.Waves.Pcs; Pcs.Recovered)
    printWrapped(
        OS, "  Pcs        ",
        formatv("{0} were recovered after a fault, and {1} are unknown.",
                percentage(Pcs.Recovered, Pcs.total()),
                percentage(Pcs.Unknown, Pcs.total()))
            .str(),
        Width);
  printDiagnostics(OS, Info.Diagnostics, Width);
}

void TextReport::printInstructions() {
  TextTable Rows = costTable({{"pc", TextTable::Word},
                              {"instruction", TextTable::Text, false, 28},
                              {"source", TextTable::Path, false, 18}});
  for (const InstructionCost &Row : Data.Instructions)
    Rows.add(costRow(Row.WaveCost, Row.Exposed,
                     {toString(Row.PC), Row.PC.isKnown() ? Row.Text : "(no pc)",
                      Row.Frames.empty()
                          ? ""
                          : briefLocation(userFrames(Row.Frames).front())}));
  show(Rows);
}

void TextReport::printLines() {
  TextTable Rows = costTable({{"line", TextTable::Path}});
  for (const LineCost &Row : Data.Lines)
    Rows.add(
        costRow(Row.WaveCost, Row.Exposed,
                {Row.Line.File.empty() ? "(no line)" : Row.Line.location()}));
  show(Rows);
}

void TextReport::printLoops() {
  TextTable Rows =
      costTable({{"loop", TextTable::Word}, {"source", TextTable::Path}});
  for (const LoopCost &Row : Data.Loops)
    Rows.add(costRow(Row.WaveCost, Row.Exposed,
                     {Row.Header.isKnown() ? toString(Row.Header) : "(none)",
                      briefLocation(Row.Line)}));
  show(Rows);
}

void TextReport::printPaths() {
  TextTable Rows({{"share"},
                  {"inclusive"},
                  {"self"},
                  {"exposed"},
                  {"function", TextTable::Name},
                  {"inlined at", TextTable::Path}});
  for (const PathCost &Row : Data.Paths)
    Rows.add({percentage(Row.Inclusive.cycles(), Data.Total.cycles()),
              grouped(Row.Inclusive.cycles()), grouped(Row.Self.cycles()),
              exposedShare(Row.Exposed),
              std::string(size_t(2) * Row.Depth, ' ') + Row.Function,
              briefLocation(Row.CalledAt)});
  show(Rows);
}

// A ranking with nothing to tell apart is left out; the findings say why.
void TextReport::print(Rankings Shown) {
  printHeading();
  if (!Data.Total.Hits)
    return;
  const StitchCounts &Pcs = Data.Info.Waves.Pcs;
  bool HasPcs = Pcs.total() > Pcs.Unknown;
  if (Shown.Categories || !HasPcs) {
    TextTable Rows = costTable({{"category", TextTable::Word}});
    for (const CategoryCost &Row : Data.Categories)
      Rows.add(costRow(Row.WaveCost, Row.Exposed, {Row.Name}));
    show(Rows);
  }
  if (Shown.Instructions && HasPcs)
    printInstructions();
  if (Shown.Lines && Data.RecordsWithSource)
    printLines();
  if (HasPcs && (Shown.Loops || (Shown.LoopsIfNeeded && Data.HasDominantLine &&
                                 Data.Loops.size() > 1)))
    printLoops();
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

json::Object sqtt::instructionJson(const InstructionCost &Row) {
  json::Object Own = costJson(Row.WaveCost);
  Own["pc"] = toJson(Row.PC);
  Own["instruction"] = textOrNull(Row.Text);
  Own["function"] = textOrNull(Row.PC.isKnown() ? Row.Function : "");
  Own["source"] = jsonArray(
      Row.Frames, [](const SourceFrame &Frame) { return toJson(Frame); });
  if (ArrayRef<SourceFrame> Outer = userFrames(Row.Frames);
      Outer.size() < Row.Frames.size())
    Own["user_source"] = toJson(Outer.front());
  return Own;
}

json::Object sqtt::toJson(const Hotspots &Data, Rankings Shown) {
  json::Object Own = toJson(Data.Info);
  Own["unit"] = "shader cycles, summed over the traced waves";
  Own["total"] = costJson(Data.Total);
  Own["part"] = toJson(Data.TheSlice);
  Own["simds"] = Data.Simds ? simdsJson(*Data.Simds, Data.SimdCycles) : nullptr;
  auto Exposed = [&](uint64_t Cycles) {
    return Data.Simds ? json::Value(Cycles) : nullptr;
  };
  auto With = [&](const auto &Row, json::Object More) {
    for (auto &Entry : costJson(Row.WaveCost))
      More.try_emplace(Entry.first, std::move(Entry.second));
    More["exposed"] = Exposed(Row.Exposed);
    return More;
  };
  if (Shown.Categories)
    Own["categories"] =
        jsonArray(Data.Categories, [&](const CategoryCost &Row) {
          return With(Row, json::Object{{"category", Row.Name}});
        });
  if (Shown.Instructions)
    Own["instructions"] =
        jsonArray(Data.Instructions, [&](const InstructionCost &Row) {
          return With(Row, instructionJson(Row));
        });
  if (Shown.Lines)
    Own["lines"] = jsonArray(Data.Lines, [&](const LineCost &Row) {
      return With(Row, json::Object{{"source", toJson(Row.Line)}});
    });
  if (Shown.Loops)
    Own["loops"] = jsonArray(Data.Loops, [&](const LoopCost &Row) {
      return With(Row, json::Object{{"header", toJson(Row.Header)},
                                    {"source", toJson(Row.Line)}});
    });
  if (Shown.Paths)
    Own["paths"] = jsonArray(Data.Paths, [&](const PathCost &Row) {
      return json::Object{{"depth", Row.Depth},
                          {"function", jsonText(Row.Function)},
                          {"inlined_at", toJson(Row.CalledAt)},
                          {"self", costJson(Row.Self)},
                          {"exposed", Exposed(Row.Exposed)},
                          {"inclusive", costJson(Row.Inclusive)}};
    });
  return Own;
}

void sqtt::printHotspotsJson(raw_ostream &OS, ArrayRef<Hotspots> Dispatches,
                             Rankings Shown) {
  printDispatchesJson(OS, jsonArray(Dispatches, [&](const Hotspots &Own) {
                        return toJson(Own, Shown);
                      }));
}
