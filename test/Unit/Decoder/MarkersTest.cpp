//===- MarkersTest.cpp - Shader data to markers ---------------------------===//

#include "sqtt/Decoder/Markers.h"
#include "sqtt/Encoder/TraceWriter.h"
#include <gtest/gtest.h>
#include <random>

using namespace sqtt;

constexpr uint32_t Outer = 1, Inner = 2, Tick = 3, Pair = 4;
constexpr uint32_t Exit = BareExitWord;
constexpr Pc Kernel{0x1000, 1};

static uint32_t enter(uint32_t Id) {
  return markerWord(Id, MarkerAction::Enter);
}
static uint32_t point(uint32_t Id) {
  return markerWord(Id, MarkerAction::Point);
}

namespace {

/// Keeps each wave's markers as text: `+` enters, `-` exits, `~` does both.
struct Listener : FuncmapSource, MarkerConsumer {
  Listener() {
    Map.Markers = {{Outer, {MarkerKind::Scope, "outer", "", 0}},
                   {Inner, {MarkerKind::Function, "inner", "", 0}},
                   {Tick, {MarkerKind::Point, "tick", "", 0}},
                   {Pair, {MarkerKind::Point, "pair", "", 2}}};
  }
  const Funcmap *funcmapAt(Pc Entry) override {
    return Entry.Object == Kernel.Object ? &Map : nullptr;
  }
  void onMarkers(Batch<DecodedMarker> Markers) override {
    for (const DecodedMarker &Marker : Markers) {
      std::string &Text = Waves[Marker.Wave->Number];
      Text += ".-+~"[static_cast<size_t>(Marker.Action)];
      Text += Marker.Row ? Marker.Row->Name : std::to_string(Marker.Id);
      for (uint32_t Word : Marker.Payload)
        Text += ':' + std::to_string(Word);
      Text += Marker.IsPartial ? "? " : " ";
      Times.push_back(Marker.Time);
    }
  }
  void onWaveEnd(const MarkerWave &W) override {
    Waves[W.Number] += W.IsCut ? "cut" : "end";
  }

  Funcmap Map;
  std::map<uint64_t, std::string> Waves;
  std::vector<int64_t> Times;
};

/// Drives one slot.
struct Markers : testing::Test {
  void begin(MarkerOptions Options = {}, Pc Entry = Kernel) {
    Reader =
        std::make_unique<MarkerDecoder>(Consumer, Consumer, std::move(Options));
    change(WaveChange::Start, Entry);
  }
  void change(WaveChange::Kind Kind, Pc Entry = Kernel) {
    Reader->onChange({Kind, {}, ++Now, 0, Entry});
  }
  void send(ShaderData Word) { Reader->onWords({&Word, 1}); }
  void send(std::initializer_list<uint32_t> Values) {
    for (uint32_t Value : Values)
      send(ShaderData{++Now, Value, {}});
  }
  MarkerSummary finish() {
    change(WaveChange::End);
    return Reader->finish();
  }

  Listener Consumer;
  std::unique_ptr<MarkerDecoder> Reader;
  int64_t Now = 0;
};

} // namespace

TEST_F(Markers, ExitsNameWhatTheyClose) {
  begin();
  send({enter(Outer), enter(Inner), markerWord(99, MarkerAction::Transition),
        point(Tick), Exit, Exit});
  MarkerSummary Summary = finish();
  EXPECT_EQ(Consumer.Waves[0], "+outer +inner ~99 .tick -99 -outer end");
  EXPECT_EQ(Summary.Markers, 6U);
  EXPECT_TRUE(Summary.Faults.empty());
}

TEST_F(Markers, PayloadsAreNotHeaders) {
  begin();
  send({0, 2, 3, point(Pair), Exit});
  send(ShaderData{++Now, 77, {}, false, /*FromTrapHandler=*/true});
  send({0, point(Pair), 9});
  MarkerSummary Summary = finish();
  EXPECT_EQ(Consumer.Waves[0], ".pair:1:0 .pair:9? end");
  EXPECT_EQ(Summary.IgnoredWords, 4U);
  EXPECT_EQ(Summary.count(MarkerFault::CutPayload), 1U);
}

TEST_F(Markers, ASlotsNextWaveStartsAfresh) {
  begin();
  send({enter(Outer)});
  change(WaveChange::End);
  send({point(Tick)});
  change(WaveChange::Start);
  send({Exit});
  MarkerSummary Summary = finish();
  EXPECT_EQ(Consumer.Waves[0], "+outer .tick end");
  EXPECT_EQ(Consumer.Waves[1], "-0 end");
  EXPECT_EQ(Summary.count(MarkerFault::UnclosedScope), 1U);
  EXPECT_EQ(Summary.count(MarkerFault::UnmatchedExit), 1U);
}

