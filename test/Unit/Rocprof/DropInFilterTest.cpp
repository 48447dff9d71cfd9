//===- DropInFilterTest.cpp - The record filter, and markers --------------===//

#include "TinyElf.h"
#include <set>

using namespace sqtt::test;

namespace {

struct Request {
  uint32_t Type, Flags = 0;
};

/// A TinyElf with a third section, which holds its own name and a funcmap.
struct MarkedElf {
  TinyElf Plain;
  Elf64_Shdr Sections[3] = {};
  char Name[16] = ".sqtt_funcmap";
  char Rows[80] =
      "U:1:tile\nP:2:size@k.hip:3\nR:2:extra_payload_count=2\nW:32\n";

  MarkedElf() {
    Plain.Header.e_shoff = offsetof(MarkedElf, Sections);
    Plain.Header.e_shnum = 3;
    Plain.Header.e_shstrndx = 1;
    Sections[0] = Plain.Text;
    Sections[0].sh_name = Sections[1].sh_name = sizeof Name - 1;
    Sections[1].sh_offset = offsetof(MarkedElf, Name);
    Sections[1].sh_size = sizeof Name;
    Sections[2].sh_offset = offsetof(MarkedElf, Rows);
    Sections[2].sh_size = sizeof Rows;
  }
};

class DropInFilter : public testing::Test {
protected:
  DropIn Library;
  Handle Decoder;

  void SetUp() override { ASSERT_EQ(Library.create(&Decoder), Success); }
  void TearDown() override { EXPECT_EQ(Library.destroy(Decoder), Success); }

  /// Each request takes \p Size bytes, as a later caller's may.
  Status ask(const std::vector<Request> &Requests, uint64_t Size = 16) {
    std::vector<uint64_t> Words;
    for (Request Entry : Requests) {
      Words.insert(Words.end(),
                   {Size, Entry.Type | uint64_t(Entry.Flags) << 32});
      Words.resize(Words.size() + (Size > 16 ? (Size - 16) / 8 : 0));
    }
    uint64_t Filter[] = {24, reinterpret_cast<uintptr_t>(Words.data()),
                         Requests.size()};
    return Library.setFilter(Decoder, Filter);
  }
  std::set<int> typesOf(const std::string &Trace = Prologue + OneWave) {
    Caller User({Trace});
    EXPECT_EQ(User.parse(Library, Decoder), Success);
    std::set<int> Types;
    for (const Delivery &Entry : User.Deliveries)
      Types.insert(Entry.Type);
    return Types;
  }
  void loadMarked() {
    MarkedElf File;
    ASSERT_EQ(Library.load(Decoder, ObjectId, LoadAddress, LoadSize, &File,
                           sizeof File),
              Success);
  }
};

} // namespace

static std::string sending(std::initializer_list<uint32_t> Words) {
  std::string Text = "wave_start delta=2 wgp=3 simd=1 slot=5 count=32\n";
  for (uint32_t Word : Words)
    Text +=
        "shader_data delta=1 wgp=3 simd=1 slot=5 data=" + std::to_string(Word) +
        "\n";
  return Text + "wave_end delta=1 wgp=3 simd=1 slot=5\n";
}

TEST_F(DropInFilter, GivesOnlyWhatWasAskedFor) {
  std::set<int> Usual = typesOf();
  ASSERT_EQ(ask({{OccupancyRecord}, {GfxipRecord}}, /*Size=*/32), Success);
  EXPECT_EQ(typesOf(), (std::set<int>{GfxipRecord, OccupancyRecord}));
  ASSERT_EQ(ask({}), Success);
  EXPECT_EQ(typesOf(), std::set<int>());
  ASSERT_EQ(Library.setFilter(Decoder, nullptr), Success);
  EXPECT_EQ(typesOf(), Usual);
}

TEST_F(DropInFilter, KeepsTheLastFilterWhenOneIsRefused) {
  ASSERT_EQ(ask({{WaveRecord}}), Success);
  EXPECT_EQ(ask({{12}}), InvalidArgument);
  EXPECT_EQ(ask({{InfoRecord}, {InfoRecord}}), InvalidArgument);
  EXPECT_EQ(ask({{MarkerRecord, 2}}), InvalidArgument);
  EXPECT_EQ(ask({{WaveRecord, 1}}), InvalidArgument);
  EXPECT_EQ(ask({{WaveRecord}}, /*Size=*/8), InvalidArgument);
  EXPECT_EQ(Library.setFilter({}, nullptr), InvalidArgument);
  EXPECT_EQ(typesOf(), std::set<int>{WaveRecord});
}

