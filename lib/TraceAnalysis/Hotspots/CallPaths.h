//===- CallPaths.h - Costs by inlined call path -----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_HOTSPOTS_CALLPATHS_H
#define SQTT_LIB_TRACEANALYSIS_HOTSPOTS_CALLPATHS_H

#include "TraceAnalysis/Hotspots/Hotspots.h"

namespace sqtt {

/// Adds up costs by call path, so that a function which was inlined at two
/// places has two rows.
class CallPaths {
public:
  /// \p Function is the address of the function that contains \p Row.
  void add(Pc Function, const InstructionCost &Row);
  /// Returns the \p MaxRows rows with most inclusive cycles, in depth-first
  /// order.
  std::vector<PathCost> tree(size_t MaxRows) const;

private:
  struct Node {
    PathCost Path;
    std::vector<size_t> Children;
  };
  /// A node is identified by its parent, its function's pc if it is a root, its
  /// name, and the file and line of the call.
  using Key = std::tuple<size_t, Pc, std::string, std::string, unsigned>;
  size_t findOrAddChild(size_t Parent, Pc Root, const std::string &Function,
                        const SourceFrame &Call);

  /// The first node is the parent of all functions.
  std::vector<Node> Nodes = std::vector<Node>(1);
  std::map<Key, size_t> ByKey;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_HOTSPOTS_CALLPATHS_H
