//===- MemoryUse.cpp - Are the memory accesses well shaped? ---------------===//

#include "TraceAnalysis/Memory/MemoryUse.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Memory/AddressSites.h"
#include "TraceAnalysis/Memory/SiteInstructions.h"
#include "llvm/Support/FormatVariadic.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

static void add(AccessDemand &Sum, const AccessDemand &More) {
  Sum.Actual += More.Actual;
  Sum.Ideal += More.Ideal;
  Sum.Ways = std::max(Sum.Ways, More.Ways);
}

static uint64_t excessOf(const AccessDemand &Demand) {
  return Demand.Actual - Demand.Ideal;
}

void AccessTally::offer(const LaneAddresses &Addresses, unsigned Width,
                        const AccessShape &Shape, const AccessDemand &Own) {
  if (std::pair(excessOf(Own), popcount(Addresses.Active)) >
      std::pair(excessOf(Sample.Demand), popcount(Sample.Lanes.Active)))
    Sample = {Addresses, Width, Shape, Own};
}

AccessTally &AccessTally::operator+=(const AccessTally &More) {
  Records += More.Records;
  Instructions += More.Instructions;
  Unjudged += More.Unjudged;
  ActiveLanes += More.ActiveLanes;
  Lanes += More.Lanes;
  for (auto [Own, Other] : zip(Shapes, More.Shapes))
    Own += Other;
  add(Demand, More.Demand);
  Widths |= More.Widths;
  IsWidthAssumed |= More.IsWidthAssumed;
  offer(More.Sample.Lanes, More.Sample.Width, More.Sample.Shape,
        More.Sample.Demand);
  return *this;
}

AccessShape::Kinds AccessTally::usualShape() const {
  return static_cast<AccessShape::Kinds>(max_element(Shapes) - Shapes);
}

/// By the kernel's entry and the site's id.
using SiteRows = std::map<std::pair<Pc, uint32_t>, AccessRow>;

namespace {

class AccessCounter final : public MarkerReader {
public:
  AccessCounter(Capture &TheCapture, size_t Engine,
                const MemoryOptions &Options, const MemoryHardware &Gpu,
                SiteInstructions &Code)
      : MarkerReader(TheCapture, Engine, Options.Waves),
        AssumedWidth(Options.AssumedWidth), Gpu(Gpu), Sites(&Code) {}

  SiteRows Rows;

private:
  void onMarkers(Batch<DecodedMarker> Markers) override;
  void countAccess(const KnownSite &Site, LaneAddresses &Lanes, unsigned Width,
                   AccessTally &Sum) const;
  void countInstruction(const KnownSite &Site, const LaneAddresses &Lanes,
                        unsigned Width, AccessTally &Sum) const;

  const unsigned AssumedWidth;
  const MemoryHardware &Gpu;
  AddressSites Sites;
};

} // namespace

void AccessCounter::countInstruction(const KnownSite &Site,
                                     const LaneAddresses &Lanes, unsigned Width,
                                     AccessTally &Sum) const {
  AccessShape Shape = AccessShape::of(Lanes, Width);
  AccessDemand Demand;
  if (!Width)
    ++Sum.Unjudged;
  else if (Site.Record.Layout == AddressLayout::Lds)
    Demand = bankTurns(Lanes, Width, Site.Record.Kind, Gpu);
  else if (Site.Record.Layout != AddressLayout::Permute)
    Demand = cacheLines(Lanes, Width, Gpu);
  ++Sum.Instructions;
  Sum.ActiveLanes += popcount(Lanes.Active);
  Sum.Lanes += Site.Lanes;
  ++Sum.Shapes[Shape.Kind];
  add(Sum.Demand, Demand);
  if (Width)
    Sum.Widths |= 1U << Width;
  Sum.offer(Lanes, Width, Shape, Demand);
}

// An access is taken to be no wider than its addresses are aligned, if its
// width is assumed or it is in LDS: the back end splits a wide one there.
void AccessCounter::countAccess(const KnownSite &Site, LaneAddresses &Lanes,
                                unsigned Width, AccessTally &Sum) const {
  uint64_t Bits = 16;
  forEachLane(Lanes.Active, [&](unsigned Lane) { Bits |= Lanes.Of[Lane]; });
  unsigned Alignment = 1U << countr_zero(Bits);
  if (Site.Record.Layout == AddressLayout::Permute) {
    Width = 4;
  } else if (!Width && AssumedWidth) {
    Width = std::min(AssumedWidth, Alignment);
    Sum.IsWidthAssumed = true;
  }
  unsigned Piece = Width;
  if (Site.Record.Layout == AddressLayout::Lds && !Site.IsFromCode)
    Piece = std::max(Alignment, 4U);
  for (; Width > Piece; Width -= Piece) {
    countInstruction(Site, Lanes, Piece, Sum);
    for (uint64_t &Address : Lanes.Of)
      Address += Piece;
  }
  countInstruction(Site, Lanes, Width, Sum);
}

