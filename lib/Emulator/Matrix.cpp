//===- Matrix.cpp - Products of dense matrices ----------------------------===//
//
// D = A * B + C, for MFMA with one block and for WMMA in a wave of 32. A lane
// holds a piece of one row of A, of one column of B, and of one column of C and
// D. Products are added in double precision and rounded once, so hardware may
// differ in the last bits.
//
//===----------------------------------------------------------------------===//

#include "Emulator/Operations.h"
#include "Emulator/Wave.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

namespace {
struct Element {
  Type Stored;
  /// It is then the high half of a float.
  bool IsBfloat = false;

  Value decode(uint64_t Raw) const {
    return IsBfloat ? Type{32, Type::Float}.decode(Raw << 16)
                    : Stored.decode(Raw);
  }
};

struct Product {
  /// D has Side rows and columns, and each of its cells adds Depth products.
  unsigned Side = 0, Depth = 0;
  Element Left, Right, Sum;
  /// On gfx11, each group of 16 lanes has a whole copy of A and of B.
  bool HasCopies = false;
  /// So many rows of D lie in one group of lanes before the next group's turn.
  unsigned RowsInTurn = 1;
  bool Saturates = false;
};

using Items = std::vector<std::array<Value, 64>>;
} // namespace

/// The first \p Count elements that each lane packs in \p Source.
static Items readItems(Wave &W, const Operand &Source, Element Kind,
                       unsigned Count) {
  unsigned Bits = Kind.Stored.Bits;
  Items Result(Count);
  Lanes Words;
  for (unsigned Item = 0; Item < Count; ++Item) {
    W.read(Source.Kind == Operand::Vector
               ? Source.part(Item * Bits / 32, divideCeil(Bits, 32))
               : Source,
           Words, Use::Vector, Bits, Kind.Stored.Kind == Type::Float);
    for (unsigned Lane = 0; Lane < W.Size; ++Lane)
      Result[Item][Lane] = Kind.decode(Words[Lane] >> Item * Bits % 32);
  }
  return Result;
}

static void multiply(Wave &W, const Product &Shape, ArrayRef<Operand> Given) {
  unsigned Side = Shape.Side, Groups = W.Size / Side;
  unsigned InLane = Shape.HasCopies ? Shape.Depth : Shape.Depth / Groups;
  Items A = readItems(W, Given[1], Shape.Left, InLane),
        B = readItems(W, Given[2], Shape.Right, InLane),
        C = readItems(W, Given[3], Shape.Sum, Side / Groups);
  unsigned Words = Shape.Sum.Stored.Bits / 32, Turn = Shape.RowsInTurn;
  for (unsigned Item = 0; Item < C.size(); ++Item) {
    Lanes Result = {};
    for (unsigned Lane = 0; Lane < W.Size; ++Lane) {
      unsigned Group = Lane / Side, Column = Lane % Side;
      unsigned Row = (Item / Turn * Groups + Group) * Turn + Item % Turn;
      Value Sum = C[Item][Lane];
      for (unsigned Step = 0; Step < Shape.Depth; ++Step) {
        unsigned First = (Shape.HasCopies ? Group : Step / InLane) * Side;
        Value Left = A[Step % InLane][First + Row],
              Right = B[Step % InLane][First + Column];
        Sum.F += Left.F * Right.F;
        Sum.U += Left.U * Right.U;
      }
      if (Shape.Saturates)
        Sum.U = std::clamp<int64_t>(Sum.i(), INT32_MIN, INT32_MAX);
      Result[Lane] = Shape.Sum.Stored.encode(Sum);
    }
    // These instructions take no notice of EXEC.
    W.write(Given[0].part(Item * Words, Words), Result, maxUIntN(W.Size));
  }
}

static std::optional<Element> parseFactor(StringRef Name) {
  if (Name == "bf16")
    return Element{{16, Type::Float}, true};
  if (std::optional<Type> Plain = Type::parse(Name == "iu8" ? "u8" : Name);
      Plain && Plain->Bits >= 8)
    return Element{*Plain};
  return std::nullopt;
}

Action sqtt::emulator::bindMatrix(Statement &Text, const Gpu &Chip) {
  // Such as v_mfma_f32_16x16x16_f16. Other forms have more parts.
  SmallVector<StringRef, 5> Parts(split(Text.Mnemonic, '_'));
  if (Parts.size() != 5 || (Parts[1] != "mfma" && Parts[1] != "wmma") ||
      Text.Operands.size() != 4)
    return nullptr;
  std::optional<Type> Sum = Type::parse(Parts[2]);
  std::optional<Element> Factor = parseFactor(Parts[4]);
  Product Shape;
  if (!Sum || Sum->Bits < 32 || !Factor ||
      !to_integer(Parts[3].split('x').first, Shape.Side, 10) ||
      !to_integer(Parts[3].rsplit('x').second, Shape.Depth, 10))
    return nullptr;
  Shape.Left = Shape.Right = *Factor;
  Shape.Sum = {*Sum};
  if (Parts[4] == "iu8") {
    Shape.Saturates = Text.take("clamp").has_value();
    unsigned Signs = Text.takeBits("neg_lo");
    Shape.Left.Stored.Kind = Signs & 1 ? Type::Signed : Type::Unsigned;
    Shape.Right.Stored.Kind = Signs & 2 ? Type::Signed : Type::Unsigned;
  }
  Shape.HasCopies = Chip.Gen == Generation::Gfx11;
  if (Chip.Gen == Generation::Gfx12)
    Shape.RowsInTurn = 8;
  else if (Chip.Gen == Generation::Gfx9 && Sum->Bits == 32)
    Shape.RowsInTurn = 4;

  // WMMA in a wave of 64 has half as many registers, in another order.
  if (Text.Operands[0].Count * 32 * Chip.defaultWaveSize() !=
      Shape.Side * Shape.Side * Sum->Bits)
    return nullptr;
  return [Shape, Given = Text.Operands](Wave &W) { multiply(W, Shape, Given); };
}
