//===- ScopeCounter.cpp - Add up the scopes of one engine -----------------===//

#include "TraceAnalysis/Markers/ScopeCounter.h"

using namespace llvm;
using namespace sqtt;

ScopeCounter::ScopeCounter(Capture &TheCapture, size_t Engine,
                           const DecodeOptions &Options,
                           MarkerInstructions *Roles)
    : MarkerReader(TheCapture, Engine, Options) {
  if (Roles)
    Detail.emplace(*Roles);
}

void ScopeCounter::onWave(Wave &W) {
  if (const Funcmap *Map = funcmapAt(W.Entry); Detail && Map && !Map->empty())
    Detail->add(W);
}

void ScopeCounter::onWaveBegin(const MarkerWave &W) {
  MarkerReader::onWaveBegin(W);
  if (W.Index >= Waves.size())
    Waves.resize(W.Index + 1);
  uint32_t Kernel = Tree.kernel(W.Entry);
  ++Tree[Kernel].Count;
  bool IsTraced = Detail && isTraced(Header, W.Where);
  Waves[W.Index] = {{{Kernel, W.Begin}}, 0, W.Begin, IsTraced, {}};
}

// Clock correction may put a marker before the last one. It then takes no time.
void ScopeCounter::advance(WaveScopes &Scopes, int64_t Time) {
  Time = std::max(Time, Scopes.ChargedUntil);
  Tree[Scopes.Stack.back().Node].SelfCycles +=
      Time - std::exchange(Scopes.ChargedUntil, Time);
}

/// Counts an enter or a point, and returns its node.
uint32_t ScopeCounter::countMarker(WaveScopes &Scopes,
                                   const DecodedMarker &Marker) {
  uint32_t Index =
      Scopes.DroppedDepth || Scopes.Stack.size() > ScopeTree::MaxDepth
          ? ScopeTree::NoRoom
          : Tree.child(Scopes.Stack.back().Node, Marker);
  if (Index == ScopeTree::NoRoom) {
    ++DroppedMarkers;
    return Index;
  }
  ScopeNode &Node = Tree[Index];
  ++Node.Count;
  if (Marker.Payload.Size == 1 && !Marker.IsPartial) {
    Node.Values.add(Marker.Payload.Data[0]);
    Node.CountsByValue.add(Marker.Payload.Data[0]);
  }
  return Index;
}

void ScopeCounter::changeScope(WaveScopes &Scopes,
                               const DecodedMarker &Marker) {
  advance(Scopes, Marker.Time);
  if (Marker.Closes && Scopes.DroppedDepth) {
    --Scopes.DroppedDepth;
  } else if (Marker.Closes) {
    Tree[Scopes.Stack.back().Node].Cycles.add(Scopes.ChargedUntil -
                                              Scopes.Stack.back().Begin);
    Scopes.Stack.pop_back();
  }
  if (Marker.opens()) {
    if (uint32_t Node = countMarker(Scopes, Marker); Node == ScopeTree::NoRoom)
      ++Scopes.DroppedDepth;
    else
      Scopes.Stack.push_back({Node, Scopes.ChargedUntil});
  }
  if (Scopes.IsTraced)
    Scopes.Changes.push_back({Marker.Word, Scopes.Stack.back().Node});
}

void ScopeCounter::onMarkers(Batch<DecodedMarker> Markers) {
  for (const DecodedMarker &Marker : Markers)
    if (Marker.Action == MarkerAction::Point)
      countMarker(Waves[Marker.Wave->Index], Marker);
    else
      changeScope(Waves[Marker.Wave->Index], Marker);
}

void ScopeCounter::onWaveEnd(const MarkerWave &W) {
  WaveScopes &Scopes = Waves[W.Index];
  bool IsWhole = W.End && !W.IsCut;
  advance(Scopes, IsWhole ? *W.End : W.LastWord);
  for (auto [Depth, Open] : enumerate(Scopes.Stack)) {
    Tree[Open.Node].Unclosed += Depth || !IsWhole;
    if (IsWhole)
      Tree[Open.Node].Cycles.add(Scopes.ChargedUntil - Open.Begin);
  }
  if (Detail && Scopes.IsTraced)
    Detail->attribute(W, Scopes.Stack.front().Node, Scopes.Changes);
  Scopes = {};
}

void ScopeCounter::finish(const EngineInfo &Info, const CodeTable *Code) {
  MarkerReader::finish(Info, Code);
  if (Detail && Code)
    Detail->finish(*Code, Tree);
}
