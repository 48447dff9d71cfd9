//===- DropInRecordsTest.cpp - The order and the shape of records ---------===//

#include "DropIn.h"

using namespace sqtt::test;

static Caller decode(const std::vector<std::string> &Traces) {
  Caller User(Traces);
  EXPECT_EQ(User.parseData(DropIn()), Success);
  return User;
}

static Caller decode(const std::string &Trace) {
  return decode(std::vector{Trace});
}

TEST(DropInRecords, BeginWithTheVersionInThePointer) {
  for (auto [Format, Version] : {std::pair("gfx9", 9U),
                                 {"gfx10", 10},
                                 {"gfx11", 11},
                                 {"gfx12", 12},
                                 {"gfx1250", 12}}) {
    Caller User = decode(".format " + std::string(Format) +
                         "\nheader\nwave_start count=1\nwave_end\n.pad");
    ASSERT_GT(User.Deliveries.size(), 1U) << Format;
    EXPECT_EQ(User.Deliveries[0].Type, GfxipRecord);
    EXPECT_EQ(User.only(GfxipRecord).Pointer, Version);
    EXPECT_EQ(User.only(GfxipRecord).Count, 0U);
  }
}

TEST(DropInRecords, HoldOneWaveInACall) {
  std::vector<Delivery> Waves =
      decode(Prologue + OneWave + OneWave + OneWave).all(WaveRecord);
  ASSERT_EQ(Waves.size(), 3U);
  for (const Delivery &Wave : Waves) {
    EXPECT_EQ(Wave.Count, 1U);
    EXPECT_EQ(Wave.get<uint64_t>(8), 64U);
  }
}

TEST(DropInRecords, LayOutAWave) {
  Caller User = decode(Prologue + R"(
    .kernel 0x10100 pipe=2
    wave_start delta=2 wgp=1 simd=2 slot=3 count=32 pipe=2
    inst delta=3 slot=3 op=salu
    wave_ready delta=3 mask=0x8
    valu delta=3 slot=3
    inst delta=1 slot=3 op=next
    wave_end delta=5 wgp=1 simd=2 slot=3)");
  Delivery Wave = User.only(WaveRecord);
  EXPECT_EQ(Wave.Data.substr(0, 5), std::string("\1\2\3\0\2", 5));
  int64_t Begin = Wave.get<int64_t>(16);
  EXPECT_EQ(Begin, 2);
  EXPECT_EQ(Wave.get<int64_t>(24), Begin + 15);
  // Idle, executing, stalled and executing.
  EXPECT_EQ(Wave.Timeline.column<int32_t>(0), (Numbers{1, 2, 4, 2}));
  EXPECT_EQ(Wave.Timeline.column<int32_t>(4), (Numbers{3, 2, 4, 6}));

  const Records &Executed = Wave.Instructions;
  EXPECT_EQ(Executed.column<uint32_t>(0), (Numbers{2, 4 << 8 | 6, 8, 11}));
  EXPECT_EQ(Executed.column<int32_t>(4), (Numbers{1, 5, 1, 4}));
  EXPECT_EQ(Executed.column<int64_t>(8), (Numbers{5, 7, 12, 13}));
  EXPECT_EQ(Executed.column<uint64_t>(16),
            (Numbers{0x100, 0x104, 0x108, 0x10C}));
  EXPECT_EQ(Executed.column<uint64_t>(24), Numbers(4, ObjectId));
  EXPECT_EQ(User.notices(), Numbers());
}

// A long wave is converted where it lies, and a short one is copied.
TEST(DropInRecords, LayOutALongWaveLikeAShortOne) {
  constexpr int64_t Loops = 20000;
  Caller User = decode(Prologue + R"(
    wave_start wgp=1 simd=2 count=32
    .run salu
    .repeat 20000
      .run valu jump
    .end
    .run valu next
    wave_end delta=1 wgp=1 simd=2)");
  Numbers Pcs = {0x100}, Times = {1};
  for (int64_t Loop = 0; Loop <= Loops; ++Loop) {
    Pcs.insert(Pcs.end(), {0x104, 0x108});
    Times.insert(Times.end(), {2 * Loop + 2, 2 * Loop + 3});
  }
  EXPECT_EQ(User.pcs(), Pcs);
  EXPECT_EQ(User.only(WaveRecord).Instructions.column<int64_t>(8), Times);
}

