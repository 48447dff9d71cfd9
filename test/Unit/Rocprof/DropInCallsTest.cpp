//===- DropInCallsTest.cpp - Functions, statuses and callbacks ------------===//

#include "TinyElf.h"

using namespace sqtt::test;

namespace {
class DropInCalls : public testing::Test {
protected:
  DropIn Library;
  Handle Decoder;
  Caller User;

  void SetUp() override { ASSERT_EQ(Library.create(&Decoder), Success); }
  void TearDown() override {
    unsetenv("SQTT_DECODER_COMPAT");
    EXPECT_EQ(Library.destroy(Decoder), Success);
  }

  Numbers parsePcs(const std::string &Trace = Prologue + OneWave) {
    Caller Fresh({Trace});
    EXPECT_EQ(Fresh.parse(Library, Decoder), Success);
    return Fresh.pcs();
  }
  const Numbers NoPcs = Numbers(KernelPcs.size(), 0);
};
} // namespace

TEST_F(DropInCalls, NameEachStatus) {
  int32_t Code = 0;
  for (const char *Name :
       {"SUCCESS", "ERROR", "ERROR_OUT_OF_RESOURCES", "ERROR_INVALID_ARGUMENT",
        "ERROR_INVALID_SHADER_DATA", "ERROR_NOT_IMPLEMENTED"})
    EXPECT_EQ(Library.statusString(Code++),
              "ROCPROFILER_THREAD_TRACE_DECODER_STATUS_" + std::string(Name));
  EXPECT_STREQ(Library.statusString(Code), "STATUS_UNKNOWN");
  EXPECT_STREQ(Library.statusString(-1), "STATUS_UNKNOWN");
}

TEST_F(DropInCalls, BeginNoticesWithTheWordsThatPeopleSearchFor) {
  auto Beginning = [&](Notice Kind) {
    std::string Text = Library.infoString(Kind);
    return Text.substr(0, Text.find(':') + 1);
  };
  EXPECT_EQ(Beginning(DataLost), "Data Lost:");
  EXPECT_EQ(Beginning(StitchIncomplete), "Stitch Incomplete:");
  EXPECT_EQ(Beginning(WaveIncomplete), "Wave incomplete:");
  for (int32_t Other : {-1, 0, 4, INT32_MAX})
    EXPECT_NE(Library.infoString(Other), nullptr);
}

TEST_F(DropInCalls, GiveTheVersionOfTheInterface) {
  uint64_t Space[3] = {};
  ASSERT_EQ(Library.version(Space), Success);
  Records Version(Space, sizeof Space, 1);
  EXPECT_EQ(Version.get<uint64_t>(0), 24U);
  EXPECT_EQ(Version.get<uint32_t>(8), 0U);
  EXPECT_EQ(Version.get<uint32_t>(12), 2U);
  EXPECT_EQ(Version.get<uint32_t>(16), 2U);
}

TEST_F(DropInCalls, RefuseNullPointers) {
  EXPECT_EQ(Library.version(nullptr), InvalidArgument);
  EXPECT_EQ(Library.create(nullptr), InvalidArgument);
  EXPECT_EQ(Library.load(Decoder, 1, 0, 0, nullptr, 64), InvalidArgument);
  EXPECT_EQ(Library.parse(Decoder, nullptr, 64, Caller::onRecords, &User),
            InvalidArgument);
  EXPECT_EQ(Library.parse(Decoder, "12345678", 8, nullptr, &User),
            InvalidArgument);
  EXPECT_EQ(Library.parseData(nullptr, Caller::onRecords, Caller::onIsa, &User),
            InvalidArgument);
  EXPECT_EQ(Library.parseData(Caller::onData, nullptr, Caller::onIsa, &User),
            InvalidArgument);
}

