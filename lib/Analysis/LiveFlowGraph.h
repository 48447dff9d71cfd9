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
  /// With \p End, that block stands for the returns, and they are left out.
  explicit LiveFlowGraph(llvm::Function &F, llvm::BasicBlock *End = nullptr);

  /// The last block that cannot return because it ends the wave without a fault
  /// or closes an endless loop, or null.
  static llvm::BasicBlock *findOtherEnd(llvm::Function &F);

  /// The node after all returns, which is also the number of blocks.
  unsigned exit() const { return Nodes.size() - 1; }
  llvm::BasicBlock *block(unsigned Node) const { return Nodes[Node].Block; }
  llvm::ArrayRef<unsigned> successors(unsigned Node) const {
    return Nodes[Node].Successors;
  }
  llvm::ArrayRef<unsigned> predecessors(unsigned Node) const {
    return Nodes[Node].Predecessors;
  }
  /// The nearest node that every path from \p Node goes through.
  unsigned join(unsigned Node) const { return Nodes[Node].Join; }

private:
  struct FlowNode {
    llvm::BasicBlock *Block = nullptr;
    llvm::SmallVector<unsigned, 2> Successors, Predecessors;
    unsigned Join = ~0U;
  };

  void findJoins();

  std::vector<FlowNode> Nodes;
};

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_LIVEFLOWGRAPH_H
