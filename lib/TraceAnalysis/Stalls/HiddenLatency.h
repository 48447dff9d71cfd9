//===- HiddenLatency.h - Hidden cycles, as AMD has them ---------*- C++ -*-===//
//
// It is here for comparison. A record's cycles are hidden where a pipe of
// equal or higher rank was busy, so the parts add up to no elapsed time.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_HIDDENLATENCY_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_HIDDENLATENCY_H

#include "TraceAnalysis/Stalls/SimdTimeline.h"
#include <array>

namespace sqtt {

/// It holds all of an engine's records until they are charged.
class HiddenLatency {
public:
  /// \p Own has a step for each record of \p W.
  void add(const Wave &W, const WaveEvents &Own);
  void add(const OtherSimdInstruction &Record);
  /// Charges what is not hidden as `Busy`, and returns the hidden cycles.
  uint64_t charge(const InstInfo *Rows, Exposure *Charged);

  using Intervals = std::vector<std::pair<int64_t, int64_t>>;

private:
  struct Record {
    int64_t Idle, Issue;
    uint32_t Busy, Row : 31, Counts : 1;
  };
  std::array<std::vector<Record>, 4> BySimd;
  Intervals OtherSimd;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_HIDDENLATENCY_H
