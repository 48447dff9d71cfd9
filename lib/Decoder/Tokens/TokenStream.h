//===- TokenStream.h - Cut tokens, and give each its time -------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_TOKENS_TOKENSTREAM_H
#define SQTT_LIB_DECODER_TOKENS_TOKENSTREAM_H

#include "Decoder/Hot.h"
#include "Decoder/Tokens/TokenSet.h"
#include "Decoder/Tokens/Window.h"
#include "sqtt/Decoder/Anomaly.h"

namespace sqtt {

/// No timestamp takes the clock far past this, so that damaged input cannot
/// overflow a time. At 2 GHz it is reached after nine hours.
constexpr int64_t MaxClock = int64_t(1) << 46;

/// Makes the token that begins at bit \p Position of the trace. \p First and
/// \p Second are the two words from the byte that holds that bit.
inline Token makeToken(const TokenLayout &Layout, uint64_t Position,
                       uint64_t First, uint64_t Second) {
  unsigned Skip = Position % 8;
  Token T{&Layout, First >> Skip | Second << 1 << (63 - Skip), 0, 0, Position};
  if (Layout.Bits <= 64)
    T.Low &= ~uint64_t(0) >> (64 - Layout.Bits);
  else
    T.High = Second >> Skip & ((uint64_t(1) << (Layout.Bits - 64)) - 1);
  return T;
}

/// Returns the cycles that a token adds to the clock from gfx10 on, given its
/// `delta`, or the `code` of gfx1250's one-byte token.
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
inline TimestampUse useOfTimestamp(const Token &T) {
  if (T.Layout->has(Field::Type))
    return T[Field::Type] == 1   ? TimestampUse::Advance
           : T[Field::Type] == 2 ? TimestampUse::Reference
                                 : TimestampUse::Ignored;
  if (!T[Field::Realtime])
    return TimestampUse::Advance;
  return T[Field::Lost] ? TimestampUse::Ignored : TimestampUse::Reference;
}

/// Reads any token, one at a time. The engines' fast paths read the common
/// tokens themselves, and move `Position` and `Clock` past them.
class TokenStream {
public:
  /// Faults of the clock and of the framing are noted in \p Faults.
  TokenStream(TraceFormat Format, bool HasHeader, Anomalies &Faults)
      : Set(&TokenSet::of(Format)), HasHeader(HasHeader), Faults(&Faults) {}

  /// Returns a copy for looking ahead, which notes its faults in \p Ignored.
  TokenStream fork(Anomalies &Ignored) const {
    TokenStream Copy = *this;
    Copy.Faults = &Ignored;
    return Copy;
  }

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
  /// On gfx9, these return the hardware's counter at time 0, and at the latest
  /// time reset.
  std::optional<int64_t> base() const { return Base; }
  uint64_t latestTimestamp() const { return LatestTimestamp; }
  /// Whether the latest reset left the clock earlier than it was.
  bool wentBack() const { return WentBack; }

  /// The offset of the next token, in bits.
  uint64_t Position = 0;
  int64_t Clock = 0;

private:
  bool nextOfGfx9(const Window &In, Token &T);

  bool resetClock(const Window &In, const Token &Reset);
  bool cutRdnaToken(const Window &In, Token &T);

  const TokenSet *Set;
  bool HasHeader;
  Anomalies *Faults;
  bool MayExtend = false, WentBack = false;
  std::optional<int64_t> Base;
  uint64_t LatestTimestamp = 0;
  /// The position of the timestamp that the latest reset used.
  uint64_t UsedTimestamp = 0;
};

SQTT_INLINE bool TokenStream::nextOfRdna(const Window &In, Token &T) {
  if (uint64_t Offset = Position / 8; Offset + 16 <= In.End && !MayExtend) {
    auto First = loadUnaligned<uint64_t>(In.at(Offset));
    T = makeToken(Set->at(First >> Position % 8), Position, First,
                  loadUnaligned<uint64_t>(In.at(Offset + 8)));
  } else if (cutRdnaToken(In, T)) {
    MayExtend &= T.kind() == TokenKind::Nop || T.kind() == TokenKind::Extension;
  } else {
    return false;
  }
  Position += T.Layout->Bits;
  uint64_t Cycles = T[Field::Delta];
  switch (T.kind()) {
  case TokenKind::WaveStartExt:
    MayExtend = Set->format() >= TraceFormat::Gfx12;
    break;
  case TokenKind::Header:
    Set = &Set->after(T);
    break;
  case TokenKind::Inst:
    // In gfx1250's second form the delta begins with the prefix's highest bit.
    if (Set->format() == TraceFormat::Gfx1250 && T.Low & 8)
      Cycles = 2 * Cycles + 1;
    break;
  case TokenKind::Time:
  case TokenKind::Valu:
    Cycles = rdnaCycles(Set->format(), T.kind(), Cycles, T[Field::Code]);
    break;
  case TokenKind::Timestamp:
    if (useOfTimestamp(T) != TimestampUse::Advance)
      break;
    // Half a minute without a single token is damage.
    if (T[Field::Value] >> 36 || Clock > MaxClock)
      Faults->note(Anomaly::ImpossibleTime, T.offset(), Clock);
    else
      Cycles = T[Field::Value];
    break;
  default:
    break;
  }
  T.Time = Clock += static_cast<int64_t>(Cycles);
  return true;
}

} // namespace sqtt

#endif // SQTT_LIB_DECODER_TOKENS_TOKENSTREAM_H
