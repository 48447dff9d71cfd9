//===- MarkerFramer.cpp - One wave's words to its markers -----------------===//

#include "Decoder/Markers/MarkerFramer.h"
#include <utility>

using namespace sqtt;

static HeaderMeaning describeHeader(uint32_t Header, const FuncmapMarker *Row) {
  MarkerAction Action = markerAction(Header);
  HeaderMeaning Meaning{Row, Row ? Row->PayloadWords : 0};
  Meaning.IsBareExit = Header == BareExitWord;
  Meaning.IsKnown = Row || Meaning.IsBareExit;
  Meaning.Exits =
      Action == MarkerAction::Exit || Action == MarkerAction::Transition;
  Meaning.Enters =
      Action == MarkerAction::Enter || Action == MarkerAction::Transition;
  return Meaning;
}

HeaderTable::HeaderTable(const Funcmap &Map) : Map(Map) {
  auto AddUpTo = [&](uint32_t Id, const FuncmapMarker *Row) {
    for (uint32_t Header = Dense.size(); markerId(Header) <= Id; ++Header)
      Dense.push_back(
          describeHeader(Header, markerId(Header) == Id ? Row : nullptr));
  };
  // Id 0 is that of a bare exit, whatever the funcmap says.
  AddUpTo(0, nullptr);
  constexpr uint32_t MaxDenseId = 1 << 16;
  for (const auto &[Id, Row] : Map.Markers)
    if (Id < MaxDenseId)
      AddUpTo(Id, &Row);
}

HeaderMeaning HeaderTable::find(uint32_t Header) const {
  if (Header < Dense.size())
    return Dense[Header];
  auto It = Map.Markers.find(markerId(Header));
  return describeHeader(Header,
                        It == Map.Markers.end() ? nullptr : &It->second);
}

void MarkerFramer::begin(FramedWave &W, const Funcmap &Map) {
  W.Map = &Map;
  W.Headers = &Tables.try_emplace(&Map, Map).first->second;
  W.Clock = Map.Clock.isValid() ? Map.Clock : ClockLayout();
  W.PlainBits = W.Clock.word(~0U);
  if (W.Clock.isPacked() && Options.FindLags && !Options.OnlyMeasure &&
      !KnownLags)
    KnownLags = Options.FindLags();
  if (!W.Clock.isPacked() || !(KnownLags || Options.OnlyMeasure))
    W.FastHeaders = W.Headers->dense();
  if (FreeIndices.empty())
    FreeIndices.push_back(NextIndex++);
  W.Index = FreeIndices.back();
  FreeIndices.pop_back();
  ++Summary.Waves;
  flush();
  Consumer.onWaveBegin(W);
}

void MarkerFramer::findLag(FramedWave &W, const ShaderData &Word) {
  auto [Bits, Shift] = W.Clock;
  uint32_t Difference =
      uint32_t(Word.Time) - (Word.Value >> (32 - Bits) << Shift);
  ClockLags &Lags = KnownLags ? *KnownLags : Summary.Lags;
  W.Lag = &Lags.try_emplace({W.Where.Cu, W.Where.Simd, Bits, Shift},
                            ClockLag{Difference, 0})
               .first->second;
  W.Meter = {W.Clock, W.Lag->Origin};
  // The clock's bits below the shift were not sent, and may explain this much
  // of a lag.
  W.AllowedLag = W.Lag->Least + (int64_t(1) << Shift) - 1;
  W.FastHeaders = W.Headers->dense();
}

MarkerFramer::Header MarkerFramer::readHeader(const FramedWave &W,
                                              const ShaderData &Word) {
  if (W.Clock.isPacked() && !Word.IsImmediate) {
    uint32_t Plain = W.Clock.word(Word.Value);
    // A numeric marker has no clock, and so may use those bits for its id.
    if (HeaderMeaning Meaning = W.Headers->find(Plain); Meaning.IsKnown)
      return {Meaning, Plain, Meaning.PayloadWords == 0};
  }
  return {W.Headers->find(Word.Value), Word.Value, /*IsTimed=*/false};
}

void MarkerFramer::measureAnyWord(FramedWave &W, const ShaderData &Word) {
  if (W.WordsToSkip) {
    --W.WordsToSkip;
    return;
  }
  Header Read = readHeader(W, Word);
  W.WordsToSkip = Read.Meaning.PayloadWords;
  if (!Read.IsTimed)
    return;
  if (!W.Lag)
    findLag(W, Word);
  W.Lag->Least = std::min(W.Lag->Least, W.Meter.lagOf(Word));
}

void MarkerFramer::followScopes(FramedWave &W, DecodedMarker &Marker) {
  if (static_cast<unsigned>(Marker.Action) & 1) {
    Marker.Closes = W.OpenScopes != 0;
    if (!Marker.Closes) {
      note(MarkerFault::UnmatchedExit, W, Marker.Time);
    } else if (--W.OpenScopes < Options.MaxDepth && Marker.Id == 0) {
      Marker.Id = W.Scopes[W.OpenScopes].Id;
      Marker.Row = W.Scopes[W.OpenScopes].Row;
    }
  }
  uint64_t Depth = W.OpenScopes;
  Marker.Depth = std::min<uint64_t>(Depth, UINT32_MAX);
  W.OpenScopes += Marker.opens();
  if (Depth < Options.MaxDepth) {
    // Room is made even for a point, so that the next one can be fast.
    constexpr uint64_t SpareDepth = 8;
    if (Depth >= W.Scopes.size())
      W.Scopes.resize(std::min<uint64_t>(Depth + SpareDepth, Options.MaxDepth));
    W.Scopes[Depth] = {Marker.Row, Marker.Id};
  } else if (Marker.opens()) {
    note(MarkerFault::TooDeep, W, Marker.Time);
  }
}

void MarkerFramer::takeAnyHeader(FramedWave &W, const ShaderData &Word) {
  auto [Meaning, Plain, IsTimed] = readHeader(W, Word);
  uint32_t Id = markerId(Plain), Lag = 0;
  if (Id == 0 && !Meaning.IsBareExit) {
    ++Summary.IgnoredWords;
    return;
  }
  if (IsTimed && KnownLags) {
    if (!W.Lag)
      findLag(W, Word);
    Lag = correctionOf(W, Word);
  }
  Summary.Numeric += !Meaning.IsKnown;
  Summary.Corrected += Lag != 0;
  DecodedMarker Marker{&W, Meaning.Row, Word.Time - Lag,    W.Words - 1, {}, Id,
                       0,  Lag,         markerAction(Plain)};
  followScopes(W, Marker);
  queue(W, Marker, Meaning.PayloadWords);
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
  // Most payloads are one word, for which a call of memmove costs too much.
  for (uint32_t Word : W.Payload)
    Payloads.push_back(Word);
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
