//===- Effects.h - What an instruction may do to registers ------*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_EFFECTS_H
#define SQTT_LIB_REWRITE_EFFECTS_H

#include "sqtt/ISA/ParsedInstruction.h"

namespace sqtt::rewrite {

/// An instruction, with facts that err on the safe side: it may read less and
/// write less than they say, and it surely replaces what they say it does.
struct Effects : ParsedInstruction {
  Effects(TraceFormat Format, std::string Text, InstClass Class);

  bool isVectorMemory() const {
    return Class == InstClass::VectorMemory || Class == InstClass::Flat;
  }
  bool isCall() const {
    return Class == InstClass::DirectCall || Class == InstClass::IndirectCall;
  }
  /// Whether a memory instruction's first operand gets a result.
  bool returnsData() const;

  std::string Text;
  /// All that it names or implies.
  RegisterSet Named;
  RegisterSet MayRead;
  /// The registers whose old value it ends, in all active lanes.
  RegisterSet Replaces;
  /// The registers that it may write, or still read, after it has issued.
  RegisterSet InFlight;
};

/// The VGPRs and the AGPRs.
const RegisterSet &vectorRegisters();
RegisterSet registersOf(const AsmOperand &Operand);

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_EFFECTS_H
