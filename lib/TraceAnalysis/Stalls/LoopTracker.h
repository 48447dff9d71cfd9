//===- LoopTracker.h - Follows waves round loops ----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_LOOPTRACKER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_LOOPTRACKER_H

#include "TraceAnalysis/Core/Distribution.h"
#include "TraceAnalysis/Stalls/IssueEvent.h"

namespace sqtt {

/// Cycles are those of waves, with inner loops and callees.
struct LoopTally {
  uint64_t Waves = 0, Iterations = 0, Cycles = 0;
  /// For an outermost loop: of the waves that ran it, the cycles before they
  /// first came and after they last left.
  uint64_t Before = 0, After = 0;
  /// Of each visit that was seen to its end.
  Distribution Trips;
  /// The first iteration of each visit, and the others.
  Distribution Warmup, Steady;
  Moments SteadySpread;

  void merge(const LoopTally &More);
};

class LoopTracker {
public:
  void add(const WaveEvents &Wave, const InstInfo *Rows);

  std::map<const Loop *, LoopTally> Tallies;

private:
  struct Visit {
    const Loop *Of = nullptr;
    LoopTally *Tally = nullptr;
    int64_t Begin = 0, Since = 0;
    uint64_t Trips = 0;
    /// Whether its current iteration began in the slice, and whether any did.
    bool Counts = false, HasCounted = false;
  };
  void endIteration(Visit &Own, int64_t Time, bool IsWhole);
  /// \p Last is the instruction by which the wave left; null if the trace lost
  /// it.
  void leave(int64_t Time, const StaticInstruction *Last);
  void moveTo(const InstInfo &Info, const StaticInstruction *Last, int64_t Time,
              bool Counts);

  std::vector<Visit> Stack;
  /// For each call, how many visits are its callers'.
  std::vector<size_t> Frames;
  /// In the current wave: when it first came to each loop, and last left.
  std::map<LoopTally *, std::pair<int64_t, int64_t>> Spans;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_LOOPTRACKER_H
