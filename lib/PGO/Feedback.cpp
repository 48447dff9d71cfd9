//===- Feedback.cpp - What a profile says of the source -------------------===//

#include "PGO/Feedback.h"
#include "TraceAnalysis/Stalls/Loops.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace sqtt;

namespace {

/// LLVM counts only enough blocks to derive the others: what enters a block
/// leaves it. One more node, the last, leads from the exits to the entry.
class LaneFlow {
public:
  struct Edge {
    uint32_t From = 0;
    ProfiledBlock::Edge Way;
    std::optional<uint64_t> Count;
  };
  struct Node {
    std::optional<uint64_t> Count;
    /// For the edges that come in, and those that go out: their number without
    /// a count, the XOR of those ones' indices, and the sum of the others.
    struct Side {
      size_t Unknown = 0, Indices = 0;
      uint64_t Sum = 0;
    } In, Out;
  };

  explicit LaneFlow(const CountedFunction &Own);

  std::vector<Node> Nodes;
  std::vector<Edge> Edges;

private:
  void connect(uint32_t From, ProfiledBlock::Edge Way);
  void settle(const Node::Side &Side, Node &Own);

  std::vector<uint32_t> Pending;
};

} // namespace

void LaneFlow::connect(uint32_t From, ProfiledBlock::Edge Way) {
  for (Node::Side *Side : {&Nodes[From].Out, &Nodes[Way.To].In}) {
    ++Side->Unknown;
    Side->Indices ^= Edges.size();
  }
  Edges.push_back({From, Way, std::nullopt});
}

void LaneFlow::settle(const Node::Side &Side, Node &Own) {
  if (!Own.Count && !Side.Unknown)
    Own.Count = Side.Sum;
  if (!Own.Count || Side.Unknown != 1)
    return;
  size_t Index = Side.Indices;
  // A wave that ends early leaves the sums unequal.
  uint64_t Rest = *Own.Count - std::min(*Own.Count, Side.Sum);
  Edge &Last = Edges[Index];
  Last.Count = Rest;
  for (Node::Side *End : {&Nodes[Last.From].Out, &Nodes[Last.Way.To].In})
    *End = {End->Unknown - 1, End->Indices ^ Index,
            SaturatingAdd(End->Sum, Rest)};
  Pending.insert(Pending.end(), {Last.From, Last.Way.To});
}

LaneFlow::LaneFlow(const CountedFunction &Own)
    : Nodes(Own.Shape.Blocks.size() + 1) {
  uint32_t Outside = Own.Shape.Blocks.size();
  connect(Outside, {0});
  for (auto [Index, Block] : enumerate(Own.Shape.Blocks)) {
    for (ProfiledBlock::Edge Next : Block.Successors)
      connect(Index, Next);
    if (Block.Successors.empty())
      connect(Index, {Outside});
    if (Block.Counter)
      Nodes[Index].Count = Own.lanes(Block.Counter - 1);
    Pending.push_back(Index);
  }
  while (!Pending.empty()) {
    Node &Next = Nodes[Pending.back()];
    Pending.pop_back();
    for (const Node::Side *Side : {&Next.In, &Next.Out, &Next.In})
      settle(*Side, Next);
  }
}

void Feedback::add(const CountedFunction &Own) {
  LaneFlow Flow(Own);
  std::map<uint32_t, uint64_t> Returns, Skips;
  for (const LaneFlow::Edge &Edge : Flow.Edges)
    if (Edge.Way.IsBack || Edge.Way.SkipsBody) {
      uint64_t &Sum = Edge.Way.IsBack ? Returns[Edge.Way.To] : Skips[Edge.From];
      Sum = SaturatingAdd(Sum, Edge.Count.value_or(0));
    }
  for (auto [Index, Block] : enumerate(Own.Shape.Blocks)) {
    uint64_t Count = Flow.Nodes[Index].Count.value_or(0);
    if (Count)
      Blocks.push_back({Own.frameOf(Block.Begin), Count,
                        Block.Counter ? std::optional(Own.counter(
                                            Block.Counter - 1, FullLanes))
                                      : std::nullopt});
    if (auto Back = Returns.find(Index);
        Back != Returns.end() && Count > Back->second)
      Loops.push_back({Own.frameOf(Block.Begin),
                       Count - std::min(Count, Skips[Index]),
                       Count - Back->second});
    Switches += Count && !Block.Branch && Block.Successors.size() > 1;
    if (!Block.Branch)
      continue;
    uint32_t Number = Block.Branch - 1;
    Branch Waves{Own.frameOf(Block.End.Line ? Block.End : Block.Begin),
                 Own.branch(Number, AllTrue), Own.branch(Number, AllFalse),
                 Own.branch(Number, Split)};
    if (Waves.AllTrue || Waves.AllFalse || Waves.Split)
      Branches.push_back(std::move(Waves));
  }
}

void Feedback::add(const DispatchProfile &Data) {
  IsFromTrace = true;
  // A block is listed at its first instruction that has a line.
  bool IsListed = false;
  const InstructionProfile *Last = nullptr;
  for (const InstructionProfile &Row : make_second_range(Data.Instructions)) {
    if (!Row.Code || !Row.Code->Function)
      continue;
    IsListed &= Last && Last->Code->Function == Row.Code->Function &&
                Last->Runs == Row.Runs &&
                Last->Code->Kind != InstKind::Branch &&
                !Row.Code->Function->Nodes[Row.Code->Index].IsTarget;
    Last = &Row;
    if (SourceFrame Line = Data.Model->lineOf(Row.Code->Where);
        Line.Line && !std::exchange(IsListed, true))
      Blocks.push_back({std::move(Line), Row.Runs, std::nullopt});
  }
  for (const LoopSummary &Own : summarizeLoops(Data))
    if (Own.Tally->Trips.count())
      Loops.push_back(
          {Own.Line, Own.Tally->Iterations, Own.Tally->Trips.count()});
}

template <typename Row>
static void rankBy(std::vector<Row> &Rows, uint64_t Row::*Count) {
  std::multimap<uint64_t, Row, std::greater<>> InOrder;
  for (Row &Own : Rows)
    InOrder.emplace(Own.*Count, std::move(Own));
  for (auto [To, From] : zip(Rows, InOrder))
    To = std::move(From.second);
}

void Feedback::rank() {
  rankBy(Blocks, &Block::Count);
  rankBy(Loops, &Loop::Iterations);
  rankBy(Branches, &Branch::Split);
}
