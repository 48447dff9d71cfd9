//===- RdnaScan.h - Read the common tokens from gfx10 on --------*- C++ -*-===//
//
// Where a token begins depends on the length of the one before it, so that
// chain of look-ups limits the speed. One look-up skips the fillers, which are
// tokens that only advance the clock, and the instruction token after them. All
// other work is done off the chain, without a branch.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_RDNA_RDNASCAN_H
#define SQTT_LIB_DECODER_RDNA_RDNASCAN_H

#include "Decoder/OpQueues.h"
#include "Decoder/Rdna/RdnaWave.h"
#include "Decoder/Tokens/Window.h"

namespace sqtt {

struct RdnaCursor {
  /// In bits.
  uint64_t Position = 0;
  WaveOp Clock = 0;
};

class RdnaScan {
public:
  /// The queue of the other SIMD's instructions. Its number has every bit set
  /// that a slot's can have, so that an OR diverts to it.
  static constexpr uint8_t OtherSimdQueue = 63;

  explicit RdnaScan(TraceFormat Format);
  static const RdnaScan &of(TraceFormat Format);

  /// Pushes instruction and ready tokens to their waves' queues. Stops at any
  /// other token that does more than advance the clock, at a token that would
  /// fill a queue, or near the end.
  void scan(Bytes Trace, RdnaCursor &Cursor, OpQueues &Queues) const {
    constexpr uint64_t Margin = 16;
    if (Cursor.Position / 8 + Margin >= Trace.Size ||
        TokenInfos[loadUnaligned<uint32_t>(Trace.Data + Cursor.Position / 8) >>
                       Cursor.Position % 8 &
                   TokenMask]
                .Role == TokenRole::Other)
      return;
    uint64_t Last = Trace.Size - Margin;
    Cursor = run(Trace.Data + Last, {Cursor.Position - 8 * Last, Cursor.Clock},
                 Queues);
    Cursor.Position += 8 * Last;
  }

private:
  /// The cursor's position is negative, and reaches zero at \p Last.
  RdnaCursor run(const uint8_t *Last, RdnaCursor Cursor,
                 OpQueues &Queues) const;
  static RdnaCursor loop(const RdnaScan *Tables, const uint8_t *Last,
                         RdnaCursor Cursor, OpQueues *Queues);
  void addTokenInfos(const TokenSet &Tokens);
  void addFillerRuns();

  static constexpr unsigned FillerMask = 0xFFF, LookaheadMask = 0xFFFF,
                            TokenMask = 0x1FFF;

  /// For each value of the next 12 bits, the fillers that lie whole in them.
  struct FillerRun {
    uint8_t Bits = 0;
    uint8_t Cycles = 0;
  } FillerRuns[FillerMask + 1];
  /// For each value of the next 16 bits, the length of those fillers and of the
  /// token after them.
  uint8_t TotalBits[LookaheadMask + 1];

  enum class TokenRole : uint8_t { Instruction, Filler, Ready, Other };
  /// A token, by its first 13 bits, which hold its delta and its slot.
  struct TokenInfo {
    /// The token's cycles, and the code of its operation without the opcode.
    uint32_t Op = 0;
    uint8_t Slot = 0, OpMask = 0;
    TokenRole Role = TokenRole::Other;
    uint8_t Bits = 0;
  } TokenInfos[TokenMask + 1];

  /// How far a ready token's time lies behind the clock.
  uint32_t ReadyLag = 0;
  uint8_t OpShift = 0;
  /// For each opcode, OtherSimdQueue or 0.
  uint8_t Diversion[256] = {};
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_RDNA_RDNASCAN_H
