//===- Markers.h - Shader data to scopes, points and payloads ---*- C++ -*-===//
//
// Joins the words that waves sent with the funcmaps of their code. It links no
// LLVM, and holds only the waves in flight. docs/reference/marker-format.md
// gives the rules.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_DECODER_MARKERS_H
#define SQTT_DECODER_MARKERS_H

#include "sqtt/Decoder/Decoder.h"
#include "sqtt/Format/Funcmap.h"
#include <functional>

namespace sqtt {

class FuncmapSource {
public:
  virtual ~FuncmapSource() = default;
  /// Returns the funcmap of the code object that holds \p Entry, a pc that may
  /// be unknown. The funcmap is empty if the object has none, and null if no
  /// object is known. It must outlive the decoder.
  virtual const Funcmap *funcmapAt(Pc Entry) = 0;
};

/// A wave that sent words, anywhere in the engine.
struct MarkerWave {
  /// The wave's position among all that started in the engine, from 0.
  uint64_t Number = 0;
  /// A small number that no other unfinished wave has, for a consumer's arrays.
  uint32_t Index = 0;
  Place Where;
  Pc Entry;
  const Funcmap *Map = nullptr;
  /// The byte offset of the token that started the wave, as in Wave::Offset.
  uint64_t Offset = 0;
  int64_t Begin = 0;

  // The rest is final only in MarkerConsumer::onWaveEnd.

  /// The wave's end, if the trace has it. Words may still arrive after it.
  std::optional<int64_t> End;
  /// The words that were read, and when the last of them arrived.
  uint64_t Words = 0;
  int64_t LastWord = 0;
  uint64_t OpenScopes = 0;
  /// Whether tokens were lost while it ran, so that its markers stop there.
  bool IsCut = false;
};

/// One marker: a header word, and the payload words that follow it.
struct DecodedMarker {
  const MarkerWave *Wave = nullptr;
  /// The funcmap's row for `Id`. It is null for a numeric marker.
  const FuncmapMarker *Row = nullptr;
  /// The time at which the header arrived, minus `Lag`. A marker may therefore
  /// be earlier than the one before it.
  int64_t Time = 0;
  /// The header's place among its wave's words, from 0.
  uint64_t Word = 0;
  Batch<uint32_t> Payload;
  /// For a bare exit, this is the id of the scope that it closed, or 0.
  uint32_t Id = 0;
  /// The number of scopes around the marker. An enter and its exit have the
  /// same depth.
  uint32_t Depth = 0;
  /// The cycles that clock correction took off.
  uint32_t Lag = 0;
  MarkerAction Action = MarkerAction::Point;
  /// Whether it closed a scope. An exit or a transition may find none open.
  bool Closes = false;
  /// Whether `Payload` has fewer words than the funcmap says.
  bool IsPartial = false;

  bool opens() const { return static_cast<unsigned>(Action) & 2; }
};

/// Gets each wave's markers in order, between its begin and its end. Those of
/// different waves are interleaved.
class MarkerConsumer {
public:
  virtual ~MarkerConsumer() = default;

  /// Whether to read, and count, the words of a wave that began at \p Entry.
  virtual bool wantsKernel(Pc /*Entry*/) { return true; }
  /// The same, for a consumer that chooses by more than the kernel.
  virtual bool wantsWordsOf(const MarkerWave &W) {
    return wantsKernel(W.Entry);
  }
  virtual void onWaveBegin(const MarkerWave &) {}
  virtual void onMarkers(Batch<DecodedMarker>) {}
  /// This is called when the slot is used again, or the trace ends. Scopes that
  /// are still open get no exit.
  virtual void onWaveEnd(const MarkerWave &) {}
};

enum class MarkerFault : uint8_t {
#define SQTT_MARKER_FAULT(Enumerator, Name, Unit, Meaning) Enumerator,
#include "sqtt/Decoder/MarkerFaults.def"
};

std::string_view nameOf(MarkerFault Kind);
/// Returns what the fault counts: "word", "marker" or "scope".
std::string_view unitOf(MarkerFault Kind);
std::string_view meaningOf(MarkerFault Kind);

struct FaultCount {
  uint64_t Count = 0;
  /// The time, the place and the kernel of the earliest occurrence.
  int64_t Time = 0;
  Place Where;
  Pc Entry;
};

/// How late the packed headers of one SIMD and clock layout arrived. The two
/// clocks differ by an unknown constant, so lags count from the first header's.
struct ClockLag {
  uint32_t Origin = 0;
  int64_t Least = 0;
};
/// The keys are the unit, the SIMD, and the clock layout's bits and shift.
using ClockLags =
    std::map<std::tuple<uint8_t, uint8_t, uint32_t, uint32_t>, ClockLag>;

struct MarkerOptions {
  /// Clock correction needs the least lag in the whole trace. This function is
  /// called once, at the first wave whose headers carry a clock, and must
  /// return the MarkerSummary::Lags of a pass with `OnlyMeasure`. Without it,
  /// times are not corrected.
  std::function<ClockLags()> FindLags;
  /// Whether to find MarkerSummary::Lags, and deliver no markers.
  bool OnlyMeasure = false;
  /// Scopes deeper than this stay balanced, but their exits do not name them.
  uint32_t MaxDepth = 4096;
  /// The rest of a longer payload is skipped.
  uint32_t MaxPayloadWords = 4096;
  /// The most records, in the whole engine, that may wait for a code object to
  /// be announced.
  size_t MaxWaiting = 1 << 18;
};

struct MarkerSummary {
  uint64_t Waves = 0, Markers = 0, PayloadWords = 0;
  /// Words that mean nothing: those of a trap handler, and 0, 2 and 3.
  uint64_t IgnoredWords = 0;
  /// The numbers of markers whose ids the funcmap lacks, and of markers that
  /// clock correction moved.
  uint64_t Numeric = 0, Corrected = 0;
  /// The kinds of fault that occurred.
  std::map<MarkerFault, FaultCount> Faults;
  /// This is filled in only with MarkerOptions::OnlyMeasure.
  ClockLags Lags;

  uint64_t count(MarkerFault Kind) const;
  /// Returns the number of words that could not be read at all.
  uint64_t lostWords() const;
  void note(MarkerFault Kind, const FaultCount &Added);
};

/// Decodes the markers of one engine. Give it to a Decoder as
/// DecoderOptions::Words, or call it with records from anywhere, in the order
/// of the trace. How the words are split into batches changes nothing.
class MarkerDecoder final : public WordConsumer {
public:
  MarkerDecoder(FuncmapSource &Source, MarkerConsumer &Consumer,
                MarkerOptions Options = {});
  ~MarkerDecoder() override;

  void onWords(Batch<ShaderData> Words) override;
  void onChange(const WaveChange &Change) override;
  void onEarlierObject(const LoadedObject &Object) override;
  /// Ends the trace, and with it every wave.
  MarkerSummary finish();

private:
  class Impl;
  std::unique_ptr<Impl> Self;
};

/// Decodes the markers of a whole trace, with clock correction. A trace with
/// packed headers is read twice.
std::pair<TraceSummary, MarkerSummary>
decodeMarkers(Bytes Trace, FuncmapSource &Source, MarkerConsumer &Consumer,
              MarkerOptions Options = {});

} // namespace sqtt

#endif // SQTT_DECODER_MARKERS_H
