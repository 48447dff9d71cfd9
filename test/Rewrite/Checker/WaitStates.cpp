//===- WaitStates.cpp - Pairs that must be kept apart ---------------------===//
//
// The figures for gfx9 are those of gfx942 and gfx950, as LLVM's hazard
// recognizer keeps them. RDNA's hardware keeps these pairs apart by itself,
// except for a write of M0 and `s_ttracedata`.
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "sqtt/ISA/MatrixHazards.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

/// After the vector unit wrote \p Written, which are scalar registers.
static unsigned afterScalarResult(const RegisterSet &Written,
                                  const Instruction &Later) {
  const AsmOperation &Op = Later.Op;
  bool WroteExec = overlap(Written, Exec),
       IsRead = overlap(Written, Later.Reads);
  if (Later.Unit == ExecutionUnit::VectorMemory)
    return IsRead || WroteExec ? 5 : 0;
  if (!Later.isVectorAlu())
    return 0;
  StringRef Text = Later.Text;
  if ((WroteExec && (Later.IsDpp || Text.contains("src_execz"))) ||
      (IsRead && Text.contains("src_vccz")))
    return 5;
  if (WroteExec && (Later.Matrix || Op.contains({"lane"})))
    return 4;
  if (Op.contains({"readlane", "writelane"}) &&
      overlap(Written, registersOf(Op.Operands.back())))
    return 4;
  if (Op.contains({"div_fmas"}) && overlap(Written, Vcc))
    return 4;
  return IsRead ? 2 : 0;
}

/// After the vector unit wrote a VGPR or an AGPR.
static unsigned afterVectorResult(const Instruction &Earlier,
                                  const Instruction &Later) {
  RegisterSet Written = Earlier.Writes & VectorRegisters;
  bool IsWritten = overlap(Written, Later.Writes),
       IsRead = overlap(Written, Later.Reads) ||
                (IsWritten && Later.Op.contains({"writelane"}));
  if (!IsRead && !IsWritten)
    return 0;
  if (Earlier.Op.startsWith({"v_dot"}))
    return Later.Matrix || Earlier.Op.Mnemonic == Later.Op.Mnemonic ? 0 : 3;
  // LLVM takes a load straight to LDS for work of the vector unit.
  if (!Later.isVectorAlu() && !Later.Op.modifier("lds") &&
      !Later.Op.contains({"_lds_"}))
    return 0;
  // DPP also reads the old value of its result.
  if (Later.IsDpp ||
      (IsRead && (Later.Matrix || Later.Op.contains({"permlane"}))))
    return 2;
  if (Earlier.HasNarrowResult || Earlier.Op.contains({"cvt_scale"}))
    return 1;
  return IsRead && (Later.Op.contains({"readlane", "readfirstlane"}) ||
                    (Earlier.IsTranscendental && !Later.IsTranscendental));
}

static unsigned afterMatrix(const MatrixInstruction &Earlier,
                            const Instruction &Later) {
  if (Later.Matrix)
    return waitStatesBetween(Earlier, *Later.Matrix);
  MatrixWaitStates States = waitStatesOf(Earlier);
  RegisterSet Result = registersOf(Earlier.D);
  unsigned Needed = 0;
  if (overlap(Result, Later.Reads))
    Needed =
        Later.isVectorAlu() ? States.BeforeVectorRead : States.BeforeMemoryRead;
  if (overlap(Result, Later.Writes))
    Needed = std::max(Needed, States.BeforeResultWrite);
  if (overlap(registersOf(Earlier.C) & VectorRegisters, Later.Writes))
    Needed = std::max(Needed, States.BeforeAddendWrite);
  return Needed;
}

/// The data of a store of more than 64 bits, which is read after it issues.
static RegisterSet wideStoreData(const Instruction &Inst) {
  // A buffer store with an SGPR for its offset has no such hazard.
  if (!Inst.Op.contains({"store", "atomic"}) ||
      (Inst.Op.contains({"buffer_"}) && Inst.Op.Operands.back().isRegister()))
    return {};
  for (const AsmOperand &Operand : reverse(Inst.Op.Operands))
    if (Operand.Kind == AsmOperand::Vector && Operand.Count > 2)
      return registersOf(Operand);
  return {};
}

static unsigned afterScalarAlu(const Instruction &Earlier,
                               const Instruction &Later) {
  if (Earlier.Writes[reg::M0] && Later.Reads[reg::M0])
    return !Later.isVectorAlu() &&
           (!Later.isScalarAlu() || Later.Op.contains({"sendmsg", "movrel"}));
  // The low six bits name the hardware register, and MODE is number 1.
  bool SetsVskip = Earlier.Op.Mnemonic == "s_setvskip";
  if (!SetsVskip && !Earlier.Op.startsWith({"s_setreg"}))
    return 0;
  unsigned Register = SetsVskip ? 1 : Earlier.immediate() & 63;
  return Later.Op.startsWith({"s_getreg"}) &&
                 (Later.immediate() & 63) == Register
             ? 2
             : 0;
}

static unsigned neededBetween(const Instruction &Earlier,
                              const Instruction &Later, const Gpu &Chip) {
  if (Earlier.Writes[reg::M0] && Later.Op.Mnemonic == "s_ttracedata")
    return Chip.m0WaitStates();
  if (Chip.Gen != Generation::Gfx9)
    return 0;
  if (Earlier.isScalarAlu())
    return afterScalarAlu(Earlier, Later);
  if (!Later.usesLanes())
    return 0;
  if (Earlier.Matrix)
    return afterMatrix(*Earlier.Matrix, Later);
  if (Earlier.Unit == ExecutionUnit::VectorMemory && Later.isVectorAlu() &&
      overlap(wideStoreData(Earlier), Later.Writes))
    return 2;
  if (!Earlier.isVectorAlu())
    return 0;
  return std::max(afterScalarResult(Earlier.Writes & ~VectorRegisters, Later),
                  afterVectorResult(Earlier, Later));
}

/// No instruction needs more wait states after \p Earlier than this.
static unsigned reachOf(const Instruction &Earlier, const Gpu &Chip) {
  if (Chip.Gen == Generation::Gfx9 && Earlier.usesLanes())
    return Earlier.Matrix ? MaxMatrixWaitStates : 5;
  if (Earlier.Writes[reg::M0])
    return Chip.m0WaitStates();
  return StringRef(Earlier.Op.Mnemonic).starts_with("s_set") ? 2 : 0;
}

static unsigned statesFilledBy(const Instruction &Inst) {
  return Inst.Op.Mnemonic == "s_nop" ? (Inst.immediate() & 15) + 1 : 1;
}

void checker::checkWaitStates(const Rewrite &Pair, Faults &Found) {
  const Program &Code = Pair.Rewritten;
  for (const Block &Home : Code.Blocks)
    for (const Node &Earlier : Home.Nodes) {
      unsigned Reach = reachOf(*Earlier.Inst, Code.Chip);
      if (!Reach)
        continue;
      Code.follow(Home, Earlier, [&](const Node &Later, uint64_t &Passed) {
        if (Earlier.isPlanted() || Later.isPlanted())
          if (unsigned Needed =
                  neededBetween(*Earlier.Inst, *Later.Inst, Code.Chip);
              Passed < Needed)
            Found.add(Later, "it has " + Twine(Passed) + " of " +
                                 Twine(Needed) + " wait states after " +
                                 Earlier.Inst->Text);
        Passed += statesFilledBy(*Later.Inst);
        return Passed < Reach;
      });
    }
}
