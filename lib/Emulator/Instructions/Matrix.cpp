//===- Matrix.cpp - Products of dense matrices ----------------------------===//
//
// D = A * B + C, for MFMA with one block and for WMMA in a wave of 32. A lane
// holds a piece of one row of A, of one column of B, and of one column of C and
// D. Products are added in double precision and rounded once, so hardware may
// differ in the last bits.
//
//===----------------------------------------------------------------------===//

#include "Emulator/Instructions/Operations.h"
#include "Emulator/Instructions/Statement.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

namespace {
struct ElementType {
  Type Stored;
  /// A bfloat is the high half of a float.
  bool IsBfloat = false;

  Value decode(uint64_t Raw) const {
    return IsBfloat ? Type{32, Type::Float}.decode(Raw << 16)
                    : Stored.decode(Raw);
  }
};

struct Product {
  /// D has Side rows and columns, and each of its cells adds Depth products.
  unsigned Side = 0, Depth = 0;
  ElementType Left, Right, Sum;
  /// On gfx11, each group of 16 lanes has a whole copy of A and of B.
  bool HasCopies = false;
  /// The rows of D are dealt to the groups of lanes in turn, this many at a
  /// time.
  unsigned RowsInTurn = 1;
  bool Saturates = false;
};

/// Indexed by the position of an element in its lane, and then by the lane.
using LaneElements = std::vector<std::array<Value, 64>>;
} // namespace

/// The first \p Count elements that each lane packs in \p Source.
static LaneElements readElements(Wave &W, const AsmOperand &Source,
                                 ElementType Format, unsigned Count) {
  unsigned Bits = Format.Stored.Bits;
  LaneElements Result(Count);
  Lanes Words;
  for (unsigned Index = 0; Index < Count; ++Index) {
    W.read(Source.Kind == AsmOperand::Vector
               ? Source.slice(Index * Bits / 32, divideCeil(Bits, 32))
               : Source,
           Words, ReadPurpose::Vector, Bits, Format.Stored.Kind == Type::Float);
    for (unsigned Lane = 0; Lane < W.Size; ++Lane)
      Result[Index][Lane] = Format.decode(Words[Lane] >> Index * Bits % 32);
  }
  return Result;
}

static void multiply(Wave &W, const Product &Shape,
                     ArrayRef<AsmOperand> Operands) {
  unsigned Side = Shape.Side, Groups = W.Size / Side;
  unsigned PerLane = Shape.HasCopies ? Shape.Depth : Shape.Depth / Groups;
  LaneElements A = readElements(W, Operands[1], Shape.Left, PerLane),
               B = readElements(W, Operands[2], Shape.Right, PerLane),
               C = readElements(W, Operands[3], Shape.Sum, Side / Groups);
  unsigned Words = Shape.Sum.Stored.Bits / 32, Turn = Shape.RowsInTurn;
  for (unsigned Index = 0; Index < C.size(); ++Index) {
    Lanes Result = {};
    for (unsigned Lane = 0; Lane < W.Size; ++Lane) {
      unsigned Group = Lane / Side, Column = Lane % Side;
      unsigned Row = (Index / Turn * Groups + Group) * Turn + Index % Turn;
      Value Sum = C[Index][Lane];
      for (unsigned K = 0; K < Shape.Depth; ++K) {
        unsigned First = (Shape.HasCopies ? Group : K / PerLane) * Side;
        Value Left = A[K % PerLane][First + Row],
              Right = B[K % PerLane][First + Column];
        Sum.F += Left.F * Right.F;
        Sum.U += Left.U * Right.U;
      }
      if (Shape.Saturates)
        Sum.U = std::clamp<int64_t>(Sum.i(), INT32_MIN, INT32_MAX);
      Result[Lane] = Shape.Sum.Stored.encode(Sum);
    }
    // These instructions take no notice of EXEC.
    W.write(Operands[0].slice(Index * Words, Words), Result, maxUIntN(W.Size));
  }
}

static std::optional<ElementType> parseFactor(StringRef Name) {
  if (Name == "bf16")
    return ElementType{{16, Type::Float}, true};
  if (std::optional<Type> Plain = Type::parse(Name == "iu8" ? "u8" : Name);
      Plain && Plain->Bits >= 8)
    return ElementType{*Plain};
  return std::nullopt;
}

Action sqtt::emulator::bindMatrix(Statement &Stmt, const Gpu &Chip) {
  // Such as v_mfma_f32_16x16x16_f16. Other forms have more parts.
  SmallVector<StringRef, 5> Fields(split(Stmt.Mnemonic, '_'));
  if (Fields.size() != 5 || (Fields[1] != "mfma" && Fields[1] != "wmma") ||
      Stmt.Operands.size() != 4)
    return nullptr;
  std::optional<Type> Sum = Type::parse(Fields[2]);
  std::optional<ElementType> Factor = parseFactor(Fields[4]);
  Product Shape;
  if (!Sum || Sum->Bits < 32 || !Factor ||
      !to_integer(Fields[3].split('x').first, Shape.Side, 10) ||
      !to_integer(Fields[3].rsplit('x').second, Shape.Depth, 10))
    return nullptr;
  Shape.Left = Shape.Right = *Factor;
  Shape.Sum = {*Sum};
  if (Fields[4] == "iu8") {
    Shape.Saturates = Stmt.take("clamp").has_value();
    unsigned Signs = Stmt.takeBits("neg_lo");
    Shape.Left.Stored.Kind = Signs & 1 ? Type::Signed : Type::Unsigned;
    Shape.Right.Stored.Kind = Signs & 2 ? Type::Signed : Type::Unsigned;
  }
  Shape.HasCopies = Chip.Gen == Generation::Gfx11;
  if (Chip.Gen == Generation::Gfx12)
    Shape.RowsInTurn = 8;
  else if (Chip.Gen == Generation::Gfx9 && Sum->Bits == 32)
    Shape.RowsInTurn = 4;

  // WMMA in a wave of 64 has half as many registers, in another order.
  if (Stmt.Operands[0].Count * 32 * Chip.defaultWaveSize() !=
      Shape.Side * Shape.Side * Sum->Bits)
    return nullptr;
  return [Shape, Operands = Stmt.Operands](Wave &W) {
    multiply(W, Shape, Operands);
  };
}
