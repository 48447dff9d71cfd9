//===- WaveStream.h - Hand a wave on in chunks ------------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_WAVESTREAM_H
#define SQTT_LIB_DECODER_WAVESTREAM_H

#include "Decoder/Output.h"

namespace sqtt {

/// Says how much of a wave its builder will no longer change.
struct SettledPart {
  size_t Records = 0, Spans = 0;
  /// These first records must be handed on now, however little is known of
  /// what follows them. They are among `Records`.
  size_t Overdue = 0;
};

/// What was removed from the front of a wave's arrays.
struct DroppedPart {
  size_t Records = 0, Spans = 0, Anchors = 0;
};

/// Has the wave in one slot stitched as it grows, and hands it on in chunks.
/// The wave's arrays hold what was not handed on yet, after a few records that
/// were, because builders and the stitcher look back at those.
class WaveStream {
public:
  /// The least number of records that stay in the array.
  static constexpr size_t History = WaveStitcher::LookBack;

  DroppedPart flush(Output &Out, WaveChunk &W, SettledPart Settled);
  /// Hands on the rest of the wave, and gets ready for the next one.
  void finish(Output &Out, WaveChunk &W);
  /// Returns the earliest time of anything that was not handed on.
  int64_t heldSince(const WaveChunk &W) const;

private:
  void begin(Output &Out, WaveChunk &W);
  /// Copies the records up to \p End, and the first \p Spans states.
  WaveChunk &makeChunk(Output &Out, WaveChunk &W, size_t End, size_t Spans);
  void handOn(Output &Out, WaveChunk &Chunk, size_t End);

  bool HasBegun = false;
  /// The records at the front of the array that were handed on already.
  size_t Delivered = 0;
  /// All the instructions that were handed on, with the made-up ones.
  uint64_t Total = 0;
  std::optional<WaveStitcher> Stitcher;
};

} // namespace sqtt

#endif
