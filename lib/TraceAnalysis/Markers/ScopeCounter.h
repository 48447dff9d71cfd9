//===- ScopeCounter.h - Add up the scopes of one engine ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPECOUNTER_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPECOUNTER_H

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Markers/ScopeDetail.h"

namespace sqtt {

/// With a slice, only the cycles in it are charged. A visit counts if any part
/// of it lies there, and its length is noted only if all of it does.
class ScopeCounter final : public MarkerReader {
public:
  /// If \p Roles is null, no wave is stitched and there is no detail.
  ScopeCounter(AnalysisSet &Analyses, size_t Engine, MarkerInstructions *Roles);

  ScopeTree Tree;
  std::optional<ScopeDetail> Detail;
  /// The number of markers for which the tree had no room.
  uint64_t DroppedMarkers = 0;

private:
  struct Visit {
    uint32_t Node = 0;
    int64_t Begin = 0;
    bool BeganInSlice = false;
  };
  struct WaveScopes {
    /// The kernel, and the scopes that are open in it.
    std::vector<Visit> Stack;
    /// The number of further open scopes for which the tree had no room. Their
    /// time goes to the last scope on the stack.
    uint64_t DroppedDepth = 0;
    /// The wave's cycles up to this time have been charged.
    int64_t ChargedUntil = 0;
    /// How many of the visits on the stack have been counted.
    size_t CountedVisits = 0;
    bool IsInScope = false, IsTraced = false;
  };

  WaveDetail detailOf(const WaveInfo &) override {
    return Detail ? WaveDetail::Pcs : WaveDetail::Totals;
  }
  void onChunk(const WaveChunk &Chunk) override;
  void onWaveBegin(const MarkerWave &W) override;
  void onMarkers(Batch<DecodedMarker> Markers) override;
  void onWaveEnd(const MarkerWave &W) override;
  void finish(const EngineInfo &Info, const CodeTable *Code) override;

  bool isInSlice(const WaveScopes &Scopes, int64_t Time) const {
    return Scopes.IsInScope && TheSlice.hasTime(Time);
  }
  void countOpenVisits(WaveScopes &Scopes);
  void endVisit(WaveScopes &Scopes, bool HasLength);
  void advance(WaveScopes &Scopes, int64_t Time);
  uint32_t addMarker(WaveScopes &Scopes, const DecodedMarker &Marker,
                     bool IsInSlice);
  void changeScope(WaveScopes &Scopes, const DecodedMarker &Marker);

  ScopeFollower Scope;
  /// This is indexed by MarkerWave::Index.
  std::vector<WaveScopes> Waves;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPECOUNTER_H
