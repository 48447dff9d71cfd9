//===- MarkerFramer.h - One wave's words to its markers ---------*- C++ -*-===//
//
// The words of many waves are interleaved, so the processor cannot predict
// whether the next one is an enter, an exit or a point. The fast paths here
// therefore treat all of them alike, without a branch. They leave whatever is
// rare to the general paths, which can read any word.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_MARKERS_MARKERFRAMER_H
#define SQTT_LIB_DECODER_MARKERS_MARKERFRAMER_H

#include "Decoder/Hot.h"
#include "sqtt/Decoder/Markers.h"

namespace sqtt {

/// Returns \p Value, but hides from the compiler how few values it can have.
/// The compiler would otherwise turn arithmetic on a condition into a branch.
template <typename Integer> Integer opaque(Integer Value) {
  asm("" : "+r"(Value));
  return Value;
}

/// Returns \p Value if \p Condition holds and 0 otherwise, without a branch.
template <typename Integer> Integer keepIf(bool Condition, Integer Value) {
  return Value & opaque(-Integer(Condition));
}

/// What a header without its clock means.
struct HeaderMeaning {
  const FuncmapMarker *Row = nullptr;
  uint32_t PayloadWords = 0;
  /// Whether it has a row, or is a bare exit.
  bool IsKnown = false;
  bool IsBareExit = false, Exits = false, Enters = false;
};

/// A funcmap whose usual headers are found by indexing.
class HeaderTable {
public:
  explicit HeaderTable(const Funcmap &Map);

  HeaderMeaning find(uint32_t Header) const;
  /// Returns the meanings of the headers from 0 on.
  Batch<HeaderMeaning> dense() const { return {Dense.data(), Dense.size()}; }

private:
  const Funcmap &Map;
  std::vector<HeaderMeaning> Dense;
};

struct OpenScope {
  const FuncmapMarker *Row = nullptr;
  uint32_t Id = 0;
};

/// Finds how late the packed headers of one wave arrived.
class LagMeter {
public:
  LagMeter() = default;
  LagMeter(ClockLayout Clock, uint32_t Origin)
      : Origin(Origin), ClockMask(~Clock.word(~0U)),
        SpareBits(32 - Clock.Bits - Clock.Shift) {}

  /// Returns how much later than its SIMD's first header \p Header arrived.
  int64_t lagOf(const ShaderData &Header) const {
    // The clock wraps, so the lag is the nearest value that fits it. The time
    // is moved up to where the header has its clock, and wraps with it there.
    uint32_t Arrival = (uint32_t(Header.Time) - Origin) << SpareBits;
    return int32_t(Arrival - (Header.Value & ClockMask)) >> SpareBits;
  }

private:
  uint32_t Origin = 0, ClockMask = 0, SpareBits = 0;
};

/// What must be remembered of a wave between two of its words.
struct FramedWave : MarkerWave {
  const HeaderTable *Headers = nullptr;
  /// The headers that the fast paths may take. It is empty while the wave needs
  /// a `Lag` and has none.
  Batch<HeaderMeaning> FastHeaders;
  ClockLayout Clock;
  /// The bits of a header that are not its clock.
  uint32_t PlainBits = ~0U;
  /// These three are set by the wave's first timed header, which is one with a
  /// clock and without a payload.
  ClockLag *Lag = nullptr;
  LagMeter Meter;
  /// The greatest lag that needs no correction.
  int64_t AllowedLag = INT32_MAX;
  /// The payload words that `Pending` still lacks.
  uint32_t MissingWords = 0;
  /// The payload words that are still to be skipped, in a pass that only
  /// measures.
  uint32_t WordsToSkip = 0;
  /// The open scopes by depth. Entries from `OpenScopes` on mean nothing, and
  /// there are never more than MarkerOptions::MaxDepth.
  std::vector<OpenScope> Scopes;
  std::vector<uint32_t> Payload;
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
  /// Stands in for take() in a pass that only measures.
  void measure(FramedWave &W, const ShaderData &Word);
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
  static constexpr size_t BatchSize = 64, BatchWords = 4096;

  struct Header {
    HeaderMeaning Meaning;
    /// The word without its clock.
    uint32_t Plain;
    bool IsTimed;
  };

  void takeHeader(FramedWave &W, const ShaderData &Word);
  void queue(FramedWave &W, const DecodedMarker &Marker, uint32_t PayloadWords);

  static Header readHeader(const FramedWave &W, const ShaderData &Word);
  void measureAnyWord(FramedWave &W, const ShaderData &Word);
  void takeAnyHeader(FramedWave &W, const ShaderData &Word);
  void followScopes(FramedWave &W, DecodedMarker &Marker);
  void findLag(FramedWave &W, const ShaderData &Word);
  void deliverPending(FramedWave &W);

