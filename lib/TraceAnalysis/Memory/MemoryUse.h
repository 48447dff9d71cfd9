//===- MemoryUse.h - Are the memory accesses well shaped? -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MEMORY_MEMORYUSE_H
#define SQTT_LIB_TRACEANALYSIS_MEMORY_MEMORYUSE_H

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Memory/AccessShape.h"

namespace sqtt {

/// The addresses of one instruction of one wave.
struct AccessSample {
  LaneAddresses Lanes;
  /// 0 if it is unknown.
  unsigned Width = 0;
  AccessShape Shape;
  AccessDemand Demand;
};

/// Sums over the memory instructions that some address records stand for.
struct AccessTally {
  /// A record stands for several instructions if it lists accesses that are not
  /// merged.
  uint64_t Records = 0, Instructions = 0;
  /// The instructions whose width is unknown. They are not in `Demand`.
  uint64_t Unjudged = 0;
  /// The lanes that were active, and all that the waves had.
  uint64_t ActiveLanes = 0, Lanes = 0;
  /// Instructions, by AccessShape::Kinds.
  uint64_t Shapes[AccessShape::KindCount] = {};
  /// `Ways` is the most of any instruction. All are 0 for a permute.
  AccessDemand Demand;
  /// Bit n is set if an instruction was n bytes wide.
  uint32_t Widths = 0;
  bool IsWidthAssumed = false;
  /// The first of those that waste most, and then have most lanes.
  AccessSample Sample;

  void offer(const LaneAddresses &Addresses, unsigned Width,
             const AccessShape &Shape, const AccessDemand &Own);
  AccessTally &operator+=(const AccessTally &More);
  /// That of most instructions.
  AccessShape::Kinds usualShape() const;
};

/// An access site, or all the sites of one kind on a source line.
struct AccessRow {
  AddressRecord Record;
  /// For a site the inline chain, and for a line its innermost frame. It is
  /// empty without debug information.
  std::string Location;
  /// Only of a site: where its waves began, and its id in the funcmap.
  Pc Entry;
  std::string Kernel;
  uint32_t Id = 0;
  uint64_t Sites = 1;
  AccessTally Sum;
};

struct MemoryOptions {
  DecodeOptions Waves;
  /// In bytes, for accesses whose width neither their record nor the code
  /// gives: a power of two up to 16, or 0 to leave them unjudged.
  unsigned AssumedWidth = 0;
};

/// Both rankings have the greatest excess over the ideal first.
struct MemoryUse {
  DispatchInfo Info;
  MarkerTotals Words;
  const MemoryHardware *Gpu = nullptr;
  uint64_t Records = 0;
  /// Of global and buffer accesses, and of LDS.
  AccessDemand CacheLines, BankTurns;
  std::vector<AccessRow> Sites, Lines;
};

MemoryUse measureMemoryUse(Capture &TheCapture, const MemoryOptions &Options);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MEMORY_MEMORYUSE_H
