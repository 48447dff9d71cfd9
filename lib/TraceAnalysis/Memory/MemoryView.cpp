//===- MemoryView.cpp - Are the accesses well shaped? ---------------------===//

#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Markers/MarkerFields.h"
#include "TraceAnalysis/Memory/AddressSites.h"
#include "TraceAnalysis/Memory/MemoryUse.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

namespace {
/// Where one lane of a sample lies for the hardware.
struct LanePlace {
  unsigned Lane;
  UInt64 Offset;
  std::optional<unsigned> Group;
};
} // namespace

static const MemoryUse &memoryIn(const ViewContext &Context) {
  return memoryUseOf(Context.Analyses);
}

static bool isLds(const AccessRow &Row) {
  return Row.Record.Layout == AddressLayout::Lds;
}

/// A permute touches no memory, and an unknown width could mean anything.
static bool isJudged(const AccessRow &Row) {
  return Row.Record.Layout != AddressLayout::Permute &&
         Row.Tally.UnknownWidths < Row.Tally.Instructions;
}

static std::vector<LanePlace> placeLanes(const AccessRow &Row,
                                         const ViewContext &Context) {
  const MemoryHardware &Hardware = *memoryIn(Context).Gpu;
  const AccessSample &Sample = Row.Tally.WorstSample;
  bool IsGlobal = !isLds(Row) && Row.Record.Layout != AddressLayout::Permute;
  uint64_t Origin = IsGlobal ? UINT64_MAX : 0;
  forEachLane(Sample.Lanes.Active, [&](unsigned Lane) {
    Origin = std::min<uint64_t>(
        Origin, alignDown(Sample.Lanes.Of[Lane], Hardware.LineBytes));
  });
  std::vector<LanePlace> Places;
  forEachLane(Sample.Lanes.Active, [&](unsigned Lane) {
    Places.push_back({Lane, {Sample.Lanes.Of[Lane] - Origin}, std::nullopt});
    if (isLds(Row) && Sample.Width)
      Places.back().Group = Hardware.groupOf(
          Lane, Sample.Width, Row.Record.Kind == AccessKind::Load);
  });
  return Places;
}

static Fields<AccessDemand> cacheLineFields() {
  return Fields<AccessDemand>("CacheLines")
      .add("actual", Unit::Count, "The cache lines that instructions touch.",
           &AccessDemand::Actual)
      .add("ideal", Unit::Count, "The fewest that could hold the same bytes.",
           &AccessDemand::Ideal);
}

static Fields<AccessDemand> bankTurnFields() {
  return Fields<AccessDemand>("BankTurns")
      .add("actual", Unit::Count, "The turns that the LDS banks take.",
           &AccessDemand::Actual)
      .add("ideal", Unit::Count,
           "The turns that the instructions would take without conflicts.",
           &AccessDemand::Ideal)
      .add("worst_ways", Unit::Count,
           "The most different addresses that met in one bank.",
           &AccessDemand::Ways);
}

/// The fields `cache_lines` and `bank_turns`, of which a row has at most one.
template <typename Getter>
static Fields<AccessRow> demandFields(Getter Demand) {
  return Fields<AccessRow>()
      .add("cache_lines", cacheLineFields(), "For device memory, its cost.",
           Demand)
      .onlyIf([](auto &Row) { return isJudged(Row) && !isLds(Row); })
      .add("bank_turns", bankTurnFields(), "For LDS, its cost.", Demand)
      .onlyIf([](auto &Row) { return isJudged(Row) && isLds(Row); });
}

