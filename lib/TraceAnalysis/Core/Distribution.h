//===- Distribution.h - Many numbers, in bounded memory ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_DISTRIBUTION_H
#define SQTT_LIB_TRACEANALYSIS_CORE_DISTRIBUTION_H

#include <cstdint>
#include <utility>
#include <vector>

namespace sqtt {

/// A histogram whose buckets grow with their values. It does not depend on the
/// order in which values are added or merged.
class Distribution {
public:
  void add(uint64_t Value);
  void merge(const Distribution &More);

  uint64_t count() const { return Count; }
  /// These need at least one value.
  uint64_t min() const { return Least; }
  uint64_t max() const { return percentile(100); }
  double mean() const { return double(Sum) / double(Count); }
  /// By nearest rank. It is a value that occurred, and is too high by less than
  /// 1/128; below 256 it is exact.
  uint64_t percentile(unsigned Percent) const;

private:
  static constexpr unsigned PageBits = 7;
  struct Bucket {
    uint64_t Count = 0, Most = 0;
  };
  Bucket &at(uint64_t Value);

  /// One for each power of two; those without values are empty.
  std::vector<std::vector<Bucket>> Pages;
  uint64_t Count = 0, Least = UINT64_MAX;
  __uint128_t Sum = 0;
};

/// Enough for a mean and a standard deviation. Both are 0 without values.
struct Moments {
  uint64_t Count = 0, Sum = 0;
  __uint128_t Squares = 0;

  void add(uint64_t Value) { *this += {1, Value, __uint128_t(Value) * Value}; }
  Moments &operator+=(const Moments &More) {
    Count += More.Count;
    Sum += More.Sum;
    Squares += More.Squares;
    return *this;
  }
  double mean() const { return Count ? double(Sum) / double(Count) : 0; }
  double deviation() const;
};

/// How often each value occurred, for the lowest `Limit` values.
class ValueCounts {
public:
  static constexpr unsigned Limit = 256;

  void add(uint32_t Value, uint64_t Count = 1);
  void merge(const ValueCounts &More);

  /// Values with their counts, the lowest first.
  const std::vector<std::pair<uint32_t, uint64_t>> &all() const {
    return Counts;
  }
  /// Whether there were higher values too.
  bool hasMore() const { return HasMore; }

private:
  std::vector<std::pair<uint32_t, uint64_t>> Counts;
  bool HasMore = false;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_DISTRIBUTION_H
