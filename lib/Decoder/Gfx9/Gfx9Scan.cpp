//===- Gfx9Scan.cpp - Find common gfx9 tokens, many at a time -------------===//

#include "Decoder/Gfx9/Gfx9Scan.h"

#include "Decoder/Hot.h"

using namespace sqtt;

#ifdef __SSE2__
#include <emmintrin.h>

static constexpr const TokenLayout &Issue =
    *TokenSets[0].find(TokenKind::Issue);
static constexpr const TokenLayout &Inst = *TokenSets[0].find(TokenKind::Inst);
static constexpr const TokenLayout &Misc = *TokenSets[0].find(TokenKind::Misc);

/// `Operations` has one part for instruction tokens and two for issues. A
/// token's row within its part is the bits of its first word above the delta.
/// An issue for slots 4 to 7 has their codes in place of those for slots 0 to
/// 3. Any other issue gets the last row.
constexpr unsigned RowShift = 5, PartRows = 1 << (16 - RowShift);
constexpr unsigned LowIssues = PartRows, HighIssues = 2 * PartRows,
                   OtherIssue = 3 * PartRows - 1;

namespace {
struct Operation {
  uint8_t Queue = OpQueues::Refused, Code = 0;
};
} // namespace

constexpr auto Operations = [] {
  std::array<Operation, OtherIssue + 1> Table{};
  for (unsigned Row = 0; Row < PartRows; ++Row) {
    unsigned Word = Row << RowShift, Slot = Inst[Field::Slot].in(Word);
    if (Slot < Gfx9Slots)
      Table[Row] = {uint8_t(Inst[Field::Simd].in(Word) << 4 | Slot),
                    uint8_t(Inst[Field::Op].in(Word))};
  }
  for (unsigned Simd = 0; Simd < 4; ++Simd)
    for (unsigned Slot = 0; Slot < 8; ++Slot)
      for (unsigned Code = 1; Code < 4; ++Code) {
        unsigned Word = Simd << Issue[Field::Simd].Shift |
                        Code << Issue[issueField(Slot % 4)].Shift;
        Table[(Slot < 4 ? LowIssues : HighIssues) + (Word >> RowShift)] = {
            uint8_t(Simd << 4 | Slot), uint8_t(gfx9::FirstIssueOp + Code)};
      }
  return Table;
}();

namespace {
/// Eight words. A comparison sets all the bits of each word for which it holds.
using Lanes = uint16_t __attribute__((vector_size(16)));
} // namespace

static __m128i raw(Lanes Value) { return reinterpret_cast<__m128i>(Value); }
static Lanes lanes(__m128i Value) { return reinterpret_cast<Lanes>(Value); }
static Lanes equal(Lanes Value, uint16_t Other) {
  return reinterpret_cast<Lanes>(Value == Other);
}
template <int Count> static Lanes shiftLanes(Lanes Value) {
  return lanes(_mm_slli_si128(raw(Value), 2 * Count));
}

namespace {
struct Block {
  static constexpr unsigned Words = 64, Bytes = 2 * Words + 2;

  /// \p Data begins with a token, and has `Bytes` bytes.
  explicit Block(const uint8_t *Data);

  /// Returns what the words up to and including \p Word add to the time of an
  /// operation.
  WaveOp elapsed(size_t Word) const {
    return makeOp(int64_t(4) * Deltas[Word], 0);
  }

  /// One bit for each word that begins an issue or an instruction token, and
  /// one for each word that begins an issue.
  uint64_t Tokens = 0, Issues = 0;
  /// The first word that is not a common token, or else the last word. The bits
  /// above are valid only before it.
  unsigned Limit = 0;
  /// The sum of the deltas up to and including each word.
  alignas(16) uint16_t Deltas[Words];
  /// For each token, its row in the table of operations.
  alignas(16) uint16_t Rows[Words];
};
} // namespace

