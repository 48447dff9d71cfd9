//===- Layout.h - Which lane holds which element ----------------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_MATRIX_LAYOUT_H
#define SQTT_LIB_EMULATOR_MATRIX_LAYOUT_H

#include "sqtt/ISA/MatrixInstruction.h"

namespace sqtt::emulator {

enum class MatrixRole : uint8_t { A, B, D };

/// The place of an element in a wave's registers.
struct ElementPlace {
  unsigned Lane = 0;
  /// Its number among the elements that the lane packs in the operand.
  unsigned Slot = 0;
};

/// How one operand is spread over the lanes. Layouts.def explains the terms.
class MatrixLayout {
public:
  /// \p Bits are those of an element of the factor, and for D those of A.
  /// \p IsMixed says whether modifiers choose the factors' formats.
  static std::optional<MatrixLayout> find(const MatrixInstruction &Inst,
                                          const Gpu &Chip, unsigned WaveSize,
                                          MatrixRole Role, unsigned Bits,
                                          bool IsMixed);

  /// The element at \p Position along \p Line, in the first of the copies.
  ElementPlace place(unsigned Block, unsigned Line, unsigned Position) const;

  /// The elements that a lane holds.
  unsigned Slots = 0;
  /// How often the wave holds the operand. The copies follow one another.
  unsigned Copies = 1;

private:
  unsigned Lines = 0, Length = 0, Run = 0;
  /// The blocks that lie side by side in a group. Other blocks are stacked, as
  /// if they made the lines longer.
  unsigned BlocksInGroup = 1;
  /// The group that has each place in the turn.
  llvm::SmallVector<uint8_t, 4> Groups;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_MATRIX_LAYOUT_H
