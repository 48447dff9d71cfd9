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

/// Returns the cycles by which a token with the lag \p Lag follows an issue in
/// the cycle \p Turn of the grid.
constexpr int64_t tokenDelay(unsigned Turn, unsigned Lag) {
  return (Turn % 4 + Lag) & ~3U;
}

/// Returns the turn of SIMD 0, minus K.
inline unsigned turnOfSimd0(const TokenStream &Stream) {
  return -Stream.latestTimestamp() & 3;
}

/// Fits the constant K to the delays between issues and their tokens.
class Gfx9Phase {
public:
  /// Returns the value of K that best fits the tokens so far.
  unsigned constant() const { return Best; }
  bool isFitted() const { return Seen >= EnoughTokens; }

  /// If the next token is an issue that has not been looked at, fits K to the
  /// tokens from there on. Returns false if \p In has too few of them.
  bool prepare(const Window &In, const TokenStream &Stream) {
    return isFitted() || Stream.Position < FittedUpTo || lookAhead(In, Stream);
  }

  /// Stands for K under TimingPolicy::GuessesPhase. It is stepped whenever two
  /// records overlap.
  unsigned Guess = 15;

private:
  static constexpr unsigned EnoughTokens = 256;
  bool lookAhead(const Window &In, const TokenStream &Stream);
  void observeIssue(const Token &T);
  void observeType(const Token &T, unsigned Turn);

  /// For each SIMD and slot, the times of the issues whose tokens have not
  /// come.
  struct Issues {
    int64_t Times[4];
    unsigned Count = 0;
  } Waiting[4][16];
  /// The bit position up to which tokens have been looked at.
  uint64_t FittedUpTo = 0;
  unsigned Seen = 0, Best = 0;
  /// For each value of K, the tokens that it would make early, or just on time.
  unsigned Early[4] = {}, OnTime[4] = {};
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_GFX9_GFX9PHASE_H
