//===- AddressCode.cpp - The operands of address records ------------------===//

#include "Transforms/Lower/MarkerEmitter.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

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
  sendHeader();
  sendMask("vcc");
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

  sendHeader();
  sendMask(Marker.IsMasked ? "vcc" : "exec");
  for (auto [Index, Word] : enumerate(Shared)) {
    // A uniform descriptor is in SGPRs already, and should stay there.
    if (Index < 2 && !isa<Constant>(Word))
      sendRegister(Block.scalarInput(firstLane(Word)));
    else
      send(Word);
  }
  sendAddresses(PerLane);
}

void MarkerEmitter::sendCompactAddresses() {
  Value *Address = Operands.back();
  CompactOperands Lanes;
  Lanes.Low = laneOperand(toWord(Address), Address);
  Lanes.Lane = Block.vectorInput(laneNumber(Builder, Arch.WaveSize));
  for (auto [Index, Word] : enumerate(drop_end(Operands)))
    if (auto *Literal = dyn_cast<ConstantInt>(Word))
      Lanes.Shared.emplace_back(number(Literal->getZExtValue()), false);
    else if (Index < 2)
      Lanes.Shared.emplace_back(Block.scalarInput(firstLane(Word)), false);
    else
      Lanes.Shared.emplace_back(laneOperand(Word), true);
  if (Marker.record().Layout == AddressLayout::Pointer)
    Lanes.High = laneOperand(halfOf(Address, 1), Address);
  sendCompactRecord(Lanes, Marker.Ids, Marker.Stride);
}
