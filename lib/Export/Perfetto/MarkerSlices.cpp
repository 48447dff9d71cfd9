//===- MarkerSlices.cpp - Scopes as slices, points as instants ------------===//

#include "Export/Perfetto/MarkerSlices.h"
#include "TraceAnalysis/Memory/AccessShape.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::perfetto;

void MarkerSlices::onWaveBegin(const MarkerWave &W) {
  MarkerReader::onWaveBegin(W);
  if (W.Index >= Waves.size())
    Waves.resize(W.Index + 1);
  Track &MarkerTrack = Tracks.markers(W.Where, W.Begin);
  MarkerTrack.FreeFrom = INT64_MAX;
  Waves[W.Index] = {&MarkerTrack, 0};
}

/// Sums up the lanes' addresses in the record's first access.
EventFields MarkerSlices::describeAccess(const ResolvedSite &Site,
                                         const DecodedMarker &Marker) {
  const SiteAccess &First = Site.IsFromCode && !Site.MergedInto
                                ? Site.Instructions.front()
                                : Site.Accesses.front();
  LaneAddresses Lanes;
  Site.decode(Marker.Payload.Data, First, assumedGpu(Tracks.Header.Format).Gen,
              Lanes);
  AccessShape Shape = AccessShape::of(Lanes, First.Width);
  EventFields Fields = Out.details();
  Fields
      .name("access", formatv("{0} {1}", spaceName(Site.Record.Layout),
                              nameOf(Site.Record.Kind))
                          .str())
      .text("source", Marker.Row->Location)
      .number("lanes", popcount(Lanes.Active))
      .text("pattern", nameOf(Shape.Kind));
  if (Lanes.Active)
    Fields.address("address", Lanes.Of[countr_zero(Lanes.Active)]);
  if (Shape.Stride && Shape.Kind != AccessShape::Scattered)
    Fields.number("stride", Shape.Stride);
  if (First.Width)
    Fields.number("bytes", First.Width);
  if (Site.Accesses.size() > 1)
    Fields.number("accesses", int64_t(Site.Accesses.size()));
  return Fields;
}

EventFields MarkerSlices::describe(const DecodedMarker &Marker) {
  StringRef Category = Marker.opens() ? "scope" : "point";
  // Any word may be a numeric marker, so their names are not interned.
  if (!Marker.Row)
    return Out.details().uniqueName(Category, markerName(Marker.Id, nullptr));
  if (const ResolvedSite *Site = Sites.find(Marker))
    return describeAccess(*Site, Marker);
  auto [It, IsNew] = FieldsByRow.try_emplace({Marker.Row, Marker.opens()}, Out);
  if (IsNew)
    It->second.name(Category, markerName(Marker.Id, Marker.Row))
        .text("source", Marker.Row->Location);
  EventFields Fields = It->second;
  if (Marker.Row->PayloadWords == 1 && Marker.Payload.Size)
    Fields.number("value", Marker.Payload.Data[0]);
  else if (Marker.Payload.Size)
    Fields.words("payload", {Marker.Payload.Data, Marker.Payload.Size});
  return Fields.flag("partial", Marker.IsPartial);
}

void MarkerSlices::onMarkers(Batch<DecodedMarker> Markers) {
  for (const DecodedMarker &Marker : Markers) {
    WaveScopes &Scopes = Waves[Marker.Wave->Index];
    // Clock correction may put a marker before its wave.
    uint64_t Time = Tracks.at(std::max(Marker.Time, Marker.Wave->Begin));
    if (Marker.Closes && Scopes.Depth-- <= MaxDepth)
      Out.end(*Scopes.MarkerTrack, Time, Out.details());
    if (Marker.Action == MarkerAction::Point)
      Out.instant(*Scopes.MarkerTrack, Time,
                  describe(Marker).number("cycle", Marker.Time));
    else if (Marker.opens() && ++Scopes.Depth <= MaxDepth)
      Out.begin(*Scopes.MarkerTrack, Time,
                describe(Marker).number("cycle", Marker.Time));
    else if (Marker.opens())
      ++TooDeep;
  }
}

// Open scopes end as in `sqtt markers`: with the wave, or at its last word if
// the trace lost sight of it.
void MarkerSlices::onWaveEnd(const MarkerWave &W) {
  WaveScopes &Scopes = Waves[W.Index];
  int64_t End = W.IsCut ? W.LastWord : W.End.value_or(W.LastWord);
  for (uint64_t Depth = std::min(Scopes.Depth, MaxDepth); Depth; --Depth)
    Out.end(*Scopes.MarkerTrack, Tracks.at(End),
            Out.details().flag(W.End && !W.IsCut ? "unclosed" : "cut", true));
  Scopes.MarkerTrack->FreeFrom = INT64_MIN;
}