TEST_F(DropInCalls, RefuseAHandleThatIsNotAlive) {
  Handle Destroyed;
  ASSERT_EQ(Library.create(&Destroyed), Success);
  EXPECT_NE(Destroyed.Id, Decoder.Id);
  ASSERT_EQ(Library.destroy(Destroyed), Success);
  for (Handle Bad : {Handle(), Destroyed, Handle{UINT64_MAX}}) {
    EXPECT_EQ(Library.destroy(Bad), InvalidArgument);
    EXPECT_EQ(TinyElf().load(Library, Bad), InvalidArgument);
    EXPECT_EQ(Library.unload(Bad, ObjectId), InvalidArgument);
    EXPECT_EQ(Library.setIsa(Bad, Caller::onIsa, &User), InvalidArgument);
    EXPECT_EQ(Library.setData(Bad, Caller::onData, &User), InvalidArgument);
    EXPECT_EQ(User.parse(Library, Bad), InvalidArgument);
  }
}

TEST_F(DropInCalls, SucceedWithoutABuffer) {
  User.Buffers.clear();
  EXPECT_EQ(User.parseData(Library), Success);
  EXPECT_EQ(User.DataCalls, 1U);
  EXPECT_TRUE(User.Deliveries.empty());
}

TEST_F(DropInCalls, RefuseBytesThatAreNoTrace) {
  using Buffer = std::vector<uint8_t>;
  for (const Buffer &Bad :
       {Buffer{0x91, 0x01, 0, 0}, Buffer(4096, 0), Buffer(4096, 0xFF),
        assemble(".format gfx12\nheader version=9\n.pad")}) {
    User.Buffers = {Bad};
    User.DataCalls = 0;
    EXPECT_EQ(User.parseData(Library), InvalidShaderData);
    EXPECT_EQ(User.parse(Library, Decoder), InvalidShaderData);
  }
  EXPECT_TRUE(User.Deliveries.empty());
}

TEST_F(DropInCalls, TakeAGfx9HeaderAloneAsAnEmptyTrace) {
  EXPECT_EQ(Caller({".format gfx9\nheader"}).parseData(Library), Success);
}

TEST_F(DropInCalls, LeaveTheBufferAsItWas) {
  EXPECT_EQ(User.parseData(Library), Success);
  EXPECT_EQ(User.DataCalls, 2U);
  EXPECT_EQ(User.Buffers, Caller().Buffers);
}

TEST_F(DropInCalls, AskForEachAddressOnce) {
  Caller Twice({Prologue + OneWave + OneWave});
  EXPECT_EQ(Twice.parseData(Library), Success);
  std::sort(Twice.AskedAddresses.begin(), Twice.AskedAddresses.end());
  EXPECT_EQ(Twice.AskedAddresses, (Numbers{0x100, 0x104, 0x108, 0x10C}));
}

TEST_F(DropInCalls, AskAgainWithTheRoomThatTheTextNeeds) {
  User.Padding.assign(5000, ' ');
  EXPECT_EQ(User.parseData(Library), Success);
  ASSERT_GE(User.AskedAddresses.size(), 2U);
  EXPECT_EQ(User.AskedAddresses[1], User.AskedAddresses[0]);
  EXPECT_GE(User.Capacities[0], 64);
  EXPECT_GE(User.Capacities[1], 5000 + int64_t(Kernel[0].Text.size()));
  EXPECT_EQ(User.pcs(), KernelPcs);
}

TEST_F(DropInCalls, GiveUpOnATextThatNeverFits) {
  auto Greedy = [](char *, uint64_t *, uint64_t *Length, CodeAddress Inst,
                   void *User) {
    static_cast<Caller *>(User)->AskedAddresses.push_back(Inst.Address);
    ++*Length;
    return OutOfResources;
  };
  EXPECT_EQ(Library.parseData(Caller::onData, Caller::onRecords, Greedy, &User),
            Success);
  EXPECT_EQ(User.AskedAddresses, Numbers(2, 0x100));
  EXPECT_EQ(User.pcs(), NoPcs);
}

TEST_F(DropInCalls, KeepAWaveWhoseCodeIsUnknown) {
  Caller Elsewhere({Prologue + ".kernel 0x10200" + OneWave});
  EXPECT_EQ(Elsewhere.parseData(Library), Success);
  EXPECT_EQ(Elsewhere.pcs(), NoPcs);
  EXPECT_EQ(Elsewhere.notices(), Numbers{StitchIncomplete});
}