static ViewFields<AccessRow> sampleFields() {
  auto IsTiled = [](auto &Shape) { return Shape.Kind == AccessShape::Tiled; };
  auto ShapeFields =
      Fields<AccessShape>()
          .add("pattern", "The rule that its addresses follow.",
               [](auto &Shape) { return nameOf(Shape.Kind); })
          .add("stride", Unit::Bytes, "The step from one lane to the next.",
               &AccessShape::Stride)
          .onlyIf(
              [](auto &Shape) { return Shape.Kind != AccessShape::Scattered; })
          .add("row_lanes", Unit::Count, "For a tile, the lanes in a row.",
               &AccessShape::RowLanes)
          .onlyIf(IsTiled)
          .add("row_stride", Unit::Bytes, "For a tile, the step between rows.",
               &AccessShape::RowStride)
          .onlyIf(IsTiled);
  auto LaneFields =
      Fields<LanePlace>("Lane")
          .add("lane", "Its number.", &LanePlace::Lane)
          .add("offset", Unit::Bytes,
               "Its address in LDS, or from the first cache line touched.",
               &LanePlace::Offset)
          .add("group", "For LDS, the group of lanes with which it is served.",
               &LanePlace::Group);
  return ViewFields<AccessRow>("AccessSample")
      .include(ShapeFields,
               [](auto &Row) { return Row.Tally.WorstSample.Shape; })
      .add("width", Unit::Bytes, "What each lane accesses.",
           [](auto &Row) {
             unsigned Width = Row.Tally.WorstSample.Width;
             return valueIf(Width, Width);
           })
      .add("addresses", Unit::Address,
           "The address of each lane, or null for an inactive one.",
           [](const AccessRow &Row) {
             const LaneAddresses &Lanes = Row.Tally.WorstSample.Lanes;
             std::vector<std::optional<UInt64>> Addresses(
                 bit_width(Lanes.Active));
             forEachLane(Lanes.Active, [&](unsigned Lane) {
               Addresses[Lane] = UInt64{Lanes.Of[Lane]};
             });
             return Addresses;
           })
      .add("lanes", LaneFields, "The active lanes.", placeLanes)
      .include(
          demandFields([](auto &Row) { return Row.Tally.WorstSample.Demand; }),
          Itself)
      .nullUnless([](const AccessRow &Row) {
        return Row.Tally.WorstSample.Lanes.Active;
      });
}

static Fields<AccessTally> tallyFields() {
  Fields<AccessTally> Patterns;
  for (unsigned Kind : seq(AccessShape::KindCount))
    Patterns.add(nameOf(static_cast<AccessShape::Kinds>(Kind)), Unit::Count,
                 "The instructions with this pattern.",
                 [=](const AccessTally &Tally) { return Tally.Shapes[Kind]; });
  return Fields<AccessTally>()
      .add("records", Unit::Count, "The address records that waves sent.",
           &AccessTally::Records)
      .add("instructions", Unit::Count,
           "The instructions that those stand for.", &AccessTally::Instructions)
      .add("active_lanes", Unit::Count, "Their active lanes, added up.",
           &AccessTally::ActiveLanes)
      .add("all_lanes", Unit::Count, "All their lanes, added up.",
           &AccessTally::Lanes)
      .add("widths", Unit::Bytes, "The sizes that a lane accessed.",
           [](const AccessTally &Tally) {
             std::vector<unsigned> Widths;
             for (uint32_t Bits = Tally.Widths; Bits; Bits &= Bits - 1)
               Widths.push_back(countr_zero(Bits));
             return Widths;
           })
      .add("width_is_assumed", "Whether a width is from `--assume-width`.",
           &AccessTally::IsWidthAssumed)
      .add("instructions_of_unknown_width", Unit::Count,
           "The instructions that could not be judged.",
           &AccessTally::UnknownWidths)
      .add("pattern", "The most common rule that their addresses follow.",
           [](auto &Tally) { return nameOf(Tally.usualShape()); })
      .add("patterns", Patterns, "How often each rule was followed.", Itself);
}

static bool ranksBy(const ViewOptions &Options, StringRef Ranking) {
  return !Options.Flags.has("by") ||
         is_contained(Options.Flags.list("by"), Ranking);
}

