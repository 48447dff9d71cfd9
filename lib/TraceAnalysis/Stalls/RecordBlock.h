//===- RecordBlock.h - The spans of eight records at once -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_RECORDBLOCK_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_RECORDBLOCK_H

#include "Decoder/Hot.h"
#include "Decoder/Tokens/Window.h"
#include "TraceAnalysis/Stalls/IssueEvent.h"

namespace sqtt {

/// Computes with vector instructions what a SpanWalker would, for records that
/// are close together and do not overlap, as nearly all are.
class RecordBlock {
public:
  static constexpr size_t Size = 8;

  /// Reads `Size` records, and the start of the one after them. Returns false
  /// if they need a SpanWalker. \p PreviousEnd is where the walker stands.
  SQTT_INLINE bool read(const Instruction *Records, int64_t PreviousEnd);
  /// Writes the events, without their tags. \p Origin is the time of
  /// `PreviousEnd`.
  SQTT_INLINE void writeEvents(IssueEvent *Events, int64_t Origin) const;
  /// Writes the members of each record's Cost, in their order.
  SQTT_INLINE void writeCosts(uint32_t (&Costs)[Size][4]) const;

  using Lanes = int32_t __attribute__((vector_size(4 * Size)));
  /// The members of each RecordSpan, counted from `PreviousEnd`.
  Lanes IdleStart, Start, Issued, End;
  /// The same for IssueEvent::Issue.
  Lanes EventIssue;
  /// Each record's Instruction::code() times two, plus one for the second of an
  /// instruction's rows.
  Lanes Rows;

  /// The categories of the second row, and those whose time is all waiting.
  static constexpr int32_t SecondRow = 1 << int(Category::Next) |
                                       1 << int(Category::Immed),
                           Passive = 1 << int(Category::Immed) |
                                     1 << int(Category::Message) |
                                     1 << int(Category::Context);

private:
  using Words = uint32_t __attribute__((vector_size(4 * Size)));
  using Quad = int32_t __attribute__((vector_size(16)));
  using Times = int64_t __attribute__((vector_size(4 * Size)));

  /// Transposes the matrix of four by four in each half of the vectors.
  static SQTT_INLINE void transpose(Lanes (&Matrix)[4]) {
    Lanes Low[2], High[2];
    for (size_t Pair = 0; Pair < 2; ++Pair) {
      const Lanes &A = Matrix[2 * Pair], &B = Matrix[2 * Pair + 1];
      Low[Pair] = __builtin_shufflevector(A, B, 0, 8, 1, 9, 4, 12, 5, 13);
      High[Pair] = __builtin_shufflevector(A, B, 2, 10, 3, 11, 6, 14, 7, 15);
    }
    for (size_t Pair = 0; Pair < 2; ++Pair) {
      const auto &[A, B] = Pair ? High : Low;
      Matrix[2 * Pair] =
          __builtin_shufflevector(A, B, 0, 1, 8, 9, 4, 5, 12, 13);
      Matrix[2 * Pair + 1] =
          __builtin_shufflevector(A, B, 2, 3, 10, 11, 6, 7, 14, 15);
    }
  }
  /// Stores a transposed matrix as `Size` records of 16 bytes.
  static SQTT_INLINE void store(const Lanes (&Matrix)[4], void *Records) {
    for (size_t Index = 0; Index < 4; ++Index) {
      const Lanes &Both = Matrix[Index];
      Quad First = __builtin_shufflevector(Both, Both, 0, 1, 2, 3),
           Second = __builtin_shufflevector(Both, Both, 4, 5, 6, 7);
      std::memcpy(static_cast<char *>(Records) + 16 * Index, &First, 16);
      std::memcpy(static_cast<char *>(Records) + 16 * Index + 64, &Second, 16);
    }
  }
};

bool RecordBlock::read(const Instruction *Records, int64_t PreviousEnd) {
  // A record has 3 bytes of stall, 5 of signed start, 4 of duration, and its
  // tag, whose lowest bits are the category.
  Lanes Fields[4];
  for (size_t Index = 0; Index < 4; ++Index)
    Fields[Index] = __builtin_shufflevector(
        loadUnaligned<Quad>(Records + Index),
        loadUnaligned<Quad>(Records + Index + 4), 0, 1, 2, 3, 4, 5, 6, 7);
  transpose(Fields);
  const Words Low = Words(Fields[0]), High = Words(Fields[1]),
              Duration = Words(Fields[2]), Tag = Words(Fields[3]);

  // Times below this cannot overflow a lane.
  constexpr uint32_t MaxCycles = 1 << 28;
  const int64_t Following = Records[Size].start() - PreviousEnd;
  if (uint64_t(Following) >= MaxCycles)
    return false;
  Words Irregular = ((High - uint32_t(PreviousEnd >> 8)) & -(MaxCycles >> 8)) |
                    (Duration & -MaxCycles) |
                    (Low & uint32_t(Instruction::MaxShortStall + 1));
  const Words Starts = (Low >> 24 | High << 8) - uint32_t(PreviousEnd);
  Start = Lanes(Starts);
  Issued = Lanes(Starts + (Low & Instruction::StallField));
  const Lanes NextStart = __builtin_shufflevector(
                  Start, Lanes{} + int32_t(Following), 1, 2, 3, 4, 5, 6, 7, 8),
              OwnEnd = Lanes(Starts + Duration);
  End = OwnEnd < NextStart ? OwnEnd : NextStart;
  IdleStart =
      __builtin_shufflevector(Lanes{}, End, 0, 8, 9, 10, 11, 12, 13, 14);
  Irregular |= Words((Start < IdleStart) | (End < Issued));

  const Lanes Kind = Lanes(Tag & 0xF);
  Rows = Lanes(Tag >> 12 << 1) | ((Lanes{} + SecondRow) >> Kind & 1);
  EventIssue = ((Lanes{} + Passive) >> Kind & 1) != 0 ? End : Issued;
  const Times Any = Times(Irregular);
  return (Any[0] | Any[1] | Any[2] | Any[3]) == 0;
}

void RecordBlock::writeEvents(IssueEvent *Events, int64_t Origin) const {
  Lanes Fields[4] = {EventIssue, Lanes{}, End - EventIssue, Lanes{}};
  transpose(Fields);
  for (Lanes &Pair : Fields)
    Pair = Lanes(Times(Pair) + Times{Origin, 0, Origin, 0});
  store(Fields, Events);
}

void RecordBlock::writeCosts(uint32_t (&Costs)[Size][4]) const {
  Lanes Fields[4] = {Lanes{} + 1, End - Issued, Issued - Start,
                     Start - IdleStart};
  transpose(Fields);
  store(Fields, Costs);
}

} // namespace sqtt

#endif
