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

/// Calls \p Visit with each instruction record of \p W, which must not be
/// empty, and four times that count from the wave's start: when the record's
/// idle time, its stall and its issue began, and when it ended.
///
/// From gfx10 on, records can overlap, because a long instruction need not hold
/// up the next. The shared cycles go to the later record, so that a wave's
/// records add up to its lifetime.
template <typename Visitor> void forEachSpan(const Wave &W, Visitor Visit) {
  int64_t PreviousEnd = 0;
  const Instruction *Last = &W.Instructions.back();
  for (const Instruction *Record = W.Instructions.data(); Record <= Last;
       ++Record) {
    int64_t End = Record == Last ? W.End - W.Begin
                                 : std::min(Record->end(), Record[1].start());
    int64_t Start = Record->start(), Issued = Start + Record->stall();
    if (Start < PreviousEnd || End < Issued) {
      Start = std::max(Start, PreviousEnd);
      Issued = std::max(Issued, Start);
      End = std::max(End, Issued);
      // This keeps the rare case a branch. Otherwise the compiler computes it
      // for every record.
      asm volatile("");
    }
    Visit(*Record, std::exchange(PreviousEnd, End), Start, Issued, End);
  }
}

/// Adds each record to the Cost that \p CostOf gives for it.
template <typename Chooser> void chargeRecords(const Wave &W, Chooser CostOf) {
  forEachSpan(W, [&](Instruction Record, int64_t IdleStart, int64_t Start,
                     int64_t Issued, int64_t End) {
    CostOf(Record) += {1, uint64_t(End - Issued), uint64_t(Issued - Start),
                       uint64_t(Start - IdleStart)};
  });
}

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_COST_H
