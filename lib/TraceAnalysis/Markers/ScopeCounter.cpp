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
  bool IsTraced = Detail && Header.TracedCu == W.Where.Cu &&
                  Header.TracedSimds >> W.Where.Simd & 1;
  Waves[W.Index] = {{{Kernel, W.Begin}}, 0, W.Begin, IsTraced, {}};
}

// Clock correction may put a marker before the last one. It then takes no time.
void ScopeCounter::advance(WaveScopes &Own, int64_t Time) {
  Time = std::max(Time, Own.Done);
  Tree[Own.Stack.back().Node].Self += Time - std::exchange(Own.Done, Time);
}

/// Counts an enter or a point, and returns its node.
uint32_t ScopeCounter::count(WaveScopes &Own, const DecodedMarker &Marker) {
  uint32_t Index = Own.Hidden || Own.Stack.size() > ScopeTree::MaxDepth
                       ? ScopeTree::Full
                       : Tree.child(Own.Stack.back().Node, Marker);
  if (Index == ScopeTree::Full) {
    ++LeftOut;
    return Index;
  }
  ScopeNode &Node = Tree[Index];
  ++Node.Count;
  if (Marker.Payload.Size == 1 && !Marker.IsPartial) {
    Node.Values.add(Marker.Payload.Data[0]);
    Node.EachValue.add(Marker.Payload.Data[0]);
  }
  return Index;
}

void ScopeCounter::changeScope(WaveScopes &Own, const DecodedMarker &Marker) {
  advance(Own, Marker.Time);
  if (Marker.Closes && Own.Hidden) {
    --Own.Hidden;
  } else if (Marker.Closes) {
    Tree[Own.Stack.back().Node].Cycles.add(Own.Done - Own.Stack.back().Since);
    Own.Stack.pop_back();
  }
  if (Marker.opens()) {
    if (uint32_t Node = count(Own, Marker); Node == ScopeTree::Full)
      ++Own.Hidden;
    else
      Own.Stack.push_back({Node, Own.Done});
  }
  if (Own.IsTraced)
    Own.Changes.push_back({Marker.Word, Own.Stack.back().Node});
}

void ScopeCounter::onMarkers(Batch<DecodedMarker> Markers) {
  for (const DecodedMarker &Marker : Markers)
    if (Marker.Action == MarkerAction::Point)
      count(Waves[Marker.Wave->Index], Marker);
    else
      changeScope(Waves[Marker.Wave->Index], Marker);
}

void ScopeCounter::onWaveEnd(const MarkerWave &W) {
  WaveScopes &Own = Waves[W.Index];
  bool IsWhole = W.End && !W.IsCut;
  advance(Own, IsWhole ? *W.End : W.LastWord);
  for (auto [Depth, Inside] : enumerate(Own.Stack)) {
    Tree[Inside.Node].Unclosed += Depth || !IsWhole;
    if (IsWhole)
      Tree[Inside.Node].Cycles.add(Own.Done - Inside.Since);
  }
  if (Detail && Own.IsTraced)
    Detail->place(W, Own.Stack.front().Node, Own.Changes);
  Own = {};
}

void ScopeCounter::finish(const EngineInfo &Result, const CodeTable *Code) {
  MarkerReader::finish(Result, Code);
  if (Detail && Code)
    Detail->finish(*Code, Tree);
}