TEST_F(DropInCalls, EndAtTheFirstFailureOfTheRecordCallback) {
  Caller Picky({Prologue + OneWave + OneWave, Prologue + OneWave});
  Picky.Answer = [](RecordType Type) {
    return Type == WaveRecord ? NotImplemented : Success;
  };
  EXPECT_EQ(Picky.parseData(Library), NotImplemented);
  EXPECT_EQ(Picky.all(WaveRecord).size(), 1U);
  EXPECT_EQ(Picky.Deliveries.back().Type, WaveRecord);
  EXPECT_EQ(Picky.DataCalls, 1U);
}

TEST_F(DropInCalls, TurnTheExceptionOfACallbackIntoAStatus) {
  for (RecordType ThrowingType :
       {GfxipRecord, EventRecord, WaveRecord, OccupancyRecord}) {
    Caller Thrower;
    Thrower.Answer = [ThrowingType](RecordType Type) {
      return Type == ThrowingType ? throw std::runtime_error("no") : Success;
    };
    EXPECT_EQ(Thrower.parseData(Library), Error);
    EXPECT_EQ(Thrower.parse(Library, Decoder), Error);
  }
  auto NoData = [](uint8_t **, uint64_t *, void *) -> uint64_t {
    throw std::runtime_error("no");
  };
  EXPECT_EQ(Library.parseData(NoData, Caller::onRecords, Caller::onIsa, &User),
            Error);
  auto NoMemory = [](char *, uint64_t *, uint64_t *, CodeAddress,
                     void *) -> Status { throw std::bad_alloc(); };
  EXPECT_EQ(
      Library.parseData(Caller::onData, Caller::onRecords, NoMemory, &User),
      OutOfResources);
}

TEST_F(DropInCalls, CopyALoadedObject) {
  TinyElf Elf;
  ASSERT_EQ(Elf.load(Library, Decoder), Success);
  std::fill(std::begin(Elf.Code), std::end(Elf.Code), 0xFFFFFFFF);
  EXPECT_EQ(parsePcs(), KernelPcs);
}

TEST_F(DropInCalls, RefuseAFileThatIsNoCodeObject) {
  TinyElf Sound, Foreign, Cut;
  Foreign.Header.e_machine = EM_X86_64;
  Cut.Text.sh_size += 4;
  EXPECT_EQ(Foreign.load(Library, Decoder), Error);
  EXPECT_EQ(Cut.load(Library, Decoder), Error);
  for (uint64_t Size = 0; Size < sizeof Sound; ++Size)
    EXPECT_EQ(Library.load(Decoder, ObjectId, 0, 0, &Sound, Size), Error)
        << Size;
  EXPECT_EQ(Library.unload(Decoder, ObjectId), Error);
}

TEST_F(DropInCalls, ForgetAnUnloadedObject) {
  ASSERT_EQ(TinyElf().load(Library, Decoder), Success);
  EXPECT_EQ(Library.unload(Decoder, ObjectId), Success);
  EXPECT_EQ(Library.unload(Decoder, ObjectId), Error);
  EXPECT_EQ(parsePcs(), NoPcs);
}

TEST_F(DropInCalls, FindAnObjectByAddressOnlyIfTheTraceNamesNone) {
  ASSERT_EQ(TinyElf().load(Library, Decoder, ObjectId + 1), Success);
  EXPECT_EQ(parsePcs(), NoPcs);
  Numbers Absolute = KernelPcs;
  for (int64_t &Pc : Absolute)
    Pc += LoadAddress;
  EXPECT_EQ(
      parsePcs(".format gfx11\nheader wgp=1 simd=2\n.kernel 0x10100" + OneWave),
      Absolute);
}

TEST_F(DropInCalls, KeepTheObjectsOfHandlesApart) {
  Handle Other;
  ASSERT_EQ(Library.create(&Other), Success);
  EXPECT_EQ(TinyElf().load(Library, Other), Success);
  EXPECT_EQ(parsePcs(), NoPcs);
  EXPECT_EQ(Library.destroy(Other), Success);
}