void AccessCounter::onMarkers(Batch<DecodedMarker> Markers) {
  LaneAddresses Lanes;
  for (const DecodedMarker &Marker : Markers) {
    const KnownSite *Site = Sites.of(Marker);
    if (!Site)
      continue;
    AccessRow &Row = Rows[{Marker.Wave->Entry,
                           Site->MergedInto ? Site->MergedInto : Site->Id}];
    ++Row.Sum.Records;
    if (!Row.Id && !Site->MergedInto) {
      Row.Record = Site->Record;
      Row.Location = Marker.Row->Location;
      Row.Entry = Marker.Wave->Entry;
      Row.Id = Site->Id;
    }
    for (const SiteAccess &Access : Site->Instructions) {
      Site->decode(Marker.Payload.Data, Access, Gpu.Gen, Lanes);
      countAccess(*Site, Lanes, Access.Width, Row.Sum);
    }
  }
}

/// Rows that tie keep their order.
static void rankByExcess(std::vector<AccessRow> &Rows) {
  std::multimap<uint64_t, AccessRow, std::greater<>> ByExcess;
  for (AccessRow &Row : Rows)
    ByExcess.emplace(excessOf(Row.Sum.Demand), std::move(Row));
  for (auto [Row, Ranked] : zip(Rows, ByExcess))
    Row = std::move(Ranked.second);
}

static void addLines(MemoryUse &Result) {
  std::map<std::tuple<StringRef, std::string_view, AccessKind>, size_t> Found;
  for (const AccessRow &Site : Result.Sites) {
    StringRef Line = StringRef(Site.Location).split(" -> ").first;
    auto [It, IsNew] = Found.try_emplace(
        {Line, spaceName(Site.Record.Layout), Site.Record.Kind},
        Result.Lines.size());
    if (IsNew)
      Result.Lines.push_back({Site.Record, Line.str(), {}, "", 0, 0, {}});
    ++Result.Lines[It->second].Sites;
    Result.Lines[It->second].Sum += Site.Sum;
  }
}

static bool hasAddressSites(Capture &TheCapture, const KernelInfo &Kernel) {
  const Funcmap *Map =
      TheCapture.code().funcmapAt(TheCapture.entryOrAssumed(Kernel.Entry));
  return Map && any_of(Map->Markers, [](const auto &Row) {
           return AddressSite::fromRow(Row.first, Row.second).has_value();
         });
}

static void addFindings(Capture &TheCapture, MemoryUse &Result,
                        unsigned AssumedWidth) {
  std::vector<Diagnostic> &Diagnostics = Result.Info.Diagnostics;
  auto AnySite = [&](auto Holds) { return any_of(Result.Sites, Holds); };
  if (none_of(Result.Info.Kernels, [&](const KernelInfo &Kernel) {
        return hasAddressSites(TheCapture, Kernel);
      }))
    Diagnostics.push_back({Diagnostic::Warning, "no_address_records",
                           "no kernel here is known to have address records",
                           "Compile with the plugin and "
                           "SQTT_TRACE_ADDRESSES=memory,lds."});
  else if (!Result.Records && Result.Words.Markers)
    Diagnostics.push_back(
        {Diagnostic::Warning, "no_address_records",
         "the code has address records, but the waves that sent "
         "markers reached none"});
  if (AnySite([](const AccessRow &Row) { return Row.Sum.IsWidthAssumed; }))
    Diagnostics.push_back(
        {Diagnostic::Note, "assumed_width",
         formatv("the sites marked ? are taken to be {0} bytes wide, or less "
                 "where their addresses are not so aligned",
                 AssumedWidth)});
  if (size_t Unknown = count_if(
          Result.Sites, [](const AccessRow &Row) { return Row.Sum.Unjudged; }))
    Diagnostics.push_back(
        {Diagnostic::Warning, "unknown_width",
         formatv("neither the records nor the code give the width of {0:N} of "
                 "{1:N} sites, so their cache lines and bank turns are left "
                 "out",
                 Unknown, Result.Sites.size()),
         "Compile with SQTT_ADDRESS_FORMAT=compact, or give sqtt memory "
         "--assume-width."});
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

MemoryUse sqtt::measureMemoryUse(Capture &TheCapture,
                                 const MemoryOptions &Options) {
  MemoryUse Result;
  Result.Gpu = &MemoryHardware::of(
      TheCapture.processor(), TheCapture.format().value_or(TraceFormat::Gfx9));
  SiteInstructions Code(TheCapture);
  std::deque<AccessCounter> Counters;
  for (size_t Engine = 0; Engine < TheCapture.files().Engines.size(); ++Engine)
    Counters.emplace_back(TheCapture, Engine, Options, *Result.Gpu, Code);
  Result.Info =
      surveyMarkers(TheCapture, Options.Waves, Counters, Result.Words);

  SiteRows Merged;
  for (const AccessCounter &Counter : Counters)
    for (const auto &[Key, Row] : Counter.Rows)
      // A wave may have been cut between records that were merged.
      if (!Row.Sum.Instructions)
        Result.Records += Row.Sum.Records;
      else if (auto [It, IsNew] = Merged.try_emplace(Key, Row); !IsNew)
        It->second.Sum += Row.Sum;
  for (auto &[Key, Row] : Merged) {
    Row.Kernel = kernelName(TheCapture, Row.Entry);
    Result.Records += Row.Sum.Records;
    add(Row.Record.Layout == AddressLayout::Lds ? Result.BankTurns
                                                : Result.CacheLines,
        Row.Sum.Demand);
    Result.Sites.push_back(std::move(Row));
  }
  addLines(Result);
  rankByExcess(Result.Sites);
  rankByExcess(Result.Lines);
  addFindings(TheCapture, Result, Options.AssumedWidth);
  return Result;
}
