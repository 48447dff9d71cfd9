//===- Hotspots.h - Where does the time go? ---------------------*- C++ -*-===//

#ifndef SQTT_LIB_VIEWS_HOTSPOTS_H
#define SQTT_LIB_VIEWS_HOTSPOTS_H

#include "Views/Survey.h"

namespace sqtt {

/// Cycles of waves' lives, added up. Each cycle of a wave is in exactly one of
/// issue, stall and idle of exactly one record.
struct Cost {
  uint64_t Hits = 0;
  uint64_t Issue = 0, Stall = 0, Idle = 0;

  uint64_t cycles() const { return Issue + Stall + Idle; }
  Cost &operator+=(const Cost &More) {
    Hits += More.Hits;
    Issue += More.Issue;
    Stall += More.Stall;
    Idle += More.Idle;
    return *this;
  }
};

struct CategoryCost {
  /// The trace's category, or with code also "matrix", "wait" and "barrier".
  std::string Name;
  Cost Spent;
};

struct InstructionCost {
  /// Unknown for the one row that holds all records without a pc.
  Pc Where;
  std::string Text, Function;
  std::vector<SourceFrame> Frames;
  Cost Spent;
};

struct LineCost {
  /// Its file is empty for the one row that holds all records without a line.
  SourceFrame Line;
  Cost Spent;
};

/// A function, or one place at which a function was inlined.
struct PathCost {
  /// 0 for a function of the code object.
  unsigned Depth = 0;
  std::string Function;
  /// The call, in the row above it that is one level less deep.
  SourceFrame CalledAt;
  Cost Self, Inclusive;
};

struct HotspotOptions {
  SurveyOptions Waves;
  /// The most rows of each ranking but the categories.
  size_t Top = SIZE_MAX;
};

/// Each ranking has the most cycles first. The paths are a tree, in depth-first
/// order.
struct Hotspots {
  Survey Covered;
  Cost Total;
  std::vector<CategoryCost> Categories;
  std::vector<InstructionCost> Instructions;
  std::vector<LineCost> Lines;
  std::vector<PathCost> Paths;
  /// The records that have a source line.
  uint64_t WithSource = 0;
};

Hotspots findHotspots(Capture &Open, const HotspotOptions &Options);

} // namespace sqtt

#endif // SQTT_LIB_VIEWS_HOTSPOTS_H
