//===- IssueEvent.h - A wave, as the trackers read it -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_ISSUEEVENT_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_ISSUEEVENT_H

#include "TraceAnalysis/Core/CodeModel.h"

namespace sqtt {

/// One record. From the end of the step before until `Issue`, the wave waited
/// for it. A wait or a barrier is all waiting.
struct IssueEvent {
  int64_t Issue = 0;
  uint32_t Busy = 0;
  /// In the engine's table of RowInfo.
  uint32_t Row : 31;
  /// Whether it lies in the slice that was asked for.
  uint32_t Counts : 1;

  int64_t end() const { return Issue + Busy; }
};

/// An instruction has two rows, which tell a branch that was taken from one
/// that was not, and an instruction that ran from one that was skipped. Records
/// without a pc have a row for each category.
struct InstInfo {
  /// Null for those.
  const StaticInstruction *Code = nullptr;
  const StaticInstruction *Producer = nullptr;
  const Loop *In = nullptr;
  uint16_t MatrixCycles = 0;
  InstKind Kind = InstKind::Other;
  Category TokenCategory = Category::None;
  /// Whether it starts a loop, calls, returns, or has no pc; whether it moves a
  /// counter or waits for one.
  bool ChangesLoops = false, UsesCounters = false;
};

struct WaveEvents {
  Place Where;
  Launch By;
  int64_t Begin = 0;
  bool HasEnd = false;

  std::vector<IssueEvent> Steps;
  /// Indices before which steps may be missing, rising.
  std::vector<size_t> Gaps;

  int64_t startOf(size_t Index) const {
    return Index ? Steps[Index - 1].end() : Begin;
  }
  /// Calls \p Visit with the first and the past-the-end index of each stretch
  /// without a gap.
  template <typename Visitor> void forStretches(Visitor Visit) const {
    size_t First = 0;
    for (size_t Gap : Gaps)
      if (Gap > First && Gap < Steps.size())
        Visit(std::exchange(First, Gap), Gap);
    Visit(First, Steps.size());
  }
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_ISSUEEVENT_H
