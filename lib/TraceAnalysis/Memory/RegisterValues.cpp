//===- RegisterValues.cpp - Where a register's value was made -------------===//

#include "TraceAnalysis/Memory/RegisterValues.h"

using namespace llvm;
using namespace sqtt;

RegisterValues::RegisterValues(CodeModel &Model, const ControlFlow &Function) {
  static const StaticInstruction Missing(TraceFormat::Gfx9, "",
                                         InstClass::Unknown);
  for (auto [Index, Node] : enumerate(Function.Nodes)) {
    const StaticInstruction *Inst = Model.at(Node.Where);
    Instructions.push_back(Inst ? Inst : &Missing);
    for (unsigned Register = 0; Inst && Register < reg::Count; ++Register)
      if (Inst->Registers.Writes[Register])
        Writers[Register].push_back(Index);
  }
}

/// The register that \p Inst copies to \p Register, if it is a copy.
static std::optional<unsigned> sourceOfCopy(const StaticInstruction &Inst,
                                            unsigned Register) {
  for (const AsmOperation &Op : Inst.Operations) {
    if (Op.Operands.size() != 2 || Op.contains({"dpp"}) ||
        !Op.contains({"_mov_b", "readfirstlane"}))
      continue;
    const AsmOperand &Result = Op.Operands[0], &Source = Op.Operands[1];
    if (unsigned Word = Register - Result.Register;
        Result.isRegister() && Source.isRegister() &&
        Word < std::min(Result.Count, Source.Count))
      return Source.Register + Word;
  }
  return std::nullopt;
}

RegisterValue RegisterValues::before(uint32_t Index, unsigned Register) const {
  constexpr unsigned MaxCopies = 8;
  for (unsigned Copies = 0;; ++Copies) {
    auto NextWriter = lower_bound(Writers[Register], Index);
    if (NextWriter == Writers[Register].begin())
      return {Register, std::nullopt};
    Index = NextWriter[-1];
    std::optional<unsigned> Source = sourceOfCopy(at(Index), Register);
    // Callers only ask whether a value came from EXEC or VCC, so stop there.
    if (!Source || Copies == MaxCopies || reg::isLaneMask(Register))
      return {Register, Index};
    Register = *Source;
  }
}

std::optional<RegisterValue>
RegisterValues::before(uint32_t Index, const AsmOperand &Operand) const {
  if (!Operand.isRegister())
    return std::nullopt;
  return before(Index, Operand.Register);
}

bool RegisterValues::isMadeFrom(RegisterValue Value, RegisterValue Source,
                                unsigned Steps) const {
  if (Value == Source)
    return true;
  if (!Steps || !Value.Writer || isMemory(at(*Value.Writer).Kind))
    return false;
  uint32_t Writer = *Value.Writer;
  for (unsigned Register = 0; Register < reg::FirstAgpr; ++Register)
    if (at(Writer).Registers.Reads[Register] && reg::isNumbered(Register) &&
        isMadeFrom(before(Writer, Register), Source, Steps - 1))
      return true;
  return false;
}
