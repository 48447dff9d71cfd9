//===- SourceTree.h - Cycles by function, line and opcode -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_HOTSPOTS_SOURCETREE_H
#define SQTT_LIB_TRACEANALYSIS_HOTSPOTS_SOURCETREE_H

#include "TraceAnalysis/Hotspots/Hotspots.h"

namespace sqtt {

/// The children of a function are its lines. The children of a line are the
/// functions inlined at it, and its own opcodes. A node's cycles include those
/// of its children.
struct SourceTree {
  struct Node {
    unsigned Depth = 0;
    /// The name of a function or an opcode. It is empty for a line.
    std::string Name;
    /// This is set only for a line.
    SourceFrame Line;
    /// The node's instruction that comes first in the ranking.
    Pc HottestPC;
    uint64_t Cycles = 0, Exposed = 0;
  };
  /// The nodes are in depth-first order, with siblings sorted by line and then
  /// by name.
  std::vector<Node> Nodes;
  /// The total of each line, over all places where it was inlined.
  std::vector<Node> Lines;
};

/// Calls that are inlined more than 64 deep count as their caller's line.
SourceTree buildSourceTree(const Hotspots &Ranked);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_HOTSPOTS_SOURCETREE_H
