//===- TokenStream.h - Cut tokens, and give each its time -------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_TOKENSTREAM_H
#define SQTT_LIB_DECODER_TOKENSTREAM_H

#include "Decoder/TokenSet.h"
#include "Decoder/Window.h"
#include "sqtt/Decoder/Anomaly.h"
#include <array>

namespace sqtt {

/// No timestamp takes the clock far past this, so that damaged input cannot
/// overflow a time. At 2 GHz it is reached after nine hours.
constexpr int64_t MaxClock = int64_t(1) << 46;

/// The bytes from \p Offset to the end of \p In, and zeros after them.
std::array<uint64_t, 2> lastWords(const Window &In, uint64_t Offset);

/// Reads the token of \p Layout at bit \p Position, unless it ends after \p In.
inline bool cutToken(const Window &In, uint64_t Position,
                     const TokenLayout &Layout, Token &T) {
  if (Position + Layout.Bits > In.End * 8)
    return false;
  std::array<uint64_t, 2> Words =
      In.End - Position / 8 >= 16
          ? loadUnaligned<decltype(Words)>(In.at(Position / 8))
          : lastWords(In, Position / 8);
  unsigned Skip = Position % 8;
  T.Low = Words[0] >> Skip | Words[1] << 1 << (63 - Skip);
  T.High = 0;
  if (Layout.Bits < 64)
    T.Low &= (uint64_t(1) << Layout.Bits) - 1;
  else
    T.High = Words[1] >> Skip & ((uint64_t(1) << (Layout.Bits - 64)) - 1);
  T.Layout = &Layout;
  T.BitOffset = Position;
  return true;
}

/// What the `delta` of a token, or the `code` of gfx1250's short one, adds to
/// the clock from gfx10 on.
constexpr uint64_t rdnaCycles(TraceFormat Format, TokenKind Kind,
                              uint64_t Delta, uint64_t Code) {
  bool Is1250 = Format == TraceFormat::Gfx1250;
  if (Kind == TokenKind::Time)
    return Delta + (Is1250 ? 1 : 4);
  if (Kind == TokenKind::Valu && Is1250)
    return 1 + (Code & (Code < 12 ? 3 : 1));
  return Delta;
}

/// The meanings of a timestamp from gfx10 on.
enum class TimestampUse : uint8_t { Ignored, Advance, Reference };
TimestampUse useOfTimestamp(const Token &T);

/// The plain way to read any token. The engines' fast paths move `Position` and
/// `Clock` over the common tokens themselves.
class TokenStream {
public:
  /// Faults of the clock and of the framing are noted in \p Found.
  TokenStream(TraceFormat Format, bool HasHeader, Anomalies &Found)
      : Set(&TokenSet::of(Format)), HasHeader(HasHeader), Found(Found) {}

  /// Returns false if \p In does not hold all that the next token needs.
  bool next(const Window &In, Token &T) {
    return Set->format() == TraceFormat::Gfx9 ? nextOfGfx9(In, T)
                                              : nextOfRdna(In, T);
  }
  bool nextOfRdna(const Window &In, Token &T);
  /// Notes a last token that is not whole.
  void finish(const Window &In);

  const TokenSet &tokens() const { return *Set; }
  bool hasHeader() const { return HasHeader; }
  /// Whether the next token can be told from its bits alone.
  bool isBetweenTokens() const { return Position != 0 && !MayExtend; }
  /// gfx9: the hardware's counter at time 0, and at the latest time reset.
  std::optional<int64_t> base() const { return Base; }
  uint64_t latestTimestamp() const { return LatestTimestamp; }
  /// Whether the latest reset left the clock earlier than it was.
  bool wentBack() const { return WentBack; }

  /// In bits.
  uint64_t Position = 0;
  int64_t Clock = 0;

private:
  bool nextOfGfx9(const Window &In, Token &T);

  bool resetClock(const Window &In, const Token &Reset);
  bool cutRdnaToken(const Window &In, Token &T);

  const TokenSet *Set;
  bool HasHeader;
  Anomalies &Found;
  bool MayExtend = false, WentBack = false;
  std::optional<int64_t> Base;
  uint64_t LatestTimestamp = 0;
  /// Where the timestamp lies that the latest reset used.
  uint64_t UsedTimestamp = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_TOKENSTREAM_H
