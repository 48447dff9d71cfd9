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
#include "llvm/ADT/DenseMap.h"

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

  /// Adds a wave that has its first events. No watermark has passed
  /// \p NotBefore. The timeline removes the wave's events once they are
  /// charged.
  void add(std::shared_ptr<WaveEvents> Wave, int64_t NotBefore);
  /// Charges the events that later ones cannot affect, given that no event and
  /// no wave is still to come before \p Watermark.
  void advance(int64_t Watermark, const InstInfo *Rows, Exposure *Exposures);

  SimdTotals Totals;

private:
  /// Cycles in which nothing ran, and how many of them count towards
  /// SimdTotals::EmptyCycles if no wave was there.
  struct IdleTime {
    uint64_t Cycles = 0, InSlice = 0;
    void operator+=(IdleTime Other) {
      Cycles += Other.Cycles;
      InSlice += Other.InSlice;
    }
  };
  struct Resident {
    std::shared_ptr<WaveEvents> Wave;
    size_t NextEvent = 0;
    /// These point into its events, and are valid only within advance().
    const IssueEvent *Next = nullptr, *Past = nullptr;
    uint64_t GapCyclesSeen = 0, Number = 0;
    /// The gaps before waves arrived while this was the newest resident. They
    /// go to the next event of this resident or of an older one.
    IdleTime Unclaimed;
    /// By row, the cycles of its removed events since the matrix pipe fell idle
    /// at `PipeIdleSince`.
    llvm::DenseMap<uint32_t, uint64_t> WhilePipeIdle;
    int64_t PipeIdleSince = INT64_MIN;
  };
  /// The totals before a stretch without a wave, which began at `Time`.
  struct Checkpoint {
    int64_t Time;
    IdleTime Empty;
    uint64_t GapCycles;
  };

  IdleTime idleUntil(int64_t Time) const;
  /// Makes the first pending wave resident.
  void admit();
  void reclaimEmptyTime(size_t Index);
  void releaseGaps(size_t Index);
  void claimGaps(size_t Issuer, Exposure *Exposures);
  /// Charges the events before \p Until, or up to the end of the first wave
  /// that ends.
  void chargeEvents(int64_t Until, const InstInfo *Rows, Exposure *Exposures);
  /// Issues a matrix instruction, and returns when the pipe will have finished.
  int64_t feedPipe(const Resident &Issuer, const IssueEvent *Event,
                   const InstInfo *Rows, Exposure *Exposures);
  void chargeIdlePipe(const Resident &Issuer, size_t Index,
                      Exposure *Exposures) const;
  void removeChargedEvents(Resident &Running) const;

  const Slice &TheSlice;
  const bool QueuesMatrix;
  /// The key is when to admit the wave, and WaveInfo::Offset.
  std::map<std::pair<int64_t, uint64_t>, std::shared_ptr<WaveEvents>>
      PendingWaves;
  /// They are in order of arrival.
  std::vector<Resident> Residents;
  /// For each resident whose next event is known, the time of that above the
  /// resident's index. They are sorted, and a key that is never reached
  /// follows.
  std::vector<int64_t> IssueOrder;
  /// No resident from this index on has unclaimed cycles.
  size_t UnclaimedBelow = 0;
  int64_t ChargedUntil = INT64_MIN, PipeFreeAt = INT64_MIN;
  /// The cycles so far in which nothing ran.
  uint64_t GapCycles = 0;
  uint64_t Admitted = 0, PipeOwner = 0;
  /// The time so far without a wave, and its history.
  IdleTime Empty;
  std::vector<Checkpoint> Checkpoints;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_SIMDTIMELINE_H
