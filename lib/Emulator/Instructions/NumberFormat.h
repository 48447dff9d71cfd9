//===- NumberFormat.h - The numbers that matrices hold ----------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_INSTRUCTIONS_NUMBERFORMAT_H
#define SQTT_LIB_EMULATOR_INSTRUCTIONS_NUMBERFORMAT_H

#include "sqtt/Target/Gpu.h"
#include "llvm/ADT/APFloat.h"

namespace sqtt::emulator {

/// A format of 4 to 64 bits, each of whose values is exact as a double.
struct NumberFormat {
  /// Reads a type as mnemonics spell it, such as `bf16`, `fp8` or `iu4`.
  static std::optional<NumberFormat> parse(llvm::StringRef Name,
                                           const Gpu &Chip);

  double decode(uint64_t Raw) const;
  /// A real is rounded to nearest, and an integer wraps round.
  uint64_t encode(double Number) const;

  unsigned Bits = 32;
  /// Null for an integer.
  const llvm::fltSemantics *Semantics = nullptr;
  bool IsSigned = true;
  /// The low bits of the fraction that are taken for zeros.
  unsigned IgnoredBits = 0;
};

/// The power of two that a scale in the format E8M0 stands for.
double decodeScale(uint8_t Exponent);

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_INSTRUCTIONS_NUMBERFORMAT_H
