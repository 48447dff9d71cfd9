//===- MarkerFramer.h - One wave's words to its markers ---------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_MARKERS_MARKERFRAMER_H
#define SQTT_LIB_DECODER_MARKERS_MARKERFRAMER_H

#include "Decoder/Hot.h"
#include "sqtt/Decoder/Markers.h"

namespace sqtt {

/// A funcmap whose usual ids are found by indexing.
class IdTable {
public:
  explicit IdTable(const Funcmap &Map);

  const FuncmapMarker *find(uint32_t Id) const {
    return Id < Dense.size() ? Dense[Id].Row : findSparse(Id);
  }
  uint32_t payloadWords(uint32_t Id) const {
    if (Id < Dense.size())
      return Dense[Id].PayloadWords;
    const FuncmapMarker *Row = findSparse(Id);
    return Row ? Row->PayloadWords : 0;
  }

private:
  const FuncmapMarker *findSparse(uint32_t Id) const;

  const Funcmap &Map;
  struct Entry {
    const FuncmapMarker *Row = nullptr;
    uint32_t PayloadWords = 0;
  };
  std::vector<Entry> Dense;
};

/// What must be remembered of a wave between two of its words.
struct FramedWave : MarkerWave {
  const IdTable *Ids = nullptr;
  ClockLayout Clock;
  /// This is set by the wave's first header that has a clock.
  ClockLag *Lag = nullptr;
  /// The payload words that `Pending` still lacks.
  uint32_t MissingWords = 0;
  /// The payload words that are still to be skipped, in a pass that only
  /// measures.
  uint32_t WordsToSkip = 0;
  std::vector<uint32_t> ScopeIds, Payload;
  DecodedMarker Pending;
};

/// Tells headers from payloads, follows the scopes, corrects times, and hands
/// the markers on in batches.
class MarkerFramer {
public:
  MarkerFramer(MarkerConsumer &Consumer, MarkerOptions Options)
      : Options(std::move(Options)), Consumer(Consumer) {}

  void begin(FramedWave &W, const Funcmap &Map);
  void take(FramedWave &W, const ShaderData &Word);
  /// Hands on a marker whose payload will get no more words.
  void cutPayload(FramedWave &W);
  void end(FramedWave &W);
  void flush();

  void note(MarkerFault Kind, const MarkerWave &W, int64_t Time,
            uint64_t Count = 1) {
    Summary.note(Kind, {Count, Time, W.Where, W.Entry});
  }

  const MarkerOptions Options;
  MarkerSummary Summary;

private:
  static constexpr size_t BatchSize = 256, BatchWords = 4096;

  struct Header {
    const FuncmapMarker *Row;
    /// The word without its clock.
    uint32_t Plain;
    bool HasClock;
  };

  static Header readHeader(const FramedWave &W, const ShaderData &Word);
  void measure(FramedWave &W, const ShaderData &Word);
  void takeHeader(FramedWave &W, const ShaderData &Word);
  void followScopes(FramedWave &W, DecodedMarker &Marker);
  void correctTime(FramedWave &W, const ShaderData &Word,
                   DecodedMarker &Marker);
  int64_t lagOf(FramedWave &W, const ShaderData &Word);
  void findLag(FramedWave &W, uint32_t Difference);
  void deliverPending(FramedWave &W);