TEST(DropInRecords, LayOutOccupancy) {
  Delivery Changes = decode(R"(
    .format gfx12
    header
    .enable
    .load id=7 address=0x10000 size=0x1000
    .kernel 0x10100 pipe=3
    wave_start_ext delta=2 sa=1 wgp=5 simd=1 slot=9 pipe=3 count=32 workgroup=21
    time delta=1
    wave_end sa=1 wgp=5 simd=1 slot=9
    .pad)")
                         .only(OccupancyRecord);
  EXPECT_EQ(Changes.column<uint64_t>(0), Numbers(2, 0x100));
  EXPECT_EQ(Changes.column<uint64_t>(8), Numbers(2, ObjectId));
  EXPECT_EQ(Changes.get<uint64_t>(16), 2U);
  EXPECT_GT(Changes.get<uint64_t>(16, 1), 2U);
  EXPECT_EQ(Changes.column<uint8_t>(25), Numbers(2, 0x85));
  EXPECT_EQ(Changes.column<uint8_t>(26), Numbers(2, 1));
  EXPECT_EQ(Changes.column<uint8_t>(27), Numbers(2, 9));
  EXPECT_EQ(Changes.column<uint32_t>(28),
            (Numbers{1 | 3 << 4 | 1 << 8 | 21 << 9, 0}));
}

TEST(DropInRecords, HoldOneEventInACall) {
  std::vector<Delivery> Events =
      decode(Prologue + "event delta=6 id=0x28 bottom=1 me=1 pipe=2\n"
                        ".unload id=7")
          .all(EventRecord);
  ASSERT_EQ(Events.size(), 3U);
  Numbers Types, Payloads;
  for (const Delivery &Event : Events) {
    EXPECT_EQ(Event.Count, 1U);
    EXPECT_EQ(Event.get<uint64_t>(0), 40U);
    Types.push_back(Event.get<int32_t>(16));
    Payloads.push_back(Event.get<int64_t>(24));
  }
  EXPECT_EQ(Types, (Numbers{7, 2, 8}));
  EXPECT_EQ(Payloads, (Numbers{ObjectId, 0, ObjectId}));
  EXPECT_EQ(Events[1].get<int64_t>(8), 6);
  EXPECT_EQ(Events[1].get<uint8_t>(20), 1);
  EXPECT_EQ(Events[1].get<uint8_t>(21), 2);
  EXPECT_EQ(Events[1].get<uint16_t>(22), 3);
  EXPECT_EQ(Events[1].get<uint64_t>(32), assemble(Prologue).size());
}

TEST(DropInRecords, HoldOneDispatchInACall) {
  std::vector<Delivery> Launches = decode(Prologue + R"(
    .kernel 0x10200 pipe=1
    reg compute=1 pipe=1 address=0x07 data=64
    reg compute=1 pipe=1 address=0x08 data=4
    reg compute=1 pipe=1 address=0x09 data=2
    reg compute=1 pipe=1 address=0x12 data=2
    reg compute=1 pipe=1 address=0x13 data=0x1800D
    reg_init delta=5 pipe=1 type=2 data=0x8401 *2)")
                                       .all(DispatchRecord);
  ASSERT_EQ(Launches.size(), 2U);
  const Delivery &Launch = Launches[1];
  EXPECT_EQ(Launch.Count, 1U);
  EXPECT_EQ(Launch.get<uint64_t>(0), 80U);
  EXPECT_EQ(Launch.get<int64_t>(8), 10);
  EXPECT_EQ(Launch.get<uint8_t>(16), 0);
  EXPECT_EQ(Launch.get<uint8_t>(17), 1);
  EXPECT_EQ(Launch.get<uint16_t>(18), 6);
  // The flags, VGPRs, SGPRs, bytes of LDS and the workgroup's size.
  Numbers Words;
  for (size_t Offset = 20; Offset < 48; Offset += 4)
    Words.push_back(Launch.get<uint32_t>(Offset));
  EXPECT_EQ(Words, (Numbers{1 | 8, 24, 128, 1536, 64, 4, 2}));
  EXPECT_EQ(Launch.get<uint64_t>(64), 0x200U);
  EXPECT_EQ(Launch.get<uint64_t>(72), ObjectId);
}

