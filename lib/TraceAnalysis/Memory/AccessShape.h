//===- AccessShape.h - Judge the addresses of one access --------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MEMORY_ACCESSSHAPE_H
#define SQTT_LIB_TRACEANALYSIS_MEMORY_ACCESSSHAPE_H

#include "sqtt/Format/AddressSite.h"
#include "sqtt/Target/Gpu.h"
#include "llvm/ADT/StringRef.h"

namespace sqtt {

/// How the addresses of the active lanes depend on the lane.
struct AccessShape {
  /// `Unit` is a stride of the access's width, and `Empty` has no lane.
  enum Kinds : uint8_t { Uniform, Unit, Strided, Tiled, Scattered, Empty };
  static constexpr unsigned KindCount = 6;

  Kinds Kind = Empty;
  /// The bytes from one lane to the next.
  int64_t Stride = 0;
  /// Only if tiled: the lanes in a row, and the bytes from one row to the next.
  unsigned RowLanes = 0;
  int64_t RowStride = 0;

  static AccessShape of(const LaneAddresses &Lanes, unsigned Width);
};

llvm::StringRef nameOf(AccessShape::Kinds Kind);

/// What one instruction needs of the hardware: cache lines, or turns of LDS.
struct AccessDemand {
  uint64_t Actual = 0, Ideal = 0;
  /// For LDS: the most turns that one group of lanes takes.
  unsigned Ways = 0;
};

/// Counts the cache lines that the lanes touch. The ideal is the count if their
/// distinct bytes lay together and began a line.
AccessDemand cacheLines(const LaneAddresses &Lanes, unsigned Width,
                        const MemoryHardware &Memory);

/// A group of lanes takes a turn for each distinct word in its busiest bank,
/// and ideally one. Atomics take turns for the same word too. \p Width is at
/// most 16.
AccessDemand bankTurns(const LaneAddresses &Lanes, unsigned Width,
                       AccessKind Kind, const MemoryHardware &Memory);

/// Calls \p Visit with the number of each lane in \p Mask, the lowest first.
template <typename Visitor> void forEachLane(uint64_t Mask, Visitor Visit) {
  for (; Mask; Mask &= Mask - 1)
    Visit(static_cast<unsigned>(__builtin_ctzll(Mask)));
}

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MEMORY_ACCESSSHAPE_H
