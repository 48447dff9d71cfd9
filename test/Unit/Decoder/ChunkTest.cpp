//===- ChunkTest.cpp - Waves that are handed on as they run ---------------===//

#include "EachFormat.h"

using namespace sqtt;
using namespace sqtt::test;

namespace {

/// Joins the chunks of each wave, and checks what the decoder promises of them.
class ChunkChecker final : public WaveConsumer {
public:
  Recorder Records;
  size_t Chunks = 0, Waves = 0, LongestChunk = 0;
  /// The instructions and the waves that came after a watermark had passed
  /// them, and those of them that came too late to be moved to `NotBefore`.
  size_t Late = 0, TooLate = 0;
  /// The records after which the next did not start as its chunk had said.
  size_t WrongNextStarts = 0;
  std::vector<int64_t> Watermarks;

private:
  void checkTime(const WaveChunk &Chunk, int64_t Time) {
    if (Watermarks.empty())
      return;
    Late += Time < Watermarks.back();
    TooLate += std::max(Time, Chunk.NotBefore) < Watermarks.back();
  }
  void onChunk(WaveChunk &Chunk) override {
    ++Chunks;
    LongestChunk = std::max(LongestChunk, Chunk.Instructions.size());
    auto &[Count, NextStart] = Running[Chunk.Index];
    EXPECT_EQ(Chunk.First, Count);
    EXPECT_TRUE(Chunk.IsLast || !Chunk.Instructions.empty());
    if (Chunk.isFirst())
      checkTime(Chunk, Chunk.Begin);
    else if (!Chunk.Instructions.empty() && NextStart != INT64_MAX)
      WrongNextStarts += Chunk.Instructions[0].start() != NextStart;
    for (const Instruction &Record : Chunk.Instructions)
      checkTime(Chunk, Chunk.Begin + Record.end());
    Count = Chunk.IsLast ? 0 : Count + Chunk.Instructions.size();
    NextStart = Chunk.NextStart;
    if (Wave *Whole = Collector.add(Chunk)) {
      ++Waves;
      Records.onWave(*Whole);
    }
  }
  void onWatermark(int64_t Time) override { Watermarks.push_back(Time); }

  WaveCollector Collector;
  std::array<std::pair<uint64_t, int64_t>, WaveChunk::MaxInFlight> Running = {};
};

struct Chunking : EachFormat {
  Chunking() { HasLongWaves = true; }

  static ChunkChecker decode(GeneratedTrace &Trace, DecoderOptions Options,
                             size_t ChunkBytes,
                             const ChunkSizes &NextSize = wholeTrace) {
    ChunkChecker Checker;
    Options.Waves = &Checker;
    Options.ChunkBytes = ChunkBytes;
    Decoder Engine(Checker.Records, Options);
    feedInChunks(Engine, Trace.bytes(), NextSize);
    Checker.Records.onSummary(Engine.finish());
    return Checker;
  }
};

} // namespace

SQTT_TEST_EACH_FORMAT(Chunking);

constexpr size_t ChunkSizesToTry[] = {7, 100, 1500};
constexpr size_t LittlePatience = 1024;

TEST_P(Chunking, GivesTheRecordsOfWholeWaves) {
  forTraces(4, [](GeneratedTrace &Trace) {
    for (TimingRules Rules : {TimingRules::Default, TimingRules::Amd016}) {
      Recorder Whole = record(Trace.bytes(), Trace.options(Rules));
      for (size_t Bytes : ChunkSizesToTry) {
        ChunkChecker Cut = decode(Trace, Trace.options(Rules), Bytes);
        EXPECT_EQ(Cut.Records.differenceFrom(Whole), "")
            << "chunks of " << Bytes << " bytes, rules " << int(Rules);
        EXPECT_EQ(Cut.WrongNextStarts, 0U);
      }
    }
  });
}

TEST_P(Chunking, GivesTheSameAtAnySizeWhenWavesAreOverdue) {
  forTraces(4, [&](GeneratedTrace &Trace) {
    DecoderOptions Options = Trace.options();
    Options.PatienceBytes = LittlePatience;
    ChunkChecker Largest = decode(Trace, Options, SIZE_MAX);
    for (size_t Bytes : ChunkSizesToTry)
      EXPECT_EQ(decode(Trace, Options, Bytes, chunksUpTo(3000))
                    .Records.differenceFrom(Largest.Records),
                "")
          << "chunks of " << Bytes << " bytes";
  });
}

TEST_P(Chunking, KeepsThePromiseOfTheWatermark) {
  forTraces({Condition::Clean}, 4, [](GeneratedTrace &Trace) {
    DecoderOptions Options = Trace.options();
    ChunkChecker Patient = decode(Trace, Options, 100);
    EXPECT_EQ(Patient.Late, 0U);
    EXPECT_GT(Patient.Chunks, 10 * Patient.Waves);
    Options.PatienceBytes = LittlePatience;
    EXPECT_EQ(decode(Trace, Options, 100).TooLate, 0U);
  });
}

// Neither a sleeping wave nor a fault may hold up the others.
TEST_P(Chunking, HoldsNothingForLongerThanItsPatience) {
  forTraces(
      {Condition::Clean, Condition::Disturbed}, 4, [](GeneratedTrace &Trace) {
        DecoderOptions Options = Trace.options();
        Options.PatienceBytes = LittlePatience;
        ChunkChecker Cut = decode(Trace, Options, LittlePatience);
        EXPECT_LT(Cut.LongestChunk, 2 * LittlePatience);
        // The decoder reads ahead at the trace's start.
        const std::vector<int64_t> &Times = Cut.Watermarks;
        for (size_t Index = Times.size() / 2 + 4; Index < Times.size(); ++Index)
          EXPECT_GT(Times[Index], Times[Index - 3]);
      });
}

TEST_P(Chunking, StitchesASoundTraceExactlyDespiteLittlePatience) {
  forTraces({Condition::Clean}, 4, [](GeneratedTrace &Trace) {
    DecoderOptions Options = Trace.options();
    Options.PatienceBytes = LittlePatience;
    Recorder Hurried = decode(Trace, Options, 100).Records;
    EXPECT_EQ(Hurried.count("failure"), 0U);
    EXPECT_EQ(Hurried.count("instruction"),
              record(Trace.bytes(), Options).count("instruction"));
  });
}
