//===- Replay.h - Runs a script again, with changes -------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REPLAY_REPLAY_H
#define SQTT_LIB_TRACEANALYSIS_REPLAY_REPLAY_H

#include "TraceAnalysis/Replay/Script.h"

namespace sqtt {

/// A change to every execution of one instruction, also outside the slice.
struct Edit {
  /// Where a load sends its request. It still takes its turn in its wave.
  enum Placement : uint8_t {
    InPlace,
    /// Straight after the access before it on its counter.
    WithPreviousAccess,
    /// Where the same instruction ran last, which is an iteration earlier.
    OneIterationAhead,
  };

  /// Whether a wait or a barrier lets its wave pass at once.
  bool IsDropped = false;
  /// These multiply its cycles of issue and work, its own delay, the cycles for
  /// which its queue was backed up, and its latency.
  double Work = 1, Delay = 1, Queueing = 1, Latency = 1;
  Placement Request = InPlace;
  /// A load sends its request this many cycles sooner.
  int64_t Earlier = 0;
  /// Whether an access comes at a time when its queue has room.
  bool SkipsQueue = false;

  /// Keeps only the part \p Kept of all its costs.
  static Edit scaled(double Kept) { return {false, Kept, Kept, Kept, Kept}; }
};

struct Scenario {
  std::map<Pc, Edit> Edits;
  /// It multiplies the latency of all accesses to device memory.
  double MemoryLatency = 1;
  /// Whether the cache already holds the code.
  bool IsWarm = false;
  /// The unit runs this many copies of all the waves at once.
  unsigned Copies = 1;

  bool isEmpty() const {
    return Edits.empty() && MemoryLatency == 1 && !IsWarm && Copies == 1;
  }
};

/// About what a load and the arithmetic for its address take to issue.
constexpr int64_t CyclesToIssueLoad = 16;

/// When a step issued in a replay, and what it was the last to wait for. It is
/// aligned for a Buffer, as a step is.
struct alignas(32) StepTiming {
  enum Reason : uint8_t { Order, Access, Barrier, BusyPipe, Launch };

  int64_t Issue = 0;
  /// The cycles from the end of the wave's previous step to the end of this.
  int64_t Cycles = 0;
  /// The step whose issue led to this one's. The first wave's first has none.
  uint32_t After = Script::None;
  Reason Why = Order;
};

/// Returns the cycles from the first start to the last end. There are none if
/// the waves never all end, which only a damaged trace can cause. \p Timings,
/// if it is not null, gets an element for each step.
std::optional<int64_t> replay(const Script &Traced, const Scenario &Changes,
                              Buffer<StepTiming> *Timings = nullptr);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REPLAY_REPLAY_H
