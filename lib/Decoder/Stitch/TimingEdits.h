//===- TimingEdits.h - Account for work that has no token -------*- C++ -*-===//
//
// These are AMD's rules. They need the code, so they follow stitching.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_STITCH_TIMINGEDITS_H
#define SQTT_LIB_DECODER_STITCH_TIMINGEDITS_H

#include "sqtt/Decoder/Wave.h"

namespace sqtt {

/// An `s_barrier_wait` that left no token, and ran before the record `Index`.
struct SilentWait {
  size_t Index = 0;
  uint32_t Code = 0;
};

/// Lengthens the records of scaled matrix instructions on gfx9, and of 64-bit
/// moves from gfx12 on.
void addHiddenWork(Wave &W, TraceFormat Format,
                   const std::vector<size_t> &Indices);

/// Gives each wait a record in \p W that fills the gap between its neighbours.
/// \p PreviousEnd is the end of the record before the first one of \p W.
void insertSilentWaits(Wave &W, const std::vector<SilentWait> &Waits,
                       int64_t PreviousEnd);

/// Marks the silent waits in the timeline of one wave, chunk by chunk.
class SilentWaitMarker {
public:
  /// Notes the waits that insertSilentWaits() put in \p W.
  void add(const Wave &W, const std::vector<SilentWait> &Waits);
  /// Splits each of the wave's next states round the waits that it covers.
  void mark(Buffer<StateSpan> &States);
  /// Returns when the first state begins that was not given to mark().
  int64_t markedUntil() const { return Time; }

private:
  std::vector<Instruction> Unmarked;
  int64_t Time = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_STITCH_TIMINGEDITS_H
