//===- AsmSequence.h - Assembly that minds its own hazards ------*- C++ -*-===//
//
// Nothing pads the code of a marker, whether it becomes inline assembly or goes
// into a compiled object. So this class adds every wait that llc would have
// given the same instructions, and notes all that they write.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_ASSEMBLY_ASMSEQUENCE_H
#define SQTT_LIB_ASSEMBLY_ASMSEQUENCE_H

#include "sqtt/Target/Gpu.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include <string>

namespace sqtt {

struct Target {
  const Gpu *Processor = nullptr;
  uint32_t WaveSize = 0;

  bool has(Feature Wanted) const { return Processor->has(Wanted); }
};

class AsmSequence {
public:
  /// A register or a number, as it stands in an instruction.
  using Operand = std::string;

  explicit AsmSequence(Target Arch) : Arch(Arch) {}

  const Target Arch;

  /// A scalar register that is free within the block. Bits is 32 or 64.
  Operand scratch(unsigned Bits = 32);
  /// The one vector register that is free within the block.
  static Operand vectorScratch() { return {InputMark, 'v'}; }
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
  /// An instruction that writes \p Result, or else the vector scratch register.
  /// It too takes no SGPR.
  void vector(llvm::StringRef Opcode, llvm::ArrayRef<Operand> Sources,
              const Operand &Result = vectorScratch());
  /// Waits for the write of M0 just made, and sends it to the trace.
  void traceM0();
  void traceImmediate(uint32_t Word);

  /// A line for the reader. The first stands before all of the block's code.
  void comment(const llvm::Twine &Text);

  std::string newLabel();
  void placeLabel(llvm::StringRef Label);
  /// \p Condition is the end of `s_cbranch_`'s name, or empty for always.
  void jump(llvm::StringRef Label, llvm::StringRef Condition = "");

protected:
  /// The Nth scalar scratch register is `$N` in the text. Any other register
  /// that is yet to be chosen is this character and one more.
  static constexpr char InputMark = '\1';
  static constexpr llvm::StringLiteral NewLine = "\n\t",
                                       ScalarWait =
                                           "s_wait_alu depctr_sa_sdst(0)";

  void add(const llvm::Twine &Opcode, const Operand &Result,
           llvm::ArrayRef<Operand> Sources);
  void waitForScalarWrites();
  /// Makes it safe to write the sequence's registers, whatever last read them.
  std::string prologue() const;

  std::string Title, Body;
  llvm::SmallVector<unsigned, 4> ScratchBits;
  /// SGPRs whose last write may not be visible yet, on gfx12.
  llvm::StringSet<> PendingWrites;
  unsigned Labels = 0;
  bool WritesM0 = false, WritesScc = false, WritesVcc = false,
       WritesVector = false;

private:
  void noteWrite(const Operand &Result);
  void waitForEarlierLanes();

  unsigned Instructions = 0;
  bool HasCrossLane = false, LastWroteVector = false;
};

AsmSequence::Operand number(uint32_t Value);
AsmSequence::Operand hardwareRegister(RegisterField Field);

} // namespace sqtt

#endif // SQTT_LIB_ASSEMBLY_ASMSEQUENCE_H
