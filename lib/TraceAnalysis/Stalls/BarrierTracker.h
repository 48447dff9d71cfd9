//===- BarrierTracker.h - Which wave holds up a barrier ---------*- C++ -*-===//
//
// Not every trace says which workgroup a wave belongs to. The waves of one
// workgroup leave each barrier together, so they are grouped by the times of
// their releases.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_BARRIERTRACKER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_BARRIERTRACKER_H

#include "TraceAnalysis/Core/Distribution.h"
#include "TraceAnalysis/Stalls/IssueEvent.h"
#include "llvm/ADT/DenseMap.h"

namespace sqtt {

/// An instruction that took the late wave longest since its previous barrier,
/// with how often that happened and the cycles it took then.
struct LateInstruction {
  const StaticInstruction *Inst = nullptr;
  uint64_t Count = 0, Cycles = 0;
};

/// Totals for one barrier instruction. A meeting is one use of the barrier by
/// one workgroup, and its late wave is the last to arrive.
struct BarrierTally {
  const StaticInstruction *Inst = nullptr;
  /// The cycles from each wave's arrival to its release.
  Distribution WaitCycles;
  uint64_t TotalCycles = 0;
  /// The cycles from the first arrival to the last, for each meeting of several
  /// traced waves.
  Distribution ArrivalSpread;
  /// The number of meetings, the number at which the last traced wave still
  /// waited for an untraced one, and the most traced waves at one meeting.
  uint64_t Meetings = 0, UntracedLateMeetings = 0, MaxWaves = 0;
  /// How often each wave was late. The key is its SIMD, and its position among
  /// its workgroup's waves on that SIMD in order of their starts.
  std::map<std::pair<unsigned, unsigned>, uint64_t> LateWaves;
  /// What the late waves did before they arrived: their longest instructions,
  /// and all their cycles by InstKind.
  std::map<Pc, LateInstruction> LateInstructions;
  std::array<uint64_t, InstKindCount> LateCycles = {};

  void merge(const BarrierTally &Other);
};

class BarrierTracker {
public:
  explicit BarrierTracker(TraceFormat Format)
      : HasRecordPairs(hasFeature(Format, Feature::BarrierRecordPair)) {}

  void add(const NewEvents &Added, const InstInfo *Rows);
  /// Counts the meetings that are complete, given that no wave is still to be
  /// released before \p Watermark.
  void advance(int64_t Watermark);

  std::map<Pc, BarrierTally> Tallies;

private:
  struct Arrival {
    const StaticInstruction *Barrier = nullptr, *LongestInst = nullptr;
    int64_t Time = 0, Release = 0;
    uint32_t LongestCycles = 0;
    std::array<uint32_t, InstKindCount> CyclesByKind = {};
    bool InSlice = false;
  };
  /// A wave that has passed a barrier.
  struct Member : WaveInfo {
    /// The first `Counted` of these have been counted.
    std::vector<Arrival> Arrivals;
    size_t Counted = 0;
    /// Whether no further arrival will come.
    bool IsOver = false;
    /// Its position among its workgroup's waves on its SIMD.
    unsigned Rank = 0;

    bool hasArrival() const { return Counted < Arrivals.size(); }
    const Arrival &arrival() const { return Arrivals[Counted]; }
  };
  using Workgroup = std::vector<std::shared_ptr<Member>>;
  /// A wave on its way to its next barrier.
  struct Approach {
    std::shared_ptr<Member> Passed;
    Arrival Next;
    bool HasArrived = false, MayMeetBarrier = false, IsOver = false;
    /// Whether the latest event is a barrier's, and only the one after it can
    /// tell whether it is the release.
    bool IsUndecided = false;
  };

  bool mayMeetBarrier(const StaticInstruction *First);
  static void addWork(Arrival &Next, const WaveEvents &Wave, size_t First,
                      size_t End, const InstInfo *Rows);
  /// \p End is the position after the last event that can be used.
  void addBarrier(Approach &Running, const WaveEvents &Wave, size_t Index,
                  size_t End, const InstInfo *Rows);
  static bool inSameWorkgroup(const Member &Left, const Member &Right,
                              int64_t Until);
  void formWorkgroups(int64_t Watermark);
  /// Returns false if the workgroup's next meeting is not complete.
  bool countNextMeeting(Workgroup &Group, int64_t Watermark);
  void countMeeting(llvm::ArrayRef<Member *> Present);

  const bool HasRecordPairs;
  /// This is indexed by WaveEvents::Index.
  std::array<Approach, WaveChunk::MaxInFlight> Waves;
  llvm::DenseMap<const ControlFlow *, bool> MayLeadToBarrier;
  /// The waves that are in no workgroup yet, by the time of their first release
  /// and by their offset.
  std::map<std::pair<int64_t, uint64_t>, std::shared_ptr<Member>> Ungrouped;
  std::vector<Workgroup> Workgroups;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_BARRIERTRACKER_H
