//===- MatrixScoreboard.h - Products that are still running -----*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_MACHINE_MATRIXSCOREBOARD_H
#define SQTT_LIB_EMULATOR_MACHINE_MATRIXSCOREBOARD_H

#include "sqtt/ISA/MatrixHazards.h"
#include <deque>

namespace sqtt::emulator {

/// Remembers a wave's latest matrix instructions, and finds the instructions
/// that follow them too closely. Like llc, it compares an operand only with the
/// latest product that used its registers, because products finish in order.
class MatrixScoreboard {
public:
  /// Lets \p Count of the wait states pass that MatrixHazards.h counts.
  void passStates(unsigned Count);
  void issue(const MatrixInstruction &Inst);

  /// Each check returns what is wrong, or null.
  const char *checkRead(const AsmOperand &Source, bool ByVectorUnit) const;
  const char *checkWrite(const AsmOperand &Result) const;
  /// Checks \p Source, which is one of the operands of \p Inst.
  const char *checkSource(const MatrixInstruction &Inst,
                          AsmOperand MatrixInstruction::*Source) const;
  const char *checkDoubleFma() const;

private:
  struct RunningProduct {
    MatrixInstruction Inst;
    MatrixWaitStates Needs;
    /// The wait states since it issued. Its own does not count.
    int Age = -1;

    bool isYounger(unsigned WaitStates) const { return Age < int(WaitStates); }
  };
  const RunningProduct *latestWriter(const AsmOperand &Registers) const;

  /// The latest is first.
  std::deque<RunningProduct> Running;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_MACHINE_MATRIXSCOREBOARD_H
