//===- Operations.h - What arithmetic does in one lane ----------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_OPERATIONS_H
#define SQTT_LIB_EMULATOR_OPERATIONS_H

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

  uint64_t U = 0;
  double F = 0;
};

struct Type {
  unsigned Bits = 0;
  enum Kinds : uint8_t { Unsigned, Signed, Float } Kind = Unsigned;

  /// From a suffix such as `i32`.
  static std::optional<Type> parse(llvm::StringRef Suffix);
  Value decode(uint64_t Raw) const;
  uint64_t encode(Value Own) const;
  /// \p Raw with a denormal number made zero.
  uint64_t flushed(uint64_t Raw) const;
};

/// The operands of one lane.
struct Lane {
  /// The sources, and what the result's register holds.
  Value A, B, C, D;
  /// SCC, or the lane's bit of a mask: on the way in and on the way out.
  bool Flag = false;
  bool Clamps = false;
  unsigned Id = 0;
  /// The type that the mnemonic ends in.
  Type N;
  uint8_t TruthTable = 0;
};

struct Operation {
  Value (*Compute)(Lane &) = nullptr;
  Type Suffix, Result;
  llvm::SmallVector<Type, 3> Sources;
  /// Whether a scalar instruction sets SCC if its result is not zero.
  bool TestsResult = false;
  /// Whether a vector instruction has a mask for its last source.
  bool TakesFlag = false;
  bool ReadsResult = false;
};

/// \p Name has no `s_` or `v_`.
std::optional<Operation> findOperation(llvm::StringRef Name, bool IsScalar);

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_OPERATIONS_H
