//===- CompactCode.cpp - The code of compact address records --------------===//
//
// A wave tries the patterns in turn. Each test subtracts the pattern's offsets
// from every lane's address and sees whether one value remains, so a wrong
// guess costs words and never gives a wrong address.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Lower/MarkerCode.h"
#include "Transforms/Lower/MarkerEmitter.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

void MarkerEmitter::findDiffering(const Operand &Lanes, const Operand &First) {
  Block.crossLane("v_readfirstlane_b32", First, {Lanes});
  Block.scalar("s_mov_b32", "m0", {First});
  compareWithM0("ne", Lanes);
}

// The stride is taken from two active lanes that are neighbours, or else from
// the first two active lanes.
void MarkerEmitter::guessStride(const Operand &Lanes, const Operand &Stride,
                                const Operand &Lane, const Operand &Distance) {
  std::string MaskSuffix = "_b" + utostr(Arch.WaveSize);
  Operand Mask = Block.vcc(), Exec = Block.exec();
  Block.scalar("s_lshr" + MaskSuffix, Mask, {Exec, "1"});
  Block.scalar("s_and" + MaskSuffix, Mask, {Mask, Exec});
  Block.scalar("s_cselect" + MaskSuffix, Mask, {Mask, Exec});
  Block.scalar("s_ff1_i32" + MaskSuffix, "m0", {Mask});
  Block.crossLane("v_readlane_b32", Lane, {Lanes, "m0"});
  Block.scalar("s_lshr" + MaskSuffix, Mask, {Exec, "m0"});
  Block.scalar("s_and" + MaskSuffix, Mask, {Mask, "-2"});
  Block.scalar("s_ff1_i32" + MaskSuffix, Distance, {Mask});
  Block.scalar("s_add_u32", "m0", {"m0", Distance});
  Block.crossLane("v_readlane_b32", Stride, {Lanes, "m0"});
  // The scalar unit cannot divide. This shift is right if the lanes' distance
  // is a power of two.
  Block.scalar("s_sub_u32", Stride, {Stride, Lane});
  Block.scalar("s_ff1_i32_b32", "m0", {Distance});
  Block.scalar("s_ashr_i32", Stride, {Stride, "m0"});
}

// The first lane in VCC is taken to be one row below the first active lane.
void MarkerEmitter::guessRows(const Operand &Remainder, const Operand &Base,
                              const Operand &RowOffset,
                              const Operand &RowShift) {
  std::string MaskSuffix = "_b" + utostr(Arch.WaveSize);
  Block.scalar("s_ff1_i32" + MaskSuffix, "m0", {Block.vcc()});
  Block.crossLane("v_readlane_b32", RowOffset, {Remainder, "m0"});
  Block.scalar("s_ff1_i32" + MaskSuffix, RowShift, {Block.exec()});
  Block.scalar("s_sub_u32", RowOffset, {RowOffset, Base});
  // Round their distance d up to a power of two, which is the highest bit that
  // is set in 2d - 1.
  Block.scalar("s_sub_u32", "m0", {"m0", RowShift});
  Block.scalar("s_lshl1_add_u32", "m0", {"m0", "-1"});
  Block.scalar("s_flbit_i32_b32", "m0", {"m0"});
  Block.scalar("s_sub_u32", RowShift, {"31", "m0"});
}

