//===- MemoryReport.cpp - The report of sqtt memory -----------------------===//

#include "TraceAnalysis/Memory/MemoryReport.h"
#include "Support/Text.h"
#include "Table/TextTable.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Markers/MarkerTotalsReport.h"
#include "TraceAnalysis/Memory/AddressSites.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

static bool isLds(const AccessRow &Row) {
  return Row.Record.Layout == AddressLayout::Lds;
}

/// A permute touches no memory, and an unknown width could mean anything.
static bool isJudged(const AccessRow &Row) {
  return Row.Record.Layout != AddressLayout::Permute &&
         Row.Tally.UnknownWidths < Row.Tally.Instructions;
}

static double ratioOf(const AccessDemand &Demand) {
  return double(Demand.Actual) / double(Demand.Ideal);
}

static std::vector<unsigned> widthsOf(const AccessTally &Sum) {
  std::vector<unsigned> Widths;
  for (uint32_t Left = Sum.Widths; Left; Left &= Left - 1)
    Widths.push_back(countr_zero(Left));
  return Widths;
}

static std::string accessName(const AccessRow &Row) {
  return formatv("{0} {1}", spaceName(Row.Record.Layout),
                 nameOf(Row.Record.Kind));
}

static std::string briefLine(const AccessRow &Row) {
  StringRef Line = StringRef(Row.Location).split(" -> ").first;
  return Line.empty() ? "(no line)" : sys::path::filename(Line).str();
}

static std::string withSign(int64_t Number) {
  return (Number < 0 ? "" : "+") + itostr(Number);
}

/// The rule that gives a sample's addresses, or else the first few of them.
static std::string describeSample(const AccessSample &Sample) {
  constexpr unsigned MostListed = 6;
  const LaneAddresses &Lanes = Sample.Lanes;
  const AccessShape &Shape = Sample.Shape;
  if (!Lanes.Active)
    return "no lane was ever active";
  std::set<unsigned> Active;
  forEachLane(Lanes.Active, [&](unsigned Lane) { Active.insert(Lane); });
  uint64_t First = Lanes.Of[*Active.begin()];
  bool IsOneRun = isShiftedMask_64(Lanes.Active);
  std::string Text = formatv(
      "{0} {1} at {2:x}", Active.size() == 1 ? "lane" : "lanes",
      IsOneRun ? formatRanges(Active) : formatv("{0:x}", Lanes.Active).str(),
      First);
  if (Shape.Kind == AccessShape::Scattered) {
    unsigned Listed = 0;
    for (unsigned Lane : drop_begin(Active))
      if (++Listed < MostListed)
        Text += ", " + withSign(Lanes.Of[Lane] - First);
    return Text + (Listed < MostListed ? "" : ", ...");
  }
  if (Shape.Kind != AccessShape::Uniform)
    Text += ", " + withSign(Shape.Stride) + " a lane";
  if (Shape.Kind == AccessShape::Tiled)
    Text += formatv(", {0} a row of {1}", withSign(Shape.RowStride),
                    Shape.RowLanes);
  return Text;
}

namespace {

class TextReport {
public:
  TextReport(raw_ostream &OS, const MemoryUse &Data, size_t Top, unsigned Width)
      : OS(OS), Data(Data), Top(Top), Width(Width) {}

  void printHeading();
  void printRanking(ArrayRef<AccessRow> All, bool AreSites);
  void printSamples(ArrayRef<AccessRow> All, bool AreSites);

private:
  raw_ostream &OS;
  const MemoryUse &Data;
  size_t Top;
  unsigned Width;
};

} // namespace

void TextReport::printHeading() {
  printMarkerHeading(OS, Data.Info, Data.MarkerCounts, Width);
  if (const AccessDemand &Lines = Data.CacheLines; Lines.Ideal)
    printWrapped(OS, "  Memory     ",
                 formatv("Instructions touch {0} of {1} bytes, where {2:N} "
                         "would do ({3:f2}x). Hit rates need counters.",
                         counted(Lines.Actual, "cache line"),
                         Data.Gpu->LineBytes, Lines.Ideal, ratioOf(Lines))
                     .str(),
                 Width);
  if (const AccessDemand &Turns = Data.BankTurns; Turns.Ways > 1)
    printWrapped(OS, "  LDS        ",
                 formatv("Bank conflicts of up to {0} ways: the {1} banks take "
                         "{2:N} turns, where {3:N} would do ({4:f2}x).",
                         Turns.Ways, Data.Gpu->Banks, Turns.Actual, Turns.Ideal,
                         ratioOf(Turns))
                     .str(),
                 Width);
  else if (Turns.Ideal)
    printWrapped(OS, "  LDS        ",
                 formatv("No conflicts: the {0} banks take {1}.",
                         Data.Gpu->Banks, counted(Turns.Actual, "turn"))
                     .str(),
                 Width);
  printDiagnostics(OS, Data.Info.Diagnostics, Width);
}

