//===- Comparison.h - What changed between two captures ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_DIFF_COMPARISON_H
#define SQTT_LIB_TRACEANALYSIS_DIFF_COMPARISON_H

#include "TraceAnalysis/Diff/ProfileSnapshot.h"

namespace sqtt {

struct Change {
  double Before = 0, After = 0;
  /// The least difference that counts.
  double Noise = 0;

  double difference() const { return After - Before; }
  bool isReal() const { return std::abs(difference()) > Noise; }
};

/// One side is null for what only the other has.
template <typename T> struct Paired {
  const T *Before = nullptr, *After = nullptr;
  Change Cycles;
};

/// It points into the digests. Lists have the largest difference first.
struct Comparison {
  const ProfileSnapshot *Before = nullptr, *After = nullptr;
  Change WaveCycles;
  std::optional<Change> Elapsed, Seconds;
  /// Exposed cycles for each wave.
  std::vector<std::pair<std::string, Change>> Causes;
  /// Cycles of an iteration.
  std::vector<Paired<ProfileSnapshot::Loop>> Loops;
  /// Cycles in a wave.
  std::vector<Paired<SourceFrame>> Lines;
  std::vector<Paired<ProfileSnapshot::Instruction>> Instructions;
  /// Of the real changes at instructions: the cycles that went, and that came.
  double Saved = 0, Added = 0;

  /// What else differs, such as "target".
  std::vector<std::string> Differences;

  /// Waves that were cut short would pass for fast ones.
  bool hasVerdict() const {
    return !Before->Info.IsIncomplete && !After->Info.IsIncomplete;
  }
  /// By this the second is slower or faster.
  const Change &verdict() const { return Elapsed ? *Elapsed : WaveCycles; }
};

Comparison compare(const ProfileSnapshot &Before, const ProfileSnapshot &After);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_DIFF_COMPARISON_H
