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
  void add(const WaveEvents &Wave, const InstInfo *Rows);
  /// Counts the workgroups that are complete, given that all waves still to
  /// come start at \p Horizon or later.
  void advance(int64_t Horizon);

  std::map<Pc, BarrierTally> Tallies;

private:
  struct Arrival {
    const StaticInstruction *Barrier = nullptr, *LongestInst = nullptr;
    int64_t Time = 0, Release = 0;
    uint32_t LongestCycles = 0;
    std::array<uint32_t, InstKindCount> CyclesByKind = {};
    bool InSlice = false;
  };
  struct WaveArrivals {
    Place Placement;
    Launch LaunchInfo;
    int64_t Begin = 0;
    std::vector<Arrival> Arrivals;
  };
  static bool inSameWorkgroup(const WaveArrivals &Left,
                              const WaveArrivals &Right);
  void countMeetings(std::vector<WaveArrivals> Group);

  /// The waves that are in no workgroup yet, by the time of their first
  /// release.
  std::multimap<int64_t, WaveArrivals> Ungrouped;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_BARRIERTRACKER_H