void MarkerEmitter::sendCompactRecord() {
  Value *Address = Operands.back();

  const Operand Low = laneOperand(toWord(Address), Address),
                Lane = Block.vectorInput(laneNumber(Builder, Arch.WaveSize)),
                Remainder = Block.vectorScratch();
  const Operand Base = temporary(0), Stride = temporary(1),
                RowOffset = temporary(2), RowShift = temporary(3);
  const std::string Unit = Block.newLabel(), Wide = Block.newLabel(),
                    End = Block.newLabel();

  auto InM0 = [&](const Operand &Source) {
    Block.scalar("s_mov_b32", "m0", {Source});
    return "m0";
  };

  // In IR this would be hoisted out of loops, and take a register for each
  // record. On gfx9 the instruction has no room for a constant below -16.
  Operand NegatedStride = itostr(-int64_t(Marker.Stride));
  Block.vector("v_mad_i32_i24",
               {!Arch.has(Feature::Vop3Literal) && Marker.Stride > 16
                    ? InM0(NegatedStride)
                    : NegatedStride,
                Lane, Low});

  // The words that every pattern begins with.
  SmallVector<Operand, 3> Shared;
  for (auto [Index, Word] : enumerate(drop_end(Operands)))
    if (auto *Literal = dyn_cast<ConstantInt>(Word))
      Shared.push_back(number(Literal->getZExtValue()));
    else if (Index < 2)
      Shared.push_back(Block.scalarInput(firstLane(Word)));
    else
      Block.crossLane("v_readfirstlane_b32",
                      Shared.emplace_back(Block.scratch()),
                      {laneOperand(Word)});
  Operand High;
  if (Marker.record().Layout == AddressLayout::Pointer) {
    High = laneOperand(halfOf(Address, 1), Address);
    findDiffering(High, Shared.emplace_back(Block.scratch()));
    Block.jump(Wide, "vccnz");
  }

  auto Send = [&](LanePattern Pattern, ArrayRef<Operand> Words) {
    send(Builder.getInt32(markerWord(Marker.Ids[static_cast<size_t>(Pattern)],
                                     MarkerAction::Point)),
         Marker.Clock);
    sendRegister("exec_lo");
    if (Arch.WaveSize == 64)
      sendRegister("exec_hi");
    for (const Operand &Word : concat<const Operand>(Shared, Words))
      sendRegister(Word);
  };
  auto SendIfUniform = [&](const Operand &Lanes, LanePattern Pattern,
                           ArrayRef<Operand> Words) {
    std::string Next = Block.newLabel();
    findDiffering(Lanes, Base);
    Block.jump(Next, "vccnz");
    Send(Pattern, Words);
    Block.jump(End);
    Block.placeLabel(Next);
  };

  StringRef Subtract =
      Arch.has(Feature::NoCarrySuffix) ? "v_sub_nc_u32" : "v_sub_u32";

  findDiffering(Remainder, Base);
  Block.jump(Unit, "vccz");
  SendIfUniform(Low, LanePattern::Uniform, {Base});

  guessStride(Low, Stride, RowOffset, RowShift);
  Block.vector("v_mul_lo_u32", {InM0(Stride), Lane});
  Block.vector(Subtract, {Low, Remainder});
  SendIfUniform(Remainder, LanePattern::Strided, {Base, Stride});

  guessRows(Remainder, Base, RowOffset, RowShift);
  Block.vector("v_lshrrev_b32", {InM0(RowShift), Lane});
  Block.vector("v_mul_lo_u32", {InM0(RowOffset), Remainder});
  // With one register to work in, the stride has only 24 bits.
  Block.scalar("s_bfe_i32", Stride, {Stride, number(24 << 16)});
  Block.vector("v_mad_i32_i24", {InM0(Stride), Lane, Remainder});
  Block.vector(Subtract, {Low, Remainder});
  SendIfUniform(Remainder, LanePattern::Tiled,
                {Base, Stride, RowOffset, RowShift});

  Send(LanePattern::Scattered, {});
  sendEachLane({Low}, 0);
  Block.jump(End);
  if (!High.empty()) {
    Block.placeLabel(Wide);
    Operand FirstHigh = Shared.pop_back_val();
    Send(LanePattern::Wide, {});
    sendEachLane({Low, High}, 0);
    Block.jump(End);
    Shared.push_back(FirstHigh);
  }
  Block.placeLabel(Unit);
  Send(LanePattern::Unit, {Base});
  Block.placeLabel(End);
}
