//===- Product.h - A matrix instruction that is ready to run ----*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_MATRIX_PRODUCT_H
#define SQTT_LIB_EMULATOR_MATRIX_PRODUCT_H

#include "Emulator/Instructions/NumberFormat.h"
#include "Emulator/Machine/Wave.h"
#include "Emulator/Matrix/Layout.h"

namespace sqtt::emulator {

/// A or B, with the modifiers that apply to it.
struct Factor {
  NumberFormat Format;
  MatrixLayout Layout;
  /// Bit 0 negates the elements in even slots, and bit 1 those in odd ones.
  unsigned Negates = 0;
  /// The byte of the scale's register that holds the scale.
  unsigned ScaleByte = 0;
};

/// D = A * B + C, for each block.
struct Product {
  MatrixInstruction Inst;
  Factor A, B;
  /// These are for both C and D.
  NumberFormat SumFormat;
  MatrixLayout SumLayout;
  /// The bits from one element of C to the next, and those before the first. On
  /// gfx11 an element of 16 bits has a register to itself.
  unsigned SumStride = 32, SumShift = 0;
  bool TakesAbsoluteC = false, NegatesC = false, Saturates = false;
  /// Each 2 ^ BroadcastSize blocks use the A of the one at BroadcastBlock among
  /// them. These are `cbsz` and `abid`.
  unsigned BroadcastSize = 0, BroadcastBlock = 0;
  /// Chooses the lanes from which B is read. This is `blgp`.
  unsigned LanePattern = 0;
  /// The first bit of the index's register that describes a sparse A.
  unsigned IndexShift = 0;

  void operator()(Wave &W) const;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_MATRIX_PRODUCT_H
