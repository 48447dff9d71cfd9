//===- Hotspots.h - Ranks code by its cycles --------------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_HOTSPOTS_HOTSPOTS_H
#define SQTT_LIB_TRACEANALYSIS_HOTSPOTS_HOTSPOTS_H

#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "sqtt/Table/Fields.h"

namespace sqtt {

struct CategoryCost {
  /// The name that categoryName() gives.
  std::string Name;
  Cost WaveCost;
  uint64_t Exposed = 0;
};

struct InstructionCost {
  /// The pc is unknown in the one row that holds all records without a pc.
  Pc PC;
  std::string Text, Function;
  std::vector<SourceFrame> Frames;
  Cost WaveCost;
  uint64_t Exposed = 0;
};

struct LineCost {
  /// The file is empty in the one row that holds all records without a line.
  SourceFrame Line;
  Cost WaveCost;
  uint64_t Exposed = 0;
};

/// The instructions of a loop, without those of its inner loops.
struct LoopCost {
  /// The pc is unknown in the one row that holds all code outside loops.
  Pc Header;
  SourceFrame Line;
  Cost WaveCost;
  uint64_t Exposed = 0;
};

/// A function, or one place at which a function was inlined.
struct PathCost {
  /// The depth is 0 for a function of the code object.
  unsigned Depth = 0;
  std::string Function;
  /// The line of the call in the parent row's function.
  SourceFrame CalledAt;
  Cost Self, Inclusive;
  /// This includes the functions that were inlined into it.
  uint64_t Exposed = 0;
};

struct HotspotOptions {
  bool RanksByExposed = false;
  /// The most rows in each ranking. The categories are never cut.
  size_t MaxRows = SIZE_MAX;
};

/// Each ranking has the most cycles first. The paths are a tree, in depth-first
/// order.
struct Hotspots {
  DispatchInfo Info;
  std::vector<CategoryCost> Categories;
  std::vector<InstructionCost> Instructions;
  std::vector<LineCost> Lines;
  std::vector<LoopCost> Loops;
  std::vector<PathCost> Paths;
  /// Whether one source line has more than half of all cycles.
  bool HasDominantLine = false;
  /// The number of instruction records that have a source line.
  uint64_t RecordsWithSource = 0;
};

Hotspots rankHotspots(const DispatchProfile &Profile,
                      const HotspotOptions &Options);

const Fields<InstructionCost> &instructionCostFields();
/// Returns the line of a record with those fields, as the user wrote it.
std::string userLineOf(Cell Instruction);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_HOTSPOTS_HOTSPOTS_H
