//===- MatrixInstruction.h - The parts of a matrix product ------*- C++ -*-===//

#ifndef SQTT_ISA_MATRIXINSTRUCTION_H
#define SQTT_ISA_MATRIXINSTRUCTION_H

#include "sqtt/ISA/Operation.h"
#include "sqtt/Target/Gpu.h"

namespace sqtt {

/// Reads `v_KIND_RESULT_MxNxK_INPUT`, and its older and multi-block forms. The
/// result refers to the text of \p Mnemonic.
std::optional<MatrixShape> parseMatrixShape(llvm::StringRef Mnemonic);

/// The cost of \p Op on \p Core, which for f8f6f4 depends on its modifiers.
/// Returns nothing if it is no matrix instruction of that core.
std::optional<MatrixCost> matrixCost(MatrixCore Core, const AsmOperation &Op);

/// An MFMA, SMFMAC, WMMA or SWMMAC, which computes D = A * B + C.
struct MatrixInstruction {
  /// Returns nothing if \p Op is no matrix instruction of \p Chip.
  static std::optional<MatrixInstruction> parse(const AsmOperation &Op,
                                                const Gpu &Chip);

  /// The kinds of product that have different hazards on CDNA. AMD calls them
  /// SGEMM, DGEMM and XDL.
  enum Pipes : uint8_t { Single, Double, Xdl } Pipe = Xdl;
  MatrixCore Core = MatrixCore::None;
  unsigned M = 0, N = 0, K = 0;
  /// The number of independent products that it computes.
  unsigned Blocks = 1;
  /// The time that it takes, in steps of four cycles.
  unsigned Passes = 0;
  /// A sparse instruction adds to its result, so its C is its D. C may also be
  /// a constant.
  AsmOperand D, A, B, C;
  /// The positions of the elements of a sparse A, and the scales of A and B.
  /// Each is off if the instruction has none.
  AsmOperand Index, ScaleA, ScaleB;

  bool isSparse() const { return Index.Kind != AsmOperand::Off; }
};

} // namespace sqtt

#endif // SQTT_ISA_MATRIXINSTRUCTION_H
