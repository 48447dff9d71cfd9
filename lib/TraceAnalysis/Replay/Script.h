//===- Script.h - Traced waves, ready to be replayed ------------*- C++ -*-===//
//
// A trace says when each instruction issued. A script says why: it divides the
// time before each instruction into what other things explain, and the delay
// that is the instruction's own. The other things are the accesses that it
// waits for, the waves that it meets at a barrier, and the pipe that it needs.
// A replay computes their part anew, so a change shows its knock-on effects.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_REPLAY_SCRIPT_H
#define SQTT_LIB_TRACEANALYSIS_REPLAY_SCRIPT_H

#include "TraceAnalysis/Limits/Pipes.h"

namespace sqtt {

struct Script {
  static constexpr uint32_t None = UINT32_MAX;
  /// Each SIMD's own pipes, and then the shared ones. Number 0 is no pipe.
  static constexpr size_t ResourceCount = 1 + 3 * UnitHardware::Simds + 2;

  /// One executed instruction. Its size is a power of two, so that a Buffer can
  /// hold the steps in huge pages.
  struct alignas(64) Step {
    enum Role : uint8_t { Plain, Access, Wait, Barrier };

    /// When it issued in the trace. Waves get a pipe in this order.
    int64_t Issue = 0;
    /// Its own delay. That of a barrier follows the last arrival.
    int64_t Delay = 0;
    /// The cycles until its pipe takes the next instruction. They are more than
    /// `Work` if the trace shows that the pipe was backed up.
    int64_t Hold = 0;
    /// The cycles until its wave goes on.
    uint32_t Busy = 0;
    /// The least cycles of work that it gives its pipe.
    uint32_t Work = 0;
    uint32_t Row = 0;
    /// An index into Accesses, Waits or Meetings, as its Kind says.
    uint32_t Link = 0;
    uint8_t Resource = 0;
    Role Kind = Plain;

    /// Whether its own delay was the first fetch of its code.
    bool IsColdFetch = false;
  };

  struct MemoryAccess {
    /// The cycles from its issue until it finished.
    int64_t Latency = 0;
    uint32_t StepIndex = 0;
    /// The access before it on its counter, which must finish first, and the
    /// one before it from the same instruction.
    uint32_t Previous = None, PreviousOfRow = None;
    /// Whether it goes to device memory, and not to LDS or the scalar cache.
    bool IsVector = false;
    /// Whether a wait stalled for it. Otherwise its latency is inferred.
    bool IsSeen = false;
  };

  /// The newest access on each counter that a wait needs to have finished.
  using Dependencies = llvm::SmallVector<uint32_t, 2>;

  struct Wave {
    uint32_t FirstStep = 0, EndStep = 0;
    /// It starts `SincePrevious` cycles after the wave before it. If it needed
    /// room on the unit, it also starts `SinceEnd` cycles after `EndsNeeded`
    /// waves have ended.
    int64_t SincePrevious = 0, SinceEnd = 0;
    uint32_t EndsNeeded = 0;
    /// When it began in the trace.
    int64_t Begin = 0;
  };

  struct Resource {
    /// The most work that was queued in it when an instruction issued.
    int64_t Depth = 0;
    /// The cycles for which it was held.
    int64_t HeldCycles = 0;
    /// Whether it never had two waves at once.
    bool IsPrivate = false;
  };

  /// \p Profile must have a recording, and must track occupancy.
  explicit Script(const DispatchProfile &Profile);

  const StaticInstruction *instOf(const Step &Executed) const {
    return Rows[Executed.Row].Inst;
  }
  static uint8_t resourceOf(Pipe Used, unsigned Simd);
  /// When the wave came to \p Index, its step, in the trace.
  int64_t startOf(const Wave &Runner, uint32_t Index) const {
    return Index == Runner.FirstStep
               ? Runner.Begin
               : Steps[Index - 1].Issue + Steps[Index - 1].Busy;
  }

  llvm::ArrayRef<InstInfo> Rows;
  /// The steps of a wave are together, and the waves are in order of start.
  Buffer<Step> Steps;
  std::vector<Wave> Waves;
  std::vector<MemoryAccess> Accesses;
  std::vector<Dependencies> Waits;
  /// The waves that meet at each use of a barrier.
  std::vector<llvm::SmallVector<uint32_t, 8>> Meetings;
  std::array<Resource, ResourceCount> Resources;

  /// The cycles from the first start to the last end in the trace.
  int64_t TracedCycles = 0;
  /// The median of the latencies of device memory that waits showed.
  std::optional<int64_t> MemoryLatency;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REPLAY_SCRIPT_H
