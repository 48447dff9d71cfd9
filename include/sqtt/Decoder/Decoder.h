//===- Decoder.h - Bytes to waves and other records -------------*- C++ -*-===//
//
// Decodes the raw trace of one shader engine. It links no LLVM and has no
// global state. Damage is a result, not an error; the only exception that it
// throws itself is std::bad_alloc.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_DECODER_DECODER_H
#define SQTT_DECODER_DECODER_H

#include "sqtt/Decoder/Stitcher.h"

namespace sqtt {

class WordConsumer;

struct DecoderOptions {
  TimingRules Rules = TimingRules::Default;
  /// With code, waves are stitched before they are handed on.
  CodeSource *Code = nullptr;
  StitchOptions Stitching;
  /// Without timelines, long waves take less memory.
  bool KeepTimelines = true;
  /// The processor, if it is known. It decides the units of dispatch records.
  std::string Processor;
  /// The unit that was traced in detail, for a gfx9 trace without a header.
  std::optional<uint8_t> TracedCu;
  /// Whether to read every token by the plain route. The results are the same.
  bool AvoidFastPaths = false;
  /// Gets the shader data too; a MarkerDecoder is one.
  WordConsumer *Words = nullptr;
};

/// Which part of the engine gave instruction tokens.
struct TraceHeader {
  TraceFormat Format = TraceFormat::Gfx9;
  /// As Place::Cu. Absent if it is not known.
  std::optional<uint8_t> TracedCu;
  /// A bit for each SIMD.
  uint8_t TracedSimds = 0;
};

/// Records that live until the call returns.
template <typename T> struct Batch {
  const T *Data = nullptr;
  size_t Size = 0;

  const T *begin() const { return Data; }
  const T *end() const { return Data + Size; }
};

/// Gets the records of a trace. Those of one kind come in order of time, except
/// waves, which come as they end.
class TraceConsumer {
public:
  virtual ~TraceConsumer() = default;

  /// Comes first, and once.
  virtual void onHeader(const TraceHeader &) {}
  /// The consumer may move the wave's arrays out, to keep them.
  virtual void onWave(Wave &) {}
  virtual void onOccupancy(Batch<Occupancy>) {}
  virtual void onShaderData(Batch<ShaderData>) {}
  virtual void onCounters(Batch<CounterSample>) {}
  virtual void onClockPairs(Batch<ClockPair>) {}
  virtual void onOtherSimd(Batch<OtherSimdInstruction>) {}
  virtual void onDispatch(const Dispatch &) {}
  virtual void onEvent(const Event &) {}
};

/// Gets shader data and all that says whose it is, in the order of the tokens.
/// A TraceConsumer cannot tell that order: it gets each kind of record in
/// batches of its own, and times may tie.
class WordConsumer {
public:
  virtual ~WordConsumer() = default;

  virtual void onWords(Batch<ShaderData> Words) = 0;
  /// A start comes after TraceConsumer::onWave for the slot's last wave.
  virtual void onChange(const WaveChange &Change) = 0;
  /// An object that was loaded before the trace began, so that it holds for
  /// the waves before this announcement too.
  virtual void onEarlierObject(const LoadedObject &Object) = 0;
};

struct TraceSummary {
  /// Absent if the bytes are not a trace; `Problem` then says why.
  std::optional<TraceHeader> Header;
  std::string Problem;
  uint64_t Bytes = 0;
  /// The time of the last token.
  int64_t EndTime = 0;
  /// gfx9: the hardware's counter at time 0, which the engines of an XCC share.
  std::optional<int64_t> ClockBase;
  /// Of the reference clock, and between counter samples; 0 if not given.
  uint64_t ReferenceHz = 0, CounterInterval = 0;
  Anomalies Found;
};

/// Takes one trace in chunks of any size; where they are cut changes nothing.
class Decoder {
public:
  explicit Decoder(TraceConsumer &Consumer, DecoderOptions Options = {});
  ~Decoder();

  void feed(Bytes Chunk);
  /// Ends the trace, and hands on the waves that are still running.
  TraceSummary finish();

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

/// Decodes a whole trace. If it lacks a header, the traced unit is guessed.
TraceSummary decodeTrace(Bytes Trace, TraceConsumer &Consumer,
                         DecoderOptions Options = {});

} // namespace sqtt

#endif // SQTT_DECODER_DECODER_H
