//===- MarkerSlices.h - Scopes as slices, points as instants ----*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_MARKERSLICES_H
#define SQTT_LIB_EXPORT_PERFETTO_MARKERSLICES_H

#include "Export/Perfetto/EngineTracks.h"
#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Memory/AddressSites.h"
#include "TraceAnalysis/Memory/SiteInstructions.h"

namespace sqtt::perfetto {

class MarkerSlices final : public MarkerReader {
public:
  /// Some releases of Perfetto keep a slice's depth in a byte.
  static constexpr uint64_t MaxDepth = 250;

  MarkerSlices(Capture &TheCapture, size_t Engine, const DecodeOptions &Options,
               EngineTracks &Tracks)
      : MarkerReader(TheCapture, Engine, Options), Tracks(Tracks),
        Out(Tracks.Out), Code(TheCapture) {}

  /// The number of scopes that were left out for being too deep.
  uint64_t TooDeep = 0;

private:
  struct WaveScopes {
    Track *MarkerTrack = nullptr;
    uint64_t Depth = 0;
  };

  void onWaveBegin(const MarkerWave &W) override;
  void onMarkers(Batch<DecodedMarker> Markers) override;
  void onWaveEnd(const MarkerWave &W) override;

  EventFields describe(const DecodedMarker &Marker);
  EventFields describeAccess(const ResolvedSite &Site,
                             const DecodedMarker &Marker);

  EngineTracks &Tracks;
  Writer &Out;
  /// The waves in flight, by MarkerWave::Index.
  std::vector<WaveScopes> Waves;
  std::map<std::pair<const FuncmapMarker *, bool>, EventFields> FieldsByRow;
  SiteInstructions Code;
  AddressSites Sites{&Code};
};

} // namespace sqtt::perfetto

#endif // SQTT_LIB_EXPORT_PERFETTO_MARKERSLICES_H
