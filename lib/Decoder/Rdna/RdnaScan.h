//===- RdnaScan.h - Read the common tokens from gfx10 on --------*- C++ -*-===//
//
// Each token's place depends on the length of the one before, so the speed is
// that of this chain. One look-up passes the tokens that only advance the
// clock, and the instruction token after them. All else hangs off the chain,
// without a branch.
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
  /// The queue of the other SIMD's instructions. It has all the bits of a
  /// slot's.
  static constexpr uint8_t OtherSimdQueue = 63;

  explicit RdnaScan(TraceFormat Format);
  static const RdnaScan &of(TraceFormat Format);

  /// Gives instruction and ready tokens to their waves. Stops at any other
  /// token that does more than advance the clock, at one that would fill a
  /// queue, or near the end.
  void deal(Bytes Trace, RdnaCursor &At, OpQueues &Queues) const {
    constexpr uint64_t Margin = 16;
    if (At.Position / 8 + Margin >= Trace.Size ||
        Steps[loadUnaligned<uint32_t>(Trace.Data + At.Position / 8) >>
                  At.Position % 8 &
              StepMask]
                .What == Use::Other)
      return;
    uint64_t Last = Trace.Size - Margin;
    At = run(Trace.Data + Last, {At.Position - 8 * Last, At.Clock}, Queues);
    At.Position += 8 * Last;
  }

private:
  /// The position counts up to zero, which is at \p Last.
  RdnaCursor run(const uint8_t *Last, RdnaCursor At, OpQueues &Queues) const;
  static RdnaCursor loop(const RdnaScan *Tables, const uint8_t *Last,
                         RdnaCursor At, OpQueues *Queues);
  void addSteps(const TokenSet &Tokens);
  void addLeads();

  static constexpr unsigned FillerMask = 0xFFF, LeadMask = 0xFFFF,
                            StepMask = 0x1FFF;

  /// By the next 12 bits: the fillers that lie whole in them.
  struct Lead {
    uint8_t Bits = 0;
    uint8_t Cycles = 0;
  } Leads[FillerMask + 1];
  /// By the next 16 bits: the length of those fillers and of the token after
  /// them.
  uint8_t TotalBits[LeadMask + 1];

  enum class Use : uint8_t { Instruction, Filler, Ready, Other };
  /// By a token's first 13 bits, which hold its delta and its slot.
  struct Step {
    /// Its cycles, and the code of its operation less the opcode.
    uint32_t Op = 0;
    uint8_t Slot = 0, OpMask = 0;
    Use What = Use::Other;
    uint8_t Bits = 0;
  } Steps[StepMask + 1];

  /// What a ready token's time lacks of the clock.
  uint32_t ReadyLag = 0;
  uint8_t OpShift = 0;
  /// By opcode: OtherSimdQueue, or 0.
  uint8_t Diversion[256] = {};
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_RDNA_RDNASCAN_H