TEST_F(Markers, LossSilencesOnlyTheWavesInFlight) {
  begin();
  send({enter(Outer), point(Pair), 5});
  change(WaveChange::Loss);
  send({6, Exit});
  change(WaveChange::Start);
  send({point(Tick)});
  MarkerSummary Summary = finish();
  EXPECT_EQ(Consumer.Waves[0], "+outer .pair:5? cut");
  EXPECT_EQ(Consumer.Waves[1], ".tick end");
  EXPECT_EQ(Summary.lostWords(), 2U);
  EXPECT_EQ(Summary.count(MarkerFault::CutScope), 1U);
}

TEST_F(Markers, ARestoredWaveGoesOnWhereItStopped) {
  begin();
  send({enter(Outer), point(Pair), 5});
  change(WaveChange::Save);
  change(WaveChange::Start);
  send({point(Tick)});
  change(WaveChange::End);
  change(WaveChange::Restore);
  send({6, Exit});
  EXPECT_TRUE(finish().Faults.empty());
  EXPECT_EQ(Consumer.Waves[0], "+outer .pair:5:6 -outer end");
  EXPECT_EQ(Consumer.Waves[1], ".tick end");
}

TEST_F(Markers, WordsWaitForTheirCodeObjectUpToALimit) {
  for (size_t Limit : {2, 1}) {
    MarkerOptions Options;
    Options.MaxWaiting = Limit;
    begin(Options, {0x11000, 0});
    send({enter(Outer), Exit});
    Reader->onEarlierObject({1, 0x10000, 0x4000});
    MarkerSummary Summary = finish();
    EXPECT_EQ(Summary.Markers, Limit == 2 ? 2U : 0U);
    EXPECT_EQ(Summary.count(MarkerFault::NoObject), Limit == 2 ? 0U : 2U);
  }
}

TEST_F(Markers, StayInStepBeyondTheLimits) {
  MarkerOptions Options;
  Options.MaxDepth = Options.MaxPayloadWords = 1;
  begin(Options);
  send({enter(Outer), enter(Inner), point(Pair), 5, 6, Exit, Exit});
  MarkerSummary Summary = finish();
  EXPECT_EQ(Consumer.Waves[0], "+outer +inner .pair:5? -0 -outer end");
  EXPECT_EQ(Summary.count(MarkerFault::TooDeep), 1U);
  EXPECT_EQ(Summary.count(MarkerFault::LongPayload), 1U);
}

// The lags are 0, 100 and -10, of which a step of 16 explains 15.
TEST_F(Markers, TheirClockTakesOffTheLag) {
  Consumer.Map.Clock = {12, 4};
  for (uint32_t Origin : {0, 0xFE00}) {
    auto Pass = [&](MarkerOptions Options) {
      Consumer.Times.clear();
      begin(std::move(Options));
      for (auto [Time, Clock] :
           {std::pair(1000, 160), {1500, 560}, {2030, 1200}})
        send(ShaderData{
            Time, Consumer.Map.Clock.pack(point(Tick), Origin + Clock), {}});
      return finish();
    };
    ClockLags Lags = Pass({nullptr, /*OnlyMeasure=*/true}).Lags;
    EXPECT_EQ(Pass({[&] { return Lags; }}).Corrected, 1U);
    EXPECT_EQ(Consumer.Times, (std::vector<int64_t>{1000, 1405, 2030}));
  }
}

// The payload and the immediate word look like very early headers, and the
// numeric marker like a late one. They come both before and after the first
// timed header, which turns on the fast paths.
TEST_F(Markers, OnlyHeadersWithoutPayloadsAreTimed) {
  constexpr uint32_t Sparse = 100'000;
  Consumer.Map.Markers[Sparse] = {MarkerKind::Scope, "sparse", "", 0};
  const ClockLayout Clock = Consumer.Map.Clock = {12, 0};
  auto SendUntimed = [&](int64_t Time) {
    for (uint32_t Word : {point(Pair), point(Tick), Exit})
      send(ShaderData{Time, Clock.pack(Word, Time + 500), {}});
    send(ShaderData{Time, point(Tick), {}, /*IsImmediate=*/true});
    send(ShaderData{Time, point(99), {}});
  };
  auto Pass = [&](MarkerOptions Options) {
    begin(std::move(Options));
    SendUntimed(100);
    send(ShaderData{200, Clock.pack(enter(Sparse), 190), {}});
    SendUntimed(300);
    send(ShaderData{400, Clock.pack(Exit, 370), {}});
    return finish();
  };
  ClockLags Lags = Pass({nullptr, /*OnlyMeasure=*/true}).Lags;
  EXPECT_EQ(Pass({[&] { return Lags; }}).Corrected, 1U);
  EXPECT_EQ(Consumer.Times,
            (std::vector<int64_t>{100, 100, 100, 200, 300, 300, 300, 380}));
  EXPECT_NE(Consumer.Waves[0].find("-sparse end"), std::string::npos);
}

