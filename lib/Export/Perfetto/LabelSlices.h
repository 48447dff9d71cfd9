//===- LabelSlices.h - Static scopes and regions as slices ------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_LABELSLICES_H
#define SQTT_LIB_EXPORT_PERFETTO_LABELSLICES_H

#include "Export/Perfetto/MarkerSlices.h"
#include "TraceAnalysis/Regions/LabelPaths.h"

namespace sqtt::perfetto {

/// Writes a slice for each run of instructions that have a label, so scopes
/// that are interleaved take turns.
class LabelSlices final : private LabelPaths::Listener {
public:
  LabelSlices(CodeLabeller &Labeller, EngineTracks &Tracks)
      : Paths(Labeller), Tracks(Tracks) {}

  bool covers(const WaveInfo &W) { return Paths.covers(W.Entry); }
  void add(const WaveChunk &Chunk) { Paths.walk(Chunk, *this); }

  uint64_t Count = 0;

private:
  bool isShown(uint32_t Node) const {
    return Paths[Node].Label && Paths[Node].Depth <= MarkerSlices::MaxDepth;
  }
  void onRunBegin(const WaveChunk &Chunk, uint32_t Node, int64_t Time, uint32_t,
                  const LabelUse &) override {
    if (!isShown(Node))
      return;
    Track *&OfWave = TrackOfWave[Chunk.Index];
    if (!OfWave) {
      OfWave = &Tracks.labels(Chunk.Where, Time);
      OfWave->FreeFrom = INT64_MAX;
    }
    Tracks.Out.begin(*OfWave, Tracks.at(Time),
                     Tracks.Out.details()
                         .name("scope", Paths[Node].Label->Name)
                         .number("cycle", Time));
    ++Count;
  }
  void onRunEnd(const WaveChunk &Chunk, uint32_t Node, int64_t Time,
                const LabelUse &) override {
    Track *&OfWave = TrackOfWave[Chunk.Index];
    if (isShown(Node))
      Tracks.Out.end(*OfWave, Tracks.at(Time), Tracks.Out.details());
    else if (OfWave && !Paths[Node].Label)
      std::exchange(OfWave, nullptr)->FreeFrom = Time;
  }

  LabelPaths Paths;
  EngineTracks &Tracks;
  /// This is indexed by WaveChunk::Index.
  std::array<Track *, WaveChunk::MaxInFlight> TrackOfWave = {};
};

} // namespace sqtt::perfetto

#endif // SQTT_LIB_EXPORT_PERFETTO_LABELSLICES_H
