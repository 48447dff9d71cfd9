//===- SimdTimeline.h - One cause for each cycle of a SIMD ------*- C++ -*-===//
//
// The steps of all its waves are taken in order of issue. A cycle in which
// something issues or the matrix pipe runs belongs to the first instruction
// that covers it. A cycle in which nothing does belongs to the instruction
// whose waiting ends next.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_SIMDTIMELINE_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_SIMDTIMELINE_H

#include "TraceAnalysis/Core/Slice.h"
#include "TraceAnalysis/Stalls/IssueEvent.h"

namespace sqtt {

/// Cycles of SIMDs.
struct Exposure {
  /// Those that belong to it: while it ran, and while it waited.
  uint64_t Busy = 0, Waiting = 0;
  /// Those in which it waited and nothing ran. Waves may share these, so they
  /// are the most that removing its wait could save.
  uint64_t Uncovered = 0;
  /// Those in which the matrix pipe stood still, and the wave that next fed it
  /// was at this instruction.
  uint64_t MatrixGap = 0;

  uint64_t cycles() const { return Busy + Waiting; }
  Exposure &operator+=(const Exposure &More) {
    Busy += More.Busy;
    Waiting += More.Waiting;
    Uncovered += More.Uncovered;
    MatrixGap += More.MatrixGap;
    return *this;
  }
};

struct SimdTotals {
  unsigned Simds = 0;
  /// Between the first wave's start and the last one's end, with no wave.
  uint64_t Empty = 0;
  /// Memory instructions that issued while the matrix pipe worked for another
  /// wave.
  uint64_t Overlapped = 0;
};

class SimdTimeline {
public:
  /// From gfx10 on, matrix instructions issue into a queue.
  SimdTimeline(const Slice &Part, bool QueuesMatrix)
      : Part(Part), QueuesMatrix(QueuesMatrix) {}

  void add(WaveEvents Wave);
  /// Charges all that issued before \p Horizon, the earliest start of a wave
  /// that is still to come.
  void advance(int64_t Horizon, const InstInfo *Rows, Exposure *Charged);

  SimdTotals Totals;

private:
  struct Resident {
    WaveEvents Wave;
    size_t Next = 0;
    uint64_t GapsSeen = 0, Number = 0;
  };
  /// \p Soonest is the resident that issues next, if there is any.
  void admit(size_t Soonest, Exposure *Charged);
  void run(Resident &Own, int64_t Until, const InstInfo *Rows,
           Exposure *Charged);
  int64_t feedPipe(const Resident &Own, size_t Index, unsigned Cycles,
                   Exposure *Charged);

  const Slice &Part;
  const bool QueuesMatrix;
  std::multimap<int64_t, WaveEvents> Coming;
  std::vector<Resident> Residents;
  /// When each of those issues next.
  std::vector<int64_t> NextIssue;
  int64_t Done = INT64_MIN, PipeIsFree = INT64_MIN;
  /// The cycles so far in which nothing ran.
  uint64_t Gaps = 0;
  uint64_t Admitted = 0, PipeOwner = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_SIMDTIMELINE_H