static ViewFields<MemoryUse> memoryFields() {
  auto AccessFields =
      ViewFields<AccessRow>("Access")
          .add("location", "Its place in the source.", &AccessRow::Location)
          .nullIfEmpty()
          .add("space", "The memory that it accesses.",
               [](auto &Row) { return spaceName(Row.Record.Layout); })
          .add("access", "Whether it is a load, a store or an atomic.",
               [](auto &Row) { return nameOf(Row.Record.Kind); })
          .include(tallyFields(), &AccessRow::Tally)
          .include(demandFields([](auto &Row) { return Row.Tally.Demand; }),
                   Itself)
          .add("sample", sampleFields(), "Its worst instruction.", Itself);
  auto HardwareFields =
      Fields<MemoryHardware>()
          .add("cache_line_bytes", Unit::Bytes, "The size of a cache line.",
               &MemoryHardware::LineBytes)
          .add("lds_banks", Unit::Count, "The banks of LDS.",
               &MemoryHardware::Banks)
          .add("banks_are_measured",
               "Whether those are known for this GPU, and not from a relative.",
               &MemoryHardware::IsMeasured);
  auto Worst = [](std::vector<AccessRow> MemoryUse::*Rows) {
    return [=](const MemoryUse &Use, const ViewContext &Context) {
      return ArrayRef(Use.*Rows).take_front(Context.Options.Top);
    };
  };
  return ViewFields<MemoryUse>()
      .include(dispatchFields(), &MemoryUse::Info)
      .add("unit", "What the counts are summed over, in words.",
           [](auto &) {
             return "summed over the instructions of the waves that sent "
                    "markers";
           })
      .add("markers", markerTotalFields(), "What the waves sent.",
           &MemoryUse::MarkerCounts)
      .add("address_records", Unit::Count, "The address records among that.",
           &MemoryUse::Records)
      .add("hardware", HardwareFields, "What accesses are judged by.",
           [](auto &Use) { return *Use.Gpu; })
      .add("cache_lines", cacheLineFields(), "The cost of device memory.",
           &MemoryUse::CacheLines)
      .add("bank_turns", bankTurnFields(), "The cost of LDS.",
           &MemoryUse::BankTurns)
      .add("line_count", Unit::Count, "The rows of `lines`, without `--top`.",
           [](auto &Use) { return Use.Lines.size(); })
      .add("site_count", Unit::Count, "The rows of `sites`, without `--top`.",
           [](auto &Use) { return Use.Sites.size(); })
      .add("lines",
           ViewFields<AccessRow>()
               .include(AccessFields, Itself)
               .add("sites", Unit::Count, "Its sites.", &AccessRow::Sites),
           "The source lines, the most wasteful first.",
           Worst(&MemoryUse::Lines))
      .onlyIf([](auto &, auto &Context) {
        return ranksBy(Context.Options, "line");
      })
      .omittedIfNull()
      .add("sites",
           ViewFields<AccessRow>("AccessSite")
               .add("id", "Its id in the funcmap.", &AccessRow::Id)
               .add("kernel", "Its kernel.", &AccessRow::Kernel)
               .add("pc", pcFields(),
                    "Its instruction, if `sqtt instrument` planted it.",
                    &AccessRow::Where)
               .include(AccessFields, Itself),
           "The accesses in the code, the most wasteful first.",
           Worst(&MemoryUse::Sites))
      .onlyIf([](auto &, auto &Context) {
        return ranksBy(Context.Options, "site");
      })
      .omittedIfNull();
}

static std::string accessName(Cell Access) {
  return (Access["space"].text() + " " + Access["access"].text()).str();
}

static std::string briefLine(Cell Access) {
  StringRef Line = Access["location"].text().split(" -> ").first;
  return Line.empty() ? "(no line)" : sys::path::filename(Line).str();
}

static std::string withSign(int64_t Number) {
  return (Number < 0 ? "" : "+") + itostr(Number);
}

