//===- MatrixInstruction.cpp - The parts of a matrix product --------------===//

#include "sqtt/ISA/MatrixInstruction.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

std::optional<MatrixShape> sqtt::parseMatrixShape(StringRef Mnemonic) {
  if (!Mnemonic.consume_front("v_"))
    return std::nullopt;
  auto [Kind, Rest] = Mnemonic.split('_');
  if (Rest.starts_with("scale"))
    Rest = Rest.split('_').second;
  Rest = Rest.split('_').second;
  unsigned M = 0, N = 0, K = 0;
  if (Rest.consumeInteger(10, M) || !Rest.consume_front("x") ||
      Rest.consumeInteger(10, N) || !Rest.consume_front("x") ||
      Rest.consumeInteger(10, K))
    return std::nullopt;
  Rest.consume_front("_");
  // Skip the number of blocks, as in `_4b_`.
  if (!Rest.empty() && isDigit(Rest.front()))
    Rest = Rest.split('_').second;
  Rest.consume_back("_e64");
  bool IsF8 = Rest.starts_with("fp8_") || Rest.starts_with("bf8_");
  return MatrixShape{Kind, M, N, K, IsF8 ? "f8" : Rest};
}

std::optional<MatrixCost> sqtt::matrixCost(MatrixCore Core,
                                           const AsmOperation &Op) {
  std::optional<MatrixShape> Shape = parseMatrixShape(Op.Mnemonic);
  if (!Shape)
    return std::nullopt;
  // Formats 0 and 1 of an input have 8 bits, and LLVM does not print a 0.
  auto HasEightBits = [&](StringRef Modifier) {
    return Op.integerModifier(Modifier).value_or(0) < 2;
  };
  std::optional<MatrixCost> Cost = matrixCost(Core, *Shape);
  if (Cost && Shape->Input == "f8f6f4" &&
      (HasEightBits("cbsz") || HasEightBits("blgp")))
    Cost->Cycles *= 2;
  return Cost;
}

std::optional<MatrixInstruction>
MatrixInstruction::parse(const AsmOperation &Op, const Gpu &Chip) {
  std::optional<MatrixShape> Shape = parseMatrixShape(Op.Mnemonic);
  std::optional<MatrixCost> Cost = matrixCost(Chip.Matrix, Op);
  bool IsScaled = Op.contains({"_scale"});
  if (!Shape || !Cost || Op.Operands.size() != (IsScaled ? 6 : 4))
    return std::nullopt;
  MatrixInstruction Inst;
  Inst.Pipe = Shape->Input == "f32"   ? Single
              : Shape->Input == "f64" ? Double
                                      : Xdl;
  Inst.Core = Chip.Matrix;
  Inst.M = Shape->M;
  Inst.N = Shape->N;
  Inst.K = Shape->K;
  Inst.Blocks = Cost->Flops / (uint64_t(2) * Inst.M * Inst.N * Inst.K);
  Inst.Passes = Cost->Cycles / 4;
  Inst.D = Op.Operands[0];
  Inst.A = Op.Operands[1];
  Inst.B = Op.Operands[2];
  Inst.C = Op.Operands[3];
  if (Shape->Kind == "smfmac" || Shape->Kind == "swmmac")
    Inst.Index = std::exchange(Inst.C, Inst.D);
  if (IsScaled) {
    Inst.ScaleA = Op.Operands[4];
    Inst.ScaleB = Op.Operands[5];
  }
  return Inst;
}
