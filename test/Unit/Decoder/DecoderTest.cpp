//===- DecoderTest.cpp - What holds for the records of any trace ----------===//

#include "EachFormat.h"
#include "sqtt/Decoder/Token.h"
#include <set>

using namespace sqtt;
using namespace sqtt::test;

namespace {

struct Collector final : TraceConsumer {
  std::vector<Wave> Waves;
  std::vector<Occupancy> Changes;

  void onWave(Wave &W) override { Waves.push_back(W); }
  void onOccupancy(Batch<Occupancy> Records) override {
    Changes.insert(Changes.end(), Records.begin(), Records.end());
  }
};

} // namespace

constexpr TimingRules BothRules[] = {TimingRules::Default, TimingRules::Amd016};

using Decoding = EachFormat;
SQTT_TEST_EACH_FORMAT(Decoding);

TEST_P(Decoding, StitchesEveryWaveOfASoundTrace) {
  forTraces({Condition::Clean}, 8, [](GeneratedTrace &Trace) {
    constexpr size_t QueueLength = 256;
    Collector Collected;
    TraceSummary Summary =
        decodeTrace(Trace.bytes(), Collected, Trace.options());
    for (const auto &[Kind, Occurred] : Summary.Found.all())
      EXPECT_EQ(harmOf(Kind), Harm::None) << nameOf(Kind);
    EXPECT_EQ(Collected.Waves.size(), Trace.Waves);
    size_t Longest = 0;
    for (const Wave &W : Collected.Waves) {
      EXPECT_EQ(W.Stitch.Exact, W.Instructions.size());
      Longest = std::max(Longest, W.Instructions.size());
    }
    EXPECT_GT(Longest, QueueLength);
  });
}

// The comparisons below would pass on traces that hold nothing.
TEST_P(Decoding, FindsRecordsOfEveryKindInDisturbedTraces) {
  std::set<std::string_view> Missing = {
      "instruction", "state",     "anchor",       "gap",         "recovered",
      "failure",     "occupancy", "shader data",  "clock pair",  "dispatch",
      "event",       "mismatch",  "packets_lost", "stray_token", "missing_end"};
  if (GetParam() != TraceFormat::Gfx10)
    Missing.insert(GetParam() == TraceFormat::Gfx9 ? "counters" : "other SIMD");
  forTraces({Condition::Disturbed}, 4, [&](GeneratedTrace &Trace) {
    Recorder Records = record(Trace.bytes(), Trace.options());
    for (auto It = Missing.begin(); It != Missing.end();)
      It = Records.count(*It) ? Missing.erase(It) : std::next(It);
  });
  EXPECT_EQ(Missing, std::set<std::string_view>());
}

TEST_P(Decoding, DoesNotDependOnWhereChunksAreCut) {
  forTraces(4, [&](GeneratedTrace &Trace) {
    for (TimingRules Rules : BothRules) {
      DecoderOptions Options = Trace.options(Rules);
      Recorder Whole = record(Trace.bytes(), Options);
      for (size_t MaxSize : {1, 20, 300, 9000})
        EXPECT_EQ(record(Trace.bytes(), Options, chunksUpTo(MaxSize))
                      .differenceFrom(Whole),
                  "")
            << "chunks of up to " << MaxSize << ", rules " << int(Rules);
    }
  });
}

TEST_P(Decoding, GivesTheSameByTheFastAndThePlainRoute) {
  forTraces(12, [](GeneratedTrace &Trace) {
    for (TimingRules Rules : BothRules) {
      DecoderOptions Options = Trace.options(Rules);
      Recorder Fast = record(Trace.bytes(), Options);
      Options.AvoidFastPaths = true;
      EXPECT_EQ(Fast.differenceFrom(record(Trace.bytes(), Options)), "")
          << "rules " << int(Rules);
    }
  });
}

TEST_P(Decoding, AgreesWithAStitcherUsedAlone) {
  forTraces(4, [](GeneratedTrace &Trace) {
    for (TimingRules Rules : BothRules) {
      struct WavesOnly final : TraceConsumer {
        Recorder Records;
        void onWave(Wave &W) override { Records.onWave(W); }
      } Together;
      DecoderOptions Options = Trace.options(Rules);
      Together.Records.onSummary(decodeTrace(Trace.bytes(), Together, Options));

      Options.Code = nullptr;
      Collector Bare;
      TraceSummary Summary = decodeTrace(Trace.bytes(), Bare, Options);
      Recorder Apart;
      for (Wave &W : Bare.Waves) {
        // A new one each time shows that earlier waves do not matter.
        Stitcher Alone(GetParam(), Rules, Trace.Code);
        Alone.stitch(W, Summary.Found);
        Apart.onWave(W);
      }
      Apart.onSummary(Summary);
      EXPECT_EQ(Apart.differenceFrom(Together.Records), "")
          << "rules " << int(Rules);
    }
  });
}

using PlaceKey = std::tuple<unsigned, unsigned, unsigned>;

/// From gfx10 on, a saved wave leaves its place twice: once when it is saved,
/// and once when its handler ends.
static std::set<PlaceKey> placesOfContextSwitches(Bytes Trace) {
  std::set<PlaceKey> Places;
  TokenReader Reader([&](const Token &T) {
    if (T.Layout->has(Field::Wgp) && T[Field::Count] >= 66 &&
        T[Field::Count] <= 75)
      Places.emplace(T[Field::Sa] << 7 | T[Field::Wgp], T[Field::Simd],
                     T[Field::Slot]);
    return true;
  });
  Reader.feed(Trace);
  Reader.finish();
  return Places;
}

TEST_P(Decoding, KeepsAtMostOneWaveInAPlaceDespiteDamage) {
  forTraces({Condition::Damaged}, 40, [](GeneratedTrace &Trace) {
    Collector Collected;
    decodeTrace(Trace.bytes(), Collected);
    ASSERT_FALSE(Collected.Changes.empty());
    std::set<PlaceKey> Switched = placesOfContextSwitches(Trace.bytes());
    std::map<PlaceKey, bool> IsTaken;
    for (const Occupancy &Change : Collected.Changes) {
      PlaceKey Key(Change.Where.Cu, Change.Where.Simd, Change.Where.Slot);
      if (Switched.count(Key))
        continue;
      ASSERT_NE(std::exchange(IsTaken[Key], Change.IsStart), Change.IsStart)
          << testing::PrintToString(Key) << " at time " << Change.Time;
    }
  });
}
