//===- Gfx9Scan.h - Find the common gfx9 tokens, many at a time -*- C++ -*-===//
//
// Over half of all tokens only advance the clock, and nearly all others are
// issues and instruction types. Vector instructions find those two in a block
// of words and add up the clock, so that the rest is never visited.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_GFX9SCAN_H
#define SQTT_LIB_DECODER_GFX9SCAN_H

#include "Decoder/TokenStream.h"

#ifdef __SSE2__
#include <emmintrin.h>

namespace sqtt {

struct Gfx9Block {
  static constexpr unsigned Words = 64, Bytes = 2 * Words;
  static constexpr const TokenSet &Tokens = TokenSets[0];
  static constexpr const TokenLayout &Issue = *Tokens.find(TokenKind::Issue);
  static constexpr const TokenLayout &Inst = *Tokens.find(TokenKind::Inst);
  static constexpr const TokenLayout &Misc = *Tokens.find(TokenKind::Misc);

  /// A bit for each word that begins a token of that kind.
  uint64_t Issues = 0, Insts = 0;
  /// The bits are right below this word, which is not common or is past the
  /// end.
  unsigned Limit = 0;
  /// The sum of the deltas up to and including each word.
  alignas(16) uint16_t Deltas[Words];

  /// \p Data begins with a token, and has `Bytes` bytes.
  explicit Gfx9Block(const uint8_t *Data) {
    auto All = [](unsigned Value) { return _mm_set1_epi16(short(Value)); };
    constexpr unsigned Shift = Misc[Field::Delta].Shift;
    constexpr unsigned KindBits = Misc[Field::Kind].mask()
                                  << Misc[Field::Kind].Shift;
    const __m128i Zero = _mm_setzero_si128();
    __m128i Sum = Zero, PreviousIsIssue = Zero;
    uint64_t Common = 0;
    for (unsigned Word = 0; Word < Words; Word += 16) {
      __m128i IsIssue[2], IsInst[2], IsCommon[2];
      for (unsigned Half = 0; Half < 2; ++Half) {
        unsigned First = Word + 8 * Half;
        __m128i Bits = _mm_loadu_si128(
            reinterpret_cast<const __m128i *>(Data + size_t(2) * First));
        __m128i Type = _mm_and_si128(Bits, All(0xF));
        __m128i LooksIssue = _mm_cmpeq_epi16(Type, All(Issue.Prefix));
        // An issue has two words. If the second looks like a first, the block
        // ends there, so every other word that does is one.
        __m128i IsSecond = _mm_or_si128(_mm_slli_si128(LooksIssue, 2),
                                        _mm_srli_si128(PreviousIsIssue, 14));
        __m128i IsTime =
            _mm_cmpeq_epi16(_mm_and_si128(Bits, All(KindBits | 0xF)), Zero);
        PreviousIsIssue = IsIssue[Half] = LooksIssue;
        IsInst[Half] =
            _mm_andnot_si128(IsSecond, _mm_cmpeq_epi16(Type, All(Inst.Prefix)));
        IsCommon[Half] = _mm_or_si128(_mm_xor_si128(LooksIssue, IsSecond),
                                      _mm_or_si128(IsTime, IsInst[Half]));

        __m128i Width = _mm_or_si128(
            _mm_and_si128(IsTime, All(Misc[Field::Delta].mask())), All(1));
        __m128i Delta = _mm_andnot_si128(
            IsSecond, _mm_and_si128(_mm_srli_epi16(Bits, Shift), Width));
        Delta = _mm_add_epi16(Delta, _mm_slli_si128(Delta, 2));
        Delta = _mm_add_epi16(Delta, _mm_slli_si128(Delta, 4));
        Delta = _mm_add_epi16(Delta, _mm_slli_si128(Delta, 8));
        Delta = _mm_add_epi16(Delta, Sum);
        _mm_store_si128(reinterpret_cast<__m128i *>(Deltas + First), Delta);
        Sum = _mm_shufflehi_epi16(Delta, 0xFF);
        Sum = _mm_unpackhi_epi64(Sum, Sum);
      }
      auto Pack = [&](const __m128i(&Halves)[2]) {
        return uint64_t(
                   _mm_movemask_epi8(_mm_packs_epi16(Halves[0], Halves[1])))
               << Word;
      };
      Issues |= Pack(IsIssue);
      Insts |= Pack(IsInst);
      Common |= Pack(IsCommon);
    }
    // The last word is left, since it may be the first half of an issue.
    Limit = __builtin_ctzll(~Common | uint64_t(1) << (Words - 1));
  }
};

} // namespace sqtt

#endif // __SSE2__

#endif // SQTT_LIB_DECODER_GFX9SCAN_H
