//===- RegisterValues.h - Where a register's value was made -----*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MEMORY_REGISTERVALUES_H
#define SQTT_LIB_TRACEANALYSIS_MEMORY_REGISTERVALUES_H

#include "TraceAnalysis/Core/CodeModel.h"

namespace sqtt {

/// The operands of \p Code, without the modifiers that follow the last.
llvm::SmallVector<llvm::StringRef> operandsOf(const StaticInstruction &Code);

/// A register, and the index of the instruction that gave it its value.
struct RegisterValue {
  unsigned Register = 0;
  /// Nothing for what the function began with.
  std::optional<uint32_t> Writer;

  bool operator==(const RegisterValue &Other) const {
    return Register == Other.Register && Writer == Other.Writer;
  }
};

/// Follows values through one function. It goes by the order of addresses, and
/// so holds within a stretch that branches only over the code of markers.
class RegisterValues {
public:
  RegisterValues(CodeModel &Model, const ControlFlow &Function);

  const StaticInstruction &at(uint32_t Index) const { return *Code[Index]; }
  /// What \p Register holds before the instruction \p Index. A copy stands for
  /// its source.
  RegisterValue before(uint32_t Index, unsigned Register) const;
  /// Nothing if \p Operand is no register.
  std::optional<RegisterValue> before(uint32_t Index,
                                      llvm::StringRef Operand) const;
  /// Whether \p Value is \p Source, or is made from it in a few steps.
  bool isMadeFrom(RegisterValue Value, RegisterValue Source,
                  unsigned Steps = 3) const;

private:
  std::vector<const StaticInstruction *> Code;
  /// By register, in order.
  std::vector<uint32_t> Writers[RegisterUse::Count];
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MEMORY_REGISTERVALUES_H