static std::string patternCell(const AccessTally &Sum) {
  AccessShape::Kinds Usual = Sum.usualShape();
  std::string Name = nameOf(Usual).str();
  if (Sum.Shapes[Usual] == Sum.Instructions)
    return Name;
  return formatv("{0} {1}%", Name, 100 * Sum.Shapes[Usual] / Sum.Instructions);
}

static std::string bytesCell(const AccessTally &Sum) {
  std::vector<unsigned> Widths = widthsOf(Sum);
  if (Widths.empty())
    return "?";
  return utostr(Widths.front()) +
         (Widths.size() > 1 ? "-" + utostr(Widths.back()) : "") +
         (Sum.IsWidthAssumed || Sum.UnknownWidths ? "?" : "");
}

void TextReport::printRanking(ArrayRef<AccessRow> All, bool AreSites) {
  TextTable Rows({{"site"},
                  {"count"},
                  {"lanes", TextTable::Number, true},
                  {"bytes", TextTable::Number, true},
                  {"access", TextTable::Word},
                  {"pattern", TextTable::Word},
                  {"lines"},
                  {"turns"},
                  {"ideal"},
                  {"source", TextTable::Path}});
  for (const AccessRow &Row : All.take_front(Top)) {
    const AccessTally &Sum = Row.Tally;
    auto Mean = [](uint64_t Total, uint64_t Count) {
      return Total % Count
                 ? formatv("{0:f1}", double(Total) / double(Count)).str()
                 : utostr(Total / Count);
    };
    auto Demand = [&](uint64_t Total) {
      return isJudged(Row) ? Mean(Total, Sum.Instructions - Sum.UnknownWidths)
                           : "";
    };
    Rows.add({AreSites ? utostr(Row.Id) : "", grouped(Sum.Instructions),
              Mean(Sum.ActiveLanes, Sum.Instructions), bytesCell(Sum),
              accessName(Row), patternCell(Sum),
              isLds(Row) ? "" : Demand(Sum.Demand.Actual),
              isLds(Row) ? Demand(Sum.Demand.Actual) : "",
              Demand(Sum.Demand.Ideal), briefLine(Row)});
  }
  OS << '\n';
  Rows.print(OS, Width);
  if (All.size() > Top)
    OS << "... and " << All.size() - Top << " more; --top=0 shows all.\n";
}

void TextReport::printSamples(ArrayRef<AccessRow> All, bool AreSites) {
  OS << "\nThe worst instruction of each " << (AreSites ? "site" : "line")
     << ":\n";
  for (const AccessRow &Row : All.take_front(Top)) {
    const AccessSample &Sample = Row.Tally.WorstSample;
    std::string Text =
        (AreSites ? "site " + utostr(Row.Id)
                  : shortened(briefLine(Row), Width / 2, /*KeepsEnd=*/true)) +
        ", " + accessName(Row) + ": " + describeSample(Sample);
    if (Sample.Demand.Ways > 1)
      Text += formatv("; {0}-way conflict", Sample.Demand.Ways);
    printWrapped(OS, "  ", Text, Width);
  }
}

void sqtt::printMemoryText(raw_ostream &OS, ArrayRef<MemoryUse> Dispatches,
                           MemoryRankings Shown, unsigned Width) {
  for (const MemoryUse &Own : Dispatches) {
    OS << (&Own == Dispatches.begin() ? "" : "\n");
    TextReport Report(OS, Own, Shown.Top, Width);
    Report.printHeading();
    if (Own.Sites.empty())
      continue;
    // Lines that are each one site would only repeat the sites.
    bool ShowsLines =
        Shown.Lines && (!Shown.Sites || Own.Lines.size() < Own.Sites.size());
    if (ShowsLines)
      Report.printRanking(Own.Lines, /*AreSites=*/false);
    if (Shown.Sites)
      Report.printRanking(Own.Sites, /*AreSites=*/true);
    Report.printSamples(ShowsLines ? Own.Lines : Own.Sites, !ShowsLines);
  }
}

json::Array sqtt::addressesJson(const LaneAddresses &Lanes, unsigned Count) {
  json::Array Addresses;
  for (unsigned Lane = 0; Lane < Count; ++Lane)
    Addresses.push_back(Lanes.Active >> Lane & 1 ? json::Value(Lanes.Of[Lane])
                                                 : nullptr);
  return Addresses;
}

/// Sets `cache_lines` or `bank_turns`.
static void addDemand(json::Object &Own, const AccessDemand &Demand,
                      bool IsLds) {
  json::Object Figures{{"actual", Demand.Actual}, {"ideal", Demand.Ideal}};
  if (IsLds)
    Figures["worst_ways"] = Demand.Ways;
  Own[IsLds ? "bank_turns" : "cache_lines"] = std::move(Figures);
}

static void addDemand(json::Object &Own, const AccessDemand &Demand,
                      const AccessRow &Row) {
  Own["cache_lines"] = nullptr;
  Own["bank_turns"] = nullptr;
  if (isJudged(Row))
    addDemand(Own, Demand, isLds(Row));
}

