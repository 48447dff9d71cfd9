//===- MatrixHazards.h - Wait states round matrix instructions --*- C++ -*-===//
//
// Hardware does not make other instructions wait for a matrix instruction, so
// the code must keep them apart. Each figure here is the least number of wait
// states between two instructions, counting neither of the two. On CDNA each
// instruction is one wait state, and `s_nop N` is N + 1. On RDNA only
// instructions of the vector unit count, such as `v_nop`.
//
// An operand need only be compared with the latest matrix instruction that used
// its registers. Where a block ends in a conditional branch and an `s_branch`,
// llc counts both on either way out.
//
// The figures are those that llc 22 keeps, and
// test/Emulator/Matrix/hazards-match-llc.test compares them with it.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ISA_MATRIXHAZARDS_H
#define SQTT_ISA_MATRIXHAZARDS_H

#include "sqtt/ISA/MatrixInstruction.h"

namespace sqtt {

/// No figure of this file is greater.
constexpr unsigned MaxMatrixWaitStates = 20;

/// The wait states between a matrix instruction and instructions of other
/// kinds. A memory instruction here is one for LDS or for vector memory.
struct MatrixWaitStates {
  /// After it, until the vector unit may read a register of D.
  unsigned BeforeVectorRead = 0;
  /// After it, until a memory instruction may read a register of D.
  unsigned BeforeMemoryRead = 0;
  /// After it, until either of those may write a register of D.
  unsigned BeforeResultWrite = 0;
  /// After it, until either of those may write a register of C.
  unsigned BeforeAddendWrite = 0;
  /// After it, until `v_fma_f64` or `v_fmac_f64`, whatever their registers.
  unsigned BeforeDoubleFma = 0;
  /// Before it, since the vector unit wrote a register that it reads.
  unsigned AfterVectorWrite = 0;
  /// Before it, since the vector unit wrote EXEC.
  unsigned AfterExecWrite = 0;
};

/// Whether the functions below know the rules of \p Core. They know those of
/// gfx90a, gfx942, gfx950, gfx11 and gfx12, and give 0 for all others.
bool hasKnownHazards(MatrixCore Core);

MatrixWaitStates waitStatesOf(const MatrixInstruction &Inst);

/// The wait states between two matrix instructions. They are 0 unless \p Later
/// reads a register of the result of \p Earlier.
unsigned waitStatesBetween(const MatrixInstruction &Earlier,
                           const MatrixInstruction &Later);

/// Whether two operands have a VGPR or an AGPR in common.
bool shareVectorRegister(const AsmOperand &First, const AsmOperand &Second);

} // namespace sqtt

#endif // SQTT_ISA_MATRIXHAZARDS_H
