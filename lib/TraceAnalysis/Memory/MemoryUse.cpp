//===- MemoryUse.cpp - The shapes of memory accesses ----------------------===//

#include "TraceAnalysis/Memory/MemoryUse.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Core/Ranking.h"
#include "TraceAnalysis/Memory/AddressSites.h"
#include "TraceAnalysis/Memory/SiteInstructions.h"
#include "llvm/Support/FormatVariadic.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

static void add(AccessDemand &Sum, const AccessDemand &Other) {
  Sum.Actual += Other.Actual;
  Sum.Ideal += Other.Ideal;
  Sum.Ways = std::max(Sum.Ways, Other.Ways);
}

static uint64_t excessOf(const AccessDemand &Demand) {
  return Demand.Actual - Demand.Ideal;
}

void AccessTally::considerSample(const LaneAddresses &Addresses, unsigned Width,
                                 const AccessShape &Shape,
                                 const AccessDemand &Cost) {
  if (std::pair(excessOf(Cost), popcount(Addresses.Active)) >
      std::pair(excessOf(WorstSample.Demand),
                popcount(WorstSample.Lanes.Active)))
    WorstSample = {Addresses, Width, Shape, Cost};
}

AccessTally &AccessTally::operator+=(const AccessTally &Other) {
  Records += Other.Records;
  Instructions += Other.Instructions;
  UnknownWidths += Other.UnknownWidths;
  ActiveLanes += Other.ActiveLanes;
  Lanes += Other.Lanes;
  for (auto [Count, OtherCount] : zip(Shapes, Other.Shapes))
    Count += OtherCount;
  add(Demand, Other.Demand);
  Widths |= Other.Widths;
  IsWidthAssumed |= Other.IsWidthAssumed;
  considerSample(Other.WorstSample.Lanes, Other.WorstSample.Width,
                 Other.WorstSample.Shape, Other.WorstSample.Demand);
  return *this;
}

AccessShape::Kinds AccessTally::usualShape() const {
  return static_cast<AccessShape::Kinds>(max_element(Shapes) - Shapes);
}

/// The key is the kernel's entry and the site's id.
using SiteRows = std::map<std::pair<Pc, uint32_t>, AccessRow>;

namespace {

class AccessCounter final : public MarkerReader {
public:
  AccessCounter(AnalysisSet &Analyses, size_t Engine, unsigned AssumedWidth,
                const MemoryHardware &Gpu, SiteInstructions &Code)
      : MarkerReader(Analyses, Engine), AssumedWidth(AssumedWidth), Gpu(Gpu),
        Sites(&Code), Scope(TheSlice.Scope), InLabels(Analyses, Engine) {}

  SiteRows Rows;

private:
  void onWaveBegin(const MarkerWave &W) override {
    MarkerReader::onWaveBegin(W);
    Scope.begin(W);
  }
  void onMarkers(Batch<DecodedMarker> Markers) override;
  void countAccess(const ResolvedSite &Site, LaneAddresses &Lanes,
                   unsigned Width, AccessTally &Tally) const;
  void countInstruction(const ResolvedSite &Site, const LaneAddresses &Lanes,
                        unsigned Width, AccessTally &Tally) const;

  const unsigned AssumedWidth;
  const MemoryHardware &Gpu;
  AddressSites Sites;
  ScopeFollower Scope;
  WordFilter InLabels;
};

} // namespace

void AccessCounter::countInstruction(const ResolvedSite &Site,
                                     const LaneAddresses &Lanes, unsigned Width,
                                     AccessTally &Tally) const {
  AccessShape Shape = AccessShape::of(Lanes, Width);
  AccessDemand Demand;
  if (!Width)
    ++Tally.UnknownWidths;
  else if (Site.Record.Layout == AddressLayout::Lds)
    Demand = bankTurns(Lanes, Width, Site.Record.Kind, Gpu);
  else if (Site.Record.Layout != AddressLayout::Permute)
    Demand = cacheLines(Lanes, Width, Gpu);
  ++Tally.Instructions;
  Tally.ActiveLanes += popcount(Lanes.Active);
  Tally.Lanes += Site.Lanes;
  ++Tally.Shapes[Shape.Kind];
  add(Tally.Demand, Demand);
  if (Width)
    Tally.Widths |= 1U << Width;
  Tally.considerSample(Lanes, Width, Shape, Demand);
}