SQTT_INLINE Block::Block(const uint8_t *Data) {
  constexpr uint16_t KindBits = Misc[Field::Kind].mask()
                                << Misc[Field::Kind].Shift;
  constexpr uint16_t WideDelta = Misc[Field::Delta].mask();
  Lanes Sum = {}, PreviousIssues = {};
  uint64_t Common = 0;
  for (unsigned Word = 0; Word < Words; Word += 16) {
    Lanes IsIssue[2], IsToken[2], IsCommon[2];
    for (unsigned Half = 0; Half < 2; ++Half) {
      size_t First = Word + 8 * Half;
      auto Bits = loadUnaligned<Lanes>(Data + 2 * First);
      auto NextWords = loadUnaligned<Lanes>(Data + 2 * First + 2);
      // An issue has two words. If its second word looks like a first, the
      // block ends there, so any other word that looks like a first word is
      // one.
      Lanes LooksLikeIssue = equal(Bits & 0xF, Issue.Prefix);
      Lanes IsSecond = shiftLanes<1>(LooksLikeIssue) |
                       lanes(_mm_srli_si128(raw(PreviousIssues), 14));
      Lanes IsTime = equal(Bits & (KindBits | 0xF), 0),
            IsInst = equal(Bits & 0xF, Inst.Prefix);
      PreviousIssues = IsIssue[Half] = LooksLikeIssue;
      IsToken[Half] = LooksLikeIssue | (IsInst & ~IsSecond);
      IsCommon[Half] = (LooksLikeIssue ^ IsSecond) | IsTime | IsInst;

      Lanes Delta = Bits >> Misc[Field::Delta].Shift &
                    ((IsTime & WideDelta) | 1) & ~IsSecond;
      Delta += shiftLanes<1>(Delta);
      Delta += shiftLanes<2>(Delta);
      Delta += shiftLanes<4>(Delta) + Sum;
      std::memcpy(Deltas + First, &Delta, sizeof Delta);
      __m128i Last = _mm_shufflehi_epi16(raw(Delta), 0xFF);
      Sum = lanes(_mm_unpackhi_epi64(Last, Last));

      Lanes Second = NextWords & LooksLikeIssue, IsHigh = ~equal(Second, 0);
      Lanes Row = (Bits | Second << 8) >> RowShift;
      Row += (LooksLikeIssue & LowIssues) + (IsHigh & (HighIssues - LowIssues));
      Lanes IsOther = IsHigh & ~equal((Bits | Second) >> 8, 0);
      Row = (Row & ~IsOther) | (IsOther & OtherIssue);
      std::memcpy(Rows + First, &Row, sizeof Row);
    }
    auto Pack = [&](const Lanes(&Halves)[2]) {
      return uint64_t(_mm_movemask_epi8(
                 _mm_packs_epi16(raw(Halves[0]), raw(Halves[1]))))
             << Word;
    };
    Issues |= Pack(IsIssue);
    Tokens |= Pack(IsToken);
    Common |= Pack(IsCommon);
  }
  // The last word is left for the next block, since it may be the first half of
  // an issue.
  Limit = __builtin_ctzll(~Common | uint64_t(1) << (Words - 1));
}

/// Enqueues an issue that names several waves, unless it is impossible or would
/// fill a queue.
static bool enqueueSeveral(uint32_t Bits, WaveOp Base, OpQueues &Queues) {
  if (Bits % 16 != Issue.Prefix || Bits & UnusedIssueBits)
    return false;
  const uint32_t Codes = Bits >> Issue[Field::Slot0].Shift,
                 Simd = Issue[Field::Simd].in(Bits);
  const uint32_t Slots = (Codes | Codes >> 1) & 0x55555;
  for (uint32_t Remaining = Slots; Remaining; Remaining &= Remaining - 1)
    if (!Queues.hasRoom(Simd << 4 | __builtin_ctz(Remaining) / 2))
      return false;
  for (uint32_t Remaining = Slots; Remaining; Remaining &= Remaining - 1) {
    unsigned Shift = __builtin_ctz(Remaining);
    Queues.push(Simd << 4 | Shift / 2,
                Base + gfx9::FirstIssueOp + (Codes >> Shift & 3));
  }
  return true;
}

static SQTT_INLINE Gfx9Cursor scanBlocks(Bytes Trace, Gfx9Cursor Cursor,
                                         OpQueues *Queues, bool MayEnqueue) {
  QueueWriter Writer(*Queues);
  auto [Offset, Base] = Cursor;
  for (unsigned Limit = Block::Words - 1;
       Limit == Block::Words - 1 && Offset + Block::Bytes <= Trace.Size;) {
    const uint8_t *Data = Trace.Data + Offset;
    const Block Scanned(Data);
    Limit = Scanned.Limit;
    uint64_t Remaining = Scanned.Tokens & ((uint64_t(1) << Limit) - 1);
    for (; MayEnqueue && Remaining; Remaining &= Remaining - 1) {
      size_t Word = __builtin_ctzll(Remaining);
      const Operation &Decoded = Operations[Scanned.Rows[Word]];
      WaveOp Op = Base + Scanned.elapsed(Word);
      if (!Writer.tryPush(Decoded.Queue, Op + Decoded.Code) &&
          !enqueueSeveral(loadUnaligned<uint32_t>(Data + 2 * Word), Op,
                          *Queues))
        break;
    }
    if (Remaining)
      Limit = __builtin_ctzll(Remaining);
    if (Limit == 0)
      break;
    Base += Scanned.elapsed(Limit - 1);
    Offset += uint64_t(2) * (Limit + (Scanned.Issues >> (Limit - 1) & 1));
  }
  return {Offset, Base};
}

void sqtt::scanGfx9(Bytes Trace, Gfx9Cursor &Cursor, OpQueues &Queues,
                    bool MayEnqueue) {
  Cursor = runHot<scanBlocks>(Trace, Cursor, &Queues, MayEnqueue);
}

#else
void sqtt::scanGfx9(Bytes, Gfx9Cursor &, OpQueues &, bool) {}
#endif // __SSE2__
