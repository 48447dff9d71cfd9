//===- Peaks.h - The most that hardware can do ------------------*- C++ -*-===//
//
// The figures and their sources are in lib/Target/Peaks.def.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TARGET_PEAKS_H
#define SQTT_TARGET_PEAKS_H

#include "sqtt/Target/Generation.h"

namespace sqtt {

/// The rates of a compute unit, whatever product it is in.
struct UnitPeaks {
  /// The SIMDs that share its LDS and its path to memory.
  unsigned Simds = 0;
  /// The cycles from one instruction of a SIMD to the next of the same kind.
  unsigned IssueCycles = 0;
  /// The bytes that the path to memory moves in a cycle.
  unsigned PathBytes = 0;
  /// Whether an access of more than four bytes a lane takes as long as one of
  /// sixteen.
  bool RoundsUpWideAccesses = false;

  /// The cycles for which an access holds the path to memory, if it is
  /// coalesced and hits the cache.
  unsigned pathCycles(unsigned Lanes, unsigned BytesPerLane) const;
};

const UnitPeaks &peaksOf(Generation Gen);

/// A GPU that can be bought, as one device of HIP.
struct Product {
  /// Such as "MI300X" or "RX 7900 XTX".
  std::string_view Name;
  std::string_view Processor;
  /// Its PCI device id, or 0 if other products have the same one.
  unsigned DeviceId = 0;
  unsigned ComputeUnits = 0, Engines = 0;
  double ClockHz = 0;
  /// The bytes that device memory moves in a second.
  double Bandwidth = 0;
};

/// The products of one processor are neighbours, and the most usual is first.
std::vector<const Product *> allProducts();

/// Finds a product by a name such as "mi300x" or "AMD Radeon RX 7900 XTX".
/// Returns null if there is none.
const Product *findProduct(std::string_view Name);

} // namespace sqtt

#endif // SQTT_TARGET_PEAKS_H
