//===- LiveFlowGraph.cpp - The paths of a function that return ------------===//

#include "Analysis/LiveFlowGraph.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
using namespace sqtt;

static bool isEnd(const BasicBlock &Block, const BasicBlock *End) {
  return End ? &Block == End
             : isa<ReturnInst, ResumeInst>(Block.getTerminator());
}

static df_iterator_default_set<BasicBlock *>
blocksReaching(Function &F, const BasicBlock *End) {
  df_iterator_default_set<BasicBlock *> Reaching;
  for (BasicBlock &Block : F)
    if (isEnd(Block, End))
      for (BasicBlock *Reached : inverse_depth_first_ext(&Block, Reaching))
        (void)Reached;
  return Reaching;
}

BasicBlock *LiveFlowGraph::findNonReturningEnd(Function &F) {
  auto Returning = blocksReaching(F, nullptr);
  SmallPtrSet<const BasicBlock *, 16> Visited;
  BasicBlock *Last = nullptr;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    Visited.insert(Block);
    auto *Call =
        dyn_cast_or_null<CallBase>(Block->getTerminator()->getPrevNode());
    bool EndsWave = Call && Call->getIntrinsicID() == Intrinsic::amdgcn_endpgm;
    bool ClosesLoop =
        any_of(llvm::successors(Block),
               [&](const BasicBlock *Next) { return Visited.contains(Next); });
    if ((EndsWave || ClosesLoop) && !Returning.contains(Block))
      Last = Block;
  }
  return Last;
}

LiveFlowGraph::LiveFlowGraph(Function &F, BasicBlock *End) {
  auto Returning = blocksReaching(F, End);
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
    if (isEnd(*block(Node), End))
      Next.insert(exit());
    for (unsigned Successor : Next)
      Nodes[Successor].Predecessors.push_back(Node);
    Nodes[Node].Successors = Next.takeVector();
  }
  findPostDominators();
}

/// The iterative algorithm of Cooper, Harvey and Kennedy, on the reversed
/// graph.
void LiveFlowGraph::findPostDominators() {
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

  auto Intersect = [&](unsigned A, unsigned B) {
    while (A != B) {
      unsigned &Farther = Rank[A] > Rank[B] ? A : B;
      Farther = postDominator(Farther);
    }
    return A;
  };
  Nodes[exit()].PostDominator = exit();
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (unsigned Node : drop_begin(Order)) {
      unsigned PostDominator = None;
      for (unsigned Successor : successors(Node))
        if (postDominator(Successor) != None)
          PostDominator = PostDominator == None
                              ? Successor
                              : Intersect(PostDominator, Successor);
      Changed |= std::exchange(Nodes[Node].PostDominator, PostDominator) !=
                 PostDominator;
    }
  }
}
