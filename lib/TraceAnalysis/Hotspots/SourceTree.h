//===- SourceTree.h - Cycles by function, line and opcode -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_HOTSPOTS_SOURCETREE_H
#define SQTT_LIB_TRACEANALYSIS_HOTSPOTS_SOURCETREE_H

#include "TraceAnalysis/Hotspots/Hotspots.h"

namespace sqtt {

/// Below a function stand its lines; below a line, the functions inlined at it
/// and its own opcodes. All cycles take in those below.
struct SourceTree {
  struct Node {
    unsigned Depth = 0;
    /// A function or an opcode; empty for a line.
    std::string Name;
    /// Only of a line.
    SourceFrame Line;
    /// The first of its instructions in the ranking.
    Pc Heaviest;
    uint64_t Cycles = 0, Exposed = 0;
  };
  /// In depth-first order; siblings by line, and then by name.
  std::vector<Node> Nodes;
  /// Each line once, wherever it was inlined.
  std::vector<Node> Lines;
};

/// Calls that are inlined more than 64 deep count as their caller's line.
SourceTree buildSourceTree(const Hotspots &Ranked);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_HOTSPOTS_SOURCETREE_H
