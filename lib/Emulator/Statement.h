//===- Statement.h - An instruction, read from LLVM's text ------*- C++ -*-===//
//
// LLVM does not install the tables that name an MCInst's operands, and its text
// is the same in every encoding.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EMULATOR_STATEMENT_H
#define SQTT_LIB_EMULATOR_STATEMENT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <optional>
#include <string>

namespace sqtt::emulator {

/// Scalar registers, by their numbers on gfx11.
enum : uint8_t {
  Vcc = 106,
  Ttmp = 108,
  Null = 124,
  M0 = 125,
  Exec = 126,
  ScalarCount = 128
};
/// The accumulation registers follow the vector ones.
constexpr unsigned FirstAccumulator = 256, VectorCount = 512;
/// Flat addresses with these high words are in LDS and in scratch memory.
constexpr uint64_t SharedAperture = uint64_t(1) << 48,
                   PrivateAperture = uint64_t(2) << 48;

struct Operand {
  enum Kinds : uint8_t { Off, Scalar, Vector, Integer, Real, Scc } Kind = Off;
  unsigned Register = 0, Count = 1;
  bool IsNegated = false, IsAbsolute = false, IsSignExtended = false,
       IsHighHalf = false;
  /// Whether it is 32 bits of the instruction, and not an inline constant.
  bool IsLiteral = false;
  int64_t Number = 0;
  double Fraction = 0;

  static Operand scalar(unsigned Register, unsigned Count = 1) {
    return {Scalar, Register, Count};
  }
  /// \p Words registers, from the one that is \p Index into this range.
  Operand part(unsigned Index, unsigned Words = 1) const {
    return {Kind, Register + Index, Words};
  }
};

class Statement {
public:
  /// \p Word is the instruction's first.
  Statement(llvm::StringRef Text, uint32_t Word);

  /// Takes a modifier such as `offset:4`, `vmcnt(0)` or `clamp`, and gives its
  /// value.
  std::optional<std::string> take(llvm::StringRef Name);
  int64_t takeNumber(llvm::StringRef Name, int64_t Default = 0);
  llvm::SmallVector<unsigned, 8> takeList(llvm::StringRef Name);
  /// Takes a list of flags such as `op_sel:[0,1]` as bits.
  unsigned takeBits(llvm::StringRef Name, unsigned Default = 0);
  void takeAll() { Modifiers.clear(); }
  /// Whether all that could change the result was taken.
  bool isUnderstood() const;

  /// Without the suffixes that only name an encoding.
  std::string Mnemonic;
  llvm::SmallVector<Operand, 4> Operands;
  uint32_t Word;

private:
  std::map<std::string, std::string, std::less<>> Modifiers;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_STATEMENT_H
