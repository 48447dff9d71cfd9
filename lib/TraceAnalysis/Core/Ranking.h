//===- Ranking.h - Sorts rows by a measure, largest first -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_RANKING_H
#define SQTT_LIB_TRACEANALYSIS_CORE_RANKING_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include <functional>
#include <vector>

namespace sqtt {

/// Sorts \p Rows so that the greatest \p Key comes first, and keeps at most
/// \p MaxRows. Ties keep their order. It avoids std::stable_sort, which in
/// libstdc++ 12 makes clang warn of a deprecated call.
template <typename Row, typename KeyFn>
void rankBy(std::vector<Row> &Rows, KeyFn Key, size_t MaxRows = SIZE_MAX) {
  auto Order = llvm::to_vector(llvm::seq(Rows.size()));
  llvm::sort(Order, [&](size_t A, size_t B) {
    return std::pair(std::invoke(Key, Rows[B]), A) <
           std::pair(std::invoke(Key, Rows[A]), B);
  });
  Order.truncate(std::min(MaxRows, Order.size()));
  std::vector<Row> Ranked;
  Ranked.reserve(Order.size());
  for (size_t Index : Order)
    Ranked.push_back(std::move(Rows[Index]));
  Rows = std::move(Ranked);
}

/// Returns pointers to the values of \p Rows, as rankBy() leaves them.
template <typename Map, typename KeyFn>
auto rankValues(const Map &Rows, KeyFn Key, size_t MaxRows = SIZE_MAX) {
  std::vector<const typename Map::mapped_type *> Values;
  for (const auto &Entry : Rows)
    Values.push_back(&Entry.second);
  rankBy(
      Values, [&](const auto *Value) { return std::invoke(Key, *Value); },
      MaxRows);
  return Values;
}

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_RANKING_H
