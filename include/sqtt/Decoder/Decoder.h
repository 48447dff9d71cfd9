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

class WaveConsumer;
class WordConsumer;

struct DecoderOptions {
  TimingRules Rules = TimingRules::Default;
  /// With code, waves are stitched before they are handed on.
  CodeSource *Code = nullptr;
  StitchOptions Stitching;
  /// Without timelines of states, long waves take less memory.
  bool KeepTimelines = true;
  /// The processor, if it is known. It decides the units of dispatch records.
  std::string Processor;
  /// The unit that was traced in detail, for a gfx9 trace without a header.
  std::optional<uint8_t> TracedCu;
  /// Reads every token by the general route, to test the fast paths against it.
  /// The results are the same.
  bool AvoidFastPaths = false;
  /// Also receives the shader data. A MarkerDecoder is such a consumer.
  WordConsumer *Words = nullptr;
  /// Receives the waves in chunks, in place of TraceConsumer::onWave. The
  /// decoder's memory then does not depend on the length of a wave.
  WaveConsumer *Waves = nullptr;
  /// The bytes of trace that are read before the running waves hand on their
  /// next chunks. The records do not depend on it.
  size_t ChunkBytes = 1 << 16;
  /// A WaveConsumer waits for a record only until the trace has gone on for
  /// between one and two times this many bytes. The record is then handed on
  /// as it stands, even if later tokens might have changed it.
  size_t PatienceBytes = 1 << 19;
};

/// Which part of the engine gave instruction tokens.
struct TraceHeader {
  TraceFormat Format = TraceFormat::Gfx9;
  /// The unit in the form of Place::Cu, if it is known.
  std::optional<uint8_t> TracedCu;
  /// One bit is set for each traced SIMD.
  uint8_t TracedSimds = 0;
};

/// A run of records, which is valid only until the call that passes it returns.
template <typename T> struct Batch {
  const T *Data = nullptr;
  size_t Size = 0;

  const T *begin() const { return Data; }
  const T *end() const { return Data + Size; }
};

/// Receives the records of a trace. Records of one kind come in order of time,
/// except that waves come in the order in which they end.
class TraceConsumer {
public:
  virtual ~TraceConsumer() = default;

  /// This is called once, before all the others.
  virtual void onHeader(const TraceHeader &) {}
  /// Receives a whole wave, unless DecoderOptions::Waves is set. The consumer
  /// may move the wave's arrays out, to keep them.
  virtual void onWave(Wave &) {}
  virtual void onOccupancy(Batch<Occupancy>) {}
  virtual void onShaderData(Batch<ShaderData>) {}
  virtual void onCounters(Batch<CounterSample>) {}
  virtual void onClockPairs(Batch<ClockPair>) {}
  virtual void onOtherSimd(Batch<OtherSimdInstruction>) {}
  virtual void onDispatch(const Dispatch &) {}
  virtual void onEvent(const Event &) {}
};

/// Receives the records of waves while the waves run. The chunks of different
/// waves are interleaved, and the last chunks come in the order in which the
/// waves end.
class WaveConsumer {
public:
  virtual ~WaveConsumer() = default;

  /// Whether the wave is to be stitched, if the decoder has code. This is asked
  /// just before the wave's first chunk.
  virtual bool wantsPcs(const WaveInfo &) { return true; }
  /// The consumer may move the chunk's arrays out, to keep them.
  virtual void onChunk(WaveChunk &) {}
  /// Says that no wave whose first chunk is still to come began before \p Time,
  /// and that no instruction which is still to come issued before it. A wait
  /// counts as issued when it ends. Only a damaged clock or a wave that was
  /// silent for long breaks this promise; see WaveChunk::NotBefore.
  virtual void onWatermark(int64_t /*Time*/) {}
};

/// Joins chunks into whole waves, which is how TraceConsumer::onWave gets them.
class WaveCollector {
public:
  /// Returns the whole wave if \p Chunk is its last, and otherwise null. The
  /// wave is valid until the next call.
  Wave *add(WaveChunk &Chunk);

private:
  /// The waves so far, by WaveChunk::Index.
  std::vector<Wave> Running;
  Wave Whole;
};

/// Receives shader data, and the events that say which wave each word belongs
/// to, in the order of the tokens. A TraceConsumer cannot tell that order,
/// because it gets each kind of record in separate batches, and times may tie.
class WordConsumer {
public:
  virtual ~WordConsumer() = default;

  virtual void onWords(Batch<ShaderData> Words) = 0;
  /// A start comes after the last records of the slot's previous wave.
  virtual void onChange(const WaveChange &Change) = 0;
  /// Announces an object that was loaded before the trace began, so that waves
  /// before this announcement may have run it too.
  virtual void onEarlierObject(const LoadedObject &Object) = 0;
};

struct TraceSummary {
  /// There is no header if the bytes are not a trace; `Problem` then says why.
  std::optional<TraceHeader> Header;
  std::string Problem;
  uint64_t Bytes = 0;
  /// The time of the last token.
  int64_t EndTime = 0;
  /// On gfx9, the hardware's counter at time 0. The engines of an XCC share it.
  std::optional<int64_t> ClockBase;
  /// The frequency of the reference clock, and the cycles between two counter
  /// samples. Each is 0 if the trace does not give it.
  uint64_t ReferenceHz = 0, CounterInterval = 0;
  Anomalies Found;
  /// The table that Wave::Code pointed to, if the decoder had code.
  std::shared_ptr<const CodeTable> Code;
};

/// Decodes one trace, which may come in chunks of any size. Where the chunks
/// are cut does not change the result.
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
