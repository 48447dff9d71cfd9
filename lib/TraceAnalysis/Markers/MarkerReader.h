//===- MarkerReader.h - The base of analyses of markers ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERREADER_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERREADER_H

#include "sqtt/TraceAnalysis/Analysis.h"

namespace sqtt {

/// Follows waves into and out of the scope that has a given name. A visit
/// within another visit of the same scope changes nothing.
class ScopeFollower {
public:
  /// Without a name, every wave is always inside.
  explicit ScopeFollower(llvm::StringRef Name) : Name(Name) {}

  void begin(const MarkerWave &W);
  /// Takes a wave's next marker. Returns whether the wave is now in the scope.
  bool follow(const DecodedMarker &Marker) {
    return Name.empty() || followNamed(Marker);
  }
  bool holds(const MarkerWave &W) const {
    return Name.empty() || Depths[W.Index].has_value();
  }

private:
  bool followNamed(const DecodedMarker &Marker);

  llvm::StringRef Name;
  /// By MarkerWave::Index, the depth of the outermost visit.
  std::vector<std::optional<uint32_t>> Depths;
  std::map<std::pair<const FuncmapMarker *, uint32_t>, bool> HasName;
};

/// Receives the decoded markers of one engine, with their times corrected.
class MarkerReader : public EngineConsumer, public MarkerConsumer {
public:
  MarkerReader(Capture &TheCapture, size_t Engine, const DecodeOptions &Options)
      : TheCapture(TheCapture), Engine(Engine), Options(Options) {}
  /// Reads only the waves that the slice of \p Analyses selects. Its scope and
  /// its range of cycles are left to the subclass.
  MarkerReader(AnalysisSet &Analyses, size_t Engine);

  WaveDetail detailOf(const WaveInfo &) override { return WaveDetail::Totals; }
  WordConsumer *wordConsumer() final;
  /// An override must call this first, because it delivers the last markers.
  void finish(const EngineInfo &, const CodeTable *) override;

  /// This is filled when the engine is finished.
  MarkerSummary Summary;
  /// The compute units of the waves that were read, numbered as in Place::Cu.
  std::set<unsigned> Units;

protected:
  /// An override must call this.
  void onWaveBegin(const MarkerWave &W) override { Units.insert(W.Where.Cu); }
  void onHeader(const TraceHeader &NewHeader) override { Header = NewHeader; }
  bool wantsKernel(Pc Entry) final;
  bool wantsWordsOf(const MarkerWave &W) override;

  Capture &TheCapture;
  const size_t Engine;
  TraceHeader Header;
  const Slice TheSlice = {};

private:
  const DecodeOptions &Options;
  std::optional<uint64_t> WaveOffset;
  std::optional<MarkerDecoder> Decoder;
  std::map<Pc, bool> IsKernelWanted;
};

/// The sum of the marker summaries of all engines.
struct MarkerTotals : MarkerSummary {
  std::set<unsigned> Units;
  /// For each fault, the number of the first engine that has it. The fault's
  /// time and place are from there.
  std::map<MarkerFault, unsigned> FirstEngine;

  void add(const MarkerReader &Reader, unsigned Engine);
  /// Whether the slice is to blame if an analysis found no marker.
  bool isOutsideSlice(const DispatchInfo &Info) const;
};

/// Adds diagnostics to \p Info that say why markers are missing or doubtful.
/// Unless \p UsesDetail is set, it removes those about waves traced in detail.
void diagnoseMarkers(Capture &TheCapture, const MarkerTotals &Totals,
                     DispatchInfo &Info, bool UsesDetail);

/// Adds up \p Readers, one for each engine of \p Info, and adds to \p Info why
/// markers are missing or doubtful.
template <typename Container>
MarkerTotals totalMarkers(Capture &TheCapture, const Container &Readers,
                          DispatchInfo &Info, bool UsesDetail = false) {
  MarkerTotals Totals;
  for (auto [Reader, Engine] : llvm::zip(Readers, Info.Engines))
    Totals.add(Reader, Engine.Number);
  diagnoseMarkers(TheCapture, Totals, Info, UsesDetail);
  return Totals;
}

/// Decodes a dispatch with \p Readers alone, and fills \p Totals.
template <typename Container>
DispatchInfo decodeMarkers(Capture &TheCapture, const DecodeOptions &Options,
                           Container &Readers, MarkerTotals &Totals) {
  DispatchInfo Info = decodeDispatch(
      TheCapture, Options,
      [&](size_t Engine) -> EngineConsumer & { return Readers[Engine]; });
  Totals = totalMarkers(TheCapture, Readers, Info);
  return Info;
}

/// Returns the name in \p Row, demangled if it is a function's. Without a row,
/// it returns `numeric_ID`.
std::string markerName(uint32_t Id, const FuncmapMarker *Row);
llvm::StringRef actionName(MarkerAction Action);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERREADER_H