/// Where each lane of the sample lies for the hardware.
static json::Array lanesJson(const AccessRow &Row, const MemoryHardware &Gpu) {
  const AccessSample &Sample = Row.Tally.WorstSample;
  uint64_t Origin = UINT64_MAX;
  forEachLane(Sample.Lanes.Active, [&](unsigned Lane) {
    Origin = std::min<uint64_t>(
        Origin, alignDown(Sample.Lanes.Of[Lane], Gpu.LineBytes));
  });
  bool IsGlobal = !isLds(Row) && Row.Record.Layout != AddressLayout::Permute;
  json::Array Lanes;
  forEachLane(Sample.Lanes.Active, [&](unsigned Lane) {
    Lanes.push_back(json::Object{
        {"lane", Lane},
        {"offset", Sample.Lanes.Of[Lane] - (IsGlobal ? Origin : 0)},
        {"group",
         isLds(Row) && Sample.Width
             ? json::Value(Gpu.groupOf(Lane, Sample.Width,
                                       Row.Record.Kind == AccessKind::Load))
             : nullptr}});
  });
  return Lanes;
}

static json::Value sampleJson(const AccessRow &Row, const MemoryHardware &Gpu) {
  const auto &[Lanes, Width, Shape, Demand] = Row.Tally.WorstSample;
  if (!Lanes.Active)
    return nullptr;
  bool IsTiled = Shape.Kind == AccessShape::Tiled;
  json::Object Own{
      {"pattern", nameOf(Shape.Kind)},
      {"width", Width ? json::Value(Width) : nullptr},
      {"stride", Shape.Kind == AccessShape::Scattered
                     ? nullptr
                     : json::Value(Shape.Stride)},
      {"row_lanes", IsTiled ? json::Value(Shape.RowLanes) : nullptr},
      {"row_stride", IsTiled ? json::Value(Shape.RowStride) : nullptr},
      {"addresses", addressesJson(Lanes, bit_width(Lanes.Active))},
      {"lanes", lanesJson(Row, Gpu)}};
  addDemand(Own, Demand, Row);
  return Own;
}

static json::Object rowJson(const AccessRow &Row, const MemoryHardware &Gpu) {
  const AccessTally &Sum = Row.Tally;
  json::Object Shapes;
  for (auto [Kind, Count] : enumerate(Sum.Shapes))
    Shapes[nameOf(static_cast<AccessShape::Kinds>(Kind))] = Count;
  json::Object Own{{"location", textOrNull(Row.Location)},
                   {"space", StringRef(spaceName(Row.Record.Layout))},
                   {"access", StringRef(nameOf(Row.Record.Kind))},
                   {"records", Sum.Records},
                   {"instructions", Sum.Instructions},
                   {"active_lanes", Sum.ActiveLanes},
                   {"all_lanes", Sum.Lanes},
                   {"widths", json::Array(widthsOf(Sum))},
                   {"width_is_assumed", Sum.IsWidthAssumed},
                   {"instructions_of_unknown_width", Sum.UnknownWidths},
                   {"pattern", nameOf(Sum.usualShape())},
                   {"patterns", std::move(Shapes)},
                   {"sample", sampleJson(Row, Gpu)}};
  addDemand(Own, Sum.Demand, Row);
  return Own;
}

json::Object sqtt::toJson(const MemoryUse &Data, MemoryRankings Shown) {
  json::Object Own = toJson(Data.Info);
  Own["unit"] = "summed over the instructions of the waves that sent markers";
  Own["markers"] = toJson(Data.MarkerCounts);
  Own["address_records"] = Data.Records;
  Own["hardware"] = json::Object{{"cache_line_bytes", Data.Gpu->LineBytes},
                                 {"lds_banks", Data.Gpu->Banks},
                                 {"banks_are_measured", Data.Gpu->IsMeasured}};
  addDemand(Own, Data.CacheLines, /*IsLds=*/false);
  addDemand(Own, Data.BankTurns, /*IsLds=*/true);
  if (Shown.Lines)
    Own["lines"] = jsonArray(ArrayRef(Data.Lines).take_front(Shown.Top),
                             [&](const AccessRow &Row) {
                               json::Object Line = rowJson(Row, *Data.Gpu);
                               Line["sites"] = Row.Sites;
                               return Line;
                             });
  if (Shown.Sites)
    Own["sites"] = jsonArray(ArrayRef(Data.Sites).take_front(Shown.Top),
                             [&](const AccessRow &Row) {
                               json::Object Site = rowJson(Row, *Data.Gpu);
                               Site["id"] = Row.Id;
                               Site["kernel"] = jsonText(Row.Kernel);
                               return Site;
                             });
  return Own;
}

void sqtt::printMemoryJson(raw_ostream &OS, ArrayRef<MemoryUse> Dispatches,
                           MemoryRankings Shown) {
  printDispatchesJson(OS, jsonArray(Dispatches, [&](const MemoryUse &Own) {
                        return toJson(Own, Shown);
                      }));
}
