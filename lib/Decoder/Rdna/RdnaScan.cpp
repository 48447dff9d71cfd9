//===- RdnaScan.cpp - Read the common tokens from gfx10 on ----------------===//

#include "Decoder/Rdna/RdnaScan.h"
#include "Decoder/Hot.h"
#include "Decoder/Tokens/TokenStream.h"

using namespace sqtt;

static constexpr bool isFiller(TokenKind Kind) {
  return Kind == TokenKind::Nop || Kind == TokenKind::Time ||
         Kind == TokenKind::AluExec || Kind == TokenKind::MemExec;
}

void RdnaScan::addSteps(const TokenSet &Tokens) {
  const TraceFormat Format = Tokens.format();
  for (unsigned Byte = 0; Byte < 256; ++Byte) {
    const TokenLayout &Layout = Tokens.at(Byte);
    TokenKind Kind = Layout.Kind;
    Step Own;
    Own.Op = makeOp(rdnaCycles(Format, Kind, Layout[Field::Delta].in(Byte),
                               Layout[Field::Code].in(Byte)),
                    0);
    Own.Bits = Layout.Bits;
    if (isFiller(Kind))
      Own.What = Use::Filler;
    // The length of gfx10's ready token depends on the header.
    if (Kind == TokenKind::WaveReady && Format != TraceFormat::Gfx10)
      Own.What = Use::Ready;
    // On gfx1250 instruction tokens need more than a table.
    if (Format != TraceFormat::Gfx1250 &&
        (Kind == TokenKind::Inst || Kind == TokenKind::Valu ||
         Kind == TokenKind::Immed)) {
      Own.What = Use::Instruction;
      Own.OpMask = Layout[Field::Op].mask();
      Own.Op += Layout[Field::TwoPass].in(Byte)*rdna::TwoPassOp +
                (Kind == TokenKind::Valu    ? rdna::ValuOp
                 : Kind == TokenKind::Immed ? rdna::ImmedOp
                                            : 0);
    }
    for (unsigned Bits = Byte; Bits <= StepMask; Bits += 256) {
      Own.Slot = Layout[Field::Slot].in(Bits);
      Steps[Bits] = Own;
    }
  }
}

// The first four bits of a filler or an instruction token give its length. So
// the fillers are passed only as far as four bits of the next token are still
// in sight.
void RdnaScan::addLeads() {
  constexpr unsigned FillerBits = 12;
  for (unsigned Bits = 0; Bits < 1 << FillerBits; ++Bits) {
    Lead Own;
    for (Step Next = Steps[Bits];
         Next.What == Use::Filler && Own.Bits + Next.Bits <= int(FillerBits);
         Next = Steps[Bits >> Own.Bits]) {
      Own.Cycles += timeOf(Next.Op);
      Own.Bits += Next.Bits;
    }
    for (unsigned All = Bits; All <= LeadMask; All += 1 << FillerBits) {
      TotalBits[All] = Own.Bits + Steps[All >> Own.Bits & 0xF].Bits;
    }
    Leads[Bits] = Own;
  }
}

RdnaScan::RdnaScan(TraceFormat Format) {
  const TokenSet &Tokens = TokenSet::of(Format);
  addSteps(Tokens);
  addLeads();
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
                                      const uint8_t *Last, RdnaCursor At,
                                      OpQueues *Queues) {
  constexpr BitRange ReadyMask =
      (*TokenSets[2].find(TokenKind::WaveReady))[Field::Mask];

  const auto &[Leads, TotalBits, Steps, ReadyLag, OpShift, Diversion] = *Tables;
  auto Position = static_cast<int64_t>(At.Position);
  auto Load = [Last](int64_t Bit) {
    return loadUnaligned<uint64_t>(Last + (Bit >> 3)) >> (Bit & 7);
  };
  WaveOp Clock = At.Clock;
  Dealer Hand(*Queues);
  // `Ahead` has the next 16 bits sooner than a load from the new position
  // could.
  for (uint64_t Ahead = Load(Position); Position < 0;) {
    const uint64_t Bits = Load(Position);
    const Lead &Skipped = Leads[Ahead & FillerMask];
    Clock += makeOp(Skipped.Cycles, 0);
    const uint64_t Own = Bits >> Skipped.Bits;
    const Step &Kind = Steps[Own & StepMask];
    if (__builtin_expect(Kind.What == Use::Instruction, 1)) {
      uint64_t Opcode = Own >> OpShift & Kind.OpMask;
      WaveOp Op = Clock + Kind.Op + Opcode;
      if (Hand.tryPush(Kind.Slot | Diversion[Opcode], Op)) {
        unsigned Total = TotalBits[Ahead & LeadMask];
        Clock = Op & ~WaveOp(0xFFFF);
        Position += Total;
        Ahead = Bits >> Total;
        continue;
      }
    }
    Position += Skipped.Bits;
    unsigned Length = Kind.Bits;
    if (Kind.What == Use::Ready) {
      uint64_t Mask = ReadyMask.in(Own);
      if (Mask == 0 || (Mask & (Mask - 1)) || Clock == 0 ||
          !Hand.tryPush(__builtin_ctzll(Mask),
                        Clock + Kind.Op - ReadyLag + rdna::ReadyOp))
        break;
      if (ReadyLag) {
        Hand.flush();
        Queues->sortNewest(__builtin_ctzll(Mask));
      }
    } else if (Kind.What != Use::Filler) {
      break;
    } else if (Own % 256 != 0) {
      const Lead &More = Leads[Own & FillerMask];
      Clock += makeOp(More.Cycles, 0) - Kind.Op;
      Length = More.Bits;
    } else {
      // A run of no-ops, in whole bytes.
      Length = __builtin_ctzll(Own | uint64_t(1) << 40) & ~7U;
    }
    Clock += Kind.Op;
    Position += Length;
    Ahead = Length <= 24 ? Own >> Length : Load(Position);
  }
  return {static_cast<uint64_t>(Position), Clock};
}

RdnaCursor RdnaScan::run(const uint8_t *Last, RdnaCursor At,
                         OpQueues &Queues) const {
  return runHot<loop>(this, Last, At, &Queues);
}
