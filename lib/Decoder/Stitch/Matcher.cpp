//===- Matcher.cpp - Try readings of a wave's records ---------------------===//

#include "Decoder/Stitch/Matcher.h"

using namespace sqtt;

void Matcher::beginWave(const Wave &W) {
  Records = W.Instructions.data();
  Budget = 64 * static_cast<int64_t>(W.Instructions.size()) + 32768;
}

bool Matcher::isRepeated(NodeId Node, uint32_t Position) {
  if (Node >= Visits.size())
    Visits.resize(Graph.size());
  if (Visits[Node].Round == Round)
    return true;
  Visits[Node] = {Round, Position};
  return false;
}

/// Moves every candidate over the record at \p Index, and drops those that
/// fail.
void Matcher::advance(size_t Index) {
  TokenClass Token = Graph.classOf(Records[Index]);
  ++Round;
  Advanced.clear();
  auto Keep = [&](NodeId Node, Hypothesis KnownFrom) {
    if (isRepeated(Node, Advanced.size()))
      Advanced[Visits[Node].Position].KnownFrom = {Index + 1, Node};
    else
      Advanced.push_back({Node, KnownFrom});
  };
  for (const Candidate &Own : Alive) {
    if (Token == ContextToken && !(Graph[Own.Node].Accepts & Token)) {
      Keep(Own.Node, Own.KnownFrom);
      continue;
    }
    for (NodeId Node = Own.Node;; Node = Graph.next(Node), --Budget) {
      if (Graph[Node].Accepts & Token) {
        Keep(Graph.after(Node, Token), Own.KnownFrom);
        if (Graph.info(Node).Class == InstClass::SubvectorLoop)
          Keep(Graph.target(Node), Own.KnownFrom);
      }
      if (!Graph[Node].IsOptional)
        break;
    }
  }
  Budget -= static_cast<int64_t>(Alive.size());
  Alive.swap(Advanced);
}

void Matcher::keepThoseThatEnd() {
  if (MustEnd)
    Alive.erase(std::remove_if(Alive.begin(), Alive.end(),
                               [&](const Candidate &Own) {
                                 return !Graph.canEnd(Own.Node);
                               }),
                Alive.end());
}

size_t Matcher::reach(Hypothesis From, size_t Limit) {
  Alive.assign(1, {From.Node, From});
  for (size_t Index = From.Index; Index < std::min(Limit, Stop); ++Index) {
    advance(Index);
    if (Alive.empty())
      return Index;
  }
  if (Limit < Stop)
    return Limit;
  keepThoseThatEnd();
  return Stop + !Alive.empty();
}

Matcher::Choice Matcher::choose(const Hypothesis *Options, size_t Count,
                                size_t Window) {
  constexpr size_t MaxWindow = 16384;
  for (;; Window *= 8) {
    size_t Limit = Options[0].Index + Window, Undecided = 0;
    Choice Result;
    for (size_t I = 0; I < Count; ++I) {
      size_t Reach = reach(Options[I], Limit);
      Undecided += Reach == Limit && Limit < Stop;
      if (Reach > Result.Reach)
        Result = {I, Reach};
    }
    if (Undecided < 2 || Window >= MaxWindow || Budget <= 0)
      return Result;
  }
}

const std::vector<NodeId> &Matcher::reachableFrom(NodeId Origin) {
  const size_t MaxNodes = Trust == Evidence::Doubtful ? 4096 : 65536;
  // No kernel begins with so many instructions of one class.
  constexpr size_t MaxAlike = 256;
  if (ReachableOrigin == Origin && ReachableLimit == MaxNodes)
    return Reachable;
  ReachableOrigin = Origin;
  ReachableLimit = MaxNodes;
  Reachable.clear();
  ++Round;
  auto Add = [&](NodeId Node) {
    if (Graph[Node].Accepts && !isRepeated(Node, 0))
      Reachable.push_back(Node);
  };
  Add(Origin);
  bool IsUnreal = Trust == Evidence::Doubtful;
  for (size_t I = 0; I < Reachable.size() && I < MaxNodes; ++I) {
    NodeId Node = Reachable[I];
    InstClass Class = Graph.info(Node).Class;
    IsUnreal &= Class == Graph.info(Origin).Class;
    if (IsUnreal && I == MaxAlike)
      break;
    if (Graph[Node].Taken || Class == InstClass::SubvectorLoop)
      Add(Graph.target(Node));
    if (Class == InstClass::IndirectCall)
      Add(Graph.following(Node));
    else if (Class != InstClass::Branch)
      Add(Graph.next(Node));
  }
  return Reachable;
}

std::optional<Hypothesis> Matcher::search(NodeId Origin, size_t From) {
  // Where nothing fits, ever more records are given up, so that code which is
  // simply not the wave's costs little.
  for (size_t Skip = 1; From < Stop && Budget > 0; Skip *= 2) {
    Alive.clear();
    for (NodeId Node : reachableFrom(Origin))
      Alive.push_back({Node, {From, Node}});
    size_t Index = From, Alone = 0;
    while (Index < Stop && !Alive.empty() && Alone < Convincing && Budget > 0) {
      advance(Index++);
      Alone = Alive.size() == 1 ? Alone + 1 : 0;
    }
    if (Index == Stop)
      keepThoseThatEnd();
    if (Alive.size() == 1 && (Index == Stop || Alone == Convincing))
      return Alive[0].KnownFrom;
    if (!Alive.empty())
      break;
    From += Skip;
  }
  return std::nullopt;
}
