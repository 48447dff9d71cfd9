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

/// Gives each wait a record that fills the gap between its neighbours.
void insertSilentWaits(Wave &W, std::vector<SilentWait> &Waits);

} // namespace sqtt

#endif // SQTT_LIB_DECODER_STITCH_TIMINGEDITS_H
