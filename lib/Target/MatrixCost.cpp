//===- MatrixCost.cpp - The cycles of matrix instructions -----------------===//

#include "sqtt/Target/MatrixCost.h"
#include <tuple>

using namespace sqtt;

namespace {
struct MatrixRow {
  MatrixShape Shape;
  unsigned Blocks;
  /// Indexed by MatrixCore.
  uint8_t Cycles[static_cast<size_t>(MatrixCore::None) + 1];
};
} // namespace

constexpr MatrixRow MatrixRows[] = {
#define MFMA(Kind, M, N, K, Input, Blocks, ...)                                \
  {{Kind, M, N, K, Input}, Blocks, {__VA_ARGS__}},
#define WMMA(Kind, M, N, K, Input, ...)                                        \
  {{Kind, M, N, K, Input}, 1, {0, 0, 0, 0, __VA_ARGS__}},
#include "Target/MatrixCycles.def"
};

std::optional<MatrixCost> sqtt::matrixCost(MatrixCore Core,
                                           const MatrixShape &Shape) {
  auto Key = [](const MatrixShape &S) {
    return std::tie(S.M, S.N, S.K, S.Kind, S.Input);
  };
  for (const MatrixRow &Row : MatrixRows)
    if (unsigned Cycles = Row.Cycles[static_cast<size_t>(Core)];
        Cycles && Key(Row.Shape) == Key(Shape))
      return MatrixCost{Cycles,
                        uint64_t(2) * Shape.M * Shape.N * Shape.K * Row.Blocks};
  return std::nullopt;
}