TEST_F(DropInCalls, PreferTheIsaCallbackWhileOneIsSet) {
  ASSERT_EQ(TinyElf().load(Library, Decoder), Success);
  ASSERT_EQ(Library.setIsa(Decoder, Caller::onIsa, &User), Success);
  EXPECT_EQ(parsePcs(), KernelPcs);
  EXPECT_EQ(User.AskedAddresses.size(), 4U);
  ASSERT_EQ(Library.setIsa(Decoder, nullptr, nullptr), Success);
  EXPECT_EQ(parsePcs(), KernelPcs);
  EXPECT_EQ(User.AskedAddresses.size(), 4U);
}

TEST_F(DropInCalls, PreferTheDataCallbackWhileOneIsSet) {
  Caller Lender({".format gfx12\nheader\n.pad"});
  ASSERT_EQ(Library.setData(Decoder, Caller::onData, &Lender), Success);
  EXPECT_EQ(User.parse(Library, Decoder), Success);
  ASSERT_EQ(Library.setData(Decoder, nullptr, nullptr), Success);
  EXPECT_EQ(User.parse(Library, Decoder), Success);
  std::vector<Delivery> Versions = User.all(GfxipRecord);
  ASSERT_EQ(Versions.size(), 2U);
  EXPECT_EQ(Versions[0].Pointer, 12U);
  EXPECT_EQ(Versions[1].Pointer, 11U);
}

TEST_F(DropInCalls, MayBeMadeFromACallback) {
  ASSERT_EQ(TinyElf().load(Library, Decoder), Success);
  User.Answer = [&](RecordType Type) {
    return Type == GfxipRecord ? Library.unload(Decoder, ObjectId) : Success;
  };
  EXPECT_EQ(User.parse(Library, Decoder), Success);
  EXPECT_EQ(User.pcs(), KernelPcs);
}

// 0.1.6 gives one cycle to an instruction that this header makes take four.
TEST_F(DropInCalls, TakeTheirTimingRulesFromTheEnvironment) {
  auto Cycles = [&](const char *Compat) {
    setenv("SQTT_DECODER_COMPAT", Compat, 1);
    Caller Fresh({Prologue + "header wgp=1 simd=2 dp=3" + OneWave});
    EXPECT_EQ(Fresh.parseData(Library), Success);
    return Fresh.only(WaveRecord).Instructions.get<int32_t>(4, 1);
  };
  EXPECT_EQ(Cycles(""), 4);
  EXPECT_EQ(Cycles("0.1.6"), 1);
  EXPECT_EQ(Cycles("default"), 4);
  setenv("SQTT_DECODER_COMPAT", "0.1.7", 1);
  EXPECT_EQ(User.parseData(Library), InvalidArgument);
}

TEST_F(DropInCalls, ReadLittleOfCodeThatPlainlyDoesNotFit) {
  IsaCallback EndlessNops = [](char *Text, uint64_t *Size, uint64_t *Length,
                               CodeAddress, void *Calls) {
    ++*static_cast<size_t *>(Calls);
    std::memcpy(Text, "v_nop", *Length = 5);
    *Size = 4;
    return Success;
  };
  size_t Calls = 0;
  ASSERT_EQ(Library.setIsa(Decoder, EndlessNops, &Calls), Success);
  parsePcs(Prologue + R"(
    wave_start delta=2 wgp=1 simd=2 count=32
    .repeat 40
    .run valu
    .end
    .repeat 500
    .run salu valu valu jump
    .end
    wave_end delta=5 wgp=1 simd=2)");
  EXPECT_LT(Calls, 400U);
}

TEST_F(DropInCalls, SaturateAStallAtTheirOwn24Bits) {
  Caller Waiting({Prologue + R"(
    wave_start delta=2 wgp=1 simd=2 count=32
    .run salu
    .wait 10000000
    .run immed
    .wait 20000000
    .run immed
    wave_end wgp=1 simd=2)"});
  ASSERT_EQ(Waiting.parse(Library, Decoder), Success);
  EXPECT_EQ(Waiting.only(WaveRecord).Instructions.column<uint32_t>(0),
            (Numbers{2, 10000000U << 8 | 9, 0xFFFFFF00 | 9}));
}