  MarkerConsumer &Consumer;
  std::map<const Funcmap *, IdTable> Tables;
  /// The lags that an earlier pass measured.
  std::optional<ClockLags> KnownLags;
  std::vector<uint32_t> FreeIndices;
  uint32_t NextIndex = 0;
  /// The payloads of the batch.
  std::vector<uint32_t> Payloads;
  size_t Count = 0;
  DecodedMarker Markers[BatchSize];
};

SQTT_INLINE void MarkerFramer::followScopes(FramedWave &W,
                                            DecodedMarker &Marker) {
  if (static_cast<unsigned>(Marker.Action) & 1) {
    Marker.Closes = W.OpenScopes != 0;
    if (!Marker.Closes) {
      note(MarkerFault::UnmatchedExit, W, Marker.Time);
    } else if (W.OpenScopes-- == W.ScopeIds.size()) {
      if (Marker.Id == 0) {
        Marker.Id = W.ScopeIds.back();
        Marker.Row = W.Ids->find(Marker.Id);
      }
      W.ScopeIds.pop_back();
    }
  }
  Marker.Depth = std::min<uint64_t>(W.OpenScopes, UINT32_MAX);
  if (!Marker.opens())
    return;
  if (W.OpenScopes++ < Options.MaxDepth)
    W.ScopeIds.push_back(Marker.Id);
  else
    note(MarkerFault::TooDeep, W, Marker.Time);
}

/// Returns how much later than its SIMD's first header this header arrived.
SQTT_INLINE int64_t MarkerFramer::lagOf(FramedWave &W, const ShaderData &Word) {
  auto [Bits, Shift] = W.Clock;
  uint32_t Difference =
      uint32_t(Word.Time) - (Word.Value >> (32 - Bits) << Shift);
  if (!W.Lag)
    findLag(W, Difference);
  // The clock wraps, so the lag is the nearest value that fits it.
  unsigned Spare = 32 - Bits - Shift;
  return int32_t((Difference - W.Lag->Origin) << Spare) >> Spare;
}

SQTT_INLINE void MarkerFramer::correctTime(FramedWave &W,
                                           const ShaderData &Word,
                                           DecodedMarker &Marker) {
  int64_t Lag = lagOf(W, Word);
  // The clock's bits below the shift were not sent, and may explain this much
  // of the lag.
  int64_t Tolerance = (int64_t(1) << W.Clock.Shift) - 1;
  Marker.Lag = std::max<int64_t>(Lag - W.Lag->Least - Tolerance, 0);
  Marker.Time -= Marker.Lag;
  Summary.Corrected += Marker.Lag != 0;
}

SQTT_INLINE MarkerFramer::Header
MarkerFramer::readHeader(const FramedWave &W, const ShaderData &Word) {
  if (W.Clock.isPacked() && !Word.IsImmediate) {
    uint32_t Masked = W.Clock.word(Word.Value);
    const FuncmapMarker *Row = W.Ids->find(markerId(Masked));
    // A numeric marker has no clock, and so may use those bits for its id. The
    // sum avoids a branch on whether this is an exit, which is hard to predict.
    if (int(Row != nullptr) + int(Masked == BareExitWord))
      return {Row, Masked, true};
  }
  return {W.Ids->find(markerId(Word.Value)), Word.Value, false};
}

SQTT_INLINE void MarkerFramer::measure(FramedWave &W, const ShaderData &Word) {
  if (W.WordsToSkip) {
    --W.WordsToSkip;
    return;
  }
  auto [Row, Plain, HasClock] = readHeader(W, Word);
  W.WordsToSkip = W.Ids->payloadWords(markerId(Plain));
  if (HasClock && !W.WordsToSkip) {
    int64_t Lag = lagOf(W, Word);
    W.Lag->Least = std::min(W.Lag->Least, Lag);
  }
}

SQTT_INLINE void MarkerFramer::takeHeader(FramedWave &W,
                                          const ShaderData &Word) {
  auto [Row, Plain, HasClock] = readHeader(W, Word);
  uint32_t Id = markerId(Plain);
  if (Id == 0 && Plain != BareExitWord) {
    ++Summary.IgnoredWords;
    return;
  }
  DecodedMarker &Marker = Markers[Count];
  Marker = {&W, Row, Word.Time, W.Words - 1, {}, Id, 0, 0, markerAction(Plain)};
  uint32_t MissingWords = W.Ids->payloadWords(Id);
  Summary.Numeric += Id && !Marker.Row;
  if (HasClock && !MissingWords && KnownLags)
    correctTime(W, Word, Marker);
  followScopes(W, Marker);
  if (MissingWords) {
    W.MissingWords = MissingWords;
    W.Pending = Marker;
  } else if (++Count == BatchSize) {
    flush();
  }
}

SQTT_INLINE void MarkerFramer::take(FramedWave &W, const ShaderData &Word) {
  if (Options.OnlyMeasure)
    return measure(W, Word);
  ++W.Words;
  W.LastWord = Word.Time;
  if (!W.MissingWords)
    return takeHeader(W, Word);
  if (W.Payload.size() < Options.MaxPayloadWords)
    W.Payload.push_back(Word.Value);
  if (--W.MissingWords == 0)
    deliverPending(W);
}

} // namespace sqtt

#endif // SQTT_LIB_DECODER_MARKERS_MARKERFRAMER_H
