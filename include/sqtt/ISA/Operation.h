//===- Operation.h - A mnemonic, its operands and modifiers -----*- C++ -*-===//
//
// This is the project's one parser of LLVM's syntax for instructions. It reads
// text, and not an MCInst, for three reasons: LLVM does not install the tables
// that name an MCInst's operands, the text is the same in every encoding, and
// some captures have only a listing of their code.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ISA_OPERATION_H
#define SQTT_ISA_OPERATION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace sqtt {

/// One numbering of all registers. The scalar ones have their numbers of gfx11
/// on every processor. VCC and EXEC are pairs, low half first.
namespace reg {
constexpr unsigned Vcc = 106, FirstTtmp = 108, Null = 124, M0 = 125, Exec = 126,
                   FirstVgpr = 128, FirstAgpr = FirstVgpr + 256,
                   Scc = FirstAgpr + 256, Count = Scc + 1;

/// Whether \p Register is a half of VCC or of EXEC.
constexpr bool isLaneMask(unsigned Register) {
  return Register / 2 == Vcc / 2 || Register / 2 == Exec / 2;
}
/// Whether \p Register is written with a number, as `s4` and `ttmp9` are.
constexpr bool isNumbered(unsigned Register) {
  return !isLaneMask(Register) && Register != Null && Register != M0 &&
         Register != Scc;
}
} // namespace reg

struct AsmOperand {
  enum Kinds : uint8_t {
    /// `off`, or an operand that the instruction does not have.
    Off,
    Scalar,
    /// VGPRs or AGPRs.
    Vector,
    Scc,
    Integer,
    Real,
    /// `src_shared_base` and `src_private_base`.
    SharedBase,
    PrivateBase,
    /// Any other name, such as `flat_scratch_lo`.
    Unknown
  } Kind = Off;
  /// The first register, as `reg` numbers them, and how many there are.
  unsigned Register = 0, Count = 1;
  bool IsNegated = false, IsAbsolute = false, IsSignExtended = false;
  /// Whether it is written as `v0.l`, or as `v0.h`.
  bool IsLowHalf = false, IsHighHalf = false;
  /// Whether it takes 32 bits of the instruction, and is no inline constant.
  bool IsLiteral = false;
  int64_t IntegerValue = 0;
  double RealValue = 0;

  static AsmOperand scalar(unsigned Register, unsigned Count = 1) {
    return {Scalar, Register, Count};
  }
  /// Whether it names registers that hold values, which `null` does not.
  bool isRegister() const {
    return Kind >= Scalar && Kind <= Scc && Register != reg::Null;
  }
  /// The \p Length registers that begin \p Start into this range.
  AsmOperand slice(unsigned Start, unsigned Length = 1) const {
    return {Kind, Register + Start, Length};
  }
};

/// `offset:4`, `vmcnt(0)`, `op_sel:[0,1]` or `clamp`.
struct AsmModifier {
  std::string Name;
  /// The text after the name, without its colon and brackets.
  std::string Value;
};

/// A whole instruction, or one half of a `v_dual` pair.
struct AsmOperation {
  std::string Mnemonic;
  llvm::SmallVector<AsmOperand, 4> Operands;
  llvm::SmallVector<AsmModifier, 1> Modifiers;

  /// Returns one operation, or two for a dual instruction. Any text is
  /// accepted: what is not understood becomes a modifier or an unknown operand.
  static llvm::SmallVector<AsmOperation, 1> parse(llvm::StringRef Text);

  /// Whether the mnemonic starts with, or contains, one of these.
  bool startsWith(llvm::ArrayRef<llvm::StringRef> Prefixes) const;
  bool contains(llvm::ArrayRef<llvm::StringRef> Parts) const;

  /// The value of the modifier \p Name, if the operation has that.
  std::optional<llvm::StringRef> modifier(llvm::StringRef Name) const;
  std::optional<int64_t> integerModifier(llvm::StringRef Name) const;
};

} // namespace sqtt

#endif // SQTT_ISA_OPERATION_H
