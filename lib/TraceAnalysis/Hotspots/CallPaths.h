//===- CallPaths.h - Costs by inlined call path -----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_HOTSPOTS_CALLPATHS_H
#define SQTT_LIB_TRACEANALYSIS_HOTSPOTS_CALLPATHS_H

#include "TraceAnalysis/Hotspots/Hotspots.h"

namespace sqtt {

/// A function that was inlined at two places is charged to each apart.
class CallPaths {
public:
  /// \p Function is where the function that holds \p Row begins.
  void add(Pc Function, const InstructionCost &Row);
  /// The \p Top rows with most inclusive cycles, in depth-first order.
  std::vector<PathCost> tree(size_t Top) const;

private:
  struct Node {
    PathCost Row;
    std::vector<size_t> Children;
  };
  /// The parent, the function's pc if it is a root, its name, and the call's
  /// place.
  using Key = std::tuple<size_t, Pc, std::string, std::string, unsigned>;
  size_t child(size_t Parent, Pc Root, const std::string &Function,
               const SourceFrame &Call);

  /// The first is above all functions.
  std::vector<Node> Nodes = std::vector<Node>(1);
  std::map<Key, size_t> ByKey;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_HOTSPOTS_CALLPATHS_H
