//===- WaitTracker.h - What each wait waited for ----------------*- C++ -*-===//
//
// A counter's instructions finish in order, except scalar and flat ones. A wait
// is for the last that it retires in each of its counters, and for any that are
// out of order. All of those are its candidates.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_WAITTRACKER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_WAITTRACKER_H

#include "TraceAnalysis/Core/Distribution.h"
#include "TraceAnalysis/Stalls/IssueEvent.h"

namespace sqtt {

/// A memory instruction, as one wait meets it.
struct WaitSource {
  const StaticInstruction *Code = nullptr;
  /// Whether the instructions after the wait need it.
  bool IsNeeded = true;
  /// How often the wait retired it, was perhaps waiting for it without retiring
  /// it for certain, and had it for a candidate.
  uint64_t Retired = 0, Possible = 0, Candidate = 0;
  /// The wait's cycles while it was a candidate, and while it was the only one.
  uint64_t Stall = 0, SoleStall = 0;
  /// And while it was the likeliest.
  uint64_t LikelyStall = 0;
  /// While it was a candidate: from its issue to the wait's start, and, if the
  /// wait stalled, to its end.
  Distribution Lead, InFlight;
};

struct WaitTally {
  const StaticInstruction *Code = nullptr;
  /// Of each execution.
  Distribution Cycles;
  uint64_t Total = 0;
  /// The cycles of executions none of whose candidates the next instructions
  /// need.
  uint64_t Needless = 0;
  std::map<Pc, WaitSource> Sources;

  void merge(const WaitTally &More);
};

/// An instruction that waited for the result of another.
struct RegisterStall {
  const StaticInstruction *Producer = nullptr, *Consumer = nullptr;
  uint64_t Hits = 0, Cycles = 0;
};

class WaitTracker {
public:
  WaitTracker(CodeModel &Model, TraceFormat Format)
      : Model(Model), Turn(Format == TraceFormat::Gfx9 ? 4 : 3) {}

  void add(const WaveEvents &Wave, llvm::ArrayRef<InstInfo> Rows);

  std::map<Pc, WaitTally> Tallies;
  /// By the consumer's row.
  std::vector<RegisterStall> Registers;

private:
  struct Access {
    int64_t Issue = 0;
    uint32_t Row = 0;
  };
  /// Hardware lets at most 64 be outstanding. Older ones are kept, as far as is
  /// cheap, because rocprofv3 lists them.
  struct Queue {
    static constexpr size_t Capacity = 1024;
    Access Ring[Capacity];
    size_t First = 0, End = 0;

    size_t size() const { return End - First; }
    void push(Access Own) {
      if (First == End)
        First = End = 0;
      First += size() == Capacity;
      Ring[End++ % Capacity] = Own;
    }
  };
  struct Counter {
    Queue InOrder, OutOfOrder;
  };
  struct WaitRow {
    WaitTally *Tally = nullptr;
    llvm::SmallDenseMap<uint32_t, WaitSource *, 8> Sources;
  };

  void wait(const WaveEvents &Wave, size_t Index,
            llvm::ArrayRef<InstInfo> Rows);
  void chargeProducer(const WaveEvents &Wave, size_t Index,
                      llvm::ArrayRef<InstInfo> Rows);

  CodeModel &Model;
  /// A wait that finds nothing outstanding takes up to this long.
  const int64_t Turn;
  Counter Counters[static_cast<size_t>(WaitCounter::Lds) + 1];
  std::vector<std::unique_ptr<WaitRow>> ByRow;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_WAITTRACKER_H
