//===- Matcher.cpp - Test hypotheses about a wave's records ---------------===//

#include "Decoder/Stitch/Matcher.h"

using namespace sqtt;

bool Matcher::checkVisited(NodeId Node, uint32_t Position) {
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
  NextCandidates.clear();
  auto Keep = [&](NodeId Node, Hypothesis KnownFrom) {
    if (checkVisited(Node, NextCandidates.size()))
      NextCandidates[Visits[Node].Position].KnownFrom = {Index + 1, Node};
    else
      NextCandidates.push_back({Node, KnownFrom});
  };
  for (const Candidate &Cand : Candidates) {
    if (Token == ContextToken && !(Graph[Cand.Node].Accepts & Token)) {
      Keep(Cand.Node, Cand.KnownFrom);
      continue;
    }
    for (NodeId Node = Cand.Node;; Node = Graph.next(Node), --*Budget) {
      if (Graph[Node].Accepts & Token) {
        Keep(Graph.after(Node, Token), Cand.KnownFrom);
        if (Graph.info(Node).Class == InstClass::SubvectorLoop)
          Keep(Graph.target(Node), Cand.KnownFrom);
      }
      if (!Graph[Node].IsOptional)
        break;
    }
  }
  *Budget -= static_cast<int64_t>(Candidates.size());
  Candidates.swap(NextCandidates);
}

void Matcher::dropUnfinished() {
  if (MustEnd)
    Candidates.erase(std::remove_if(Candidates.begin(), Candidates.end(),
                                    [&](const Candidate &Cand) {
                                      return !Graph.canEnd(Cand.Node);
                                    }),
                     Candidates.end());
}

size_t Matcher::reach(Hypothesis Start, size_t Limit) {
  Candidates.assign(1, {Start.Node, Start});
  for (size_t Index = Start.Index; Index < std::min(Limit, SegmentEnd);
       ++Index) {
    advance(Index);
    if (Candidates.empty())
      return Index;
  }
  if (Limit < SegmentEnd)
    return Limit;
  dropUnfinished();
  return SegmentEnd + !Candidates.empty();
}

Matcher::Choice Matcher::choose(const Hypothesis *Hypotheses, size_t Count,
                                size_t Window) {
  constexpr size_t MaxWindow = 16384;
  for (;; Window *= 8) {
    size_t Limit = Hypotheses[0].Index + Window, Undecided = 0;
    Choice Result;
    for (size_t I = 0; I < Count; ++I) {
      size_t Reach = reach(Hypotheses[I], Limit);
      Undecided += Reach == Limit && Limit < SegmentEnd;
      if (Reach > Result.Reach)
        Result = {I, Reach};
    }
    Result.SawSegmentEnd = Limit >= SegmentEnd;
    if (Undecided < 2 || Window >= MaxWindow || *Budget <= 0)
      return Result;
  }
}

const std::vector<NodeId> &Matcher::reachableFrom(NodeId Origin) {
  const size_t MaxNodes = CodeEvidence == Evidence::Doubtful ? 4096 : 65536;
  // No real kernel begins with so many instructions of one class.
  constexpr size_t MaxAlike = 256;
  if (ReachableOrigin == Origin && ReachableLimit == MaxNodes)
    return Reachable;
  ReachableOrigin = Origin;
  ReachableLimit = MaxNodes;
  Reachable.clear();
  ++Round;
  auto Add = [&](NodeId Node) {
    if (Graph[Node].Accepts && !checkVisited(Node, 0))
      Reachable.push_back(Node);
  };
  Add(Origin);
  bool LooksFake = CodeEvidence == Evidence::Doubtful;
  for (size_t I = 0; I < Reachable.size() && I < MaxNodes; ++I) {
    NodeId Node = Reachable[I];
    InstClass Class = Graph.info(Node).Class;
    LooksFake &= Class == Graph.info(Origin).Class;
    if (LooksFake && I == MaxAlike)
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

std::optional<Hypothesis> Matcher::search(NodeId Origin, size_t FirstIndex) {
  // While nothing fits, more and more records are skipped, so that code which
  // is simply not the wave's costs little.
  for (size_t Skip = 1; FirstIndex < SegmentEnd && *Budget > 0; Skip *= 2) {
    Candidates.clear();
    for (NodeId Node : reachableFrom(Origin))
      Candidates.push_back({Node, {FirstIndex, Node}});
    size_t Index = FirstIndex, UniqueRun = 0;
    while (Index < SegmentEnd && !Candidates.empty() &&
           UniqueRun < ConvincingRun && *Budget > 0) {
      advance(Index++);
      UniqueRun = Candidates.size() == 1 ? UniqueRun + 1 : 0;
    }
    if (Index == SegmentEnd)
      dropUnfinished();
    if (Candidates.size() == 1 &&
        (Index == SegmentEnd || UniqueRun == ConvincingRun))
      return Candidates[0].KnownFrom;
    if (!Candidates.empty())
      break;
    FirstIndex += Skip;
  }
  return std::nullopt;
}