TEST_F(DropInFilter, AsksForNoCodeWithoutWaves) {
  Caller User;
  ASSERT_EQ(Library.setIsa(Decoder, Caller::onIsa, &User), Success);
  ASSERT_EQ(ask({{OccupancyRecord, /*Flags=*/1}}), Success);
  ASSERT_EQ(User.parse(Library, Decoder), Success);
  EXPECT_EQ(User.AskedAddresses, Numbers());
  EXPECT_EQ(User.all(OccupancyRecord).size(), 2U) << "one call for each";
}

TEST_F(DropInFilter, GivesMarkersOnlyOnRequest) {
  loadMarked();
  std::string Trace = Prologue + sending({6, 1});
  EXPECT_EQ(typesOf(Trace).count(MarkerRecord), 0U);
  ASSERT_EQ(ask({{MarkerRecord}, {InfoRecord}}), Success);
  EXPECT_EQ(typesOf(Trace), std::set<int>{MarkerRecord});
}

TEST_F(DropInFilter, DescribesEachMarker) {
  loadMarked();
  ASSERT_EQ(ask({{MarkerRecord, /*Flags=*/1}, {InfoRecord}}), Success);
  Caller User({Prologue + sending({6, 8, 70, 71, 1, 36}) + sending({8, 5})});
  std::vector<std::string> Seen;
  User.Answer = [&](RecordType Type) {
    if (Type != MarkerRecord)
      return Success;
    const Delivery &Marker = User.Deliveries.back();
    EXPECT_EQ(Marker.get<uint64_t>(0), 72U);
    EXPECT_EQ(Marker.get<uint32_t>(24), 0x050103U) << "unit, SIMD and slot";
    EXPECT_EQ(Marker.get<uint64_t>(32), 0x100U);
    Records Description(Marker.get<void *>(48), 48, 1);
    EXPECT_EQ(Description.get<uint64_t>(8), ObjectId);
    EXPECT_EQ(Description.get<uint8_t>(44), 32U);
    std::ostringstream Text;
    for (size_t Offset : {16, 24}) {
      const auto *String = static_cast<char *>(Description.get<void *>(Offset));
      Text << (String ? String : "-") << ' ';
    }
    Text << "id=" << Description.get<uint32_t>(32)
         << " kind=" << Description.get<uint32_t>(36)
         << " flags=" << Marker.get<uint32_t>(64);
    for (int64_t Word :
         Records(Marker.get<void *>(56), 4, Marker.get<uint32_t>(68))
             .column<uint32_t>(0))
      Text << ' ' << Word;
    Seen.push_back(Text.str());
    return Success;
  };
  ASSERT_EQ(User.parse(Library, Decoder), Success);
  EXPECT_EQ(Seen, (std::vector<std::string>{
                      "tile - id=1 kind=2 flags=6",
                      "size k.hip:3 id=2 kind=3 flags=0 70 71",
                      "tile - id=1 kind=2 flags=1", "- - id=9 kind=0 flags=0",
                      "size k.hip:3 id=2 kind=3 flags=12 5"}));
  EXPECT_EQ(User.notices(), Numbers{MarkerIncomplete});
}

TEST_F(DropInFilter, ExportsWhatRocprofilerLinks) {
  uint64_t Size = 0;
  EXPECT_EQ(
      (Library.find<Status(Handle, uint64_t, void *, uint64_t, void *, void *)>(
          "quick_scan")(Decoder, 0, nullptr, 0, nullptr, nullptr)),
      NotImplemented);
  EXPECT_EQ(
      (Library.find<Status(Handle, uint64_t, void *, uint64_t, uint64_t,
                           uint64_t, void *, uint64_t *)>("build_standalone")(
          Decoder, 0, nullptr, 0, 0, 0, nullptr, &Size)),
      NotImplemented);
}
