//===- RdnaScan.cpp - Read the common tokens from gfx10 on ----------------===//

#include "Decoder/RdnaScan.h"
#include "Decoder/Hot.h"
#include "Decoder/TokenStream.h"

using namespace sqtt;

static constexpr bool isFiller(TokenKind Kind) {
  return Kind == TokenKind::Nop || Kind == TokenKind::Time ||
         Kind == TokenKind::AluExec || Kind == TokenKind::MemExec;
}

constexpr RdnaScan::RdnaScan(TraceFormat Format) {
  const TokenSet &Tokens = TokenSets[static_cast<size_t>(Format)];
  for (unsigned Byte = 0; Byte < 256; ++Byte) {
    const TokenLayout &Layout = Tokens.at(Byte);
    TokenKind Kind = Layout.Kind;
    Step &Own = Steps[Byte];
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
    if (Format == TraceFormat::Gfx1250 ||
        (Kind != TokenKind::Inst && Kind != TokenKind::Valu &&
         Kind != TokenKind::Immed))
      continue;
    Own.What = Use::Instruction;
    Lengths[Byte % 16] = Layout.Bits;
    Own.SlotShift = Layout[Field::Slot].Shift;
    Own.OpMask = Layout[Field::Op].mask();
    Own.Op += Layout[Field::TwoPass].in(Byte)*rdna::TwoPassOp +
              (Kind == TokenKind::Valu    ? rdna::ValuOp
               : Kind == TokenKind::Immed ? rdna::ImmedOp
                                          : 0);
  }
  for (unsigned Bits = 0; Bits < 1 << LeadBits; ++Bits) {
    Lead &Own = Leads[Bits];
    for (Step Next = Steps[Bits & 0xFF];
         Next.What == Use::Filler && Own.Bits + Next.Bits <= int(LeadBits);
         Next = Steps[Bits >> Own.Bits & 0xFF]) {
      Own.Cycles += timeOf(Next.Op);
      Own.Bits += Next.Bits;
    }
    Own.IsFull = Own.Bits == LeadBits ? 0xFF : 0;
    Own.TotalBits = Own.Bits + Lengths[Bits >> Own.Bits & 0xF];
  }
  ReadyLag = makeOp(rdna::readyLag(Format), 0);
  OpShift = (*Tokens.find(TokenKind::Inst))[Field::Op].Shift;
  for (unsigned Opcode = 0; Opcode < 256; ++Opcode)
    if (opcodesOf(Format)[Opcode].Effect == OpcodeEffect::OtherSimd)
      Diversion[Opcode] = OtherSimdQueue;
}

const RdnaScan &RdnaScan::of(TraceFormat Format) {
  static constexpr RdnaScan Gfx10(TraceFormat::Gfx10),
      Gfx11(TraceFormat::Gfx11);
  static constexpr RdnaScan Gfx12(TraceFormat::Gfx12),
      Gfx1250(TraceFormat::Gfx1250);
  static constexpr const RdnaScan *ByFormat[] = {&Gfx10, &Gfx11, &Gfx12,
                                                 &Gfx1250};
  return *ByFormat[static_cast<size_t>(Format) - 1];
}

/// The position counts up to zero, which is at \p Last.
SQTT_INLINE RdnaCursor RdnaScan::loop(const RdnaScan *Tables,
                                      const uint8_t *Last, RdnaCursor At,
                                      OpQueues *Queues) {
  constexpr BitRange ReadyMask =
      (*TokenSets[2].find(TokenKind::WaveReady))[Field::Mask];
  constexpr uint64_t SlotMask = 31;
  const auto &[Leads, Lengths, Steps, ReadyLag, OpShift, Diversion] = *Tables;
  auto Position = static_cast<int64_t>(At.Position);
  auto Load = [Last](int64_t Bit) {
    return loadUnaligned<uint64_t>(Last + (Bit >> 3)) >> (Bit & 7);
  };
  WaveOp Clock = At.Clock;
  // `Ahead` has the next 16 bits sooner than a load from the new position
  // could.
  for (uint64_t Ahead = Load(Position); Position < 0;) {
    const uint64_t Bits = Load(Position);
    const Lead &Skipped = Leads[Ahead % (1 << LeadBits)];
    Clock += makeOp(Skipped.Cycles, 0);
    const uint64_t Own = Bits >> Skipped.Bits;
    const Step &Kind = Steps[Own & 0xFF];
    if (__builtin_expect(Kind.What == Use::Instruction, 1)) {
      uint64_t Opcode = Own >> OpShift & Kind.OpMask;
      WaveOp Op = Clock + Kind.Op + Opcode;
      if (Queues->tryPush(
              (Own >> Kind.SlotShift & SlotMask) | Diversion[Opcode], Op)) {
        unsigned Total = Skipped.TotalBits +
                         (Lengths[Ahead >> LeadBits & 0xF] & Skipped.IsFull);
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
          !Queues->tryInsert(__builtin_ctzll(Mask),
                             Clock + Kind.Op - ReadyLag + rdna::ReadyOp))
        break;
    } else if (Kind.What != Use::Filler) {
      break;
    } else if (Own % 256 == 0) {
      // A run of no-ops, in whole bytes.
      Length = __builtin_ctzll(Own | uint64_t(1) << 40) & ~7U;
    }
    Clock += Kind.Op;
    Position += Length;
    Ahead = Load(Position);
  }
  return {static_cast<uint64_t>(Position), Clock};
}

void RdnaScan::deal(Bytes Trace, RdnaCursor &At, OpQueues &Queues) const {
  constexpr uint64_t Margin = 16;
  if (At.Position / 8 + Margin >= Trace.Size)
    return;
  uint64_t Last = Trace.Size - Margin;
  At = runHot<loop>(this, Trace.Data + Last,
                    RdnaCursor{At.Position - 8 * Last, At.Clock}, &Queues);
  At.Position += 8 * Last;
}