/// The rule that gives a sample's addresses, or else the first few of them.
static std::string describeSample(Cell Sample) {
  constexpr unsigned MaxListed = 6;
  if (Sample.isNull())
    return "no lane was ever active";
  std::set<unsigned> Lanes;
  uint64_t Mask = 0;
  for (Cell Active : Sample["lanes"].items()) {
    Lanes.insert(Active["lane"].count());
    Mask |= uint64_t(1) << Active["lane"].count();
  }
  Cell Addresses = Sample["addresses"];
  uint64_t First = Addresses.at(*Lanes.begin()).count();
  std::string Text =
      formatv("{0} {1} at {2:x}", Lanes.size() == 1 ? "lane" : "lanes",
              isShiftedMask_64(Mask) ? formatRanges(Lanes)
                                     : formatv("{0:x}", Mask).str(),
              First);
  if (Sample["stride"].isNull()) {
    for (auto [Index, Lane] : enumerate(Lanes))
      if (Index && Index < MaxListed)
        Text += ", " + withSign(Addresses.at(Lane).count() - First);
    return Text + (Lanes.size() > MaxListed ? ", ..." : "");
  }
  if (Sample["pattern"].text() != nameOf(AccessShape::Uniform))
    Text += ", " + withSign(Sample["stride"].integer()) + " a lane";
  if (!Sample["row_lanes"].isNull())
    Text +=
        formatv(", {0} a row of {1}", withSign(Sample["row_stride"].integer()),
                Sample["row_lanes"].count());
  return Text;
}

static void printHeading(TextWriter &Out, Cell Dispatch) {
  printMarkerHeading(Out, Dispatch);
  auto Comparison = [](Cell Demand) {
    return formatv("where {0:N} would do ({1:f2}x)", Demand["ideal"].count(),
                   Demand["actual"].real() / Demand["ideal"].real());
  };
  Cell Lines = Dispatch["cache_lines"], Turns = Dispatch["bank_turns"];
  uint64_t Banks = Dispatch["hardware.lds_banks"].count();
  if (Lines["ideal"].count())
    Out.labelled("Memory",
                 formatv("Instructions touch {0} of {1} bytes, {2}. Hit rates "
                         "need counters.",
                         counted(Lines["actual"].count(), "cache line"),
                         Dispatch["hardware.cache_line_bytes"].count(),
                         Comparison(Lines)));
  if (Turns["worst_ways"].count() > 1)
    Out.labelled("LDS",
                 formatv("Bank conflicts of up to {0} ways: the {1} banks "
                         "take {2:N} turns, {3}.",
                         Turns["worst_ways"].count(), Banks,
                         Turns["actual"].count(), Comparison(Turns)));
  else if (Turns["ideal"].count())
    Out.labelled("LDS", formatv("No conflicts: the {0} banks take {1}.", Banks,
                                counted(Turns["actual"].count(), "turn")));
  printDiagnostics(Out, Dispatch);
}

static std::string patternCell(Cell Access) {
  StringRef Usual = Access["pattern"].text();
  uint64_t Count = Access["patterns"][Usual].count(),
           Total = Access["instructions"].count();
  return Count == Total ? Usual.str()
                        : formatv("{0} {1}%", Usual, 100 * Count / Total).str();
}

static std::string bytesCell(Cell Access) {
  std::vector<Cell> Widths = Access["widths"].items();
  if (Widths.empty())
    return "?";
  bool IsUnsure = Access["width_is_assumed"].boolean() ||
                  Access["instructions_of_unknown_width"].count();
  return formatCell(Widths.front()) +
         (Widths.size() > 1 ? "-" + formatCell(Widths.back()) : "") +
         (IsUnsure ? "?" : "");
}

static std::string mean(uint64_t Total, uint64_t Count) {
  return Total % Count ? formatv("{0:f1}", double(Total) / double(Count)).str()
                       : utostr(Total / Count);
}

