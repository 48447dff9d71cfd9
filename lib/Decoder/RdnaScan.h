//===- RdnaScan.h - Tables for the common tokens from gfx10 on --*- C++ -*-===//
//
// A token's first byte gives its kind, its length and, for the common ones, its
// delta. With these tables the hot loop reads them without a branch.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_RDNASCAN_H
#define SQTT_LIB_DECODER_RDNASCAN_H

#include "Decoder/RdnaWave.h"
#include "Decoder/TokenStream.h"

namespace sqtt {

/// Whether a token only advances the clock, by what its first byte says.
constexpr bool isFiller(TokenKind Kind) {
  return Kind == TokenKind::Nop || Kind == TokenKind::Time ||
         Kind == TokenKind::AluExec || Kind == TokenKind::MemExec;
}

constexpr uint64_t fieldIn(uint64_t Bits, BitRange Range) {
  return Bits >> Range.Shift & Range.mask();
}

constexpr uint8_t cyclesInFirstByte(const TokenSet &Tokens, unsigned Byte) {
  const TokenLayout &Layout = Tokens.at(Byte);
  return rdnaCycles(Tokens.format(), Layout.Kind,
                    fieldIn(Byte, Layout[Field::Delta]),
                    fieldIn(Byte, Layout[Field::Code]));
}

struct RdnaScan {
  static constexpr unsigned FillerBits = 12;
  /// The queues after those of the wave slots. Each has all of a slot's bits.
  static constexpr uint8_t OtherSimdQueue = 63;

  /// The fillers that lie whole in the next FillerBits bits.
  struct Fillers {
    uint8_t Bits = 0, Cycles = 0;
  } Skip[1 << FillerBits];

  struct alignas(8) Step {
    uint8_t Bits = 0, Cycles = 0;
    uint8_t SlotShift = 0, OpMask = 0;
    /// The code of its operation, less the opcode.
    uint16_t Code = 0;
    /// Unless it is an instruction of one wave, the kind of token.
    TokenKind Other = TokenKind::Unknown;
    bool IsInstruction = false;
  } Steps[256];

  uint8_t OpShift = 0;
  /// By the code of an operation: OtherSimdQueue, or 0.
  uint8_t Diversion[rdna::OpCount] = {};

  constexpr explicit RdnaScan(TraceFormat Format) {
    const TokenSet &Tokens = TokenSets[static_cast<size_t>(Format)];
    for (unsigned Byte = 0; Byte < 256; ++Byte)
      Steps[Byte] = stepOf(Tokens, Byte);
    for (unsigned Bits = 0; Bits < std::size(Skip); ++Bits)
      for (Fillers &Own = Skip[Bits];;) {
        const Step &Next = Steps[Bits >> Own.Bits & 0xFF];
        if (!isFiller(Next.Other) || Own.Bits + Next.Bits > int(FillerBits))
          break;
        Own.Cycles += Next.Cycles;
        Own.Bits += Next.Bits;
      }
    OpShift = (*Tokens.find(TokenKind::Inst))[Field::Op].Shift;
    for (unsigned Code = 0; Code < rdna::ValuOp; ++Code)
      if (opcodesOf(Format)[Code & 0xFF].Effect == OpcodeEffect::OtherSimd)
        Diversion[Code] = OtherSimdQueue;
  }

private:
  static constexpr Step stepOf(const TokenSet &Tokens, unsigned Byte) {
    const TokenLayout &Layout = Tokens.at(Byte);
    Step Own;
    Own.Bits = Layout.Bits;
    Own.Cycles = cyclesInFirstByte(Tokens, Byte);
    Own.SlotShift = Layout[Field::Slot].Shift;
    Own.OpMask = Layout[Field::Op].mask() & 0xFF;
    Own.Code = fieldIn(Byte, Layout[Field::TwoPass]) * rdna::TwoPassOp +
               (Layout.Kind == TokenKind::Valu    ? rdna::ValuOp
                : Layout.Kind == TokenKind::Immed ? rdna::ImmedOp
                                                  : 0);
    // On gfx1250 these need more than a table.
    Own.IsInstruction =
        Tokens.format() != TraceFormat::Gfx1250 &&
        (Layout.Kind == TokenKind::Inst || Layout.Kind == TokenKind::Valu ||
         Layout.Kind == TokenKind::Immed);
    Own.Other = Layout.Kind;
    return Own;
  }
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_RDNASCAN_H
