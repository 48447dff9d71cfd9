//===- Output.h - Hand records on to the consumer ---------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_OUTPUT_H
#define SQTT_LIB_DECODER_OUTPUT_H

#include "Decoder/AddressMap.h"
#include "Decoder/Hot.h"
#include "Decoder/TimingPolicy.h"
#include "sqtt/Decoder/Decoder.h"

namespace sqtt {

/// Gathers records in batches, completes their pcs, and has waves stitched.
class Output {
public:
  static constexpr size_t BatchSize = 65536;

  Output(TraceConsumer &Consumer, DecoderOptions Options)
      : Options(std::move(Options)),
        Policy(TimingPolicy::of(this->Options.Rules)), Consumer(Consumer) {}

  void begin(const TraceHeader &Header);
  void add(Wave &W);
  void add(const Occupancy &Record);
  void add(const Dispatch &Record);
  void add(const Event &Record) { Consumer.onEvent(Record); }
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
  void add(Batch<CounterSample> Records) { Consumer.onCounters(Records); }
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

private:
  void flushOccupancy();
  void flushDispatches();
  void flushWords();
  void makeRoomForWords();
  /// Brings the WordConsumer up to date, and returns it if there is one.
  WordConsumer *passWords();

  template <typename List, typename T>
  void flush(List &Records, void (TraceConsumer::*Callback)(Batch<T>));

  TraceConsumer &Consumer;
  std::optional<Stitcher> Stitching;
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
