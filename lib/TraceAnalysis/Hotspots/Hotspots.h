//===- Hotspots.h - Where does the time go? ---------------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_HOTSPOTS_HOTSPOTS_H
#define SQTT_LIB_TRACEANALYSIS_HOTSPOTS_HOTSPOTS_H

#include "TraceAnalysis/Stalls/DispatchProfile.h"

namespace sqtt {

struct CategoryCost {
  /// The trace's category, or with code also "matrix", "wait" and "barrier".
  std::string Name;
  Cost Spent;
  uint64_t Exposed = 0;
};

struct InstructionCost {
  /// Unknown for the one row that holds all records without a pc.
  Pc Where;
  std::string Text, Function;
  std::vector<SourceFrame> Frames;
  Cost Spent;
  uint64_t Exposed = 0;
};

struct LineCost {
  /// Its file is empty for the one row that holds all records without a line.
  SourceFrame Line;
  Cost Spent;
  uint64_t Exposed = 0;
};

/// The instructions of a loop, without those of its inner loops.
struct LoopCost {
  /// Unknown for the one row that holds all outside loops.
  Pc Header;
  SourceFrame Line;
  Cost Spent;
  uint64_t Exposed = 0;
};

/// A function, or one place at which a function was inlined.
struct PathCost {
  /// 0 for a function of the code object.
  unsigned Depth = 0;
  std::string Function;
  /// The call, in the row above it that is one level less deep.
  SourceFrame CalledAt;
  Cost Self, Inclusive;
  /// Inclusive.
  uint64_t Exposed = 0;
};

struct HotspotOptions {
  ProfileOptions Pass;
  bool RanksByExposed = false;
  /// The most rows of each ranking but the categories.
  size_t Top = SIZE_MAX;
};

/// Each ranking has the most cycles first. The paths are a tree, in depth-first
/// order.
struct Hotspots {
  DispatchInfo Info;
  Slice Part;
  Cost Total;
  /// Absent if exposed cycles were not asked for.
  std::optional<SimdTotals> Simds;
  /// The exposed cycles, and those without a wave.
  uint64_t SimdCycles = 0;
  /// See ProfileOptions.
  bool ExposedAsAmd = false;
  std::vector<CategoryCost> Categories;
  std::vector<InstructionCost> Instructions;
  std::vector<LineCost> Lines;
  std::vector<LoopCost> Loops;
  std::vector<PathCost> Paths;
  bool HasDominantLine = false;
  /// The records that have a source line.
  uint64_t WithSource = 0;
};

Hotspots findHotspots(Capture &TheCapture, const HotspotOptions &Options);
/// From a profile that was made with `Options.Pass`.
Hotspots rankHotspots(const DispatchProfile &Data,
                      const HotspotOptions &Options);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_HOTSPOTS_HOTSPOTS_H
