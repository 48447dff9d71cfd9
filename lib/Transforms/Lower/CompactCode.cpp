//===- CompactCode.cpp - The code of compact address records --------------===//
//
// A wave tries the patterns in turn. Each test takes the pattern's steps off
// every lane's address and sees whether one value remains, so a wrong guess
// costs words and never gives a wrong address.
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

// From two active lanes that are neighbours, or else from the first two.
void MarkerEmitter::guessStride(const Operand &Lanes, const Operand &Stride,
                                const Operand &Lane, const Operand &Distance) {
  std::string Wide = "_b" + utostr(For.WaveSize);
  Operand Mask = Block.vcc(), Exec = Block.exec();
  Block.scalar("s_lshr" + Wide, Mask, {Exec, "1"});
  Block.scalar("s_and" + Wide, Mask, {Mask, Exec});
  Block.scalar("s_cselect" + Wide, Mask, {Mask, Exec});
  Block.scalar("s_ff1_i32" + Wide, "m0", {Mask});
  Block.crossLane("v_readlane_b32", Lane, {Lanes, "m0"});
  Block.scalar("s_lshr" + Wide, Mask, {Exec, "m0"});
  Block.scalar("s_and" + Wide, Mask, {Mask, "-2"});
  Block.scalar("s_ff1_i32" + Wide, Distance, {Mask});
  Block.scalar("s_add_u32", "m0", {"m0", Distance});
  Block.crossLane("v_readlane_b32", Stride, {Lanes, "m0"});
  // There is no division. This one is right for a power of two.
  Block.scalar("s_sub_u32", Stride, {Stride, Lane});
  Block.scalar("s_ff1_i32_b32", "m0", {Distance});
  Block.scalar("s_ashr_i32", Stride, {Stride, "m0"});
}

// The first lane in VCC is taken to be one row below the first active lane.
void MarkerEmitter::guessRows(const Operand &Rest, const Operand &Base,
                              const Operand &Jump, const Operand &Shift) {
  std::string Wide = "_b" + utostr(For.WaveSize);
  Block.scalar("s_ff1_i32" + Wide, "m0", {Block.vcc()});
  Block.crossLane("v_readlane_b32", Jump, {Rest, "m0"});
  Block.scalar("s_ff1_i32" + Wide, Shift, {Block.exec()});
  Block.scalar("s_sub_u32", Jump, {Jump, Base});
  // Their distance, rounded up to a power of two: the bits of twice it, less
  // one.
  Block.scalar("s_sub_u32", "m0", {"m0", Shift});
  Block.scalar("s_lshl1_add_u32", "m0", {"m0", "-1"});
  Block.scalar("s_flbit_i32_b32", "m0", {"m0"});
  Block.scalar("s_sub_u32", Shift, {"31", "m0"});
}

void MarkerEmitter::sendCompactRecord() {
  Value *Whole = Operands.back();

  const Operand Low = lanesOf(toWord(Whole), Whole),
                Lane = Block.vectorInput(laneNumber(Builder, For.WaveSize)),
                Rest = Block.vectorScratch();
  const Operand Base = temporary(0), Stride = temporary(1), Jump = temporary(2),
                Shift = temporary(3);
  const std::string Unit = Block.newLabel(), Wide = Block.newLabel(),
                    End = Block.newLabel();

  auto InM0 = [&](const Operand &Source) {
    Block.scalar("s_mov_b32", "m0", {Source});
    return "m0";
  };

  // In IR this would be hoisted out of loops, and take a register for each
  // record. On gfx9 the instruction has no room for a constant below -16.
  Operand Step = itostr(-int64_t(Marker.Stride));
  Block.vector(
      "v_mad_i32_i24",
      {!For.has(Feature::Vop3Literal) && Marker.Stride > 16 ? InM0(Step) : Step,
       Lane, Low});

  // The words that every pattern begins with.
  SmallVector<Operand, 3> Shared;
  for (auto [Index, Word] : enumerate(drop_end(Operands)))
    if (auto *Known = dyn_cast<ConstantInt>(Word))
      Shared.push_back(number(Known->getZExtValue()));
    else if (Index < 2)
      Shared.push_back(Block.scalarInput(firstLane(Word)));
    else
      Block.crossLane("v_readfirstlane_b32",
                      Shared.emplace_back(Block.scratch()), {lanesOf(Word)});
  Operand High;
  if (Marker.record().Layout == AddressLayout::Pointer) {
    High = lanesOf(halfOf(Whole, 1), Whole);
    findDiffering(High, Shared.emplace_back(Block.scratch()));
    Block.jump(Wide, "vccnz");
  }

  auto Send = [&](LanePattern Pattern, ArrayRef<Operand> Words) {
    send(Builder.getInt32(markerWord(Marker.Ids[static_cast<size_t>(Pattern)],
                                     MarkerAction::Point)),
         Marker.Clock);
    sendRegister("exec_lo");
    if (For.WaveSize == 64)
      sendRegister("exec_hi");
    for (const Operand &Word : concat<const Operand>(Shared, Words))
      sendRegister(Word);
  };
  auto SendIfAlike = [&](const Operand &Lanes, LanePattern Pattern,
                         ArrayRef<Operand> Words) {
    std::string Next = Block.newLabel();
    findDiffering(Lanes, Base);
    Block.jump(Next, "vccnz");
    Send(Pattern, Words);
    Block.jump(End);
    Block.place(Next);
  };

  StringRef Subtract =
      For.has(Feature::NoCarrySuffix) ? "v_sub_nc_u32" : "v_sub_u32";

  findDiffering(Rest, Base);
  Block.jump(Unit, "vccz");
  SendIfAlike(Low, LanePattern::Uniform, {Base});

  guessStride(Low, Stride, Jump, Shift);
  Block.vector("v_mul_lo_u32", {InM0(Stride), Lane});
  Block.vector(Subtract, {Low, Rest});
  SendIfAlike(Rest, LanePattern::Strided, {Base, Stride});

  guessRows(Rest, Base, Jump, Shift);
  Block.vector("v_lshrrev_b32", {InM0(Shift), Lane});
  Block.vector("v_mul_lo_u32", {InM0(Jump), Rest});
  // With one register to work in, the stride has only 24 bits.
  Block.scalar("s_bfe_i32", Stride, {Stride, number(24 << 16)});
  Block.vector("v_mad_i32_i24", {InM0(Stride), Lane, Rest});
  Block.vector(Subtract, {Low, Rest});
  SendIfAlike(Rest, LanePattern::Tiled, {Base, Stride, Jump, Shift});

  Send(LanePattern::Scattered, {});
  sendEachLane({Low}, 0);
  Block.jump(End);
  if (!High.empty()) {
    Block.place(Wide);
    Operand FirstHigh = Shared.pop_back_val();
    Send(LanePattern::Wide, {});
    sendEachLane({Low, High}, 0);
    Block.jump(End);
    Shared.push_back(FirstHigh);
  }
  Block.place(Unit);
  Send(LanePattern::Unit, {Base});
  Block.place(End);
}
