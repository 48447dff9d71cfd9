//===- AsmBlock.h - A sequence as inline assembly ---------------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_LOWER_ASMBLOCK_H
#define SQTT_LIB_TRANSFORMS_LOWER_ASMBLOCK_H

#include "Assembly/AsmSequence.h"

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace sqtt {

/// LLVM does not look into inline assembly, so a block declares all that its
/// instructions write.
class AsmBlock : public AsmSequence {
public:
  static constexpr unsigned MaxInputs = 10;

  using AsmSequence::AsmSequence;

  Operand scalarInput(llvm::Value *V);
  Operand vectorInput(llvm::Value *V);

  /// Makes waves in which bit 0 of \p Flag is clear jump over the whole block.
  /// The flag must come from a block of this class, which has waited for it. A
  /// copy of it needs a wait of its own.
  void skipUnless(llvm::Value *Flag, bool MayBeCopied);
  /// Says that the function uses LDS, which matters to branches on gfx10.1.
  void setFunctionUsesLds(bool UsesLds) { FunctionUsesLds = UsesLds; }

  /// Makes the call. With \p WantsResult, returns the value left in the first
  /// scratch register.
  llvm::Value *finish(llvm::IRBuilderBase &Builder, bool WantsResult = false);

private:
  Operand input(llvm::Value *V, char Constraint);
  std::string numberInputs(llvm::StringRef Text) const;

  llvm::SmallVector<llvm::Value *, 6> Inputs;
  std::string InputConstraints;
  Operand SkipFlag;
  bool WaitsForFlag = false, FunctionUsesLds = false;
};

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_LOWER_ASMBLOCK_H
