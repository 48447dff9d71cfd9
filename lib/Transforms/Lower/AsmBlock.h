//===- AsmBlock.h - Inline assembly that minds its own hazards --*- C++ -*-===//
//
// LLVM neither looks into inline assembly nor pads it, so a block must declare
// all that it writes and carry every wait that llc would have given the same
// instructions. This class does both from the instructions that it is given.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_LOWER_ASMBLOCK_H
#define SQTT_LIB_TRANSFORMS_LOWER_ASMBLOCK_H

#include "Transforms/Targets.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include <string>

namespace llvm {
class IRBuilderBase;
class Type;
class Value;
} // namespace llvm

namespace sqtt {

class AsmBlock {
public:
  /// A register or a number, as it stands in an instruction.
  using Operand = std::string;

  static constexpr unsigned MaxInputs = 10;

  explicit AsmBlock(Target Arch) : Arch(Arch) {}

  Operand scalarInput(llvm::Value *V);
  Operand vectorInput(llvm::Value *V);
  /// A scalar register that is free within the block. Bits is 32 or 64.
  Operand scratch(unsigned Bits = 32);
  /// The one vector register that is free within the block.
  Operand vectorScratch();
  /// VCC and EXEC, as wide as the wave.
  Operand vcc();
  Operand exec() const { return Arch.WaveSize == 64 ? "exec" : "exec_lo"; }

  /// An instruction of the scalar unit that writes \p Result, unless that is
  /// empty. All but moves and register reads are taken to write SCC.
  void scalar(const llvm::Twine &Opcode, const Operand &Result,
              llvm::ArrayRef<Operand> Sources);
  /// An instruction of the vector unit with a scalar result. Its scalar source
  /// must be M0: on gfx12, once the vector unit has read an SGPR, all later
  /// code needs waits for it, and LLVM would not know.
  void crossLane(llvm::StringRef Opcode, const Operand &Result,
                 llvm::ArrayRef<Operand> Sources);
  /// An instruction that writes the vector scratch register. It too takes no
  /// SGPR.
  void vector(llvm::StringRef Opcode, llvm::ArrayRef<Operand> Sources);
  /// Waits for the write of M0 just made, and sends it to the trace.
  void traceM0();
  void traceImmediate(uint32_t Word);

  /// A line for the reader. The first stands before all of the block's code.
  void comment(const llvm::Twine &Text);

  std::string newLabel();
  void placeLabel(llvm::StringRef Label);
  /// \p Condition is the end of `s_cbranch_`'s name, or empty for always.
  void jump(llvm::StringRef Label, llvm::StringRef Condition = "");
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
  void add(const llvm::Twine &Opcode, const Operand &Result,
           llvm::ArrayRef<Operand> Sources);
  void noteWrite(const Operand &Result);
  void waitForScalarWrites();
  void waitForEarlierLanes();
  std::string prologue() const;
  std::string numberInputs(llvm::StringRef Text) const;

  Target Arch;
  std::string Title, Body;
  llvm::SmallVector<llvm::Value *, 6> Inputs;
  std::string InputConstraints;
  llvm::SmallVector<unsigned, 4> ScratchBits;
  /// SGPRs whose last write may not be visible yet, on gfx12.
  llvm::StringSet<> PendingWrites;
  Operand SkipFlag;

  unsigned Instructions = 0, Labels = 0;
  bool WritesM0 = false, WritesScc = false, WritesVcc = false;
  bool WaitsForFlag = false, HasCrossLane = false, FunctionUsesLds = false;
  /// Whether any instruction wrote the vector scratch register, and whether the
  /// latest one did.
  bool WritesVector = false, LastWroteVector = false;
};

AsmBlock::Operand number(uint32_t Value);
AsmBlock::Operand hardwareRegister(RegisterField Field);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_LOWER_ASMBLOCK_H
