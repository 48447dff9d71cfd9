//===- RdnaScan.h - Read the common tokens from gfx10 on --------*- C++ -*-===//
//
// Each token's place depends on the length of the one before, so the speed is
// that of this chain. One look-up passes the tokens that only advance the
// clock, and the instruction token after them. All else hangs off the chain,
// without a branch.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_RDNASCAN_H
#define SQTT_LIB_DECODER_RDNASCAN_H

#include "Decoder/OpQueues.h"
#include "Decoder/RdnaWave.h"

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

  constexpr explicit RdnaScan(TraceFormat Format);
  static const RdnaScan &of(TraceFormat Format);

  /// Gives instruction and ready tokens to their waves. Stops at any other
  /// token that does more than advance the clock, at one that would fill a
  /// queue, or near the end.
  void deal(Bytes Trace, RdnaCursor &At, OpQueues &Queues) const;

private:
  static RdnaCursor loop(const RdnaScan *Tables, const uint8_t *Last,
                         RdnaCursor At, OpQueues *Queues);

  static constexpr unsigned LeadBits = 12;

  /// By the next LeadBits bits: the fillers that lie whole in them.
  struct Lead {
    uint8_t Bits = 0, Cycles = 0;
    /// With the instruction token after them, if that begins within those bits.
    uint8_t TotalBits = 0;
    /// All ones if it does not.
    uint8_t IsFull = 0;
  } Leads[1 << LeadBits];
  /// By its first four bits, the length of an instruction token; else 0.
  uint8_t Lengths[16] = {};

  enum class Use : uint8_t { Instruction, Filler, Ready, Other };
  /// By a token's first byte.
  struct Step {
    /// Its cycles, and the code of its operation less the opcode.
    uint32_t Op = 0;
    uint8_t SlotShift = 0, OpMask = 0;
    Use What = Use::Other;
    uint8_t Bits = 0;
  } Steps[256];

  /// What a ready token's time lacks of the clock.
  uint32_t ReadyLag = 0;
  uint8_t OpShift = 0;
  /// By opcode: OtherSimdQueue, or 0.
  uint8_t Diversion[256] = {};
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_RDNASCAN_H
