//===- Instruction.h - What one encoding does -------------------*- C++ -*-===//
//
// The registers of an instruction are worked out here, and not taken from
// `RegisterUse`, so that a mistake in the rewriter's rules is not repeated.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TEST_REWRITE_CHECKER_INSTRUCTION_H
#define SQTT_TEST_REWRITE_CHECKER_INSTRUCTION_H

#include "Support/Objects/Disassembler.h"
#include "sqtt/ISA/MatrixInstruction.h"
#include "sqtt/ISA/RegisterUse.h"
#include "sqtt/ISA/WaitCounters.h"
#include "llvm/ADT/StringMap.h"

namespace sqtt::checker {

/// `Sgprs` includes VCC and the trap registers, but neither M0 nor EXEC.
extern const RegisterSet Sgprs, Vgprs, Agprs, VectorRegisters, Vcc, Exec;

RegisterSet registersOf(const AsmOperand &Operand);
inline bool overlap(const RegisterSet &First, const RegisterSet &Second) {
  return (First & Second).any();
}
/// The name of the lowest register of a set that is not empty.
std::string nameOfFirst(const RegisterSet &Registers);

enum class ExecutionUnit : uint8_t {
  Scalar,
  ScalarMemory,
  Vector,
  Lds,
  VectorMemory
};

enum class ControlTransfer : uint8_t {
  None,
  Jump,
  ConditionalJump,
  Call,
  /// `s_setpc_b64`, which is a return, a tail call or a long branch.
  SetPc,
  End
};

struct Instruction {
  /// This is empty if the bytes are no instruction.
  std::string Text;
  llvm::StringRef Bytes;
  AsmOperation Op;
  ExecutionUnit Unit = ExecutionUnit::Scalar;
  ControlTransfer Transfer = ControlTransfer::End;
  /// The bytes from the end of a direct branch or call to its target.
  std::optional<int64_t> Displacement;
  /// EXEC is in `Reads` only if it is named. `Overwrites` has those of `Writes`
  /// that keep nothing of their old value in the active lanes.
  RegisterSet Reads, Writes, Overwrites;
  /// The SGPRs that give the vector unit one bit for each lane.
  RegisterSet LaneMask;
  bool ReadsInactiveLanes = false, WritesUnnumbered = false;
  bool IsTranscendental = false, IsDpp = false;
  /// Whether M0 is added to the number of its source.
  bool HasRelativeSource = false;
  /// Whether its result fills only a part of a VGPR.
  bool HasNarrowResult = false;
  CounterEffect Counters;
  std::optional<MatrixInstruction> Matrix;

  bool isValid() const { return !Text.empty(); }
  bool isScalarAlu() const { return Unit == ExecutionUnit::Scalar; }
  bool isVectorAlu() const { return Unit == ExecutionUnit::Vector; }
  bool usesLanes() const { return Unit >= ExecutionUnit::Vector; }
  bool fallsThrough() const {
    return Transfer == ControlTransfer::None ||
           Transfer == ControlTransfer::ConditionalJump ||
           Transfer == ControlTransfer::Call;
  }
  /// The low 16 bits, which are the operand of a SOPP or SOPK instruction.
  uint16_t immediate() const;
  /// Whether it is `s_waitcnt_depctr`, which gfx12 calls `s_wait_alu`.
  bool isAluWait() const {
    return Op.Mnemonic == "s_waitcnt_depctr" || Op.Mnemonic == "s_wait_alu";
  }
};

/// Disassembles each distinct encoding once.
class InstructionCache {
public:
  explicit InstructionCache(const Gpu &Chip);

  /// Returns the instruction at the start of \p Code. Bytes that are none give
  /// an invalid instruction of at most one word.
  const Instruction &decode(llvm::StringRef Code, unsigned WaveSize);

private:
  const Gpu &Chip;
  /// These are indexed by whether a wave has 64 lanes.
  std::optional<Disassembler> Disassemblers[2];
  llvm::StringMap<Instruction> Known[2];
};

} // namespace sqtt::checker

#endif // SQTT_TEST_REWRITE_CHECKER_INSTRUCTION_H
