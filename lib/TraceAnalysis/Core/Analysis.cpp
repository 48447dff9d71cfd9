//===- Analysis.cpp - Analyses that share one decode ----------------------===//

#include "sqtt/TraceAnalysis/Analysis.h"

using namespace llvm;
using namespace sqtt;

namespace {
/// Hands all that one engine holds to the consumers of several analyses.
class Broadcaster final : public EngineConsumer, private WordConsumer {
public:
  std::vector<EngineConsumer *> Consumers;

private:
  template <typename Base, typename Record, typename Listeners>
  static void send(const Listeners &Receivers, void (Base::*Method)(Record),
                   Record Sent) {
    for (Base *Listener : Receivers)
      (Listener->*Method)(Sent);
  }

  WaveDetail detailOf(const WaveInfo &W) override {
    WaveDetail Most = WaveDetail::Totals;
    for (EngineConsumer *Consumer : Consumers)
      Most = std::max(Most, Consumer->detailOf(W));
    return Most;
  }
  void onChunk(const WaveChunk &Chunk) override {
    SmallVector<EngineConsumer *, 2> &Takers = WaveTakers[Chunk.Index];
    if (Chunk.isFirst()) {
      Takers.clear();
      copy_if(Consumers, std::back_inserter(Takers),
              [&](EngineConsumer *Taker) {
                return Taker->detailOf(Chunk) != WaveDetail::Totals;
              });
    }
    for (EngineConsumer *Taker : Takers)
      Taker->onChunk(Chunk);
  }
  void onWatermark(int64_t Time) override {
    send(Consumers, &EngineConsumer::onWatermark, Time);
  }
  void onTracedWave(const TracedWave &W) override {
    for (EngineConsumer *Consumer : Consumers)
      Consumer->onTracedWave(W);
  }
  void onHeader(const TraceHeader &Header) override {
    for (EngineConsumer *Consumer : Consumers)
      Consumer->onHeader(Header);
  }
  void onOccupancy(Batch<Occupancy> Records) override {
    send(Consumers, &TraceConsumer::onOccupancy, Records);
  }
  void onShaderData(Batch<ShaderData> Records) override {
    send(Consumers, &TraceConsumer::onShaderData, Records);
  }
  void onCounters(Batch<CounterSample> Records) override {
    send(Consumers, &TraceConsumer::onCounters, Records);
  }
  void onClockPairs(Batch<ClockPair> Records) override {
    send(Consumers, &TraceConsumer::onClockPairs, Records);
  }
  void onOtherSimd(Batch<OtherSimdInstruction> Records) override {
    send(Consumers, &TraceConsumer::onOtherSimd, Records);
  }
  void onDispatch(const Dispatch &Record) override {
    for (EngineConsumer *Consumer : Consumers)
      Consumer->onDispatch(Record);
  }
  void onEvent(const Event &Record) override {
    for (EngineConsumer *Consumer : Consumers)
      Consumer->onEvent(Record);
  }
  void finish(const EngineInfo &Engine, const CodeTable *Code) override {
    for (EngineConsumer *Consumer : Consumers)
      Consumer->finish(Engine, Code);
  }

  WordConsumer *wordConsumer() override {
    for (EngineConsumer *Consumer : Consumers)
      if (WordConsumer *Taker = Consumer->wordConsumer())
        WordTakers.push_back(Taker);
    return WordTakers.empty() ? nullptr : this;
  }
  void onWords(Batch<ShaderData> Words) override {
    send(WordTakers, &WordConsumer::onWords, Words);
  }
  void onChange(const WaveChange &Change) override {
    for (WordConsumer *Taker : WordTakers)
      Taker->onChange(Change);
  }
  void onEarlierObject(const LoadedObject &Object) override {
    for (WordConsumer *Taker : WordTakers)
      Taker->onEarlierObject(Object);
  }

  /// Those that want the records of each running wave.
  std::array<SmallVector<EngineConsumer *, 2>, WaveChunk::MaxInFlight>
      WaveTakers;
  std::vector<WordConsumer *> WordTakers;
};
} // namespace

void AnalysisSet::run() {
  std::vector<Broadcaster> Engines(TheCapture.files().Engines.size());
  for (Entry &Required : Entries)
    for (auto [Index, Engine] : enumerate(Engines))
      Engine.Consumers.push_back(&Required.Instance->addEngine(Index));
  Info =
      decodeDispatch(TheCapture, Decode, [&](size_t Index) -> EngineConsumer & {
        return Engines[Index];
      });
  Info.Part = TheSlice;
}

AnalysisSet::Entry *AnalysisSet::find(const char *Class) {
  for (Entry &Required : Entries)
    if (Required.Class == Class)
      return &Required;
  return nullptr;
}

// An analysis is finished when it is first read, so that it can read others
// whatever the order in which they were required.
Analysis &AnalysisSet::finish(const char *Class) {
  Entry *Required = find(Class);
  if (!Required)
    report_fatal_error("a view read an analysis that it did not require");
  if (!std::exchange(Required->IsFinished, true))
    Required->Instance->finish(Info);
  return *Required->Instance;
}
