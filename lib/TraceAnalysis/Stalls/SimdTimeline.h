//===- SimdTimeline.h - One cause for each cycle of a SIMD ------*- C++ -*-===//
//
// The events of all waves on a SIMD are merged in order of issue. A cycle in
// which something issues, or the matrix pipe runs, belongs to the first
// instruction that covers it. A cycle in which nothing runs is a gap, and
// belongs to the instruction whose waiting ends next.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_SIMDTIMELINE_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_SIMDTIMELINE_H

#include "TraceAnalysis/Stalls/IssueEvent.h"
#include "sqtt/TraceAnalysis/Slice.h"

namespace sqtt {

/// The cycles of SIMDs that are charged to an instruction.
struct Exposure {
  /// The cycles that belong to it while it ran, and while it waited.
  uint64_t Busy = 0, Waiting = 0;
  /// All gaps during which it waited. Several waves may wait through one gap,
  /// so this is the most that removing the wait could save.
  uint64_t Uncovered = 0;
  /// The cycles in which the matrix pipe was idle, while the wave that issued
  /// the next matrix instruction was at this instruction.
  uint64_t MatrixGap = 0;

  uint64_t cycles() const { return Busy + Waiting; }
  Exposure &operator+=(const Exposure &Other) {
    Busy += Other.Busy;
    Waiting += Other.Waiting;
    Uncovered += Other.Uncovered;
    MatrixGap += Other.MatrixGap;
    return *this;
  }
};

struct SimdTotals {
  /// The number of SIMDs that ran an instruction in the slice.
  unsigned Count = 0;
  /// The cycles without a wave, between the first wave's start and the last
  /// one's end.
  uint64_t EmptyCycles = 0;
  /// The number of memory instructions that issued while the matrix pipe worked
  /// for another wave.
  uint64_t OverlappedAccesses = 0;
};

class SimdTimeline {
public:
  /// From gfx10 on, matrix instructions issue into a queue.
  SimdTimeline(const Slice &TheSlice, bool QueuesMatrix)
      : TheSlice(TheSlice), QueuesMatrix(QueuesMatrix) {}

  void add(WaveEvents Wave);
  /// Charges all events that issued before \p Horizon, which is the earliest
  /// start of a wave that is still to be added.
  void advance(int64_t Horizon, const InstInfo *Rows, Exposure *Exposures);

  SimdTotals Totals;

private:
  struct Resident {
    WaveEvents Wave;
    size_t NextEvent = 0;
    uint64_t GapCyclesSeen = 0, Number = 0;
  };
  /// Makes the first pending wave resident. \p Soonest is the index of the
  /// resident that issues next, if there is any.
  void admit(size_t Soonest, Exposure *Exposures);
  void chargeEvents(Resident &Issuer, int64_t Until, const InstInfo *Rows,
                    Exposure *Exposures);
  int64_t feedPipe(const Resident &Issuer, size_t Index, unsigned Cycles,
                   Exposure *Exposures);

  const Slice &TheSlice;
  const bool QueuesMatrix;
  std::multimap<int64_t, WaveEvents> PendingWaves;
  std::vector<Resident> Residents;
  /// The time at which each resident issues next.
  std::vector<int64_t> NextIssue;
  int64_t ChargedUntil = INT64_MIN, PipeFreeAt = INT64_MIN;
  /// The cycles so far in which nothing ran.
  uint64_t GapCycles = 0;
  uint64_t Admitted = 0, PipeOwner = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_SIMDTIMELINE_H
