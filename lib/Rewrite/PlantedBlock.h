//===- PlantedBlock.h - A marker between compiled instructions --*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_PLANTEDBLOCK_H
#define SQTT_LIB_REWRITE_PLANTEDBLOCK_H

#include "Rewrite/Access.h"
#include "Rewrite/FreeRegisters.h"
#include <variant>

namespace sqtt::rewrite {

enum class SkipCause : uint8_t {
#define CAUSE(Enumerator, Name, Explanation) Enumerator,
#include "Rewrite/SkipCauses.def"
};

/// The assembly of a block, with its registers chosen.
struct BlockText {
  std::string Text;
  RegisterSet Scratch;
};

/// Builds markers that leave the wave as they found it.
class PlantedBlock : private AsmSequence {
public:
  /// \p State is that of the place where the block will stand.
  PlantedBlock(Target Arch, const RegisterState &State)
      : AsmSequence(Arch), State(State) {}

  void sendHeader(uint32_t Word);
  /// \p Site describes the record, and has the first of its consecutive ids.
  void sendAddresses(const Access &Operands, const AddressSite &Site);

  /// Takes registers from those of \p Available that are free. Only the units
  /// of \p UnitMask send anything.
  std::variant<BlockText, SkipCause> finish(const RegisterSet &Available,
                                            uint32_t UnitMask);

private:
  Operand newVgpr();
  Operand source(const AsmOperand &Register);
  /// Returns the low and the high word of \p Base plus each lane's \p Offset.
  std::pair<Operand, Operand> addToBase(const AsmOperand &Base,
                                        const Operand &Offset);
  std::string guards(uint32_t UnitMask);

  const RegisterState &State;
  /// The VGPRs that it needs beside the sequence's own.
  unsigned ExtraVgprs = 0;
  /// The operands that it must copy before it begins.
  llvm::SmallVector<unsigned, 3> Copied;
  bool SendsAddresses = false, ReadsMatrixOperand = false;
};

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_PLANTEDBLOCK_H
