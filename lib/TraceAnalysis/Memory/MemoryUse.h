//===- MemoryUse.h - The shapes of memory accesses --------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MEMORY_MEMORYUSE_H
#define SQTT_LIB_TRACEANALYSIS_MEMORY_MEMORYUSE_H

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Memory/AccessShape.h"
#include "sqtt/TraceAnalysis/Analysis.h"
#include "sqtt/TraceAnalysis/View.h"

namespace sqtt {

/// The addresses of one instruction of one wave.
struct AccessSample {
  LaneAddresses Lanes;
  /// The bytes that a lane accesses, or 0 if that is unknown.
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
  uint64_t UnknownWidths = 0;
  /// The lanes that were active, and all that the waves had.
  uint64_t ActiveLanes = 0, Lanes = 0;
  /// The number of instructions of each shape.
  uint64_t Shapes[AccessShape::KindCount] = {};
  /// Its Ways is the maximum over the instructions. A permute has no demand.
  AccessDemand Demand;
  /// Bit n is set if an instruction was n bytes wide.
  uint32_t Widths = 0;
  bool IsWidthAssumed = false;
  /// The first of the instructions that waste most, preferring those with most
  /// active lanes.
  AccessSample WorstSample;

  void considerSample(const LaneAddresses &Addresses, unsigned Width,
                      const AccessShape &Shape, const AccessDemand &Cost);
  AccessTally &operator+=(const AccessTally &Other);
  /// Returns the shape that most instructions had.
  AccessShape::Kinds usualShape() const;
};

/// An access site, or all the sites of one kind on a source line.
struct AccessRow {
  AddressRecord Record;
  /// The inline chain of a site, or the innermost frame for a line. It is empty
  /// without debug information.
  std::string Location;
  /// Entry, Kernel and Id are set only for a site. They give the kernel that
  /// ran it, and its id in the funcmap.
  Pc Entry;
  std::string Kernel;
  uint32_t Id = 0;
  uint64_t Sites = 1;
  AccessTally Tally;
  /// The instruction of a site that `sqtt instrument` planted.
  Pc Where = {};
};

/// Both rankings have the greatest excess over the ideal first.
struct MemoryUse {
  DispatchInfo Info;
  MarkerTotals MarkerCounts;
  const MemoryHardware *Gpu = nullptr;
  uint64_t Records = 0;
  /// The demand of global and buffer accesses, and that of LDS accesses.
  AccessDemand CacheLines, BankTurns;
  std::vector<AccessRow> Sites, Lines;
};

/// Adds the analysis of address records. \p AssumedWidth is in bytes, for
/// accesses whose record and code give none. It is a power of two up to 16, or
/// 0 to leave such accesses out of the demand.
void requireMemoryUse(AnalysisSet &Analyses, unsigned AssumedWidth);
/// The flag --assume-width, and its value or 0.
Parameter assumedWidthParameter();
unsigned readAssumedWidth(const Arguments &Flags);
const MemoryUse &memoryUseOf(AnalysisSet &Analyses);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MEMORY_MEMORYUSE_H
