//===- LiveFlowGraph.h - The paths of a function that return ----*- C++ -*-===//
//
// A trap or `endpgm` ends the whole wave, so the paths that lead only there do
// not affect where lanes meet again. LLVM's post-dominator tree counts them as
// exits; this graph leaves them out.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_ANALYSIS_LIVEFLOWGRAPH_H
#define SQTT_LIB_ANALYSIS_LIVEFLOWGRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace sqtt {

/// The blocks on some path from the entry to a return, numbered in reverse
/// post-order, and then one node without a block that all returns lead to.
class LiveFlowGraph {
public:
  /// If \p End is given, the graph has the paths to that block, and not those
  /// to the returns.
  explicit LiveFlowGraph(llvm::Function &F, llvm::BasicBlock *End = nullptr);

  /// The last block that cannot return because it ends the wave without a fault
  /// or closes an endless loop, or null.
  static llvm::BasicBlock *findNonReturningEnd(llvm::Function &F);

  /// The node after all returns, which is also the number of blocks.
  unsigned exit() const { return Nodes.size() - 1; }
  llvm::BasicBlock *block(unsigned Node) const { return Nodes[Node].Block; }
  llvm::ArrayRef<unsigned> successors(unsigned Node) const {
    return Nodes[Node].Successors;
  }
  llvm::ArrayRef<unsigned> predecessors(unsigned Node) const {
    return Nodes[Node].Predecessors;
  }
  /// The immediate post-dominator of \p Node: the nearest node that every path
  /// from it goes through.
  unsigned postDominator(unsigned Node) const {
    return Nodes[Node].PostDominator;
  }

private:
  struct FlowNode {
    llvm::BasicBlock *Block = nullptr;
    llvm::SmallVector<unsigned, 2> Successors, Predecessors;
    unsigned PostDominator = ~0U;
  };

  void findPostDominators();

  std::vector<FlowNode> Nodes;
};

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_LIVEFLOWGRAPH_H