TEST(DropInRecords, LayOutShaderData) {
  Delivery Words = decode(Prologue + R"(
    shader_data delta=1 wgp=4 simd=2 slot=3 data=0x89ABCDEF
    shader_data_imm delta=2 wgp=4 simd=2 slot=3 data=0x55)")
                       .only(ShaderDataRecord);
  EXPECT_EQ(Words.column<int64_t>(0), (Numbers{1, 3}));
  EXPECT_EQ(Words.column<uint64_t>(8), (Numbers{0x89ABCDEF, 0x55}));
  EXPECT_EQ(Words.column<uint32_t>(16), (Numbers{0x00030204, 0x01030204}));
}

TEST(DropInRecords, LayOutTheReferenceClock) {
  Caller User = decode(Prologue + R"(
    .userdata 0x186A0006 # 100,000 kHz
    .repeat 2
      .wait 50
      timestamp realtime=1 value=7000
    .end)");
  EXPECT_EQ(User.only(FrequencyRecord).column<uint64_t>(0), Numbers{100000000});
  EXPECT_EQ(User.only(RealtimeRecord).column<int64_t>(0), (Numbers{50, 100}));
  EXPECT_EQ(User.only(RealtimeRecord).column<uint64_t>(8), Numbers(2, 7000));
}

TEST(DropInRecords, LayOutTheOtherSimdsInstructions) {
  Delivery Executed =
      decode(Prologue + "inst delta=4 op=82 *2").only(OtherSimdRecord);
  EXPECT_EQ(Executed.column<uint64_t>(0), Numbers(2, 24));
  EXPECT_EQ(Executed.column<int64_t>(8), (Numbers{4, 8}));
  EXPECT_EQ(Executed.column<uint16_t>(16), Numbers(2, 3));
  EXPECT_EQ(Executed.column<uint8_t>(18), Numbers(2, 1));
  EXPECT_EQ(Executed.column<uint8_t>(19), Numbers(2, 5));
}

// There are more than go in one batch of any other type.
TEST(DropInRecords, HoldAllCountersOfABufferInOneCall) {
  Delivery Samples = decode(R"(
    .format gfx9
    header
    .wait 400
    perf delta=1 cu=2 bank=1 counter0=10 counter1=11 counter2=12 counter3=13 *70000)")
                         .only(PerfRecord);
  ASSERT_EQ(Samples.Count, 70000U);
  EXPECT_EQ(Samples.get<int64_t>(0, 69999) - Samples.get<int64_t>(0),
            4 * 69999);
  EXPECT_EQ(Samples.get<uint64_t>(8, 69999), 0x000D000C000B000AU);
  EXPECT_EQ(Samples.get<uint8_t>(16, 69999), 2);
  EXPECT_EQ(Samples.get<uint8_t>(17, 69999), 1);
}

TEST(DropInRecords, GiveEachNoticeOnce) {
  std::string Faulty = Prologue + R"(
    .repeat 3
      wave_start wgp=1 simd=2 count=32
      .run lds_rd
      timestamp lost=1
    .end)";
  EXPECT_EQ(decode({Faulty, Faulty}).notices(),
            (Numbers{DataLost, StitchIncomplete, WaveIncomplete}));
  EXPECT_EQ(decode(Prologue + "timestamp lost=1").notices(), Numbers{DataLost});
  EXPECT_EQ(decode(Prologue + "wave_start count=32").notices(),
            Numbers{WaveIncomplete});
}

TEST(DropInRecords, OfOneBufferOweNothingToTheOneBefore) {
  Caller User = decode({Prologue + OneWave,
                        ".format gfx11\nheader wgp=1 simd=2" + OneWave,
                        ".format gfx12\nheader\n.pad"});
  EXPECT_EQ(User.DataCalls, 4U);
  std::vector<Delivery> Versions = User.all(GfxipRecord);
  ASSERT_EQ(Versions.size(), 3U);
  EXPECT_EQ(Versions[2].Pointer, 12U);
  std::vector<Delivery> Waves = User.all(WaveRecord);
  ASSERT_EQ(Waves.size(), 2U);
  EXPECT_EQ(Waves[0].get<int64_t>(16), Waves[1].get<int64_t>(16));
  EXPECT_EQ(Waves[0].Instructions.column<uint64_t>(16), KernelPcs);
  EXPECT_EQ(Waves[1].Instructions.column<uint64_t>(16),
            Numbers(KernelPcs.size(), 0));
}
