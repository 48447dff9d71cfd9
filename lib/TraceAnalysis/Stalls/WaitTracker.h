//===- WaitTracker.h - What each wait waited for ----------------*- C++ -*-===//
//
// The accesses that a wait counter counts finish in order, except scalar and
// flat ones. So a wait is held up by the last access that it retires in each of
// its counters, or by any access that may finish out of order. Those accesses
// are its candidates.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_WAITTRACKER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_WAITTRACKER_H

#include "TraceAnalysis/Core/Distribution.h"
#include "TraceAnalysis/Stalls/IssueEvent.h"
#include "llvm/ADT/DenseMap.h"

namespace sqtt {

/// Of several candidates, the one of highest rank is the likeliest. \p Age is
/// the cycles from its issue to the end of the wait.
inline int rankAsCauseOfWait(InstKind Kind, int64_t Age) {
  // An LDS access that issued this recently explains the wait. An older one
  // must have finished already.
  constexpr int64_t MaxLdsLatency = 160;
  if (Kind == InstKind::LdsRead || Kind == InstKind::LdsWrite)
    return Age <= MaxLdsLatency ? 3 : 0;
  return Kind == InstKind::ScalarLoad ? 1 : 2;
}

/// Totals for one memory instruction at one wait.
struct WaitSource {
  const StaticInstruction *Inst = nullptr;
  /// Whether the instructions after the wait depend on this access.
  bool IsNeeded = true;
  /// How often the wait retired the access, how often it may have waited for it
  /// without being certain to retire it, and how often the access was a
  /// candidate.
  uint64_t TimesRetired = 0, TimesPossible = 0, TimesCandidate = 0;
  /// The wait's cycles while this was a candidate, and while it was the only
  /// one.
  uint64_t Stall = 0, SoleStall = 0;
  /// The wait's cycles while this was the likeliest candidate.
  uint64_t LikelyStall = 0;
  /// The cycles from the candidate's issue to the start of the wait, and to the
  /// end of the wait if that stalled.
  Distribution Lead, InFlight;
};

struct WaitTally {
  const StaticInstruction *Inst = nullptr;
  /// The cycles of each execution of the wait.
  Distribution Cycles;
  uint64_t TotalCycles = 0;
  /// The cycles of the executions in which the next instructions needed none of
  /// the candidates.
  uint64_t NeedlessCycles = 0;
  std::map<Pc, WaitSource> Sources;

  void merge(const WaitTally &Other);
};

/// An instruction that waited for the result of another.
struct RegisterStall {
  const StaticInstruction *Producer = nullptr, *Consumer = nullptr;
  uint64_t Hits = 0, Cycles = 0;
};

class WaitTracker {
public:
  WaitTracker(CodeModel &Model, TraceFormat Format)
      : Model(Model), MaxEmptyWaitCycles(infoOf(Format).EmptyWaitCycles) {}

  void add(const NewEvents &Added, llvm::ArrayRef<InstInfo> Rows);

  std::map<Pc, WaitTally> Tallies;
  /// This is indexed by the row of the instruction that waited.
  std::vector<RegisterStall> RegisterStalls;

private:
  struct Access {
    int64_t Issue = 0;
    uint32_t Row = 0;
  };
  /// The outstanding accesses. Hardware allows at most 64, but older ones are
  /// kept as far as that is cheap, because rocprofv3 lists them.
  struct Queue {
    static constexpr size_t MaxSize = 1024;
    /// Its size is a power of two.
    std::vector<Access> Ring;
    size_t First = 0, End = 0, Capacity = 0;

    size_t size() const { return End - First; }
    const Access &at(size_t Position) const {
      return Ring[Position & (Capacity - 1)];
    }
    void push(Access Issued) {
      if (LLVM_UNLIKELY(size() == Capacity))
        makeRoom();
      Ring[End++ & (Capacity - 1)] = Issued;
    }
    void makeRoom();
  };
  struct Counter {
    Queue InOrder, OutOfOrder;
  };
  using WaveCounters = std::array<Counter, WaitCounterCount>;
  struct WaitRow {
    WaitTally *Tally = nullptr;
    llvm::SmallDenseMap<uint32_t, WaitSource *, 8> Sources;
  };

  void chargeWait(const WaveEvents &Wave, size_t Index, WaveCounters &Counters,
                  llvm::ArrayRef<InstInfo> Rows);
  void chargeProducer(const WaveEvents &Wave, size_t Index,
                      llvm::ArrayRef<InstInfo> Rows);

  CodeModel &Model;
  /// A wait that finds nothing outstanding takes up to this long.
  const int64_t MaxEmptyWaitCycles;
  /// This is indexed by WaveEvents::Index.
  std::array<WaveCounters, WaveChunk::MaxInFlight> Waves;
  std::vector<std::unique_ptr<WaitRow>> WaitRows;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_WAITTRACKER_H
