//===- RegisterValues.h - Where a register's value was made -----*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MEMORY_REGISTERVALUES_H
#define SQTT_LIB_TRACEANALYSIS_MEMORY_REGISTERVALUES_H

#include "TraceAnalysis/Core/CodeModel.h"

namespace sqtt {

/// A register, and the index of the instruction that gave it its value.
struct RegisterValue {
  unsigned Register = 0;
  /// Nothing if the function began with this value.
  std::optional<uint32_t> Writer;

  bool operator==(const RegisterValue &Other) const {
    return Register == Other.Register && Writer == Other.Writer;
  }
};

/// Follows values through one function. It takes instructions in the order of
/// their addresses, which is right within a stretch whose branches only skip
/// the code of markers.
class RegisterValues {
public:
  RegisterValues(CodeModel &Model, const ControlFlow &Function);

  const StaticInstruction &at(uint32_t Index) const {
    return *Instructions[Index];
  }
  /// What \p Register holds before the instruction \p Index. Copies are
  /// followed back to their source.
  RegisterValue before(uint32_t Index, unsigned Register) const;
  /// The same for the first register of \p Operand, if it names any.
  std::optional<RegisterValue> before(uint32_t Index,
                                      const AsmOperand &Operand) const;
  /// Whether \p Value is \p Source, or is computed from it by at most \p Steps
  /// instructions.
  bool isMadeFrom(RegisterValue Value, RegisterValue Source,
                  unsigned Steps = 3) const;

private:
  std::vector<const StaticInstruction *> Instructions;
  /// For each register, the indices of the instructions that write it, rising.
  std::vector<uint32_t> Writers[reg::Count];
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MEMORY_REGISTERVALUES_H