  MarkerConsumer &Consumer;
  std::map<const Funcmap *, HeaderTable> Tables;
  /// The lags that an earlier pass measured.
  std::optional<ClockLags> KnownLags;
  std::vector<uint32_t> FreeIndices;
  uint32_t NextIndex = 0;
  /// The payloads of the batch.
  std::vector<uint32_t> Payloads;
  size_t Count = 0;
  DecodedMarker Markers[BatchSize];
};

/// Returns the cycles to take off the time of a timed header.
SQTT_INLINE uint32_t correctionOf(const FramedWave &W, const ShaderData &Word) {
  int64_t Excess = W.Meter.lagOf(Word) - W.AllowedLag;
  return Excess & ~opaque(Excess >> 63);
}

/// Whether the fast paths can read \p Word as the header \p Plain.
SQTT_INLINE bool isFastHeader(const FramedWave &W, const ShaderData &Word,
                              uint32_t Plain) {
  return Plain < W.FastHeaders.Size && W.FastHeaders.Data[Plain].IsKnown &&
         !(W.Clock.isPacked() && Word.IsImmediate);
}

SQTT_INLINE void MarkerFramer::measure(FramedWave &W, const ShaderData &Word) {
  if (!W.Clock.isPacked())
    return;
  // A payload word is read as a bare exit, which is known and has no payload.
  bool IsPayload = W.WordsToSkip != 0;
  uint32_t Plain =
      keepIf(!IsPayload, (Word.Value & W.PlainBits) - BareExitWord) +
      BareExitWord;
  if (__builtin_expect(!isFastHeader(W, Word, Plain), 0))
    return measureAnyWord(W, Word);
  uint32_t Untimed = W.WordsToSkip + W.FastHeaders.Data[Plain].PayloadWords;
  W.WordsToSkip = Untimed - IsPayload;
  // The least lag is never above 0, which is the first header's.
  int64_t Lag = keepIf(Untimed == 0, W.Meter.lagOf(Word));
  if (__builtin_expect(Lag < W.Lag->Least, 0))
    W.Lag->Least = Lag;
}

/// Adds \p Marker to the batch, or keeps it until its payload has arrived.
SQTT_INLINE void MarkerFramer::queue(FramedWave &W, const DecodedMarker &Marker,
                                     uint32_t PayloadWords) {
  DecodedMarker *Homes[] = {&W.Pending, &Markers[Count]};
  *Homes[PayloadWords == 0] = Marker;
  W.MissingWords = PayloadWords;
  Count += PayloadWords == 0;
  if (__builtin_expect(Count == BatchSize, 0))
    flush();
}

SQTT_INLINE void MarkerFramer::takeHeader(FramedWave &W,
                                          const ShaderData &Word) {
  uint32_t Plain = Word.Value & W.PlainBits;
  if (__builtin_expect(!isFastHeader(W, Word, Plain), 0))
    return takeAnyHeader(W, Word);
  const HeaderMeaning &Meaning = W.FastHeaders.Data[Plain];
  // An exit without an open scope wraps round, and so fails this test too.
  uint64_t Depth = W.OpenScopes - Meaning.Exits;
  if (__builtin_expect(Depth >= W.Scopes.size(), 0))
    return takeAnyHeader(W, Word);
  W.OpenScopes = Depth + Meaning.Enters;

  // A bare exit takes the name that is there. Any other marker leaves its own,
  // which counts only if it opens a scope.
  OpenScope &Scope = W.Scopes[Depth];
  uintptr_t RowAddress =
      reinterpret_cast<uintptr_t>(Meaning.Row) |
      keepIf(Meaning.IsBareExit, reinterpret_cast<uintptr_t>(Scope.Row));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): `?:` becomes a branch.
  OpenScope Name{reinterpret_cast<const FuncmapMarker *>(RowAddress),
                 markerId(Plain) | keepIf(Meaning.IsBareExit, Scope.Id)};
  Scope = Name;

  uint32_t Lag = 0;
  if (W.Clock.isPacked()) {
    Lag = keepIf(Meaning.PayloadWords == 0, correctionOf(W, Word));
    Summary.Corrected += Lag != 0;
  }
  queue(W,
        {&W,
         Name.Row,
         Word.Time - Lag,
         W.Words - 1,
         {},
         Name.Id,
         uint32_t(Depth),
         Lag,
         markerAction(Plain),
         Meaning.Exits},
        Meaning.PayloadWords);
}

SQTT_INLINE void MarkerFramer::take(FramedWave &W, const ShaderData &Word) {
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
