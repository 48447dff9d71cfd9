//===- PerfettoMarkers.h - Scopes as slices, points as instants -*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_PERFETTOMARKERS_H
#define SQTT_LIB_EXPORT_PERFETTO_PERFETTOMARKERS_H

#include "Export/Perfetto/PerfettoTracks.h"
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

  /// The scopes that were left out for their depth.
  uint64_t TooDeep = 0;

private:
  struct WaveScopes {
    Track *On = nullptr;
    uint64_t Depth = 0;
  };

  void onWaveBegin(const MarkerWave &W) override;
  void onMarkers(Batch<DecodedMarker> Markers) override;
  void onWaveEnd(const MarkerWave &W) override;

  Details describe(const DecodedMarker &Marker);
  Details describeAccess(const ResolvedSite &Site, const DecodedMarker &Marker);

  EngineTracks &Tracks;
  Writer &Out;
  /// By MarkerWave::Index.
  std::vector<WaveScopes> Waves;
  std::map<std::pair<const FuncmapMarker *, bool>, Details> Named;
  SiteInstructions Code;
  AddressSites Sites{&Code};
};

} // namespace sqtt::perfetto

#endif // SQTT_LIB_EXPORT_PERFETTO_PERFETTOMARKERS_H
