//===- Output.h - Hand records on to the consumer ---------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_OUTPUT_H
#define SQTT_LIB_DECODER_OUTPUT_H

#include "Decoder/AddressMap.h"
#include "Decoder/Hot.h"
#include "Decoder/Stitch/WaveStitcher.h"
#include "sqtt/Decoder/Decoder.h"

namespace sqtt {

/// Gathers records in batches, and completes their pcs.
class Output {
public:
  static constexpr size_t BatchSize = 65536;

  Output(TraceConsumer &Consumer, DecoderOptions Options)
      : Options(std::move(Options)),
        Policy(TimingPolicy::of(this->Options.Rules)), Consumer(Consumer) {}

  void begin(const TraceHeader &Header);
  /// Whether the wave that is about to hand on its first chunk is stitched.
  bool wantsPcs(const WaveInfo &W) const {
    return Stitching && (!Options.Waves || Options.Waves->wantsPcs(W));
  }
  void add(WaveChunk &Chunk);
  /// \p Held is the earliest time of anything that a wave still holds.
  void advanceWatermark(int64_t Held, int64_t Now, bool Commits);
  void add(const Occupancy &Record);
  void add(const Dispatch &Record);
  void add(const Event &Record) {
    passWords();
    Consumer.onEvent(Record);
  }
  /// Adds a run of shader data, and keeps its place in registers meanwhile.
  /// Nothing else may be added while it lives.
  class WordWriter {
  public:
    explicit WordWriter(Output &Out) : Out(Out) { findRoom(); }
    ~WordWriter() { Out.NextWord = Next; }

    /// This takes the record by value and is inlined. Copying a record that was
    /// built in memory elsewhere would stall on the stores of its small fields.
    SQTT_INLINE void add(ShaderData Record) {
      if (__builtin_expect(Next == End, 0)) {
        Out.NextWord = Next;
        Out.makeRoomForWords();
        findRoom();
      }
      *Next++ = Record;
    }

  private:
    SQTT_INLINE void findRoom() {
      Next = Out.NextWord;
      End = Out.Words.data() + Out.Words.size();
    }

    Output &Out;
    ShaderData *Next = nullptr, *End = nullptr;
  };
  SQTT_INLINE void add(ShaderData Record) { WordWriter(*this).add(Record); }
  void add(const WaveChange &Record) {
    if (WordConsumer *Reader = passWords())
      Reader->onChange(Record);
  }
  /// Returns false if that id is loaded already.
  bool load(const LoadedObject &Object, bool BeforeTrace);
  /// Makes room for \p Count records, which the caller fills.
  OtherSimdInstruction *addOtherSimd(size_t Count);
  void add(const ClockPair &Record);
  void add(Batch<CounterSample> Records) {
    passWords();
    Consumer.onCounters(Records);
  }
  /// Returns the latest clock pair, which may still be changed, or null.
  ClockPair *latestClockPair() {
    return ClockPairs.empty() ? nullptr : &ClockPairs.back();
  }
  void finish();

  void note(Anomaly Kind, uint64_t Offset, int64_t Time) {
    Summary.Found.note(Kind, Offset, Time);
  }
  /// Notes a fault \p Start cycles into the life of \p W.
  void note(Anomaly Kind, const Wave &W, int64_t Start) {
    Summary.Found.add(Kind, {1, W.Offset, W.Begin + Start, true});
  }

  const DecoderOptions Options;
  const TimingPolicy Policy;
  TraceSummary Summary;
  AddressMap Objects;
  /// It is null without code.
  std::shared_ptr<StitchContext> Stitching;
  /// All waves that run on make their chunks here, so that it stays in cache.
  WaveChunk SharedChunk;

private:
  void flushOccupancy();
  void flushDispatches();
  void flushWords();
  void makeRoomForWords();
  /// Brings the WordConsumer up to date, and returns it if there is one. This
  /// precedes whatever else is handed on, so that the order of the two does not
  /// depend on the chunks.
  WordConsumer *passWords();

  template <typename List, typename T>
  void flush(List &Records, void (TraceConsumer::*Callback)(Batch<T>));

  TraceConsumer &Consumer;
  WaveCollector WholeWaves;
  /// The times of the latest commit, and of the one before it.
  int64_t LatestCommit = INT64_MIN, CommittedUntil = INT64_MIN;
  std::vector<Occupancy> Occupancies;
  bool OccupancyIsSorted = true;
  std::vector<Dispatch> Dispatches;
  /// Only the `Words` before `NextWord` are filled.
  std::vector<ShaderData> Words;
  ShaderData *NextWord = nullptr;
  /// The number of `Words` that the WordConsumer has already received.
  size_t PassedWords = 0;
  Buffer<OtherSimdInstruction> OtherSimd;
  std::vector<ClockPair> ClockPairs;
};

/// Sorts by time, and keeps the order of ties.
template <typename T> void sortByTime(std::vector<T> &Records) {
  std::vector<std::pair<int64_t, size_t>> Order;
  Order.reserve(Records.size());
  for (const T &Record : Records)
    Order.emplace_back(Record.Time, Order.size());
  std::sort(Order.begin(), Order.end());
  std::vector<T> Sorted;
  Sorted.reserve(Records.size());
  for (const auto &Entry : Order)
    Sorted.push_back(Records[Entry.second]);
  Records.swap(Sorted);
}

} // namespace sqtt

#endif // SQTT_LIB_DECODER_OUTPUT_H
