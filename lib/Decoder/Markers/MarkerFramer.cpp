//===- MarkerFramer.cpp - One wave's words to its markers -----------------===//

#include "Decoder/Markers/MarkerFramer.h"
#include <utility>

using namespace sqtt;

// Id 0 is that of a bare exit, whatever the funcmap says.
IdTable::IdTable(const Funcmap &Map) : Map(Map), Dense(1) {
  constexpr uint32_t MaxDenseId = 1 << 16;
  for (const auto &[Id, Row] : Map.Markers)
    if (Id && Id < MaxDenseId) {
      Dense.resize(Id + 1);
      Dense[Id] = {&Row, Row.PayloadWords};
    }
}

const FuncmapMarker *IdTable::findSparse(uint32_t Id) const {
  auto It = Map.Markers.find(Id);
  return It == Map.Markers.end() ? nullptr : &It->second;
}

void MarkerFramer::begin(FramedWave &W, const Funcmap &Map) {
  W.Map = &Map;
  W.Ids = &Tables.try_emplace(&Map, Map).first->second;
  W.Clock = Map.Clock.isValid() ? Map.Clock : ClockLayout();
  if (W.Clock.isPacked() && Options.FindLags && !Options.OnlyMeasure &&
      !KnownLags)
    KnownLags = Options.FindLags();
  if (FreeIndices.empty())
    FreeIndices.push_back(NextIndex++);
  W.Index = FreeIndices.back();
  FreeIndices.pop_back();
  ++Summary.Waves;
  flush();
  Consumer.onWaveBegin(W);
}

void MarkerFramer::findLag(FramedWave &W, uint32_t Difference) {
  ClockLags &Lags = KnownLags ? *KnownLags : Summary.Lags;
  W.Lag =
      &Lags.try_emplace({W.Where.Cu, W.Where.Simd, W.Clock.Bits, W.Clock.Shift},
                        ClockLag{Difference, 0})
           .first->second;
}

void MarkerFramer::deliverPending(FramedWave &W) {
  size_t Size = W.Payload.size();
  // The batch's markers point into this array, so it may grow only while it is
  // empty.
  if (Payloads.size() + Size > Payloads.capacity()) {
    flush();
    Payloads.reserve(std::max(Size, BatchWords));
  }
  DecodedMarker &Marker = Markers[Count] = W.Pending;
  uint32_t Arrived =
      Marker.Row->PayloadWords - std::exchange(W.MissingWords, 0);
  Marker.Payload = {Payloads.data() + Payloads.size(), Size};
  Marker.IsPartial = Size < Marker.Row->PayloadWords;
  Payloads.insert(Payloads.end(), W.Payload.begin(), W.Payload.end());
  W.Payload.clear();
  Summary.PayloadWords += Arrived;
  if (Size < Arrived)
    note(MarkerFault::LongPayload, W, Marker.Time);
  if (++Count == BatchSize)
    flush();
}

void MarkerFramer::cutPayload(FramedWave &W) {
  if (!W.MissingWords)
    return;
  note(MarkerFault::CutPayload, W, W.Pending.Time);
  deliverPending(W);
}

void MarkerFramer::end(FramedWave &W) {
  cutPayload(W);
  if (W.OpenScopes && W.End && !W.IsCut)
    note(MarkerFault::UnclosedScope, W, *W.End, W.OpenScopes);
  else if (W.OpenScopes)
    note(MarkerFault::CutScope, W, W.LastWord, W.OpenScopes);
  flush();
  Consumer.onWaveEnd(W);
  FreeIndices.push_back(W.Index);
}

void MarkerFramer::flush() {
  Summary.Markers += Count;
  if (Count)
    Consumer.onMarkers({Markers, std::exchange(Count, 0)});
  Payloads.clear();
}
