//===- Slice.h - The part of a dispatch that a view covers ------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_SLICE_H
#define SQTT_LIB_TRACEANALYSIS_CORE_SLICE_H

#include <cstdint>
#include <optional>
#include <string>

namespace sqtt {

struct Slice {
  std::optional<unsigned> Simd;
  std::optional<uint64_t> Wave;
  std::string Scope;
  int64_t From = INT64_MIN, To = INT64_MAX;

  bool isWhole() const {
    return !Simd && !Wave && Scope.empty() && From == INT64_MIN &&
           To == INT64_MAX;
  }
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_SLICE_H
