//===- ScopeCounter.h - Add up the scopes of one engine ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPECOUNTER_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPECOUNTER_H

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Markers/ScopeDetail.h"

namespace sqtt {

class ScopeCounter final : public MarkerReader {
public:
  /// Without \p Roles, no wave is stitched.
  ScopeCounter(Capture &TheCapture, size_t Engine, const DecodeOptions &Options,
               MarkerInstructions *Roles);

  ScopeTree Tree;
  std::optional<ScopeDetail> Detail;
  /// Markers for which the tree had no room.
  uint64_t LeftOut = 0;

private:
  struct Visit {
    uint32_t Node = 0;
    int64_t Since = 0;
  };
  struct WaveScopes {
    /// The kernel, and the scopes that are open in it.
    std::vector<Visit> Stack;
    /// Further open scopes, whose time stays with the last of those.
    uint64_t Hidden = 0;
    /// Up to when its cycles are charged.
    int64_t Done = 0;
    bool IsTraced = false;
    std::vector<ScopeChange> Changes;
  };

  bool wants(uint64_t) override { return Detail.has_value(); }
  void onHeader(const TraceHeader &Own) override { Header = Own; }
  void onWave(Wave &W) override;
  void onWaveBegin(const MarkerWave &W) override;
  void onMarkers(Batch<DecodedMarker> Markers) override;
  void onWaveEnd(const MarkerWave &W) override;
  void finish(const EngineInfo &Result, const CodeTable *Code) override;

  void advance(WaveScopes &Own, int64_t Time);
  uint32_t count(WaveScopes &Own, const DecodedMarker &Marker);
  void changeScope(WaveScopes &Own, const DecodedMarker &Marker);

  TraceHeader Header;
  /// By MarkerWave::Index.
  std::vector<WaveScopes> Waves;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPECOUNTER_H
