//===- RdnaScan.cpp - Read the common tokens from gfx10 on ----------------===//

#include "Decoder/Rdna/RdnaScan.h"
#include "Decoder/Hot.h"
#include "Decoder/Tokens/TokenStream.h"

using namespace sqtt;

static constexpr bool isFiller(TokenKind Kind) {
  return Kind == TokenKind::Nop || Kind == TokenKind::Time ||
         Kind == TokenKind::AluExec || Kind == TokenKind::MemExec;
}

void RdnaScan::addTokenInfos(const TokenSet &Tokens) {
  const TraceFormat Format = Tokens.format();
  for (unsigned Byte = 0; Byte < 256; ++Byte) {
    const TokenLayout &Layout = Tokens.at(Byte);
    TokenKind Kind = Layout.Kind;
    TokenInfo Info;
    Info.Op = makeOp(rdnaCycles(Format, Kind, Layout[Field::Delta].in(Byte),
                                Layout[Field::Code].in(Byte)),
                     0);
    Info.Bits = Layout.Bits;
    if (isFiller(Kind))
      Info.Role = TokenRole::Filler;
    // The length of gfx10's ready token depends on the header.
    if (Kind == TokenKind::WaveReady && Format != TraceFormat::Gfx10)
      Info.Role = TokenRole::Ready;
    // On gfx1250 instruction tokens need more than a table.
    if (Format != TraceFormat::Gfx1250 &&
        (Kind == TokenKind::Inst || Kind == TokenKind::Valu ||
         Kind == TokenKind::Immed)) {
      Info.Role = TokenRole::Instruction;
      Info.OpMask = Layout[Field::Op].mask();
      Info.Op += Layout[Field::TwoPass].in(Byte)*rdna::TwoPassOp +
                 (Kind == TokenKind::Valu    ? rdna::ValuOp
                  : Kind == TokenKind::Immed ? rdna::ImmedOp
                                             : 0);
    }
    for (unsigned Bits = Byte; Bits <= TokenMask; Bits += 256) {
      Info.Slot = Layout[Field::Slot].in(Bits);
      TokenInfos[Bits] = Info;
    }
  }
}

// The first four bits of a filler or an instruction token give its length. So a
// run of fillers ends while four bits of the next token are still in sight.
void RdnaScan::addFillerRuns() {
  constexpr unsigned FillerBits = 12;
  for (unsigned Bits = 0; Bits < 1 << FillerBits; ++Bits) {
    FillerRun Run;
    for (TokenInfo Next = TokenInfos[Bits];
         Next.Role == TokenRole::Filler &&
         Run.Bits + Next.Bits <= int(FillerBits);
         Next = TokenInfos[Bits >> Run.Bits]) {
      Run.Cycles += timeOf(Next.Op);
      Run.Bits += Next.Bits;
    }
    for (unsigned Lookahead = Bits; Lookahead <= LookaheadMask;
         Lookahead += 1 << FillerBits) {
      TotalBits[Lookahead] =
          Run.Bits + TokenInfos[Lookahead >> Run.Bits & 0xF].Bits;
    }
    FillerRuns[Bits] = Run;
  }
}

RdnaScan::RdnaScan(TraceFormat Format) {
  const TokenSet &Tokens = TokenSet::of(Format);
  addTokenInfos(Tokens);
  addFillerRuns();
  ReadyLag = makeOp(rdna::readyLag(Format), 0);
  OpShift = (*Tokens.find(TokenKind::Inst))[Field::Op].Shift;
  for (unsigned Opcode = 0; Opcode < 256; ++Opcode)
    if (opcodesOf(Format)[Opcode].Effect == OpcodeEffect::OtherSimd)
      Diversion[Opcode] = OtherSimdQueue;
}

template <TraceFormat Format> static const RdnaScan &tablesOf() {
  static const RdnaScan Tables(Format);
  return Tables;
}

const RdnaScan &RdnaScan::of(TraceFormat Format) {
  switch (Format) {
  case TraceFormat::Gfx10:
    return tablesOf<TraceFormat::Gfx10>();
  case TraceFormat::Gfx11:
    return tablesOf<TraceFormat::Gfx11>();
  case TraceFormat::Gfx12:
    return tablesOf<TraceFormat::Gfx12>();
  default:
    return tablesOf<TraceFormat::Gfx1250>();
  }
}

SQTT_INLINE RdnaCursor RdnaScan::loop(const RdnaScan *Tables,
                                      const uint8_t *Last, RdnaCursor Cursor,
                                      OpQueues *Queues) {
  constexpr BitRange ReadyMask =
      (*TokenSets[2].find(TokenKind::WaveReady))[Field::Mask];

  const auto &[FillerRuns, TotalBits, TokenInfos, ReadyLag, OpShift,
               Diversion] = *Tables;
  auto Position = static_cast<int64_t>(Cursor.Position);
  auto Load = [Last](int64_t Bit) {
    return loadUnaligned<uint64_t>(Last + (Bit >> 3)) >> (Bit & 7);
  };
  WaveOp Clock = Cursor.Clock;
  QueueWriter Writer(*Queues);
  // `Ahead` supplies the next 16 bits sooner than a load from the new position
  // could.
  for (uint64_t Ahead = Load(Position); Position < 0;) {
    const uint64_t Bits = Load(Position);
    const FillerRun &Skipped = FillerRuns[Ahead & FillerMask];
    Clock += makeOp(Skipped.Cycles, 0);
    const uint64_t TokenBits = Bits >> Skipped.Bits;
    const TokenInfo &Info = TokenInfos[TokenBits & TokenMask];
    if (__builtin_expect(Info.Role == TokenRole::Instruction, 1)) {
      uint64_t Opcode = TokenBits >> OpShift & Info.OpMask;
      WaveOp Op = Clock + Info.Op + Opcode;
      if (Writer.tryPush(Info.Slot | Diversion[Opcode], Op)) {
        unsigned Total = TotalBits[Ahead & LookaheadMask];
        Clock = Op & ~WaveOp(0xFFFF);
        Position += Total;
        Ahead = Bits >> Total;
        continue;
      }
    }
    Position += Skipped.Bits;
    unsigned Length = Info.Bits;
    if (Info.Role == TokenRole::Ready) {
      uint64_t Mask = ReadyMask.in(TokenBits);
      if (Mask == 0 || (Mask & (Mask - 1)) || Clock == 0 ||
          !Writer.tryPush(__builtin_ctzll(Mask),
                          Clock + Info.Op - ReadyLag + rdna::ReadyOp))
        break;
      if (ReadyLag) {
        Writer.flush();
        Queues->sortNewest(__builtin_ctzll(Mask));
      }
    } else if (Info.Role != TokenRole::Filler) {
      break;
    } else if (TokenBits % 256 != 0) {
      const FillerRun &Run = FillerRuns[TokenBits & FillerMask];
      Clock += makeOp(Run.Cycles, 0) - Info.Op;
      Length = Run.Bits;
    } else {
      // A run of no-ops, in whole bytes.
      Length = __builtin_ctzll(TokenBits | uint64_t(1) << 40) & ~7U;
    }
    Clock += Info.Op;
    Position += Length;
    Ahead = Length <= 24 ? TokenBits >> Length : Load(Position);
  }
  return {static_cast<uint64_t>(Position), Clock};
}

RdnaCursor RdnaScan::run(const uint8_t *Last, RdnaCursor Cursor,
                         OpQueues &Queues) const {
  return runHot<loop>(this, Last, Cursor, &Queues);
}
