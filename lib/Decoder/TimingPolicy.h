//===- TimingPolicy.h - Where AMD's 0.1.6 decodes differently ---*- C++ -*-===//
//
// The decoder can reproduce the results of AMD's release 0.1.6, so that it can
// be checked against that binary on real traces. Each field below is one way in
// which that release differs from the default rules.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_TIMINGPOLICY_H
#define SQTT_LIB_DECODER_TIMINGPOLICY_H

#include "sqtt/Decoder/Stitcher.h"

namespace sqtt {

struct TimingPolicy {
  /// On gfx9, the phase of the SIMDs is guessed from records that overlap,
  /// instead of being fitted to the delays of the tokens (see Gfx9Phase).
  bool GuessesPhase = false;
  /// On gfx9, the token of a vector memory instruction is taken to have no lag,
  /// so the instruction appears to take longer.
  bool IgnoresVectorMemoryLag = false;
  /// On gfx9, a message leaves no record. The record of s_endpgm is made up at
  /// the wave's end, which is one turn earlier.
  bool DropsMessages = false;
  /// On gfx9, only the plain packet of three words gives a reading of the
  /// reference clock.
  bool IgnoresShortClockPackets = false;
  /// On gfx10 and gfx11, a barrier's record ends when the wave arrives at it,
  /// and does not include the wait for the other waves.
  bool EndsBarriersAtArrival = false;
  /// On gfx11, opcodes 10 and 15 take a fixed time, though they are
  /// double-precision opcodes whose rate the header gives.
  bool MissesGfx11DoubleOpcodes = false;
  /// Once a wave reaches code that is missing, the rest of it is not stitched,
  /// even if the trace gives a later pc.
  bool GivesUpAtMissingCode = false;

  static constexpr TimingPolicy of(TimingRules Rules) {
    if (Rules == TimingRules::Amd016)
      return {true, true, true, true, true, true, true};
    return {};
  }

  /// Whether gfx9's records follow from the tokens exactly. Only then is an
  /// overlap an anomaly, and only then does the fast path apply.
  bool isExactOnGfx9() const {
    return !GuessesPhase && !IgnoresVectorMemoryLag && !DropsMessages;
  }
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_TIMINGPOLICY_H
