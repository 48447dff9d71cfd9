//===- AddressSiteTest.cpp - Rows and payloads of address records ---------===//

#include "sqtt/Format/AddressSite.h"
#include <gtest/gtest.h>
#include <random>

using namespace sqtt;
using Words = std::vector<uint32_t>;

static AddressSite siteOf(AddressLayout Layout,
                          std::optional<LanePattern> Pattern, uint32_t Lanes) {
  return {{Layout, AccessKind::Load}, Pattern, Lanes, 0, 5, {{0, 4}}};
}

static LaneAddresses decode(const AddressSite &Site, const Words &Payload,
                            int64_t Offset = 0,
                            Generation Gen = Generation::Gfx9) {
  LaneAddresses Lanes;
  EXPECT_EQ(Payload.size(), Site.payloadWords());
  if (Payload.size() == Site.payloadWords())
    Site.decode(Payload.data(), {Offset, 4}, Gen, Lanes);
  return Lanes;
}

TEST(AddressSite, WritesARowThatItReads) {
  AddressSite Site = siteOf(AddressLayout::Pointer, LanePattern::Unit, 64);
  Site.Stride = 16;
  Site.Accesses = {{-8, 4}, {0, 16}};
  FuncmapMarker Row = Site.row();
  EXPECT_EQ(Row.Name, "addr_trace_compact_load");
  EXPECT_EQ(Row.PayloadWords, 4U);
  EXPECT_EQ(Row.Details,
            "pattern=unit;site=5;lanes=64;stride=16;accesses=-8:4+0:16");
  EXPECT_EQ(AddressSite::fromRow(5, Row).value_or(AddressSite()).row(), Row);
}

TEST(AddressSite, FindsTheWaveSizeOfAmdsRowsFromTheirCount) {
  auto Lanes = [](const char *Name, uint32_t Count) {
    return AddressSite::fromRow(1, {MarkerKind::Point, Name, "", Count})
        .value_or(AddressSite())
        .Lanes;
  };
  EXPECT_EQ(Lanes("addr_trace_load", 66), 32U);
  EXPECT_EQ(Lanes("addr_trace_lds_store", 66), 64U);
  EXPECT_EQ(Lanes("addr_trace_struct_buffer_load", 133), 64U);
  EXPECT_EQ(Lanes("addr_trace_load", 67), 0U);
  EXPECT_EQ(Lanes("addr_trace_other", 66), 0U);
}

TEST(AddressSite, RefusesRowsThatContradictThemselves) {
  auto IsRead = [](uint32_t Count, const char *Details) {
    return AddressSite::fromRow(1, {MarkerKind::Point,
                                    "addr_trace_compact_lds_load", "", Count,
                                    Details})
        .has_value();
  };
  EXPECT_TRUE(IsRead(2, "pattern=uniform;lanes=32;accesses=0:4"));
  EXPECT_FALSE(IsRead(3, "pattern=uniform;lanes=32;accesses=0:4"));
  EXPECT_FALSE(IsRead(2, "pattern=uniform;lanes=33;accesses=0:4"));
  EXPECT_FALSE(IsRead(2, "pattern=spiral;lanes=32;accesses=0:4"));
  EXPECT_FALSE(IsRead(2, "pattern=uniform;lanes=32;accesses=0"));
  EXPECT_FALSE(IsRead(65, "pattern=wide;lanes=32;accesses=0:4"));
}

TEST(AddressSite, CarriesAnOffsetOnlyInAPointer) {
  AddressSite Site = siteOf(AddressLayout::Pointer, LanePattern::Uniform, 32);
  EXPECT_EQ(decode(Site, {1, 7, 0xFFFFFFFC}, 8).Of[0], 0x800000004U);
  Site.Record.Layout = AddressLayout::Lds;
  EXPECT_EQ(decode(Site, {1, 0xFFFFFFFC}, 8).Of[0], 4U);
}

TEST(AddressSite, AddsABuffersBaseOffsetsAndIndex) {
  AddressSite Site = siteOf(AddressLayout::StructBuffer, std::nullopt, 32);
  // The upper word of EXEC means nothing in wave32. The stride is 0x10.
  Words Payload = {2, 0xFF, 0x1000, 0x00100002, 0x200};
  Payload.resize(Site.payloadWords());
  Payload[5 + 1] = 4;
  Payload[5 + 32 + 1] = 3;
  LaneAddresses Lanes = decode(Site, Payload);
  EXPECT_EQ(Lanes.Active, 2U);
  EXPECT_EQ(Lanes.Of[1], 0x200001234U);
  EXPECT_EQ(decode(Site, Payload, 0, Generation::Gfx125).Of[1],
            0x10000200001204U);
}

// This test steps from lane to lane, while the decoder computes each address
// from the lane's number.
TEST(AddressSite, GivesTheSameAddressesInBothFormats) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 Rng(1);
  auto Next = [&] { return uint32_t(Rng()); };
  for (unsigned Round = 0; Round < 600; ++Round) {
    auto Pattern = static_cast<LanePattern>(Round % 6);
    uint32_t Lanes = 32 << Next() % 2, High = Next(), Low = Next();
    uint32_t Stride = Pattern == LanePattern::Uniform ? 0 : Next();
    uint32_t Jump = Pattern == LanePattern::Tiled ? Next() : 0;
    uint32_t Shift = 1 + Next() % 5;
    Words Amd = {Next(), Lanes == 64 ? Next() : 0};
    Words Compact(Amd.begin(), Amd.begin() + Lanes / 32);
    if (Pattern != LanePattern::Wide)
      Compact.push_back(High);
    if (Pattern < LanePattern::Scattered)
      Compact.push_back(Low);
    if (Pattern == LanePattern::Strided)
      Compact.push_back(Stride);
    if (Pattern == LanePattern::Tiled)
      Compact.insert(Compact.end(), {Stride, Jump, Shift});
    for (uint32_t Lane = 1; Lane <= Lanes; ++Lane) {
      if (Pattern >= LanePattern::Scattered)
        Compact.push_back(Low = Next());
      if (Pattern == LanePattern::Wide)
        Compact.push_back(High = Next());
      Amd.insert(Amd.end(), {Low, High});
      Low += Stride + (Lane % (1U << Shift) ? 0 : Jump);
    }

    AddressSite Site = siteOf(AddressLayout::Pointer, Pattern, Lanes);
    Site.Stride = Stride;
    LaneAddresses FromCompact = decode(Site, Compact);
    LaneAddresses FromAmd =
        decode(siteOf(AddressLayout::Pointer, std::nullopt, Lanes), Amd);
    ASSERT_EQ(FromCompact.Active, Amd[0] | uint64_t(Amd[1]) << 32);
    ASSERT_EQ(FromAmd.Active, FromCompact.Active);
    for (size_t Lane = 0; Lane < Lanes; ++Lane) {
      uint64_t Sent = Amd[2 * Lane + 2] | uint64_t(Amd[2 * Lane + 3]) << 32;
      ASSERT_EQ(FromCompact.Of[Lane], Sent) << "round " << Round;
      ASSERT_EQ(FromAmd.Of[Lane], Sent) << "round " << Round;
    }
  }
}
