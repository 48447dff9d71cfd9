//===- Cost.h - A wave's cycles, divided among its records ------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_COST_H
#define SQTT_LIB_TRACEANALYSIS_CORE_COST_H

#include "sqtt/Decoder/Code.h"
#include "sqtt/Decoder/Wave.h"
#include <set>
#include <utility>

namespace sqtt {

/// A sum of the cycles of waves. Each cycle of a wave belongs to exactly one
/// instruction record, as issue, stall or idle time.
struct Cost {
  uint64_t Hits = 0;
  uint64_t Issue = 0, Stall = 0, Idle = 0;

  uint64_t cycles() const { return Issue + Stall + Idle; }
  Cost &operator+=(const Cost &Other) {
    Hits += Other.Hits;
    Issue += Other.Issue;
    Stall += Other.Stall;
    Idle += Other.Idle;
    return *this;
  }
};

/// Returns the name of the trace's category. Where the code is known, it tells
/// "matrix", "wait" and "barrier" apart too.
std::string_view categoryName(Category Kind, InstClass Class);
/// Returns every name that categoryName() can give.
std::set<std::string_view> allCategoryNames();

/// The cycles of a wave that belong to one record, counted from the wave's
/// start: when the record's idle time, its stall and its issue began, and when
/// it ended.
struct RecordSpan {
  int64_t IdleStart, Start, Issued, End;

  Cost cost() const {
    return {1, uint64_t(End - Issued), uint64_t(Issued - Start),
            uint64_t(Start - IdleStart)};
  }
};

/// Divides the lifetime of one wave among its records.
///
/// From gfx10 on, records can overlap, because a long instruction need not hold
/// up the next. The shared cycles go to the later record, so that a wave's
/// records add up to its lifetime.
class SpanWalker {
public:
  /// Takes the next record, given the start of the one after it.
  RecordSpan next(Instruction Record, int64_t NextStart) {
    return until(Record, std::min(Record.end(), NextStart));
  }
  /// Takes the wave's last record, which lasts as long as the wave does.
  RecordSpan last(Instruction Record, int64_t Lifetime) {
    return until(Record, Lifetime);
  }

  /// Calls \p Visit with each record of the wave's next chunk, and its span.
  template <typename Visitor> void walk(const WaveChunk &Chunk, Visitor Visit) {
    if (Chunk.Instructions.empty())
      return;
    // A copy can stay in a register.
    SpanWalker Walker = Chunk.isFirst() ? SpanWalker() : *this;
    const Instruction *Last = &Chunk.Instructions.back();
    for (const Instruction *Record = Chunk.Instructions.data(); Record != Last;
         ++Record)
      Visit(*Record, Walker.next(*Record, Record[1].start()));
    Visit(*Last, Chunk.IsLast ? Walker.last(*Last, Chunk.NextStart)
                              : Walker.next(*Last, Chunk.NextStart));
    *this = Walker;
  }
  /// Returns the cycles that a last chunk without records adds to the issue of
  /// the record before it.
  uint64_t remainder(const WaveChunk &Chunk) const {
    return std::max<int64_t>(Chunk.NextStart - PreviousEnd, 0);
  }

  /// The end of the latest record.
  int64_t PreviousEnd = 0;

private:
  RecordSpan until(Instruction Record, int64_t End) {
    int64_t Start = Record.start(), Issued = Start + Record.stall();
    if (__builtin_expect(Start < PreviousEnd || End < Issued, 0)) {
      Start = std::max(Start, PreviousEnd);
      Issued = std::max(Issued, Start);
      End = std::max(End, Issued);
      // This keeps the rare case a branch. Otherwise the compiler computes it
      // for every record.
      asm volatile("");
    }
    return {std::exchange(PreviousEnd, End), Start, Issued, End};
  }
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_COST_H
