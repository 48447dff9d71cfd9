//===- HardwareTest.cpp - The table of hardware facts ---------------------===//

#include "sqtt/ISA/ParsedInstruction.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace sqtt;

using Cost = std::pair<unsigned, uint64_t>;
constexpr Cost Unknown = {0, 0};

static Cost costOf(StringRef Processor, StringRef Text,
                   TraceFormat FormatIfUnnamed = TraceFormat::Gfx9) {
  TraceFormat Format = traceFormatOf(Processor).value_or(FormatIfUnnamed);
  std::optional<MatrixCost> Known =
      ParsedInstruction(Format, Text).matrixCost(Processor, Format);
  if (!Known)
    return Unknown;
  EXPECT_NE(Known->Cycles, 0U);
  return {Known->Cycles, Known->Flops};
}

TEST(MatrixCost, DependsOnTheProcessor) {
  EXPECT_EQ(
      costOf("gfx908", "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], 0"),
      Cost(64, 16384));
  EXPECT_EQ(costOf("gfx942", "v_mfma_f32_32x32x8_f16"), Cost(32, 16384));
  EXPECT_EQ(costOf("gfx942", "v_mfma_f64_16x16x4_f64"), Cost(32, 2048));
  EXPECT_EQ(costOf("gfx950", "v_mfma_f64_16x16x4_f64"), Cost(64, 2048));
  EXPECT_EQ(costOf("gfx1151", "v_wmma_f32_16x16x16_f16"), Cost(32, 8192));
  EXPECT_EQ(costOf("gfx1201", "\tv_wmma_f16_16x16x16_f16\tv[0:3]"),
            Cost(16, 8192));
  EXPECT_EQ(costOf("gfx1250", "v_wmma_bf16f32_16x16x32_bf16"), Cost(8, 16384));
}

TEST(MatrixCost, CountsBlocks) {
  EXPECT_EQ(costOf("gfx90a", "v_mfma_f32_4x4x1f32"), Cost(8, 512));
  EXPECT_EQ(costOf("gfx942", "v_mfma_f32_4x4x1_16b_f32"), Cost(8, 512));
  EXPECT_EQ(costOf("gfx90a", "v_mfma_f32_32x32x4bf16"), Cost(64, 8192));
  EXPECT_EQ(costOf("gfx90a", "v_mfma_f32_32x32x4bf16_1k"), Cost(64, 16384));
  EXPECT_EQ(costOf("gfx942", "v_mfma_f32_32x32x4_2b_bf16"), Cost(64, 16384));
}

TEST(MatrixCost, InputsOfEightBitsTakeTwiceAsLong) {
  std::string Plain = "v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[4:7], v[8:11], 0";
  EXPECT_EQ(costOf("gfx950", Plain), Cost(32, 65536));
  EXPECT_EQ(costOf("gfx950", Plain + " cbsz:4"), Cost(32, 65536));
  EXPECT_EQ(costOf("gfx950", Plain + " cbsz:1 blgp:4"), Cost(32, 65536));
  EXPECT_EQ(costOf("gfx950", Plain + " cbsz:2 blgp:4"), Cost(16, 65536));
  EXPECT_EQ(costOf("gfx950", "v_mfma_scale_f32_32x32x64_f8f6f4 v[0:15] "
                             "op_sel_hi:[0,0,0] cbsz:4 blgp:4"),
            Cost(32, 131072));
}

TEST(MatrixCost, GuessesAnUnnamedProcessorFromTheInstruction) {
  EXPECT_EQ(costOf("", "v_mfma_f32_16x16x16_f16"), Cost(16, 8192));
  EXPECT_EQ(costOf("", "v_mfma_f32_16x16x16f16"), Cost(32, 8192));
  EXPECT_EQ(costOf("", "v_mfma_f32_16x16x32_f16"), Cost(16, 16384));
  EXPECT_EQ(costOf("", "v_wmma_i32_16x16x16_iu8", TraceFormat::Gfx12),
            Cost(8, 8192));
}

TEST(MatrixCost, UnknownIsNotZero) {
  for (StringRef Text : {"", "v_", "v_add_f32 v0, v1, v2",
                         "v_mfma_ld_scale_b32 v0, v1", "v_mfma_f32_16x16x",
                         "v_mfma_f32_16x16x32_f16", "v_wmma_f32_16x16x16_f16"})
    EXPECT_EQ(costOf("gfx942", Text), Unknown) << Text.str();
  EXPECT_EQ(costOf("gfx999", "v_mfma_f32_16x16x16_f16"), Unknown);
  EXPECT_EQ(costOf("gfx906", "v_mfma_f32_4x4x1f32"), Unknown);
  EXPECT_EQ(costOf("gfx1030", "v_wmma_f32_16x16x16_f16"), Unknown);
}

// AMD quotes these for a compute unit, or on RDNA for a WGP: four SIMDs.
TEST(MatrixCost, GivesThePublishedPeakRates) {
  auto Rate = [](StringRef Processor, StringRef Text) {
    auto [Cycles, Flops] = costOf(Processor, Text);
    return Cycles ? UnitHardware::Simds * Flops / Cycles : 0;
  };
  EXPECT_EQ(Rate("gfx90a", "v_mfma_f32_16x16x16f16"), 1024U);
  EXPECT_EQ(Rate("gfx942", "v_mfma_f32_32x32x16_fp8_bf8"), 4096U);
  EXPECT_EQ(Rate("gfx942", "v_smfmac_i32_16x16x64_i8"), 8192U);
  EXPECT_EQ(Rate("gfx950", "v_mfma_f32_32x32x16_bf16"), 4096U);
  EXPECT_EQ(Rate("gfx1100", "v_wmma_i32_16x16x16_iu4"), 2048U);
  EXPECT_EQ(Rate("gfx1200", "v_swmmac_i32_16x16x64_iu4"), 16384U);
}

TEST(Gpus, AnUnnamedProcessorIsTheUsualOneOfItsFormat) {
  const Gpu *Assumed = findTracedGpu("", TraceFormat::Gfx11);
  ASSERT_TRUE(Assumed);
  EXPECT_EQ(Assumed->Name, "gfx1100");
  EXPECT_FALSE(Assumed->Memory.IsMeasured);
  EXPECT_TRUE(findTracedGpu("gfx1100", TraceFormat::Gfx11)->Memory.IsMeasured);
}

TEST(Gpus, AnUnknownProcessorHasNoRow) {
  for (std::string_view Name : {"gfx1199", "gfx11", "gfx11000", "gfx942"})
    EXPECT_EQ(findTracedGpu(Name, TraceFormat::Gfx11), nullptr) << Name;
  EXPECT_EQ(findGpuByElfMachine(0), nullptr);
  EXPECT_EQ(findGpuByTraceFamily(0), nullptr);
}
