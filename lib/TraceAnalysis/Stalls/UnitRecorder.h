//===- UnitRecorder.h - Keeps the first events of a traced unit -*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_UNITRECORDER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_UNITRECORDER_H

#include "TraceAnalysis/Stalls/IssueEvent.h"

namespace sqtt {

struct RecordedWave {
  /// `Begin` and `End` are those of the part that was kept.
  WaveInfo Info;
  std::vector<IssueEvent> Events;
};

/// All that the waves of one unit did during a stretch of time.
struct UnitRecording {
  unsigned Engine = 0;
  /// They are in order of their starts, and each has an event.
  std::vector<RecordedWave> Waves;
  /// This is indexed by IssueEvent::row().
  std::vector<InstInfo> Rows;
  /// Whether it ends early, because it had no room for more events.
  bool IsCut = false;
};

/// Keeps the earliest events in a range of cycles. What it keeps does not
/// depend on the order in which the waves' chunks come.
class UnitRecorder {
public:
  UnitRecorder(size_t MaxEvents, int64_t From, int64_t To)
      : MaxEvents(MaxEvents), From(From), To(To) {}

  void add(const NewEvents &Added);
  UnitRecording finish(unsigned Engine, llvm::ArrayRef<InstInfo> Rows);

private:
  /// Moves `To` back until at most MaxEvents are left.
  void trim();

  const size_t MaxEvents;
  const int64_t From;
  int64_t To;
  size_t Count = 0;
  bool IsCut = false;
  /// The key is WaveInfo::Offset.
  std::map<uint64_t, RecordedWave> Waves;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_UNITRECORDER_H
