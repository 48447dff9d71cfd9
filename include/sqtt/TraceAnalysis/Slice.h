//===- Slice.h - The part of a dispatch that a view covers ------*- C++ -*-===//

#ifndef SQTT_TRACEANALYSIS_SLICE_H
#define SQTT_TRACEANALYSIS_SLICE_H

#include "sqtt/TraceAnalysis/Region.h"
#include <cstdint>
#include <optional>
#include <string>

namespace sqtt {

/// Narrows an analysis to one SIMD, one wave, one marked scope, a range of
/// cycles, or several of these at once.
struct Slice {
  std::optional<unsigned> Simd;
  /// The wave's number in its engine, as `sqtt dump --waves` shows it.
  std::optional<uint64_t> Wave;
  std::string Scope;
  /// The range includes From and excludes To, on each engine's own clock.
  int64_t From = INT64_MIN, To = INT64_MAX;
  /// These narrow nothing by themselves. They are scopes, so `Scope` may name
  /// one.
  std::vector<CodeRegion> Regions = {};

  bool hasSimd(unsigned Number) const {
    return Simd.value_or(Number) == Number;
  }
  bool hasTime(int64_t Time) const { return From <= Time && Time < To; }
  bool isWhole() const {
    return !Simd && !Wave && Scope.empty() && From == INT64_MIN &&
           To == INT64_MAX;
  }
};

} // namespace sqtt

#endif // SQTT_TRACEANALYSIS_SLICE_H
