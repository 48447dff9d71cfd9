//===- IssueEvent.h - A wave, as the trackers read it -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_ISSUEEVENT_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_ISSUEEVENT_H

#include "TraceAnalysis/Core/CodeModel.h"

namespace sqtt {

/// The issue of one instruction. The wave waited for it from the end of the
/// previous event until `Issue`. A wait or a barrier has no busy cycles, so all
/// its time is waiting.
struct IssueEvent {
  int64_t Issue = 0;
  uint32_t Busy = 0;
  /// The index in the engine's table of InstInfo.
  uint32_t Row : 31;
  /// Whether it lies in the slice that was asked for.
  uint32_t InSlice : 1;

  int64_t end() const { return Issue + Busy; }
};

/// A row of an engine's table of instructions. An instruction has two rows,
/// which tell a taken branch from one that was not taken, and an instruction
/// that ran from one that was skipped. Records without a pc share one row for
/// each category.
struct InstInfo {
  /// This is null for records without a pc.
  const StaticInstruction *Inst = nullptr;
  /// The instruction whose result this one may wait for, or null.
  const StaticInstruction *Producer = nullptr;
  const Loop *InnermostLoop = nullptr;
  uint16_t MatrixCycles = 0;
  InstKind Kind = InstKind::Other;
  Category TokenCategory = Category::None;
  /// ChangesLoops is set for a loop's header, a call, a return, or a record
  /// without a pc. UsesCounters is set if it may raise a wait counter or wait
  /// for one.
  bool ChangesLoops = false, UsesCounters = false;
};

struct WaveEvents {
  Place Placement;
  Launch LaunchInfo;
  int64_t Begin = 0;
  bool HasEnd = false;

  std::vector<IssueEvent> Events;
  /// The indices before which events may be missing, in rising order.
  std::vector<size_t> Gaps;

  int64_t startOf(size_t Index) const {
    return Index ? Events[Index - 1].end() : Begin;
  }
  /// Calls \p Visit with the first and the past-the-end index of each range of
  /// events that has no gap.
  template <typename Visitor> void forEachGaplessRange(Visitor Visit) const {
    size_t First = 0;
    for (size_t Gap : Gaps)
      if (Gap > First && Gap < Events.size())
        Visit(std::exchange(First, Gap), Gap);
    Visit(First, Events.size());
  }
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_ISSUEEVENT_H