/// The mean of \p Demand over the instructions of \p Access that were judged.
static std::string meanDemand(Cell Access, Cell Demand) {
  if (Demand.isNull())
    return "";
  return mean(Demand.count(),
              Access["instructions"].count() -
                  Access["instructions_of_unknown_width"].count());
}

static void printRanking(TextWriter &Out, Cell Dispatch, bool AreSites) {
  Cell Rows = Dispatch[AreSites ? "sites" : "lines"];
  Out.table(
      Rows.items(),
      {{"site",
        [&](Cell Row) { return AreSites ? formatCell(Row["id"]) : ""; }},
       {"count", "instructions"},
       TextColumn("lanes",
                  [](Cell Row) {
                    return mean(Row["active_lanes"].count(),
                                Row["instructions"].count());
                  })
           .optional(),
       TextColumn("bytes", bytesCell).optional(),
       {"access", accessName, TextColumn::Word},
       {"pattern", patternCell, TextColumn::Word},
       {"lines",
        [](Cell Row) { return meanDemand(Row, Row["cache_lines.actual"]); }},
       {"turns",
        [](Cell Row) { return meanDemand(Row, Row["bank_turns.actual"]); }},
       {"ideal",
        [](Cell Row) {
          return meanDemand(Row, Row["cache_lines.ideal"]) +
                 meanDemand(Row, Row["bank_turns.ideal"]);
        }},
       {"pc",
        [&](Cell Row) {
          return AreSites && !Row["pc"].isNull() ? formatCell(Row["pc"]) : "";
        },
        TextColumn::Word},
       {"source", briefLine, TextColumn::Path}});
  uint64_t Total = Dispatch[AreSites ? "site_count" : "line_count"].count();
  if (!Rows.isNull() && Total > Rows.size())
    Out.OS << "... and " << Total - Rows.size()
           << " more; --top=0 shows all.\n";
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  printHeading(Out, Dispatch);
  if (!Dispatch["site_count"].count())
    return;
  // Lines that are each one site would only repeat the sites.
  bool ShowsLines =
      !Dispatch["lines"].isNull() &&
      (Dispatch["sites"].isNull() ||
       Dispatch["line_count"].count() < Dispatch["site_count"].count());
  if (ShowsLines)
    printRanking(Out, Dispatch, /*AreSites=*/false);
  printRanking(Out, Dispatch, /*AreSites=*/true);
  Out.blankLine().OS << "The worst instruction of each "
                     << (ShowsLines ? "line" : "site") << ":\n";
  for (Cell Row : Dispatch[ShowsLines ? "lines" : "sites"].items()) {
    std::string Text =
        (ShowsLines
             ? shortened(briefLine(Row), Out.Width / 2, /*KeepsEnd=*/true)
             : "site " + formatCell(Row["id"])) +
        ", " + accessName(Row) + ": " + describeSample(Row["sample"]);
    if (uint64_t Ways = Row["sample.bank_turns.worst_ways"].count(); Ways > 1)
      Text += formatv("; {0}-way conflict", Ways);
    Out.paragraph(Text, "  ");
  }
}

Parameter sqtt::assumedWidthParameter() {
  return {"assume-width", Parameter::Choice, "1|2|4|8|16",
          "The bytes of accesses whose records and code do not give them"};
}

unsigned sqtt::readAssumedWidth(const Arguments &Flags) {
  return Flags.number<unsigned>("assume-width").value_or(0);
}

View sqtt::memoryView() {
  View Memory{
      [](const ViewContext &Context) {
        requireMemoryUse(Context.Analyses,
                         readAssumedWidth(Context.Options.Flags));
      },
      ViewFields<ViewContext>("Memory").include(memoryFields(), memoryIn),
      print};
  Memory.Parameters = {
      {"by", Parameter::Choice, "line|site",
       "Rank source lines, or the accesses in the code (default: both)",
       Parameter::CommaSeparated},
      assumedWidthParameter()};
  Memory.HasRankings = true;
  Memory.Example = "capture --by=line";
  return Memory;
}
