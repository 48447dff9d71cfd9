//===- MatrixCost.h - The cycles of matrix instructions ---------*- C++ -*-===//
//
// The figures and their sources are in lib/Target/MatrixCycles.def.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TARGET_MATRIXCOST_H
#define SQTT_TARGET_MATRIXCOST_H

#include <cstdint>
#include <optional>
#include <string_view>

namespace sqtt {

/// A kind of matrix unit, named for the first processor that had it. `None`
/// also stands for a unit whose figures are not known.
enum class MatrixCore : uint8_t {
  Gfx908,
  Gfx90a,
  Gfx942,
  Gfx950,
  Gfx11,
  Gfx12,
  Gfx1250,
  None
};

/// The product of an M x K matrix and a K x N one.
struct MatrixShape {
  /// "mfma", "smfmac", "wmma" or "swmmac".
  std::string_view Kind;
  unsigned M = 0, N = 0, K = 0;
  /// The type of the factors as the mnemonic spells it, such as "bf16". Each
  /// pair of fp8 and bf8 is "f8". The type of the result never changes a cost.
  std::string_view Input;
};

struct MatrixCost {
  /// How long one instruction holds its SIMD's matrix pipe.
  unsigned Cycles = 0;
  /// 2 * M * N * K * blocks. Integer operations count too, and so do the zeros
  /// of a sparse matrix.
  uint64_t Flops = 0;
};

/// Returns nothing if \p Core lacks the instruction or its cost is not known.
std::optional<MatrixCost> matrixCost(MatrixCore Core, const MatrixShape &Shape);

} // namespace sqtt

#endif // SQTT_TARGET_MATRIXCOST_H
