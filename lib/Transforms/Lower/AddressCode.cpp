//===- AddressCode.cpp - The code of AMD's address records ----------------===//

#include "Transforms/Lower/MarkerEmitter.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

void MarkerEmitter::sendHeaderAndLanes(StringRef Mask) {
  sendHeader();
  sendRegister(Mask.str() + "_lo");
  if (Arch.WaveSize == 64)
    sendRegister(Mask.str() + "_hi");
  else
    send(Builder.getInt32(0));
}

void MarkerEmitter::sendEachLane(ArrayRef<Operand> Words, uint64_t Addend) {
  // Each turn of the loop sends two lanes, which halves the loop's overhead.
  constexpr unsigned LanesInTurn = 2;
  const Operand Lane = temporary(Words.size());
  Block.scalar("s_mov_b32", Lane, {"0"});
  std::string Loop = Block.newLabel();
  Block.placeLabel(Loop);
  for (unsigned LaneInTurn = 0; LaneInTurn < LanesInTurn; ++LaneInTurn) {
    if (LaneInTurn)
      Block.scalar("s_add_u32", "m0", {Lane, number(LaneInTurn)});
    else
      Block.scalar("s_mov_b32", "m0", {Lane});
    for (auto [Index, Word] : enumerate(Words))
      Block.crossLane("v_readlane_b32", temporary(Index), {Word, "m0"});
    for (unsigned Index = 0; Index < Words.size(); ++Index) {
      if (Addend)
        Block.scalar(Index ? "s_addc_u32" : "s_add_u32", "m0",
                     {temporary(Index), number(Addend >> (32 * Index))});
      else
        Block.scalar("s_mov_b32", "m0", {temporary(Index)});
      Block.traceM0();
    }
  }
  Block.scalar("s_add_u32", Lane, {Lane, number(LanesInTurn)});
  Block.scalar("s_cmp_lt_u32", "", {Lane, number(Arch.WaveSize)});
  Block.jump(Loop, "scc1");
}

Value *MarkerEmitter::halfOf(Value *Pointer, unsigned Half) {
  Value *Address =
      Builder.CreateZExtOrTrunc(toInteger(Pointer), Builder.getInt64Ty());
  return toWord(Half ? Builder.CreateLShr(Address, 32) : Address);
}

void MarkerEmitter::sendAddresses(ArrayRef<Value *> Values) {
  if (Marker.record().Layout == AddressLayout::Pointer) {
    Value *Pointer = Values.front();
    Operand Low = laneOperand(halfOf(Pointer, 0), Pointer);
    Operand High = laneOperand(halfOf(Pointer, 1), Pointer);
    return sendEachLane({Low, High}, Marker.Addend);
  }
  // A struct buffer's indices follow all its offsets, and have no addend.
  for (auto [Index, Value] : enumerate(Values))
    sendEachLane({laneOperand(toWord(Value))}, Index ? 0 : Marker.Addend);
}

void MarkerEmitter::compareWithM0(StringRef Predicate, const Operand &Lanes) {
  Block.crossLane(("v_cmp_" + Predicate + "_u32_e32").str(), Block.vcc(),
                  {"m0", Lanes});
}

void MarkerEmitter::sendScatteredRecords(ArrayRef<Value *> Shared,
                                         ArrayRef<Value *> PerLane) {
  std::string MaskSuffix = "_b" + utostr(Arch.WaveSize);
  Operand RemainingLanes = Block.scratch(Arch.WaveSize);
  Operand MatchingLanes = Block.scratch(Arch.WaveSize);
  Block.scalar("s_mov" + MaskSuffix, RemainingLanes,
               {Marker.IsMasked ? Block.vcc() : Block.exec()});
  std::string Loop = Block.newLabel();
  Block.placeLabel(Loop);
  Block.scalar("s_ff1_i32" + MaskSuffix, "m0", {RemainingLanes});
  SmallVector<Operand, 3> Words;
  for (auto [Index, Value] : enumerate(Shared)) {
    Words.push_back(laneOperand(Value));
    Block.crossLane("v_readlane_b32", temporary(Index), {Words.back(), "m0"});
  }
  for (auto [Index, Word] : enumerate(Words)) {
    Block.scalar("s_mov_b32", "m0", {temporary(Index)});
    compareWithM0("eq", Word);
    Block.scalar("s_and" + MaskSuffix,
                 Index + 1 < Words.size() ? MatchingLanes : Block.vcc(),
                 {Index ? MatchingLanes : RemainingLanes, Block.vcc()});
  }
  sendHeaderAndLanes("vcc");
  for (unsigned Index = 0; Index < Words.size(); ++Index)
    sendRegister(temporary(Index));
  sendAddresses(PerLane);
  Block.scalar("s_andn2" + MaskSuffix, RemainingLanes,
               {RemainingLanes, Block.vcc()});
  Block.jump(Loop, "scc1");
}

void MarkerEmitter::sendAddressRecord() {
  ArrayRef<Value *> Values = Operands;
  if (Marker.IsMasked) {
    Block.scalar("s_mov_b32", "m0", {"0"});
    compareWithM0("ne", laneOperand(Values.back()));
    Values = Values.drop_back();
  }
  ArrayRef<Value *> Shared = Values.take_front(Marker.record().sharedWords());
  ArrayRef<Value *> PerLane = Values.drop_front(Shared.size());
  if (Marker.IsScattered && !Shared.empty())
    return sendScatteredRecords(Shared, PerLane);

  sendHeaderAndLanes(Marker.IsMasked ? "vcc" : "exec");
  for (auto [Index, Word] : enumerate(Shared)) {
    // A uniform descriptor is in SGPRs already, and should stay there.
    if (Index < 2 && !isa<Constant>(Word))
      sendRegister(Block.scalarInput(firstLane(Word)));
    else
      send(Word);
  }
  sendAddresses(PerLane);
}
