//===- Distribution.h - Statistics in bounded memory ------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_DISTRIBUTION_H
#define SQTT_LIB_TRACEANALYSIS_CORE_DISTRIBUTION_H

#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace sqtt {

/// A histogram whose buckets grow with their values. It does not depend on the
/// order in which values are added or merged.
class Distribution {
public:
  void add(uint64_t Value) {
    Bucket &Slot = bucketOf(Value);
    ++Slot.Count;
    Slot.Max = std::max(Slot.Max, Value);
    ++Count;
    Sum += Value;
    Min = std::min(Min, Value);
  }
  void merge(const Distribution &Other);

  uint64_t count() const { return Count; }
  /// The minimum, maximum, mean and percentiles need at least one value.
  uint64_t min() const { return Min; }
  uint64_t max() const { return percentile(100); }
  double mean() const { return double(Sum) / double(Count); }
  /// Returns the percentile by nearest rank. The result is a value that
  /// occurred. It is exact below 256, and otherwise too high by less than
  /// 1/128.
  uint64_t percentile(unsigned Percent) const;

private:
  static constexpr size_t PageBits = 7, PageSize = 1 << PageBits;
  struct Bucket {
    uint64_t Count = 0, Max = 0;
  };
  Bucket &bucketOf(uint64_t Value) {
    // The first two pages both have a bucket for each value.
    size_t Shift = llvm::Log2_64(Value >> PageBits | 1),
           Page = Shift + (Value >= PageSize);
    if (LLVM_UNLIKELY(Page >= Pages.size() || Pages[Page].empty()))
      addPage(Page);
    return Pages[Page][(Value >> Shift) % PageSize];
  }
  void addPage(size_t Page);

  /// There is a page of buckets for each power of two. A page stays empty until
  /// it gets a value.
  std::vector<std::vector<Bucket>> Pages;
  uint64_t Count = 0, Min = UINT64_MAX;
  __uint128_t Sum = 0;
};

/// The sums that give a mean and a standard deviation. Both are 0 if there are
/// no values.
struct Moments {
  uint64_t Count = 0, Sum = 0;
  __uint128_t SumOfSquares = 0;

  void add(uint64_t Value) { *this += {1, Value, __uint128_t(Value) * Value}; }
  Moments &operator+=(const Moments &Other) {
    Count += Other.Count;
    Sum += Other.Sum;
    SumOfSquares += Other.SumOfSquares;
    return *this;
  }
  double mean() const { return Count ? double(Sum) / double(Count) : 0; }
  double deviation() const;
};

/// Counts how often each value occurred, for the lowest `Limit` values.
class ValueCounts {
public:
  static constexpr unsigned Limit = 256;

  void add(uint32_t Value, uint64_t Count = 1);
  void merge(const ValueCounts &Other);

  /// Returns the values with their counts, the lowest value first.
  const std::vector<std::pair<uint32_t, uint64_t>> &counts() const {
    return Counts;
  }
  /// Whether higher values occurred that are not listed.
  bool isTruncated() const { return IsTruncated; }

private:
  std::vector<std::pair<uint32_t, uint64_t>> Counts;
  bool IsTruncated = false;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_DISTRIBUTION_H
