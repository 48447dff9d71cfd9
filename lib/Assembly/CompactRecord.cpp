//===- CompactRecord.cpp - The code of compact address records ------------===//
//
// A wave tries the patterns in turn. Each test subtracts the pattern's offsets
// from every lane's address and sees whether one value remains, so a wrong
// guess costs words and never gives a wrong address.
//
//===----------------------------------------------------------------------===//

#include "Assembly/RecordCode.h"
#include "sqtt/Format/AddressSite.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

void RecordCode::findDiffering(const Operand &Lanes, const Operand &First) {
  Code.crossLane("v_readfirstlane_b32", First, {Lanes});
  Code.scalar("s_mov_b32", "m0", {First});
  compareWithM0("ne", Lanes);
}

// The stride is taken from two active lanes that are neighbours, or else from
// the first two active lanes.
void RecordCode::guessStride(const Operand &Lanes, const Operand &Stride,
                             const Operand &Lane, const Operand &Distance) {
  std::string MaskSuffix = "_b" + utostr(Code.Arch.WaveSize);
  Operand Mask = Code.vcc(), Exec = Code.exec();
  Code.scalar("s_lshr" + MaskSuffix, Mask, {Exec, "1"});
  Code.scalar("s_and" + MaskSuffix, Mask, {Mask, Exec});
  Code.scalar("s_cselect" + MaskSuffix, Mask, {Mask, Exec});
  Code.scalar("s_ff1_i32" + MaskSuffix, "m0", {Mask});
  Code.crossLane("v_readlane_b32", Lane, {Lanes, "m0"});
  Code.scalar("s_lshr" + MaskSuffix, Mask, {Exec, "m0"});
  Code.scalar("s_and" + MaskSuffix, Mask, {Mask, "-2"});
  Code.scalar("s_ff1_i32" + MaskSuffix, Distance, {Mask});
  Code.scalar("s_add_u32", "m0", {"m0", Distance});
  Code.crossLane("v_readlane_b32", Stride, {Lanes, "m0"});
  // The scalar unit cannot divide. This shift is right if the lanes' distance
  // is a power of two.
  Code.scalar("s_sub_u32", Stride, {Stride, Lane});
  Code.scalar("s_ff1_i32_b32", "m0", {Distance});
  Code.scalar("s_ashr_i32", Stride, {Stride, "m0"});
}

// The first lane in VCC is taken to be one row below the first active lane.
void RecordCode::guessRows(const Operand &Remainder, const Operand &Base,
                           const Operand &RowOffset, const Operand &RowShift) {
  std::string MaskSuffix = "_b" + utostr(Code.Arch.WaveSize);
  Code.scalar("s_ff1_i32" + MaskSuffix, "m0", {Code.vcc()});
  Code.crossLane("v_readlane_b32", RowOffset, {Remainder, "m0"});
  Code.scalar("s_ff1_i32" + MaskSuffix, RowShift, {Code.exec()});
  Code.scalar("s_sub_u32", RowOffset, {RowOffset, Base});
  // Round their distance d up to a power of two, which is the highest bit that
  // is set in 2d - 1.
  Code.scalar("s_sub_u32", "m0", {"m0", RowShift});
  Code.scalar("s_lshl1_add_u32", "m0", {"m0", "-1"});
  Code.scalar("s_flbit_i32_b32", "m0", {"m0"});
  Code.scalar("s_sub_u32", RowShift, {"31", "m0"});
}

void RecordCode::sendCompactRecord(const CompactOperands &Address,
                                   ArrayRef<uint32_t> Ids,
                                   uint32_t UnitStride) {
  const Operand &Lane = Address.Lane, &Low = Address.Low, &High = Address.High,
                Remainder = AsmSequence::vectorScratch();
  const Operand Base = temporary(0), Stride = temporary(1),
                RowOffset = temporary(2), RowShift = temporary(3);
  const std::string Unit = Code.newLabel(), Wide = Code.newLabel(),
                    End = Code.newLabel();

  auto InM0 = [&](const Operand &Source) {
    Code.scalar("s_mov_b32", "m0", {Source});
    return "m0";
  };

  // In IR this would be hoisted out of loops, and take a register for each
  // record. On gfx9 the instruction has no room for a constant below -16.
  Operand NegatedStride = itostr(-int64_t(UnitStride));
  Code.vector("v_mad_i32_i24",
              {!Code.Arch.has(Feature::Vop3Literal) && UnitStride > 16
                   ? InM0(NegatedStride)
                   : NegatedStride,
               Lane, Low});

  // The words that every pattern begins with.
  SmallVector<Operand, 3> Shared;
  for (const auto &[Word, IsInLanes] : Address.Shared)
    if (IsInLanes)
      Code.crossLane("v_readfirstlane_b32", Shared.emplace_back(Code.scratch()),
                     {Word});
    else
      Shared.push_back(Word);
  if (!High.empty()) {
    findDiffering(High, Shared.emplace_back(Code.scratch()));
    Code.jump(Wide, "vccnz");
  }

  auto Send = [&](LanePattern Pattern, ArrayRef<Operand> Words) {
    sendConstant(
        markerWord(Ids[static_cast<size_t>(Pattern)], MarkerAction::Point),
        /*IsHeader=*/true);
    sendRegister("exec_lo");
    if (Code.Arch.WaveSize == 64)
      sendRegister("exec_hi");
    for (const Operand &Word : concat<const Operand>(Shared, Words))
      sendRegister(Word);
  };
  auto SendIfUniform = [&](const Operand &Lanes, LanePattern Pattern,
                           ArrayRef<Operand> Words) {
    std::string Next = Code.newLabel();
    findDiffering(Lanes, Base);
    Code.jump(Next, "vccnz");
    Send(Pattern, Words);
    Code.jump(End);
    Code.placeLabel(Next);
  };

  StringRef Subtract =
      Code.Arch.has(Feature::NoCarrySuffix) ? "v_sub_nc_u32" : "v_sub_u32";

  findDiffering(Remainder, Base);
  Code.jump(Unit, "vccz");
  SendIfUniform(Low, LanePattern::Uniform, {Base});

  guessStride(Low, Stride, RowOffset, RowShift);
  Code.vector("v_mul_lo_u32", {InM0(Stride), Lane});
  Code.vector(Subtract, {Low, Remainder});
  SendIfUniform(Remainder, LanePattern::Strided, {Base, Stride});

  guessRows(Remainder, Base, RowOffset, RowShift);
  Code.vector("v_lshrrev_b32", {InM0(RowShift), Lane});
  Code.vector("v_mul_lo_u32", {InM0(RowOffset), Remainder});
  // With one register to work in, the stride has only 24 bits.
  Code.scalar("s_bfe_i32", Stride, {Stride, number(24 << 16)});
  Code.vector("v_mad_i32_i24", {InM0(Stride), Lane, Remainder});
  Code.vector(Subtract, {Low, Remainder});
  SendIfUniform(Remainder, LanePattern::Tiled,
                {Base, Stride, RowOffset, RowShift});

  Send(LanePattern::Scattered, {});
  sendEachLane({Low}, 0);
  Code.jump(End);
  if (!High.empty()) {
    Code.placeLabel(Wide);
    Operand FirstHigh = Shared.pop_back_val();
    Send(LanePattern::Wide, {});
    sendEachLane({Low, High}, 0);
    Code.jump(End);
    Shared.push_back(FirstHigh);
  }
  Code.placeLabel(Unit);
  Send(LanePattern::Unit, {Base});
  Code.placeLabel(End);
}
