//===- Cost.h - Whose cycles a wave's life is made of -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_COST_H
#define SQTT_LIB_TRACEANALYSIS_CORE_COST_H

#include "sqtt/Decoder/Code.h"
#include "sqtt/Decoder/Wave.h"
#include <utility>

namespace sqtt {

/// Cycles of waves' lives, added up. Each cycle of a wave is in exactly one of
/// issue, stall and idle of exactly one record.
struct Cost {
  uint64_t Hits = 0;
  uint64_t Issue = 0, Stall = 0, Idle = 0;

  uint64_t cycles() const { return Issue + Stall + Idle; }
  Cost &operator+=(const Cost &More) {
    Hits += More.Hits;
    Issue += More.Issue;
    Stall += More.Stall;
    Idle += More.Idle;
    return *this;
  }
};

/// The trace's category, or with code also "matrix", "wait" and "barrier".
std::string_view categoryName(Category Kind, InstClass Class);

/// Calls \p Visit with each record of \p W, which must have one, and with when
/// its idling, its stall and its issue began, and when it ended. From gfx10 on,
/// records overlap: a long instruction need not hold up the next. Such cycles
/// go to the later one, so that a wave's records add up to its life.
template <typename Visitor> void forEachSpan(const Wave &W, Visitor Visit) {
  int64_t Done = 0;
  const Instruction *Last = &W.Instructions.back();
  for (const Instruction *Record = W.Instructions.data(); Record <= Last;
       ++Record) {
    int64_t End = Record == Last ? W.End - W.Begin
                                 : std::min(Record->end(), Record[1].start());
    int64_t Start = Record->start(), Issued = Start + Record->stall();
    if (Start < Done || End < Issued) {
      Start = std::max(Start, Done);
      Issued = std::max(Issued, Start);
      End = std::max(End, Issued);
      // Without this the compiler takes the rare way for every record.
      asm volatile("");
    }
    Visit(*Record, std::exchange(Done, End), Start, Issued, End);
  }
}

/// Adds each record to the Cost that \p CostOf gives for it.
template <typename Chooser> void chargeRecords(const Wave &W, Chooser CostOf) {
  forEachSpan(W, [&](Instruction Record, int64_t Before, int64_t Start,
                     int64_t Issued, int64_t End) {
    CostOf(Record) += {1, uint64_t(End - Issued), uint64_t(Issued - Start),
                       uint64_t(Start - Before)};
  });
}

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_COST_H
