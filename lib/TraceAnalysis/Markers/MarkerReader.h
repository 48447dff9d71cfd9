//===- MarkerReader.h - A view that reads markers ---------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERREADER_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERREADER_H

#include "TraceAnalysis/Core/DispatchInfo.h"

namespace sqtt {

/// A view's share of the markers of one engine. Their times are corrected.
class MarkerReader : public EngineConsumer,
                     public MarkerConsumer,
                     private FuncmapSource {
public:
  MarkerReader(Capture &TheCapture, size_t Engine, const DecodeOptions &Options)
      : TheCapture(TheCapture), Engine(Engine), Options(Options) {}

  bool wants(uint64_t) override { return false; }
  WordConsumer *words() final;
  /// An override must call this first, for the last markers.
  void finish(const EngineInfo &, const CodeTable *) override;

  /// Filled when the engine is finished.
  MarkerSummary Summary;
  /// The units, as Place::Cu, of the waves that were read.
  std::set<unsigned> Units;

protected:
  /// An override must call this.
  void onWaveBegin(const MarkerWave &W) override { Units.insert(W.Where.Cu); }
  const Funcmap *funcmapAt(Pc Entry) final;

  Capture &TheCapture;
  const size_t Engine;

private:
  bool wantsKernel(Pc Entry) final;
  ClockLags findLags();

  const DecodeOptions &Options;
  std::optional<MarkerDecoder> Reader;
  std::map<Pc, bool> Wanted;
};

/// What the words of a dispatch came to.
struct MarkerTotals : MarkerSummary {
  std::set<unsigned> Units;
  /// For each fault, the number of the first engine that has it. The fault's
  /// time and place are from there.
  std::map<MarkerFault, unsigned> FirstEngine;

  void add(const MarkerReader &View, unsigned Engine);
};

/// Adds to \p Covered why markers are missing or doubtful. Unless the report
/// \p UsesDetail, what it says of waves traced in detail is taken out.
void diagnoseMarkers(Capture &TheCapture, const MarkerTotals &Totals,
                     DispatchInfo &Info, bool UsesDetail);

/// Reads a dispatch with \p Views, one for each engine.
template <typename Container>
DispatchInfo surveyMarkers(Capture &TheCapture, const DecodeOptions &Options,
                           Container &Views, MarkerTotals &Totals,
                           bool UsesDetail = false) {
  DispatchInfo Info = decodeDispatch(
      TheCapture, Options,
      [&](size_t Engine) -> EngineConsumer & { return Views[Engine]; });
  for (auto [View, Engine] : llvm::zip(Views, Info.Engines))
    Totals.add(View, Engine.Number);
  diagnoseMarkers(TheCapture, Totals, Info, UsesDetail);
  return Info;
}

/// The name in \p Row, demangled if it is a function's, or else `numeric_ID`.
std::string markerName(uint32_t Id, const FuncmapMarker *Row);
llvm::StringRef actionName(MarkerAction Action);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERREADER_H
