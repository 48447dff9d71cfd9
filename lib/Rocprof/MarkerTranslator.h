//===- MarkerTranslator.h - Markers, in AMD's layout ------------*- C++ -*-===//

#ifndef SQTT_LIB_ROCPROF_MARKERTRANSLATOR_H
#define SQTT_LIB_ROCPROF_MARKERTRANSLATOR_H

#include "Rocprof/Handles.h"
#include "Rocprof/Translator.h"
#include "sqtt/Decoder/Markers.h"

namespace sqtt::rocprof {

/// Serves one parse call. The descriptions that it hands out are valid until
/// that call returns.
class MarkerTranslator final : public FuncmapSource, public MarkerConsumer {
public:
  MarkerTranslator(const Settings &Config, Translator &Records)
      : Config(Config), Records(Records) {}

  const Funcmap *funcmapAt(Pc Entry) override;
  void onWaveBegin(const MarkerWave &W) override;
  void onMarkers(Batch<DecodedMarker> Markers) override;

private:
  /// Returns the id of the loaded object that holds \p Entry, if one does.
  std::optional<uint64_t> objectAt(Pc Entry) const;
  const amd::MarkerDescription &describe(const DecodedMarker &Marker);

  const Settings &Config;
  Translator &Records;
  /// The keys are the id of the object, and for a description that of the
  /// marker too.
  std::map<uint64_t, Funcmap> Funcmaps;
  std::map<std::pair<uint64_t, uint32_t>, amd::MarkerDescription> Descriptions;
  struct WaveInFlight {
    uint64_t Object = 0;
    bool HasSent = false;
  };
  /// By MarkerWave::Index.
  std::vector<WaveInFlight> Waves;
  std::vector<amd::Marker> Translated;
};

} // namespace sqtt::rocprof

#endif // SQTT_LIB_ROCPROF_MARKERTRANSLATOR_H
