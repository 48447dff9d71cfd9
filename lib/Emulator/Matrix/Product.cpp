//===- Product.cpp - Multiplies the matrices in a wave's registers --------===//
//
// The factors are gathered from the lanes into plain matrices of doubles. Their
// products are added in double precision and rounded once, so hardware may
// differ in the last bits. Sums of integers are exact. These instructions take
// no notice of EXEC.
//
//===----------------------------------------------------------------------===//

#include "Emulator/Matrix/Product.h"
#include <cmath>
#include <numeric>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

/// The elements along K that share a scale.
constexpr unsigned ScaleBlock = 32;

/// The bits from \p FirstBit on, in one lane of \p Registers. At least \p Bits
/// of them are valid.
static uint64_t bitsAt(Wave &W, const AsmOperand &Registers, unsigned Lane,
                       unsigned FirstBit, unsigned Bits) {
  unsigned Register = Registers.Register + FirstBit / 32;
  uint64_t Words = W.vector(Register)[Lane];
  if (FirstBit % 32 + Bits > 32)
    Words |= uint64_t(W.vector(Register + 1)[Lane]) << 32;
  return Words >> FirstBit % 32;
}

static double elementAt(Wave &W, const AsmOperand &Registers, const Factor &F,
                        ElementPlace At) {
  unsigned Bits = F.Format.Bits;
  double Number =
      F.Format.decode(bitsAt(W, Registers, At.Lane, At.Slot * Bits, Bits));
  return F.Negates >> At.Slot % 2 & 1 ? -Number : Number;
}

/// Of each four neighbours, a sparse A stores two, and for each of those two
/// bits of the index that say which of the four it is.
static double sparseElementAt(Wave &W, const Product &P, ElementPlace At) {
  double Number = 0;
  for (unsigned Slot : {At.Slot / 4 * 2, At.Slot / 4 * 2 + 1})
    if (bitsAt(W, P.Inst.Index, At.Lane, P.IndexShift + 2 * Slot, 2) % 4 ==
        At.Slot % 4)
      Number += elementAt(W, P.Inst.A, P.A, {At.Lane, Slot});
  return Number;
}

/// The lane whose B stands in for that of \p Lane under `blgp`.
static unsigned patternLane(unsigned Pattern, unsigned Lane) {
  // For each pattern, the 16 lanes that each 16 lanes read.
  constexpr uint8_t Sources[8][4] = {{0, 1, 2, 3}, {0, 1, 0, 1}, {2, 3, 2, 3},
                                     {1, 2, 3, 0}, {0, 0, 0, 0}, {1, 1, 1, 1},
                                     {2, 2, 2, 2}, {3, 3, 3, 3}};
  return Sources[Pattern][Lane / 16] * 16 + Lane % 16;
}

/// The lines of one block of a factor, one after another.
static std::vector<double> gather(Wave &W, const Product &P, MatrixRole Role,
                                  unsigned Block, unsigned Copy) {
  bool IsA = Role == MatrixRole::A;
  const Factor &F = IsA ? P.A : P.B;
  const AsmOperand &Scale = IsA ? P.Inst.ScaleA : P.Inst.ScaleB;
  unsigned Lines = IsA ? P.Inst.M : P.Inst.N;
  if (IsA)
    Block = (Block >> P.BroadcastSize << P.BroadcastSize) + P.BroadcastBlock;
  std::vector<double> Elements;
  Elements.reserve(size_t(Lines) * P.Inst.K);
  for (unsigned Line = 0; Line < Lines; ++Line)
    for (unsigned K = 0; K < P.Inst.K; ++K) {
      ElementPlace At = F.Layout.place(Block, Line, K);
      At.Lane = patternLane(IsA ? 0 : P.LanePattern, At.Lane + Copy * Lines);
      double Number = IsA && P.Inst.isSparse()
                          ? sparseElementAt(W, P, At)
                          : elementAt(W, IsA ? P.Inst.A : P.Inst.B, F, At);
      if (Scale.Kind != AsmOperand::Off)
        Number *= decodeScale(bitsAt(W, Scale, K / ScaleBlock * Lines + Line,
                                     8 * F.ScaleByte, 8));
      Elements.push_back(Number);
    }
  return Elements;
}

static double addendAt(Wave &W, const Product &P, ElementPlace At) {
  const AsmOperand &C = P.Inst.C;
  const NumberFormat &Format = P.SumFormat;
  double Number = 0;
  if (C.Kind == AsmOperand::Vector)
    Number = Format.decode(
        bitsAt(W, C, At.Lane, At.Slot * P.SumStride + P.SumShift, Format.Bits));
  else if (C.Kind == AsmOperand::Real && Format.Semantics)
    Number = C.RealValue;
  else
    Number = Format.decode(W.read(C));
  Number = P.TakesAbsoluteC ? std::abs(Number) : Number;
  return P.NegatesC ? -Number : Number;
}

static void storeSum(Wave &W, const Product &P, ElementPlace At, double Sum) {
  unsigned Bits = P.SumFormat.Bits,
           FirstBit = At.Slot * P.SumStride + P.SumShift,
           Register = P.Inst.D.Register + FirstBit / 32;
  uint64_t Raw = P.SumFormat.encode(
      P.Saturates ? std::clamp<double>(Sum, INT32_MIN, INT32_MAX) : Sum);
  uint32_t &Word = W.vector(Register)[At.Lane];
  Word = (Word & ~(maxUIntN(Bits) << FirstBit % 32)) | Raw << FirstBit % 32;
  if (Bits == 64)
    W.vector(Register + 1)[At.Lane] = Raw >> 32;
}

void Product::operator()(Wave &W) const {
  W.issueMatrix(Inst);
  // D may overlap the sources, so it is written last.
  std::vector<std::pair<ElementPlace, double>> Sums;
  Sums.reserve(size_t(Inst.Blocks) * Inst.M * Inst.N);
  for (unsigned Block = 0; Block < Inst.Blocks; ++Block)
    for (unsigned Copy = 0; Copy < A.Layout.Copies; ++Copy) {
      std::vector<double> Rows = gather(W, *this, MatrixRole::A, Block, Copy),
                          Columns =
                              gather(W, *this, MatrixRole::B, Block, Copy);
      // Where each group has a copy, it computes its own rows from that.
      for (size_t Row = Copy; Row < Inst.M; Row += A.Layout.Copies)
        for (size_t Column = 0; Column < Inst.N; ++Column) {
          ElementPlace At = SumLayout.place(Block, Column, Row);
          const double *Left = &Rows[Row * Inst.K];
          Sums.emplace_back(At, std::inner_product(Left, Left + Inst.K,
                                                   &Columns[Column * Inst.K],
                                                   addendAt(W, *this, At)));
        }
    }
  for (auto [At, Sum] : Sums)
    storeSum(W, *this, At, Sum);
}
