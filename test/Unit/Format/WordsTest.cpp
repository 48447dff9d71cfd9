//===- WordsTest.cpp - Marker words, record layouts and the GPU table -----===//

#include "sqtt/Format/AddressRecord.h"
#include "sqtt/Format/Marker.h"
#include "sqtt/Target/Gpu.h"
#include <gtest/gtest.h>

using namespace sqtt;

TEST(MarkerWord, HoldsTheActionBelowTheId) {
  EXPECT_EQ(markerWord(5, MarkerAction::Point), 20U);
  EXPECT_EQ(markerWord(5, MarkerAction::Enter), 22U);
  EXPECT_EQ(markerWord(5, MarkerAction::Transition), 23U);
  EXPECT_EQ(BareExitWord, 1U);
  EXPECT_EQ(markerId(0xFFFFFFFE), MaxMarkerId);
  EXPECT_EQ(markerAction(0xFFFFFFFE), MarkerAction::Enter);
}

TEST(ClockLayout, PutsItsBitsOnTop) {
  ClockLayout Clock{12, 4};
  EXPECT_EQ(Clock.pack(22, 0x1234ABCD), 0xABC00016U);
  EXPECT_EQ(Clock.word(0xABC00016), 22U);
  EXPECT_EQ(Clock.maxId(), (1U << 18) - 1);
  EXPECT_EQ(ClockLayout().pack(22, 0x1234ABCD), 22U);
}

TEST(ClockLayout, MustFitTheWordAndTheClock) {
  EXPECT_TRUE((ClockLayout{29, 3}.isValid()));
  EXPECT_FALSE((ClockLayout{29, 4}.isValid()));
  EXPECT_FALSE((ClockLayout{30, 0}.isValid()));
  EXPECT_FALSE((ClockLayout{1, 0xFFFFFFFF}.isValid()));
}

TEST(AddressRecord, HasAmdsNamesAndCounts) {
  struct Row {
    std::string_view Name;
    uint32_t Wave32, Wave64;
  };
  for (Row Expected :
       {Row{"addr_trace_atomic", 66, 130}, Row{"addr_trace_lds_load", 34, 66},
        Row{"addr_trace_ds_permute", 34, 66},
        Row{"addr_trace_ds_bpermute", 34, 66},
        Row{"addr_trace_buffer_store", 37, 69},
        Row{"addr_trace_struct_buffer_load", 69, 133}}) {
    AddressRecord Record =
        AddressRecord::fromName(Expected.Name).value_or(AddressRecord());
    EXPECT_EQ(Record.name(), Expected.Name);
    EXPECT_EQ(Record.payloadWords(32), Expected.Wave32);
    EXPECT_EQ(Record.waveSize(Expected.Wave64), 64U);
    EXPECT_FALSE(Record.waveSize(1));
  }
  EXPECT_FALSE(AddressRecord::fromName("addr_trace_image"));
  EXPECT_FALSE(AddressRecord::fromName("load"));
}

TEST(Gpu, ReadsTheDocumentedHardwareIds) {
  auto Operands = [](std::string_view Name) {
    std::vector<uint32_t> All;
    for (HardwareId Id : {HardwareId::WaveSlot, HardwareId::Simd,
                          HardwareId::ComputeUnit, HardwareId::WorkgroupSlot})
      All.push_back(findGpu(Name)->field(Id).operand());
    return All;
  };
  EXPECT_EQ(Operands("gfx90a"),
            (std::vector<uint32_t>{6148, 2308, 6660, 7172}));
  EXPECT_EQ(Operands("gfx1151"),
            (std::vector<uint32_t>{8215, 2583, 6807, 9240}));
  EXPECT_EQ(findGpu("gfx803"), nullptr);
}
