//===- Gfx9Scan.h - Find the common gfx9 tokens, many at a time -*- C++ -*-===//
//
// Over half of all tokens only advance the clock, and nearly all others are
// issues and instruction types. Vector instructions find those two in a block
// of words and add up the clock, so that the rest is never visited.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_GFX9_GFX9SCAN_H
#define SQTT_LIB_DECODER_GFX9_GFX9SCAN_H

#include "Decoder/Gfx9/Gfx9Wave.h"
#include "Decoder/Tokens/TokenStream.h"

namespace sqtt {

struct Gfx9Cursor {
  uint64_t Offset = 0;
  /// The clock and the turn, to which each operation's code is added.
  WaveOp Base = 0;
};

/// Pushes issue and instruction tokens to their waves' queues. Stops at any
/// other token that does more than advance the clock, at a token that would
/// fill a queue, or near the end. Without \p MayEnqueue, it only skips the
/// tokens that advance the clock.
void scanGfx9(Bytes Trace, Gfx9Cursor &Cursor, OpQueues &Queues,
              bool MayEnqueue);

} // namespace sqtt

#endif // SQTT_LIB_DECODER_GFX9_GFX9SCAN_H
