//===- LoopTracker.h - Counts the iterations of loops -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_LOOPS_LOOPTRACKER_H
#define SQTT_LIB_TRACEANALYSIS_LOOPS_LOOPTRACKER_H

#include "TraceAnalysis/Core/Distribution.h"
#include "TraceAnalysis/Stalls/IssueEvent.h"
#include "llvm/ADT/DenseMap.h"

namespace sqtt {

/// Totals for one loop. Its cycles are cycles of waves, and include inner loops
/// and called functions. A visit lasts from when a wave enters the loop until
/// it leaves.
struct LoopTally {
  uint64_t Waves = 0, Iterations = 0, Cycles = 0;
  /// The cycles of the waves that ran the loop, before they first entered it
  /// and after they last left it. These are meaningful for an outermost loop.
  uint64_t CyclesBefore = 0, CyclesAfter = 0;
  /// The number of iterations of each visit whose end is in the trace.
  Distribution Trips;
  /// The cycles of the first iteration of each visit, and of all later ones.
  Distribution FirstIterations, LaterIterations;
  Moments LaterMoments;

  void merge(const LoopTally &Other);
};

class LoopTracker {
public:
  void add(const NewEvents &Added, const InstInfo *Rows);

  std::map<const Loop *, LoopTally> Tallies;

private:
  struct Visit {
    const Loop *TheLoop = nullptr;
    LoopTally *Tally = nullptr;
    int64_t Begin = 0, IterationBegin = 0;
    uint64_t Trips = 0;
    /// Whether its current iteration began in the slice, and whether any did.
    bool InSlice = false, WasInSlice = false;
  };
  /// The loops in which one wave is.
  struct Nest {
    std::vector<Visit> Stack;
    /// For each open call, how many visits on the stack belong to its callers.
    std::vector<size_t> CallFrames;
    /// The innermost loop of the latest event.
    const Loop *Current = nullptr;
    /// When the wave first entered each loop, and when it last left.
    llvm::SmallDenseMap<LoopTally *, std::pair<int64_t, int64_t>> Spans;

    /// Ends the innermost visit. \p LastInst is the instruction by which the
    /// wave left, or null if the trace lost it.
    void leave(int64_t Time, const StaticInstruction *LastInst);
    void leaveAll(int64_t Time, const StaticInstruction *LastInst);
  };
  static void endIteration(Visit &Current, int64_t Time, bool IsWhole);
  void moveTo(Nest &Loops, const InstInfo &Info,
              const StaticInstruction *LastInst, int64_t Time, bool InSlice);

  /// This is indexed by WaveEvents::Index.
  std::array<Nest, WaveChunk::MaxInFlight> Waves;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_LOOPS_LOOPTRACKER_H
