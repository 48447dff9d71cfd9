//===- BarrierTracker.h - Who holds up a barrier ----------------*- C++ -*-===//
//
// Not every trace names a wave's work-group. Waves of one group leave each
// barrier together, so that tells.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_BARRIERTRACKER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_BARRIERTRACKER_H

#include "TraceAnalysis/Core/Distribution.h"
#include "TraceAnalysis/Stalls/IssueEvent.h"

namespace sqtt {

/// What the last wave to arrive was doing since its barrier before.
struct LateWork {
  const StaticInstruction *Code = nullptr;
  uint64_t Count = 0, Cycles = 0;
};

struct BarrierTally {
  const StaticInstruction *Code = nullptr;
  /// Of each wave, from its arrival to its release.
  Distribution Waits;
  uint64_t Total = 0;
  /// From the first arrival to the last, each time that several traced waves
  /// met.
  Distribution Spread;
  /// Meetings; those at which the last traced wave still waited for one that
  /// was not traced; and the most waves at one.
  uint64_t Meetings = 0, LateUnseen = 0, MostWaves = 0;
  /// By the late wave's SIMD, and its place among its group's waves there, in
  /// order of their starts.
  std::map<std::pair<unsigned, unsigned>, uint64_t> LateWaves;
  /// Its longest instruction, and all its cycles by kind.
  std::map<Pc, LateWork> Longest;
  std::array<uint64_t, InstKindCount> LateCycles = {};

  void merge(const BarrierTally &More);
};

class BarrierTracker {
public:
  void add(const WaveEvents &Wave, const InstInfo *Rows);
  /// Counts the groups that no wave can join which starts at \p Horizon or
  /// later.
  void advance(int64_t Horizon);

  std::map<Pc, BarrierTally> Tallies;

private:
  struct Arrival {
    const StaticInstruction *Code = nullptr, *Longest = nullptr;
    int64_t Time = 0, Release = 0;
    uint32_t LongestCycles = 0;
    std::array<uint32_t, InstKindCount> Cycles = {};
    bool Counts = false;
  };
  struct Member {
    Place Where;
    Launch By;
    int64_t Begin = 0;
    std::vector<Arrival> Arrivals;
  };
  static bool areTogether(const Member &One, const Member &Other);
  void count(std::vector<Member> Group);

  /// By their first release.
  std::multimap<int64_t, Member> Waiting;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_BARRIERTRACKER_H