// An access is taken to be no wider than its addresses are aligned, if its
// width is assumed or it is in LDS: the back end splits a wide one there.
void AccessCounter::countAccess(const ResolvedSite &Site, LaneAddresses &Lanes,
                                unsigned Width, AccessTally &Tally) const {
  uint64_t Bits = 16;
  forEachLane(Lanes.Active, [&](unsigned Lane) { Bits |= Lanes.Of[Lane]; });
  unsigned Alignment = 1U << countr_zero(Bits);
  if (Site.Record.Layout == AddressLayout::Permute) {
    Width = 4;
  } else if (!Width && AssumedWidth) {
    Width = std::min(AssumedWidth, Alignment);
    Tally.IsWidthAssumed = true;
  }
  unsigned Piece = Width;
  if (Site.Record.Layout == AddressLayout::Lds && !Site.IsFromCode)
    Piece = std::max(Alignment, 4U);
  for (; Width > Piece; Width -= Piece) {
    countInstruction(Site, Lanes, Piece, Tally);
    for (uint64_t &Address : Lanes.Of)
      Address += Piece;
  }
  countInstruction(Site, Lanes, Width, Tally);
}

void AccessCounter::onMarkers(Batch<DecodedMarker> Markers) {
  LaneAddresses Lanes;
  for (const DecodedMarker &Marker : Markers) {
    const ResolvedSite *Site = Sites.find(Marker);
    if (!(Scope.follow(Marker) || InLabels.holds(Marker)) || !Site ||
        !TheSlice.hasTime(Marker.Time))
      continue;
    AccessRow &Row = Rows[{Marker.Wave->Entry,
                           Site->MergedInto ? Site->MergedInto : Site->Id}];
    ++Row.Tally.Records;
    if (!Row.Id && !Site->MergedInto) {
      Row.Record = Site->Record;
      Row.Location = Marker.Row->Location;
      Row.Entry = Marker.Wave->Entry;
      Row.Id = Site->Id;
      Row.Where.Address = Site->Origin;
    }
    for (const SiteAccess &Access : Site->Instructions) {
      Site->decode(Marker.Payload.Data, Access, assumedGpu(Header.Format).Gen,
                   Lanes);
      countAccess(*Site, Lanes, Access.Width, Row.Tally);
    }
  }
}

static void addLines(MemoryUse &Result) {
  std::map<std::tuple<StringRef, std::string_view, AccessKind>, size_t>
      LineIndices;
  for (const AccessRow &Site : Result.Sites) {
    StringRef Line = StringRef(Site.Location).split(" -> ").first;
    auto [It, IsNew] = LineIndices.try_emplace(
        {Line, spaceName(Site.Record.Layout), Site.Record.Kind},
        Result.Lines.size());
    if (IsNew)
      Result.Lines.push_back({Site.Record, Line.str(), {}, "", 0, 0, {}});
    ++Result.Lines[It->second].Sites;
    Result.Lines[It->second].Tally += Site.Tally;
  }
}

static bool hasAddressSites(Capture &TheCapture, const KernelInfo &Kernel) {
  const Funcmap *Map = TheCapture.funcmapAt(Kernel.Entry);
  return Map && any_of(Map->Markers, [](const auto &Row) {
           return AddressSite::fromRow(Row.first, Row.second).has_value();
         });
}

static void diagnoseMemoryUse(AnalysisSet &Analyses, MemoryUse &Result,
                              unsigned AssumedWidth) {
  std::vector<Diagnostic> &Diagnostics = Result.Info.Diagnostics;
  auto AnySite = [&](auto Predicate) {
    return any_of(Result.Sites, Predicate);
  };
  Capture &TheCapture = Analyses.TheCapture;
  bool HasWords =
      any_of(Result.Info.Engines, std::mem_fn(&EngineInfo::ShaderWords));
  bool LacksCode = any_of(Result.Info.Kernels, [&](const KernelInfo &Kernel) {
    return TheCapture.code()
        .originOf(TheCapture.entryOrAssumed(Kernel.Entry))
        .empty();
  });
  if (none_of(Result.Info.Kernels, [&](const KernelInfo &Kernel) {
        return hasAddressSites(TheCapture, Kernel);
      }))
    Diagnostics.push_back({Diagnostic::Warning, "no_address_records",
                           "no kernel here is known to have address records",
                           LacksCode && HasWords
                               ? "The waves sent words, which only their code "
                                 "object explains. Give it with --code-object."
                               : "Compile with the plugin and "
                                 "SQTT_TRACE_ADDRESSES=memory,lds."});
  else if (!Result.Records && Result.MarkerCounts.isOutsideSlice(Result.Info))
    Diagnostics.push_back(Analyses.explainEmptySlice("address record"));
  else if (!Result.Records && Result.MarkerCounts.Markers)
    Diagnostics.push_back(
        {Diagnostic::Warning, "no_address_records",
         "the code has address records, but the waves that sent "
         "markers reached none"});
  if (AnySite([](const AccessRow &Row) { return Row.Tally.IsWidthAssumed; }))
    Diagnostics.push_back(
        {Diagnostic::Note, "assumed_width",
         formatv("the sites marked ? are taken to be {0} wide, or less "
                 "where their addresses are not so aligned",
                 counted(AssumedWidth, "byte"))});
  if (size_t Unknown = count_if(Result.Sites, [](const AccessRow &Row) {
        return Row.Tally.UnknownWidths;
      }))
    Diagnostics.push_back(
        {Diagnostic::Warning, "unknown_width",
         formatv("neither the records nor the code give the width of {0:N} of "
                 "{1}, so their cache lines and bank turns are left "
                 "out",
                 Unknown, counted(Result.Sites.size(), "site")),
         "Compile with SQTT_ADDRESS_FORMAT=compact, or give --assume-width to "
         "sqtt memory, report or diff."});
  if (AnySite([](const AccessRow &Row) { return Row.Location.empty(); }))
    Diagnostics.push_back(
        {Diagnostic::Note, "no_lines", "some sites have no source line",
         AnySite([](const AccessRow &Row) { return !Row.Location.empty(); })
             ? "The optimiser drops the line of an access that it moves or "
               "merges."
             : "Compile with -gline-tables-only."});
  if (Result.BankTurns.Ideal && !Result.Gpu->IsMeasured)
    Diagnostics.push_back({Diagnostic::Note, "assumed_banks",
                           "the LDS banks and lane groups of " +
                               Result.Info.Target +
                               " are assumed to be those of its relatives"});
  putWarningsFirst(Diagnostics);
}

