//===- Operations.h - What arithmetic does in one lane ----------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_INSTRUCTIONS_OPERATIONS_H
#define SQTT_LIB_EMULATOR_INSTRUCTIONS_OPERATIONS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace sqtt::emulator {

/// An integer, extended to 64 bits as its type says, or a real number.
struct Value {
  template <typename T> Value(T From) {
    if constexpr (std::is_floating_point_v<T>)
      F = From;
    else
      U = From;
  }
  Value() = default;
  int64_t i() const { return U; }

  /// The integer, or the bits of the real number.
  uint64_t U = 0;
  double F = 0;
};

/// The type of an operand.
struct Type {
  unsigned Bits = 0;
  enum Kinds : uint8_t { Unsigned, Signed, Float } Kind = Unsigned;

  /// Parses a suffix such as `i32`.
  static std::optional<Type> parse(llvm::StringRef Suffix);
  Value decode(uint64_t Raw) const;
  uint64_t encode(Value Number) const;
  /// Returns \p Raw, or a zero of its sign if it is a denormal float.
  uint64_t flushed(uint64_t Raw) const;
};

/// The operands of one lane.
struct LaneOperands {
  /// The sources, and what the result's register holds.
  Value A, B, C, D;
  /// SCC, or the lane's bit of a mask. It is both an input and an output.
  bool Flag = false;
  bool Clamps = false;
  /// The number of the lane.
  unsigned Id = 0;
  /// The type that the mnemonic ends in.
  Type Suffix;
  uint8_t TruthTable = 0;
};

/// A row of Operations.def, with the types of one mnemonic.
struct Operation {
  Value (*Compute)(LaneOperands &) = nullptr;
  Type Suffix, Result;
  llvm::SmallVector<Type, 3> Sources;
  /// Whether a scalar instruction sets SCC if its result is not zero.
  bool TestsResult = false;
  /// Whether a vector instruction has a mask for its last source.
  bool TakesFlag = false;
  bool ReadsResult = false;
};

/// Looks up a mnemonic from which `s_` or `v_` has been removed.
std::optional<Operation> findOperation(llvm::StringRef Name, bool IsScalar);

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_INSTRUCTIONS_OPERATIONS_H
