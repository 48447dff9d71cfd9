//===- Gfx9Phase.cpp - When each SIMD of a gfx9 unit has its turn ---------===//

#include "Decoder/Gfx9/Gfx9Phase.h"
#include "Decoder/Tokens/Opcodes.h"

using namespace sqtt;

void Gfx9Phase::observeIssue(const Token &T) {
  for (unsigned Slot = 0; Slot < Gfx9Slots; ++Slot)
    if (Issues &Pending = Waiting[T[Field::Simd]][Slot];
        IssueCode(T[issueField(Slot)]) == IssueCode::Inst &&
        Pending.Count < std::size(Pending.Times))
      Pending.Times[Pending.Count++] = T.Time;
}

// A token cannot come early, and most come just on time.
void Gfx9Phase::observeType(const Token &T, unsigned Turn) {
  Issues &Pending = Waiting[T[Field::Simd]][T[Field::Slot]];
  if (Pending.Count == 0)
    return;
  int64_t Delay = T.Time - Pending.Times[0];
  std::copy(Pending.Times + 1, Pending.Times + Pending.Count--, Pending.Times);
  ++Seen;
  const OpcodeInfo &Info = opcodesOf(TraceFormat::Gfx9)[T[Field::Op]];
  if (Info.Effect != OpcodeEffect::Plain)
    return;
  Best = 0;
  for (unsigned K = 0; K < 4; ++K) {
    Early[K] += Delay < tokenDelay(K + Turn, Info.Cycles);
    OnTime[K] += Delay == tokenDelay(K + Turn, Info.Cycles);
    if (Early[K] != Early[Best] ? Early[K] < Early[Best]
                                : OnTime[K] > OnTime[Best])
      Best = K;
  }
}

// The distance is fixed, so that the result does not depend on where chunks
// end.
bool Gfx9Phase::lookAhead(const Window &In, const TokenStream &Stream) {
  constexpr uint64_t Distance = 32768;
  uint64_t Offset = Stream.Position / 8;
  if (Offset >= In.End ||
      Stream.tokens().at(*In.at(Offset)).Kind != TokenKind::Issue)
    return true;
  if (Offset + Distance > In.End && !In.IsLast)
    return false;
  Window Near{In.Data, In.Begin, std::min(In.End, Offset + Distance), true};
  Anomalies Ignored;
  TokenStream Ahead = Stream.fork(Ignored);
  for (Token T; !isFitted() && Ahead.next(Near, T);) {
    if (T.kind() == TokenKind::Issue)
      observeIssue(T);
    if (T.kind() == TokenKind::Inst)
      observeType(T, turnOfSimd0(Ahead) + T[Field::Simd]);
  }
  FittedUpTo = Ahead.Position;
  return true;
}
