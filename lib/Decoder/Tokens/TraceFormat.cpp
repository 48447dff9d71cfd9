//===- TraceFormat.cpp - Which hardware wrote a trace ---------------------===//

#include "Decoder/Tokens/TokenStream.h"
#include <array>

using namespace sqtt;

/// Calls \p Visit with each token of \p Trace, until it returns false.
template <typename Visitor>
static void visitTokens(Bytes Trace, TraceFormat Format, bool HasHeader,
                        Visitor Visit) {
  Anomalies Ignored;
  TokenStream Stream(Format, HasHeader, Ignored);
  Window In{Trace.Data, 0, Trace.Size, true};
  for (Token T; Stream.next(In, T) && Visit(T);) {
  }
}

/// Hardware begins with a time reset, and its timestamp soon follows.
static bool beginsLikeGfx9(Bytes Trace) {
  if (Trace.Size < 2 ||
      (loadUnaligned<uint16_t>(Trace.Data) & 0xF00F) != 0x2000)
    return false;
  unsigned Count = 0;
  bool HasTimestamp = false;
  visitTokens(Trace, TraceFormat::Gfx9, false, [&](const Token &T) {
    HasTimestamp = T.kind() == TokenKind::Timestamp && !isImpossibleOnGfx9(T);
    return !HasTimestamp && ++Count <= 6;
  });
  return HasTimestamp;
}

/// Almost any bytes decode to some tokens, so this counts the tokens that make
/// no sense. In random bytes that is over a third on gfx9, and a fifteenth from
/// gfx10 on.
static bool looksLikeTokens(Bytes Trace, TraceFormat Format) {
  constexpr unsigned MinInvalid = 16, EnoughSound = 256;
  bool IsGfx9 = Format == TraceFormat::Gfx9;
  if (IsGfx9 && beginsLikeGfx9({Trace.Data + 8, Trace.Size - 8}))
    return true;
  unsigned Seen = 0, Invalid = 0;
  visitTokens(Trace, Format, true, [&](const Token &T) {
    Seen += T.Low != 0;
    Invalid += IsGfx9 ? isImpossibleOnGfx9(T) || isUnusedOnGfx9(T)
                      : T.kind() == TokenKind::Unknown;
    return Invalid || Seen < EnoughSound;
  });
  return Invalid < MinInvalid || Invalid * (IsGfx9 ? 5 : 30) < Seen;
}

static TraceIdentity refuse(std::string Problem) {
  return {std::nullopt, true, std::move(Problem)};
}

TraceIdentity sqtt::identifyTrace(Bytes Trace) {
  constexpr TraceFormat ByVersion[] = {TraceFormat::Gfx10, TraceFormat::Gfx10,
                                       TraceFormat::Gfx11, TraceFormat::Gfx12,
                                       TraceFormat::Gfx1250};
  Trace.Size = std::min(Trace.Size, IdentityBytes);
  if (Trace.Size < 8)
    return refuse("not a thread trace: it has only " +
                  std::to_string(Trace.Size) +
                  (Trace.Size == 1 ? " byte" : " bytes"));
  auto Word = loadUnaligned<uint16_t>(Trace.Data);
  unsigned Prefix = Word & 0x7F, Version = Word >> 7 & 0x3F,
           Family = Word >> 13;
  bool IsGfx9 = Version == 0 && (Prefix == 0 || Prefix == 0x11) &&
                Family >= 4 && Family <= 6;
  if (!IsGfx9 && beginsLikeGfx9(Trace))
    return {TraceFormat::Gfx9, false, ""};
  if (!IsGfx9 && Prefix != 0x11)
    return refuse(std::all_of(Trace.Data, Trace.Data + Trace.Size,
                              [](uint8_t Byte) { return Byte == 0; })
                      ? "not a thread trace: it begins with zeros, as a "
                        "buffer does that the GPU never wrote"
                      : "not a thread trace: it has no trace header");
  if (!IsGfx9 && (Version == 0 || Version > std::size(ByVersion)))
    return refuse(
        (Version ? "unknown trace version " + std::to_string(Version)
                 : "unknown gfx9 family " + std::to_string(Family)) +
        "; supported are gfx9 (families 4 to 6), gfx10 (versions 1 and 2), "
        "gfx11 and gfx11.5 (3), gfx12 (4) and gfx1250 (5)");
  TraceFormat Format = IsGfx9 ? TraceFormat::Gfx9 : ByVersion[Version - 1];
  if (!looksLikeTokens(Trace, Format))
    return refuse("not a thread trace: it has a " +
                  std::string(nameOf(Format)) +
                  " header, but the bytes from offset 8 are not tokens");
  return {Format, true, ""};
}

std::optional<uint8_t> sqtt::guessTracedCu(Bytes Trace) {
  constexpr unsigned MessageOp = 15, Decisive = 64;
  // A traced wave's s_endpgm comes just before its end, which names the unit.
  std::array<int64_t, 64> MessageTime;
  MessageTime.fill(-MaxClock);
  std::array<unsigned, 16> Votes = {};
  visitTokens(Trace, TraceFormat::Gfx9, identifyTrace(Trace).HasHeader,
              [&](const Token &T) {
                int64_t &Time =
                    MessageTime[T[Field::Simd] * 16 + T[Field::Slot]];
                if (T.kind() == TokenKind::Inst)
                  Time = T[Field::Op] == MessageOp ? T.Time : -MaxClock;
                return T.kind() != TokenKind::WaveEnd || T.Time - Time > 4 ||
                       ++Votes[T[Field::Cu]] < Decisive;
              });
  auto *Best = std::max_element(Votes.begin(), Votes.end());
  if (*Best == 0)
    return std::nullopt;
  return Best - Votes.begin();
}
