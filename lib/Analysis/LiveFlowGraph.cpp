//===- LiveFlowGraph.cpp - The paths of a function that return ------------===//

#include "Analysis/LiveFlowGraph.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace sqtt;

static bool leavesFunction(const BasicBlock &Block) {
  return isa<ReturnInst, ResumeInst>(Block.getTerminator());
}

LiveFlowGraph::LiveFlowGraph(Function &F) {
  df_iterator_default_set<BasicBlock *> Returning;
  for (BasicBlock &Block : F)
    if (leavesFunction(Block))
      for (BasicBlock *Reached : inverse_depth_first_ext(&Block, Returning))
        (void)Reached;

  DenseMap<const BasicBlock *, unsigned> NodeOf;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    if (Returning.contains(Block)) {
      NodeOf[Block] = Nodes.size();
      Nodes.emplace_back().Block = Block;
    }
  Nodes.emplace_back();

  for (unsigned Node = 0; Node < exit(); ++Node) {
    SmallSetVector<unsigned, 2> Next;
    for (BasicBlock *Successor : llvm::successors(block(Node)))
      if (auto It = NodeOf.find(Successor); It != NodeOf.end())
        Next.insert(It->second);
    if (leavesFunction(*block(Node)))
      Next.insert(exit());
    for (unsigned Successor : Next)
      Nodes[Successor].Predecessors.push_back(Node);
    Nodes[Node].Successors = Next.takeVector();
  }
  findJoins();
}

/// The iterative algorithm of Cooper, Harvey and Kennedy, on the reversed
/// graph.
void LiveFlowGraph::findJoins() {
  // Any order serves in which each node comes after one of its successors.
  constexpr unsigned None = ~0U;
  std::vector<unsigned> Order = {exit()};
  std::vector<unsigned> Rank(Nodes.size(), None);
  Rank[exit()] = 0;
  for (size_t Next = 0; Next < Order.size(); ++Next)
    for (unsigned Predecessor : predecessors(Order[Next]))
      if (Rank[Predecessor] == None) {
        Rank[Predecessor] = Order.size();
        Order.push_back(Predecessor);
      }

  auto Meet = [&](unsigned A, unsigned B) {
    while (A != B) {
      unsigned &Farther = Rank[A] > Rank[B] ? A : B;
      Farther = join(Farther);
    }
    return A;
  };
  Nodes[exit()].Join = exit();
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (unsigned Node : drop_begin(Order)) {
      unsigned Join = None;
      for (unsigned Successor : successors(Node))
        if (join(Successor) != None)
          Join = Join == None ? Successor : Meet(Join, Successor);
      Changed |= std::exchange(Nodes[Node].Join, Join) != Join;
    }
  }
}