TEST_F(Markers, ExitsNameScopesOfAnyDepth) {
  constexpr unsigned Depth = 40;
  begin();
  std::string Enters, Exits;
  for (unsigned Level = 0; Level < Depth; ++Level) {
    send({enter(Level % 3 ? Inner : Outer), point(Tick)});
    Enters += Level % 3 ? "+inner .tick " : "+outer .tick ";
    Exits.insert(0, Level % 3 ? "-inner " : "-outer ");
  }
  for (unsigned Level = 0; Level <= Depth; ++Level)
    send({Exit});
  EXPECT_EQ(finish().count(MarkerFault::UnmatchedExit), 1U);
  EXPECT_EQ(Consumer.Waves[0], Enters + Exits + "-0 end");
}

/// Interleaves waves that send random markers, and gives what each has sent.
static std::map<uint64_t, std::string> writeWaves(TraceWriter &Out,
                                                  std::mt19937 &Rng) {
  constexpr unsigned Count = 12;
  auto Write = [&](std::string_view Name, unsigned Wave, uint32_t Data = 0) {
    Out.write(Name, {{Field::Cu, Wave / 8},
                     {Field::Wgp, Wave / 8},
                     {Field::Simd, Wave % 4},
                     {Field::Slot, Wave / 4 % 2},
                     {Field::Count, 64},
                     {Field::Data, Data}});
  };
  Out.write("header");
  Out.load({1, 0x10000, 0x4000}, /*BeforeTrace=*/true);
  Out.setKernel(0x11000);
  std::map<uint64_t, std::string> Sent;
  unsigned Depth[Count] = {}, MissingWords[Count] = {};
  for (unsigned Wave = 0; Wave < Count; ++Wave)
    Write("wave_start", Wave);
  auto SendWord = [&](unsigned Wave) {
    uint32_t Word = Rng() % 16;
    if (MissingWords[Wave]) {
      Sent[Wave] +=
          ':' + std::to_string(Word) + (--MissingWords[Wave] ? "" : " ");
    } else if (Word < 4) {
      MissingWords[Wave] = 2;
      Word = point(Pair);
      Sent[Wave] += ".pair";
    } else if (Word < 10 && Depth[Wave]) {
      Word = Exit;
      Sent[Wave] += --Depth[Wave] ? "-inner " : "-outer ";
    } else {
      Sent[Wave] += Depth[Wave] ? "+inner " : "+outer ";
      Word = enter(Depth[Wave]++ ? Inner : Outer);
    }
    Write("shader_data", Wave, Word);
  };
  for (unsigned Remaining = 3000; Remaining; --Remaining)
    SendWord(Rng() % Count);
  for (unsigned Wave = 0; Wave < Count; ++Wave) {
    while (MissingWords[Wave])
      SendWord(Wave);
    Write("wave_end", Wave);
    Sent[Wave] += "end";
  }
  Out.pad();
  return Sent;
}

TEST(MarkerTrace, InterleavingAndChunksChangeNothing) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 Rng(1);
  for (TraceFormat Format : {TraceFormat::Gfx9, TraceFormat::Gfx10,
                             TraceFormat::Gfx11, TraceFormat::Gfx12}) {
    SCOPED_TRACE(nameOf(Format));
    TraceWriter Out(Format);
    std::map<uint64_t, std::string> Sent = writeWaves(Out, Rng);
    Bytes Trace(Out.bytes().data(), Out.bytes().size());
    Listener Whole, Split;
    decodeMarkers(Trace, Whole, Whole);
    EXPECT_EQ(Whole.Waves, Sent);

    MarkerDecoder Reader(Split, Split);
    TraceConsumer Discard;
    DecoderOptions Options;
    Options.Words = &Reader;
    Decoder Tokens(Discard, Options);
    for (size_t Position = 0, Size = 0; Position < Trace.Size;
         Position += Size) {
      Size = std::min<size_t>(1 + Rng() % 40, Trace.Size - Position);
      Tokens.feed({Trace.Data + Position, Size});
    }
    Tokens.finish();
    Reader.finish();
    EXPECT_EQ(Split.Waves, Sent);
  }
}
