//===- IssueEvent.h - A wave, as the trackers read it -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_ISSUEEVENT_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_ISSUEEVENT_H

#include "TraceAnalysis/Core/CodeModel.h"

namespace sqtt {

/// The issue of one instruction. The wave waited for it from the end of the
/// previous event until `Issue`. A wait or a barrier has no busy cycles, so all
/// its time is waiting.
struct IssueEvent {
  /// The bits of `Tag` between the InstKind and the row. They let a loop over
  /// all events pass over most without a look at their InstInfo.
  enum Flag : uint32_t {
    /// It lies in the slice that was asked for.
    InSlice = 1 << 4,
    UsesMatrixPipe = 1 << 5,
    AccessesMemory = 1 << 6,
    /// It may enter or leave a loop or a function, or it is a barrier.
    IsLandmark = 1 << 7,
    /// The WaitTracker must see it, either always or if the wave waited for it.
    ConcernsWaits = 1 << 8,
    ConcernsWaitsIfLate = 1 << 9,
  };
  static constexpr unsigned RowShift = 10;

  int64_t Issue = 0;
  uint32_t Busy = 0;
  uint32_t Tag = 0;

  int64_t end() const { return Issue + Busy; }
  /// Returns the index in the engine's table of InstInfo.
  uint32_t row() const { return Tag >> RowShift; }
  InstKind kind() const { return static_cast<InstKind>(Tag % InSlice); }
  bool isInSlice() const { return Tag & InSlice; }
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
  /// A bit for each WaitCounter that it raises, and whether it may finish out
  /// of order there.
  uint16_t RaisedCounters = 0;
  bool IsUnordered = false;
  /// ChangesLoops is set for a loop's header, a call, a return, or a record
  /// without a pc. MayWait is set if it waits for a counter, or is unknown.
  bool ChangesLoops = false, MayWait = false;
};

/// The recent events of one wave.
struct WaveEvents : WaveInfo {
  /// This many events stay after they have been charged, to be looked back at.
  static constexpr size_t History = CodeModel::ProducerDistance + 2;

  /// Its WaveChunk::Index.
  uint8_t Index = 0;
  /// Whether the last of `Events` is the wave's last.
  bool IsComplete = false;
  /// Whether the watermark had passed its end before that was known. This
  /// happens to a wave without an end token.
  bool EndedUnseen = false;
  Buffer<IssueEvent> Events;
  /// When the wave began to wait for the first of `Events`.
  int64_t FrontStart = 0;

  int64_t startOf(size_t Position) const {
    return Position ? Events[Position - 1].end() : FrontStart;
  }
  void dropFront(size_t Count) {
    FrontStart = startOf(Count);
    Events.drop_front(Count);
  }
};

/// The events that one chunk added to a wave. Each list holds rising positions
/// in the wave's `Events`.
struct NewEvents {
  const WaveEvents &Wave;
  size_t First = 0;
  /// Whether these are the wave's first events.
  bool BeginsWave = false;
  /// The positions before which events may be missing.
  llvm::ArrayRef<size_t> Gaps;
  /// The events with the flag IsLandmark, and those that concern waits.
  llvm::ArrayRef<uint32_t> Landmarks, WaitEvents;

  /// Calls \p OnEvent with each of \p Positions and \p OnGap with each gap, in
  /// order.
  template <typename EventVisitor, typename GapVisitor>
  void visit(llvm::ArrayRef<uint32_t> Positions, EventVisitor OnEvent,
             GapVisitor OnGap) const {
    const uint32_t *Next = Positions.begin();
    for (size_t Passed = 0;; ++Passed) {
      size_t Gap = Passed < Gaps.size() ? Gaps[Passed] : SIZE_MAX;
      for (; Next != Positions.end() && *Next < Gap; ++Next)
        OnEvent(*Next);
      if (Gap == SIZE_MAX)
        return;
      OnGap(Gap);
    }
  }
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_ISSUEEVENT_H
