//===- Gfx9Phase.h - When each SIMD of a gfx9 unit has its turn -*- C++ -*-===//
//
// The SIMDs take turns, one in each cycle, and times are rounded to a grid of
// four. How long an instruction token trails its issue depends on where in that
// grid its SIMD's turn falls. The grid starts afresh at each timestamp `v`, so
// the turn is (K - v + simd) mod 4. No token gives the constant K.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_GFX9_GFX9PHASE_H
#define SQTT_LIB_DECODER_GFX9_GFX9PHASE_H

#include "Decoder/Tokens/TokenStream.h"

namespace sqtt {

/// The cycles by which a token with \p Lag trails an issue in cycle \p Turn.
constexpr int64_t tokenDelay(unsigned Turn, unsigned Lag) {
  return (Turn % 4 + Lag) & ~3U;
}

/// The turn of SIMD 0, less K.
inline unsigned turnOfSimd0(const TokenStream &Stream) {
  return -Stream.latestTimestamp() & 3;
}

class Gfx9Phase {
public:
  /// K, as far as the tokens so far show it.
  unsigned constant() const { return Best; }
  bool isFitted() const { return Seen >= Enough; }

  /// If the next token is an issue that was not looked at, fits K to the tokens
  /// from there on. Returns false if \p In has too few of them.
  bool prepare(const Window &In, const TokenStream &Stream) {
    return isFitted() || Stream.Position < FittedUpTo || lookAhead(In, Stream);
  }

  /// What AMD uses instead: a guess, stepped on whenever records overlap.
  unsigned Guess = 15;

private:
  static constexpr unsigned Enough = 256;
  bool lookAhead(const Window &In, const TokenStream &Stream);
  void observeIssue(const Token &T);
  void observeType(const Token &T, unsigned Turn);

  /// By SIMD and slot, the times of the issues whose tokens have not come.
  struct Issues {
    int64_t Times[4];
    unsigned Count = 0;
  } Waiting[4][16];
  /// In bits.
  uint64_t FittedUpTo = 0;
  unsigned Seen = 0, Best = 0;
  unsigned Early[4] = {}, OnTime[4] = {};
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_GFX9_GFX9PHASE_H