namespace {
struct MemoryAnalysis final : Analysis {
  explicit MemoryAnalysis(AnalysisSet &Analyses)
      : Analysis(Analyses), Code(Analyses.TheCapture) {
    TraceFormat Format =
        Analyses.TheCapture.format().value_or(TraceFormat::Gfx9);
    Chip = findTracedGpu(Analyses.TheCapture.processor(), Format);
    Result.Gpu = &(Chip ? *Chip : assumedGpu(Format)).Memory;
  }

  EngineConsumer &addEngine(size_t Engine) override {
    return Counters.emplace_back(Analyses, Engine, AssumedWidth, *Result.Gpu,
                                 Code);
  }
  void finish(const DispatchInfo &Info) override;

  /// Null for a processor that is not known.
  const Gpu *Chip;
  unsigned AssumedWidth = 0;
  SiteInstructions Code;
  std::deque<AccessCounter> Counters;
  MemoryUse Result;
};
} // namespace

void MemoryAnalysis::finish(const DispatchInfo &Info) {
  Capture &TheCapture = Analyses.TheCapture;
  Result.Info = Info;
  Result.MarkerCounts = totalMarkers(TheCapture, Counters, Result.Info);
  // No access is judged by the cache lines and banks of another processor.
  if (!Chip) {
    static constexpr MemoryHardware Unknown;
    Result.Gpu = &Unknown;
    Result.Info.Diagnostics.push_back(
        {Diagnostic::Warning, "unknown_processor",
         "no access is judged, since the processor '" + TheCapture.processor() +
             "' is not known",
         "To treat it as a known one, give --code-object FILE,cpu=NAME."});
    putWarningsFirst(Result.Info.Diagnostics);
    return;
  }
  SiteRows Merged;
  for (const AccessCounter &Counter : Counters)
    for (const auto &[Key, Row] : Counter.Rows)
      // A wave may have been cut between records that were merged.
      if (!Row.Tally.Instructions)
        Result.Records += Row.Tally.Records;
      else if (auto [It, IsNew] = Merged.try_emplace(Key, Row); !IsNew)
        It->second.Tally += Row.Tally;
  for (auto &[Key, Row] : Merged) {
    Row.Kernel = kernelName(TheCapture, Row.Entry);
    if (Row.Where.isKnown())
      Row.Where = {Row.Where.Address + TheCapture.code().baseOf(Row.Entry),
                   Row.Entry.Object};
    Result.Records += Row.Tally.Records;
    add(Row.Record.Layout == AddressLayout::Lds ? Result.BankTurns
                                                : Result.CacheLines,
        Row.Tally.Demand);
    Result.Sites.push_back(std::move(Row));
  }
  addLines(Result);
  auto Excess = [](const AccessRow &Row) { return excessOf(Row.Tally.Demand); };
  rankBy(Result.Sites, Excess);
  rankBy(Result.Lines, Excess);
  diagnoseMemoryUse(Analyses, Result, AssumedWidth);
}

void sqtt::requireMemoryUse(AnalysisSet &Analyses, unsigned AssumedWidth) {
  unsigned &Width = Analyses.require<MemoryAnalysis>().AssumedWidth;
  Width = std::max(Width, AssumedWidth);
}

const MemoryUse &sqtt::memoryUseOf(AnalysisSet &Analyses) {
  return Analyses.get<MemoryAnalysis>().Result;
}
