//===- ParsedInstructionTest.cpp - The parser of instructions -------------===//

#include "sqtt/ISA/ParsedInstruction.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace sqtt;

static RegisterSet vgprs(unsigned First, unsigned Count = 1) {
  return registerRange(reg::FirstVgpr + First, Count);
}
static RegisterSet exec() { return registerRange(reg::Exec, 2); }

TEST(ParsedInstruction, HasOperandsAndModifiers) {
  ParsedInstruction Inst(
      TraceFormat::Gfx11,
      "\tv_fma_f32 v1, -|v2.h|, s[4:5], -0.5 op_sel:[0,1] clamp ; a remark");
  const AsmOperation &Op = Inst.operation();
  EXPECT_EQ(Op.Mnemonic, "v_fma_f32");
  ASSERT_EQ(Op.Operands.size(), 4U);
  EXPECT_TRUE(Op.Operands[1].IsNegated && Op.Operands[1].IsAbsolute &&
              Op.Operands[1].IsHighHalf);
  EXPECT_EQ(Op.Operands[2].Register, 4U);
  EXPECT_EQ(Op.Operands[2].Count, 2U);
  EXPECT_EQ(Op.Operands[3].RealValue, -0.5);
  EXPECT_EQ(Op.Modifiers.size(), 2U);
  EXPECT_EQ(Op.modifier("op_sel"), "0,1");
}

TEST(ParsedInstruction, ReadsAndWritesBothHalvesOfADual) {
  ParsedInstruction Inst(TraceFormat::Gfx11,
                         "v_dual_mov_b32 v0, v4 :: v_dual_fmac_f32 v1, v2, v3");
  EXPECT_EQ(Inst.Registers.Writes, vgprs(0, 2));
  EXPECT_EQ(Inst.Registers.Reads, vgprs(1, 4) | exec());
}

TEST(ParsedInstruction, ReadsEveryAddressOfAnImage) {
  ParsedInstruction Inst(TraceFormat::Gfx12,
                         "image_load v0, [v5, v[6:7], v8], s[0:7] dmask:0x1");
  EXPECT_EQ(Inst.Registers.Reads, vgprs(5, 4) | registerRange(0, 8) | exec());
}

TEST(ParsedInstruction, AnUnknownResultKeepsItsPlace) {
  ParsedInstruction Inst(TraceFormat::Gfx9, "s_mov_b32 flat_scratch_lo, s3");
  EXPECT_TRUE(Inst.Registers.WritesUnknown);
  EXPECT_TRUE(Inst.Registers.Writes.none());
  EXPECT_EQ(Inst.Registers.Reads, registerRange(3, 1));
}

TEST(ParsedInstruction, WaitsInEachSpelling) {
  using Waits = decltype(CounterEffect::Waits);
  auto WaitsOf = [](TraceFormat Format, StringRef Text) {
    return ParsedInstruction(Format, Text).Counters.Waits;
  };
  EXPECT_EQ(WaitsOf(TraceFormat::Gfx9, "s_waitcnt vmcnt(3) lgkmcnt(0)"),
            Waits({{WaitCounter::Scalar, 0}, {WaitCounter::Load, 3}}));
  EXPECT_EQ(WaitsOf(TraceFormat::Gfx10, "s_waitcnt_vscnt null, 0x2"),
            Waits({{WaitCounter::Store, 2}}));
  EXPECT_EQ(WaitsOf(TraceFormat::Gfx12, "s_wait_loadcnt_dscnt 0x201"),
            Waits({{WaitCounter::Load, 2}, {WaitCounter::Lds, 1}}));
}

// A listing may hold any text.
TEST(ParsedInstruction, NamesNoRegisterInDamagedText) {
  for (StringRef Text : {"", " :: ", "]", "s_x ))((", "s_x [[[", "s_x ,,]",
                         "s_x s[9:3], v256, a[0:999], s99999999999, -, |"}) {
    RegisterUse Use = ParsedInstruction(TraceFormat::Gfx9, Text).Registers;
    EXPECT_TRUE(((Use.Reads | Use.Writes) & numberedRegisters()).none())
        << Text.str();
  }
}
