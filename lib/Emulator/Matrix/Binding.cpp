//===- Binding.cpp - Reads the types and modifiers of a product -----------===//

#include "Emulator/Instructions/Statement.h"
#include "Emulator/Matrix/Product.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

/// The type of an f8f6f4 factor, which \p Modifier chooses.
static StringRef takeMixedType(Statement &Stmt, StringRef Modifier) {
  constexpr StringRef Types[] = {"fp8", "bf8", "fp6", "bf6", "fp4"};
  auto Number = uint64_t(Stmt.takeNumber(Modifier));
  return Number < std::size(Types) ? Types[Number] : StringRef();
}

/// \p Input is the type of the factors as MatrixShape gives it.
static bool takeFormats(Statement &Stmt, const Gpu &Chip, StringRef Input,
                        Product &P) {
  StringRef Mnemonic = Stmt.Mnemonic, NameA = Input, NameB = Input;
  if (Input == "f8")
    std::tie(NameA, NameB) = Mnemonic.take_back(strlen("fp8_bf8")).split('_');
  if (Input == "f8f6f4") {
    NameA = takeMixedType(Stmt, "cbsz");
    NameB = takeMixedType(Stmt, "blgp");
  }
  // The result's type stands just before the shape.
  StringRef NameD = Mnemonic.take_front(Mnemonic.find('x'))
                        .rsplit('_')
                        .first.rsplit('_')
                        .second;
  std::optional<NumberFormat> A = NumberFormat::parse(NameA, Chip),
                              B = NumberFormat::parse(NameB, Chip),
                              D = NumberFormat::parse(NameD, Chip);
  if (!A || !B || !D)
    return false;
  P.A.Format = *A;
  P.B.Format = *B;
  P.SumFormat = *D;
  P.SumStride = D->Bits;
  return true;
}

static bool findLayouts(const Gpu &Chip, unsigned WaveSize, bool IsMixed,
                        Product &P) {
  auto Find = [&](MatrixRole Role, const Factor &F, MatrixLayout &Layout) {
    std::optional<MatrixLayout> Found = MatrixLayout::find(
        P.Inst, Chip, WaveSize, Role, F.Format.Bits, IsMixed);
    Layout = Found.value_or(Layout);
    return Found.has_value();
  };
  return Find(MatrixRole::A, P.A, P.A.Layout) &&
         Find(MatrixRole::B, P.B, P.B.Layout) &&
         Find(MatrixRole::D, P.A, P.SumLayout);
}

/// A sparse A has one bit of index for each element, counting the zeros. The
/// register holds as many such sets as fit, and \p Set chooses one.
static void chooseIndexSet(Product &P, unsigned Set) {
  P.IndexShift = Set * P.A.Layout.Slots % 32;
}

/// Returns false for a combination whose effect is not defined.
static bool takeMfmaModifiers(Statement &Stmt, Product &P) {
  if (P.Inst.ScaleA.Kind != AsmOperand::Off) {
    unsigned Low = Stmt.takeBits("op_sel"), High = Stmt.takeBits("op_sel_hi");
    P.A.ScaleByte = (Low & 1) | (High & 1) << 1;
    P.B.ScaleByte = (Low >> 1 & 1) | (High & 2);
    return P.Inst.ScaleA.Kind == AsmOperand::Vector &&
           P.Inst.ScaleB.Kind == AsmOperand::Vector;
  }
  if (P.Inst.Pipe == MatrixInstruction::Double) {
    unsigned Negates = Stmt.takeBits("neg");
    P.A.Negates = Negates & 1 ? 3 : 0;
    P.B.Negates = Negates & 2 ? 3 : 0;
    P.NegatesC = Negates & 4;
    return true;
  }
  unsigned Size = Stmt.takeNumber("cbsz"), Block = Stmt.takeNumber("abid");
  if (P.Inst.isSparse()) {
    chooseIndexSet(P, Size ? 0 : Block);
    return true;
  }
  P.BroadcastSize = Size;
  P.BroadcastBlock = Size ? Block : 0;
  P.LanePattern = Stmt.takeNumber("blgp");
  return 1U << Size <= P.Inst.Blocks && P.BroadcastBlock < 1U << Size;
}

static void takeWmmaModifiers(Statement &Stmt, const Gpu &Chip, Product &P) {
  if (P.Inst.isSparse())
    chooseIndexSet(P, Stmt.takeNumber("index_key"));
  unsigned Low = Stmt.takeBits("neg_lo");
  if (!P.SumFormat.Semantics) {
    P.A.Format.IsSigned = Low & 1;
    P.B.Format.IsSigned = Low & 2;
    P.Saturates = Stmt.take("clamp").has_value();
    return;
  }
  unsigned High = Stmt.takeBits("neg_hi");
  P.A.Negates = (Low & 1) | (High & 1) << 1;
  P.B.Negates = (Low >> 1 & 1) | (High & 2);
  P.NegatesC = Low & 4;
  P.TakesAbsoluteC = High & 4;
  if (Chip.Gen == Generation::Gfx11 && P.SumFormat.Bits == 16) {
    P.SumStride = 32;
    P.SumShift = Stmt.takeBits("op_sel") & 4 ? 16 : 0;
  }
}

/// Whether the operands have the registers that the layouts need.
static bool hasRegisters(const Product &P) {
  auto Holds = [](const AsmOperand &Operand, unsigned Bits) {
    return Operand.Kind == AsmOperand::Vector && Operand.Count * 32 >= Bits;
  };
  const MatrixInstruction &Inst = P.Inst;
  unsigned SumBits = P.SumLayout.Slots * P.SumStride;
  return Holds(Inst.A, P.A.Layout.Slots * P.A.Format.Bits /
                           (Inst.isSparse() ? 2 : 1)) &&
         Holds(Inst.B, P.B.Layout.Slots * P.B.Format.Bits) &&
         Holds(Inst.D, SumBits) &&
         (Holds(Inst.C, SumBits) || !Inst.C.isRegister()) &&
         (!Inst.isSparse() || Holds(Inst.Index, 32));
}

Action sqtt::emulator::bindMatrix(Statement &Stmt, const Gpu &Chip) {
  std::optional<MatrixShape> Shape = parseMatrixShape(Stmt.Mnemonic);
  std::optional<MatrixInstruction> Inst = MatrixInstruction::parse(Stmt, Chip);
  if (!Shape || !Inst)
    return nullptr;
  Product P;
  P.Inst = *Inst;
  if (!takeFormats(Stmt, Chip, Shape->Input, P) ||
      !findLayouts(Chip, Stmt.WaveSize, Shape->Input == "f8f6f4", P))
    return nullptr;
  if (Chip.Gen != Generation::Gfx9)
    takeWmmaModifiers(Stmt, Chip, P);
  else if (!takeMfmaModifiers(Stmt, P))
    return nullptr;
  return hasRegisters(P) ? Action(P) : nullptr;
}
