//===- TokenStream.cpp - Cut tokens, and give each its time ---------------===//

#include "Decoder/Tokens/TokenStream.h"

using namespace sqtt;

/// Hardware writes buffers in blocks of this size.
constexpr uint64_t BlockBytes = 32;

/// Reads the token of \p Layout at bit \p Position, unless it ends after \p In.
static bool cutToken(const Window &In, uint64_t Position,
                     const TokenLayout &Layout, Token &T) {
  if (Position + Layout.Bits > In.End * 8)
    return false;
  uint64_t Words[2] = {}, Offset = Position / 8;
  if (In.End - Offset >= sizeof Words)
    std::memcpy(Words, In.at(Offset), sizeof Words);
  else
    std::memcpy(Words, In.at(Offset), In.End - Offset);
  T = makeToken(Layout, Position, Words[0], Words[1]);
  return true;
}

static bool isTimeReset(const Token &T) {
  return T.kind() == TokenKind::Misc &&
         static_cast<MiscKind>(T[Field::Kind]) == MiscKind::TimeReset;
}

static bool cutGfx9Token(const Window &In, uint64_t Position, Token &T) {
  return Position / 8 < In.End &&
         cutToken(In, Position,
                  TokenSet::of(TraceFormat::Gfx9).at(*In.at(Position / 8)), T);
}

// A timestamp comes a few tokens after its reset, but gives the time of the
// reset, so it has to be read ahead.
bool TokenStream::resetClock(const Window &In, const Token &Reset) {
  constexpr unsigned MaxTokensBetween = 256;
  int64_t Reached = Clock + 4 * static_cast<int64_t>(Reset[Field::Delta]);
  uint64_t Ahead = Position + Reset.Layout->Bits;
  Token T;
  for (unsigned Count = 0;; ++Count, Ahead += T.Layout->Bits) {
    if (!cutGfx9Token(In, Ahead, T)) {
      if (In.IsLast)
        Clock = Reached;
      return In.IsLast;
    }
    if (T.kind() == TokenKind::Timestamp)
      break;
    if (isTimeReset(T) || Count == MaxTokensBetween) {
      Clock = Reached;
      Faults->note(Anomaly::UnpairedTimestamp, Reset.offset(), Clock);
      return true;
    }
  }
  UsedTimestamp = Ahead;
  LatestTimestamp = T[Field::Value];
  auto Value = static_cast<int64_t>(LatestTimestamp);
  if (!Base)
    Base = Value - Reached + 4;
  int64_t Stamped = Value - *Base;
  Clock = Stamped > 0 && Stamped <= MaxClock ? Stamped & ~int64_t(3) : Reached;
  // Rounding, and the first reset, move the clock back by a little.
  if (Stamped + 8 < Reached || Stamped > MaxClock)
    Faults->note(Anomaly::ImpossibleTime, T.offset(), Reached);
  return true;
}

bool TokenStream::nextOfGfx9(const Window &In, Token &T) {
  if (Position == 0 && HasHeader) {
    if (!cutToken(In, 0, *Set->find(TokenKind::Header), T))
      return false;
  } else if (!cutGfx9Token(In, Position, T)) {
    return false;
  }
  if (isTimeReset(T)) {
    int64_t Before = Clock;
    if (!resetClock(In, T))
      return false;
    WentBack = Clock < Before;
  } else if (T.kind() != TokenKind::Timestamp || Position != UsedTimestamp) {
    Clock += 4 * static_cast<int64_t>(T[Field::Delta]);
    // Graphics drivers, which write no header, may ask for more timestamps.
    if (T.kind() == TokenKind::Timestamp && HasHeader)
      Faults->note(Anomaly::UnpairedTimestamp, T.offset(), Clock);
  }
  T.Time = Clock;
  Position += T.Layout->Bits;
  return true;
}

bool TokenStream::cutRdnaToken(const Window &In, Token &T) {
  uint64_t Offset = Position / 8;
  bool HasTwoBytes = Offset + 1 < In.End;
  if (Offset >= In.End || (!HasTwoBytes && !In.IsLast))
    return false;
  unsigned First =
      (HasTwoBytes ? loadUnaligned<uint16_t>(In.at(Offset)) : *In.at(Offset)) >>
      Position % 8;
  // Nothing distinguishes an extension byte of a wave start from a token whose
  // first bit is set. This follows AMD's decoder; no real trace has settled it.
  return cutToken(In, Position,
                  MayExtend && First & 1 ? *Set->find(TokenKind::Extension)
                                         : Set->at(First),
                  T);
}

void TokenStream::finish(const Window &In) {
  if (Position == In.End * 8)
    return;
  bool SoftwareHeader = HasHeader && Set->format() == TraceFormat::Gfx9;
  bool IsWhole = (In.End - (SoftwareHeader ? 8 : 0)) % BlockBytes == 0;
  Faults->note(IsWhole ? Anomaly::CutToken : Anomaly::Truncated, Position / 8,
               Clock);
}
