//===- Gfx9Phase.h - When each SIMD of a gfx9 unit has its turn -*- C++ -*-===//
//
// The SIMDs take turns, one in each cycle, and times are rounded to a grid of
// four. How long an instruction token trails its issue depends on where in that
// grid its SIMD's turn falls. The grid starts afresh at each timestamp `v`, so
// the turn is (K - v + simd) mod 4. No token gives the constant K.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_GFX9PHASE_H
#define SQTT_LIB_DECODER_GFX9PHASE_H

#include "Decoder/OpQueues.h"
#include <algorithm>
#include <iterator>

namespace sqtt {

/// The cycles by which a token with \p Lag trails an issue in cycle \p Turn.
constexpr int64_t tokenDelay(unsigned Turn, unsigned Lag) {
  return (Turn % 4 + Lag) & ~3U;
}

class Gfx9Phase {
public:
  /// K, as far as the tokens so far show it.
  unsigned constant() const { return Best; }
  bool isFitted() const { return Seen >= Enough; }

  void observeIssue(unsigned Queue, int64_t Time) {
    Issues &Own = Waiting[Queue];
    if (Own.Count < std::size(Own.Times))
      Own.Times[Own.Count++] = Time;
  }
  void forget(unsigned Queue) { Waiting[Queue].Count = 0; }
  /// \p Turn is (simd - v) mod 4. Without \p Lag the token says nothing.
  void observeType(unsigned Queue, int64_t Time, unsigned Turn, unsigned Lag);

  /// What AMD uses instead: a guess, stepped on whenever records overlap.
  unsigned Guess = 15;

private:
  static constexpr unsigned Enough = 256;
  struct Issues {
    int64_t Times[4];
    unsigned Count = 0;
  } Waiting[OpQueues::Count];
  unsigned Seen = 0, Best = 0;
  unsigned Early[4] = {}, OnTime[4] = {};
};

// A token cannot come early, and most come just on time.
inline void Gfx9Phase::observeType(unsigned Queue, int64_t Time, unsigned Turn,
                                   unsigned Lag) {
  Issues &Own = Waiting[Queue];
  if (Own.Count == 0)
    return;
  int64_t Delay = Time - Own.Times[0];
  std::copy(Own.Times + 1, Own.Times + Own.Count--, Own.Times);
  ++Seen;
  Best = 0;
  for (unsigned K = 0; K < 4; ++K) {
    Early[K] += Lag && Delay < tokenDelay(K + Turn, Lag);
    OnTime[K] += Lag && Delay == tokenDelay(K + Turn, Lag);
    if (Early[K] != Early[Best] ? Early[K] < Early[Best]
                                : OnTime[K] > OnTime[Best])
      Best = K;
  }
}

} // namespace sqtt

#endif // SQTT_LIB_DECODER_GFX9PHASE_H
