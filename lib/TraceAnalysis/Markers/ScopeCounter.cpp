//===- ScopeCounter.cpp - Add up the scopes of one engine -----------------===//

#include "TraceAnalysis/Markers/ScopeCounter.h"

using namespace llvm;
using namespace sqtt;

ScopeCounter::ScopeCounter(AnalysisSet &Analyses, size_t Engine,
                           MarkerInstructions *Roles)
    : MarkerReader(Analyses, Engine), Scope(TheSlice.Scope) {
  if (Roles)
    Detail.emplace(*Roles, SliceFilter(Analyses, Engine));
}

void ScopeCounter::onChunk(const WaveChunk &Chunk) {
  if (const Funcmap *Map = TheCapture.funcmapAt(Chunk.Entry);
      Detail && Map && !Map->empty())
    Detail->add(Chunk);
}

void ScopeCounter::onWaveBegin(const MarkerWave &W) {
  MarkerReader::onWaveBegin(W);
  Scope.begin(W);
  if (W.Index >= Waves.size())
    Waves.resize(W.Index + 1);
  WaveScopes &Scopes = Waves[W.Index];
  Scopes.ChargedUntil = W.Begin;
  Scopes.IsInScope = Scope.holds(W);
  Scopes.IsTraced = Detail && isTraced(Header, W.Where);
  Scopes.Stack = {{Tree.kernel(W.Entry), W.Begin, isInSlice(Scopes, W.Begin)}};
  if (Scopes.Stack.back().BeganInSlice)
    countOpenVisits(Scopes);
}

void ScopeCounter::countOpenVisits(WaveScopes &Scopes) {
  for (; Scopes.CountedVisits < Scopes.Stack.size(); ++Scopes.CountedVisits)
    ++Tree[Scopes.Stack[Scopes.CountedVisits].Node].Count;
}

// Clock correction may put a marker before the last one. It then takes no time.
void ScopeCounter::advance(WaveScopes &Scopes, int64_t Time) {
  int64_t From = std::max(Scopes.ChargedUntil, TheSlice.From),
          To = std::min(Time, TheSlice.To);
  Scopes.ChargedUntil = std::max(Time, Scopes.ChargedUntil);
  if (!Scopes.IsInScope || From >= To)
    return;
  countOpenVisits(Scopes);
  Tree[Scopes.Stack.back().Node].SelfCycles += To - From;
}

/// Returns the node of an enter or a point, and notes the value that it
/// carries.
uint32_t ScopeCounter::addMarker(WaveScopes &Scopes,
                                 const DecodedMarker &Marker, bool IsInSlice) {
  uint32_t Index =
      Scopes.DroppedDepth || Scopes.Stack.size() > ScopeTree::MaxDepth
          ? ScopeTree::NoRoom
          : Tree.child(Scopes.Stack.back().Node, Marker);
  if (Index == ScopeTree::NoRoom) {
    DroppedMarkers += IsInSlice;
  } else if (IsInSlice && Marker.Payload.Size == 1 && !Marker.IsPartial) {
    Tree[Index].Values.add(Marker.Payload.Data[0]);
    Tree[Index].CountsByValue.add(Marker.Payload.Data[0]);
  }
  return Index;
}

void ScopeCounter::endVisit(WaveScopes &Scopes, bool HasLength) {
  const Visit &Ended = Scopes.Stack.back();
  if (HasLength && Ended.BeganInSlice && Scopes.ChargedUntil <= TheSlice.To)
    Tree[Ended.Node].Cycles.add(Scopes.ChargedUntil - Ended.Begin);
  Scopes.Stack.pop_back();
  Scopes.CountedVisits = std::min(Scopes.CountedVisits, Scopes.Stack.size());
}

void ScopeCounter::changeScope(WaveScopes &Scopes,
                               const DecodedMarker &Marker) {
  advance(Scopes, Marker.Time);
  Scopes.IsInScope = Scope.follow(Marker);
  if (Marker.Closes && Scopes.DroppedDepth)
    --Scopes.DroppedDepth;
  else if (Marker.Closes)
    endVisit(Scopes, /*HasLength=*/true);
  if (Marker.opens()) {
    bool IsInSlice = isInSlice(Scopes, Scopes.ChargedUntil);
    if (uint32_t Node = addMarker(Scopes, Marker, IsInSlice);
        Node == ScopeTree::NoRoom)
      ++Scopes.DroppedDepth;
    else
      Scopes.Stack.push_back({Node, Scopes.ChargedUntil, IsInSlice});
    if (IsInSlice)
      countOpenVisits(Scopes);
  }
  if (Detail && Scopes.IsTraced)
    Detail->addChange(*Marker.Wave, {Marker.Word, Scopes.Stack.back().Node});
}

void ScopeCounter::onMarkers(Batch<DecodedMarker> Markers) {
  for (const DecodedMarker &Marker : Markers) {
    WaveScopes &Scopes = Waves[Marker.Wave->Index];
    if (Marker.Action != MarkerAction::Point) {
      changeScope(Scopes, Marker);
    } else if (isInSlice(Scopes, Marker.Time)) {
      countOpenVisits(Scopes);
      if (uint32_t Node = addMarker(Scopes, Marker, /*IsInSlice=*/true);
          Node != ScopeTree::NoRoom)
        ++Tree[Node].Count;
    }
  }
}

void ScopeCounter::onWaveEnd(const MarkerWave &W) {
  WaveScopes &Scopes = Waves[W.Index];
  bool IsWhole = W.End && !W.IsCut;
  advance(Scopes, IsWhole ? *W.End : W.LastWord);
  if (Detail && Scopes.IsTraced)
    Detail->attribute(W, Scopes.Stack.front().Node);
  for (size_t Depth : seq(Scopes.CountedVisits))
    Tree[Scopes.Stack[Depth].Node].Unclosed += Depth || !IsWhole;
  while (!Scopes.Stack.empty())
    endVisit(Scopes, IsWhole);
  Scopes = {};
}

void ScopeCounter::finish(const EngineInfo &Info, const CodeTable *Code) {
  MarkerReader::finish(Info, Code);
  if (Detail && Code)
    Detail->finish(*Code, Tree);
}
