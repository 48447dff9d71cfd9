//===- Markers.cpp - Every marker of a capture ----------------------------===//

#include "Export/Dump/Dump.h"
#include "Export/Dump/RecordWriter.h"
#include "Support/Text.h"
#include "TraceAnalysis/Markers/MarkerFields.h"
#include "TraceAnalysis/Memory/AccessShape.h"
#include "TraceAnalysis/Memory/AddressSites.h"
#include "sqtt/Table/Writers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

/// Returns the addresses of \p Count lanes, with null for an inactive one.
static json::Array addressesJson(const LaneAddresses &Lanes, unsigned Count) {
  json::Array Addresses;
  for (unsigned Lane = 0; Lane < Count; ++Lane)
    Addresses.push_back(
        valueOrNull(valueIf(Lanes.Active >> Lane & 1, Lanes.Of[Lane])));
  return Addresses;
}

namespace {

class MarkerPrinter final : public MarkerReader {
public:
  MarkerPrinter(Capture &TheCapture, size_t Engine, const DumpOptions &Options,
                RecordWriter &Out)
      : MarkerReader(TheCapture, Engine, Options.Waves), Out(Out),
        Options(Options) {}

  uint64_t WavesShown = 0;

private:
  void onHeader(const TraceHeader &Header) override;
  void onWaveBegin(const MarkerWave &W) override;
  void onMarkers(Batch<DecodedMarker> Markers) override;
  void onWaveEnd(const MarkerWave &W) override;

  bool isShown(const MarkerWave &W) const {
    return Options.hasWave(W.Number) && W.Begin < Options.To;
  }
  void printMarker(const DecodedMarker &Marker);
  void printAccess(const ResolvedSite &Site, const SiteAccess &Access,
                   const uint32_t *Payload);

  RecordWriter &Out;
  const DumpOptions &Options;
  Generation Gen = Generation::Gfx9;
  AddressSites Sites;
};

} // namespace

void MarkerPrinter::onHeader(const TraceHeader &Header) {
  const EngineFile &Source = TheCapture.files().Engines[Engine];
  Gen = assumedGpu(Header.Format).Gen;
  Out.begin("engine")
      .number("engine", Source.Number)
      .word("format", nameOf(Header.Format))
      .comment("file", Source.File.name())
      .end();
}

void MarkerPrinter::onWaveBegin(const MarkerWave &W) {
  MarkerReader::onWaveBegin(W);
  if (!isShown(W))
    return;
  ++WavesShown;
  Out.begin("wave_begin")
      .number("wave", W.Number)
      .number("time", W.Begin)
      .number("cu", W.Where.Cu)
      .number("simd", W.Where.Simd)
      .number("slot", W.Where.Slot)
      .field("entry", toString(W.Entry), toJson(W.Entry))
      .comment("kernel", kernelName(TheCapture, W.Entry))
      .end();
}

void MarkerPrinter::printAccess(const ResolvedSite &Site,
                                const SiteAccess &Access,
                                const uint32_t *Payload) {
  LaneAddresses Lanes;
  Site.decode(Payload, Access, Gen, Lanes);
  Out.begin("access", true)
      .number("site", Site.Id)
      .word("space", spaceName(Site.Record.Layout))
      .word("access", nameOf(Site.Record.Kind))
      .nonZero("offset", Access.Offset)
      .field("width", Access.Width ? utostr(Access.Width) : "",
             Access.Width ? json::Value(Access.Width) : nullptr)
      .hex("active", Lanes.Active);
  if (Out.isJson()) {
    Out.field("addresses", "", addressesJson(Lanes, Site.Lanes)).end();
    return;
  }
  std::string Text;
  forEachLane(Lanes.Active, [&](unsigned Lane) {
    Text.append(Text.empty() ? "0x" : ",0x")
        .append(utohexstr(Lanes.Of[Lane], /*LowerCase=*/true));
  });
  Out.word("addresses", Text).end();
}

void MarkerPrinter::printMarker(const DecodedMarker &Marker) {
  const ResolvedSite *Site = Sites.find(Marker);
  Out.begin(actionName(Marker.Action))
      .number("wave", Marker.Wave->Number)
      .number("time", Marker.Time)
      .number("depth", Marker.Depth)
      .number("id", Marker.Id)
      .nonZero("lag", Marker.Lag)
      .nonZero("unmatched",
               (static_cast<unsigned>(Marker.Action) & 1) && !Marker.Closes)
      .nonZero("partial", Marker.IsPartial);
  // Text shows the accesses that an address record stands for, instead of its
  // words.
  ArrayRef<uint32_t> Words(Marker.Payload.Data, Marker.Payload.Size);
  if (Out.isJson())
    Out.field("payload", "", json::Array(Words))
        .field("location", "",
               textOrNull(Marker.Row ? Marker.Row->Location : ""));
  else if (!Site)
    Out.word("payload",
             formatv("{0:$[,]}", make_range(Words.begin(), Words.end())).str());
  Out.comment("name", Marker.Id ? markerName(Marker.Id, Marker.Row) : "").end();
  if (Site)
    for (const SiteAccess &Access : Site->Accesses)
      printAccess(*Site, Access, Words.data());
}

void MarkerPrinter::onMarkers(Batch<DecodedMarker> Markers) {
  for (const DecodedMarker &Marker : Markers)
    if (isShown(*Marker.Wave) && Options.hasTime(Marker.Time))
      printMarker(Marker);
}

void MarkerPrinter::onWaveEnd(const MarkerWave &W) {
  if (isShown(W))
    Out.begin("wave_end")
        .number("wave", W.Number)
        .field("time", W.End ? itostr(*W.End) : "?", valueOrNull(W.End))
        .number("words", W.Words)
        .nonZero("open_scopes", W.OpenScopes)
        .nonZero("cut", W.IsCut)
        .end();
}

std::pair<DispatchInfo, uint64_t>
sqtt::dumpMarkers(raw_ostream &OS, Capture &TheCapture, DumpOptions Options) {
  Options.Waves.IsSequential = true;
  RecordWriter Out(OS, Options.AsJson);
  std::deque<MarkerPrinter> Printers;
  for (size_t Engine = 0; Engine < TheCapture.files().Engines.size(); ++Engine)
    Printers.emplace_back(TheCapture, Engine, Options, Out);
  MarkerTotals Totals;
  DispatchInfo Info =
      decodeMarkers(TheCapture, Options.Waves, Printers, Totals);
  Out.finish(
      json::Object{{"markers", toJson(markerTotalFields().tabulate(Totals)[0])},
                   {"lower_bound", Info.IsIncomplete},
                   {"times_are_made_up", Info.IsEmulated},
                   {"findings", toJson(Info.Diagnostics)}});
  uint64_t WavesShown = 0;
  for (const MarkerPrinter &Printer : Printers)
    WavesShown += Printer.WavesShown;
  return {std::move(Info), WavesShown};
}
