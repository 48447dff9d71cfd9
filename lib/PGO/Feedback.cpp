//===- Feedback.cpp - What a profile says of the source -------------------===//

#include "PGO/Feedback.h"
#include "TraceAnalysis/Loops/Loops.h"

using namespace llvm;
using namespace sqtt;

namespace {

/// Derives the counts of all blocks and edges from the few blocks that LLVM
/// counts, since the lanes that enter a block also leave it. An extra last node
/// leads from the exits back to the entry.
class LaneFlow {
public:
  struct Edge {
    uint32_t From = 0;
    ProfiledBlock::Edge Successor;
    std::optional<uint64_t> Count;
  };
  struct Node {
    std::optional<uint64_t> Count;
    /// The incoming or the outgoing edges of a node. When only one of them has
    /// no count yet, the XOR of the unknown edges' indices is that edge's
    /// index.
    struct Side {
      size_t UnknownEdges = 0, UnknownIndexXor = 0;
      uint64_t KnownSum = 0;
    } In, Out;
  };

  explicit LaneFlow(const CountedFunction &Function);

  std::vector<Node> Nodes;
  std::vector<Edge> Edges;

private:
  void connect(uint32_t From, ProfiledBlock::Edge Successor);
  void solve(const Node::Side &Side, Node &Block);

  std::vector<uint32_t> Pending;
};

} // namespace

void LaneFlow::connect(uint32_t From, ProfiledBlock::Edge Successor) {
  for (Node::Side *Side : {&Nodes[From].Out, &Nodes[Successor.To].In}) {
    ++Side->UnknownEdges;
    Side->UnknownIndexXor ^= Edges.size();
  }
  Edges.push_back({From, Successor, std::nullopt});
}

void LaneFlow::solve(const Node::Side &Side, Node &Block) {
  if (!Block.Count && !Side.UnknownEdges)
    Block.Count = Side.KnownSum;
  if (!Block.Count || Side.UnknownEdges != 1)
    return;
  size_t Index = Side.UnknownIndexXor;
  // A wave that ends early leaves the sums unequal.
  uint64_t Remainder = *Block.Count - std::min(*Block.Count, Side.KnownSum);
  Edge &Last = Edges[Index];
  Last.Count = Remainder;
  for (Node::Side *End : {&Nodes[Last.From].Out, &Nodes[Last.Successor.To].In})
    *End = {End->UnknownEdges - 1, End->UnknownIndexXor ^ Index,
            SaturatingAdd(End->KnownSum, Remainder)};
  Pending.insert(Pending.end(), {Last.From, Last.Successor.To});
}

LaneFlow::LaneFlow(const CountedFunction &Function)
    : Nodes(Function.Layout.Blocks.size() + 1) {
  uint32_t Outside = Function.Layout.Blocks.size();
  connect(Outside, {0});
  for (auto [Index, Block] : enumerate(Function.Layout.Blocks)) {
    for (ProfiledBlock::Edge Next : Block.Successors)
      connect(Index, Next);
    if (Block.Successors.empty())
      connect(Index, {Outside});
    if (Block.Counter)
      Nodes[Index].Count = Function.lanes(Block.Counter - 1);
    Pending.push_back(Index);
  }
  while (!Pending.empty()) {
    Node &Next = Nodes[Pending.back()];
    Pending.pop_back();
    for (const Node::Side *Side : {&Next.In, &Next.Out, &Next.In})
      solve(*Side, Next);
  }
}

void Feedback::add(const CountedFunction &Function) {
  LaneFlow Flow(Function);
  std::map<uint32_t, uint64_t> Returns, Skips;
  for (const LaneFlow::Edge &Edge : Flow.Edges)
    if (Edge.Successor.IsBack || Edge.Successor.SkipsBody) {
      uint64_t &Sum =
          Edge.Successor.IsBack ? Returns[Edge.Successor.To] : Skips[Edge.From];
      Sum = SaturatingAdd(Sum, Edge.Count.value_or(0));
    }
  for (auto [Index, Block] : enumerate(Function.Layout.Blocks)) {
    uint64_t Count = Flow.Nodes[Index].Count.value_or(0);
    if (Count)
      Blocks.push_back({Function.frameOf(Block.Begin), Count,
                        Block.Counter ? std::optional(Function.counter(
                                            Block.Counter - 1, FullLanes))
                                      : std::nullopt});
    if (auto Back = Returns.find(Index);
        Back != Returns.end() && Count > Back->second)
      Loops.push_back({Function.frameOf(Block.Begin),
                       Count - std::min(Count, Skips[Index]),
                       Count - Back->second});
    Switches += Count && !Block.Branch && Block.Successors.size() > 1;
    if (!Block.Branch)
      continue;
    uint32_t Number = Block.Branch - 1;
    Branch Waves{Function.frameOf(Block.End.Line ? Block.End : Block.Begin),
                 Function.branch(Number, AllTrue),
                 Function.branch(Number, AllFalse),
                 Function.branch(Number, Split)};
    if (Waves.AllTrue || Waves.AllFalse || Waves.Split)
      Branches.push_back(std::move(Waves));
  }
}

void Feedback::add(const DispatchProfile &Profile) {
  IsFromTrace = true;
  // A block is listed at its first instruction that has a line.
  bool IsListed = false;
  const InstructionProfile *Last = nullptr;
  for (const InstructionProfile &Row :
       make_second_range(Profile.Instructions)) {
    if (!Row.Inst || !Row.Inst->Function)
      continue;
    IsListed &= Last && Last->Inst->Function == Row.Inst->Function &&
                Last->Executions == Row.Executions &&
                Last->Inst->Kind != InstKind::Branch &&
                !Row.Inst->Function->Nodes[Row.Inst->Index].IsTarget;
    Last = &Row;
    if (SourceFrame Line = Profile.Model->lineOf(Row.Inst->Where);
        Line.Line && !std::exchange(IsListed, true))
      Blocks.push_back({std::move(Line), Row.Executions, std::nullopt});
  }
  for (const LoopSummary &Summary : summarizeLoops(Profile))
    if (Summary.Tally->Trips.count())
      Loops.push_back({Summary.Line, Summary.Tally->Iterations,
                       Summary.Tally->Trips.count()});
}

void Feedback::rank() {
  rankBy(Blocks, &Block::Count);
  rankBy(Loops, &Loop::Iterations);
  rankBy(Branches, &Branch::Split);
}
