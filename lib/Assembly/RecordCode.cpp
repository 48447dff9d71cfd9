//===- RecordCode.cpp - The instructions that send a marker ---------------===//

#include "Assembly/RecordCode.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

using Operand = AsmSequence::Operand;

constexpr uint32_t ShaderCyclesRegister = 29;

Operand RecordCode::temporary(unsigned Index) {
  while (Temporaries.size() <= Index)
    Temporaries.push_back(Code.scratch());
  return Temporaries[Index];
}

void RecordCode::readClock() {
  if (Code.Arch.has(Feature::ClockRegister)) {
    Code.scalar(
        "s_getreg_b32", "m0",
        {hardwareRegister({ShaderCyclesRegister, Clock.Shift, Clock.Bits})});
  } else {
    // Assembly cannot name half of an operand, but it can name half of VCC.
    std::string Move = "s_mov_b" + utostr(Code.Arch.WaveSize);
    Operand Lanes;
    if (KeepsVcc) {
      Lanes = Code.scratch(Code.Arch.WaveSize);
      Code.scalar(Move, Lanes, {Code.vcc()});
    }
    Code.scalar("s_get_shader_cycles_u64", "vcc", {});
    Code.scalar("s_lshr_b32", "m0", {"vcc_lo", number(Clock.Shift)});
    if (!Lanes.empty())
      Code.scalar(Move, Code.vcc(), {Lanes});
  }
  Code.scalar("s_lshl_b32", "m0", {"m0", number(32 - Clock.Bits)});
}

void RecordCode::sendRegister(const Operand &Source, bool IsHeader) {
  if (IsHeader && Clock.isPacked()) {
    readClock();
    Code.scalar("s_or_b32", "m0", {"m0", Source});
  } else {
    Code.scalar("s_mov_b32", "m0", {Source});
  }
  Code.traceM0();
}

void RecordCode::sendConstant(uint32_t Word, bool IsHeader) {
  if (Word <= MaxImmediateWord && Code.Arch.Processor->hasImmediateMarker() &&
      !(IsHeader && Clock.isPacked()))
    return Code.traceImmediate(Word);
  sendRegister(number(Word), IsHeader);
}

void RecordCode::sendMask(StringRef Mask) {
  sendRegister(Mask.str() + "_lo");
  if (Code.Arch.WaveSize == 64)
    sendRegister(Mask.str() + "_hi");
  else
    sendConstant(0, /*IsHeader=*/false);
}

void RecordCode::sendEachLane(ArrayRef<Operand> Words, uint64_t Addend) {
  // Each turn of the loop sends two lanes, which halves the loop's overhead.
  constexpr unsigned LanesInTurn = 2;
  const Operand Lane = temporary(Words.size());
  Code.scalar("s_mov_b32", Lane, {"0"});
  std::string Loop = Code.newLabel();
  Code.placeLabel(Loop);
  for (unsigned LaneInTurn = 0; LaneInTurn < LanesInTurn; ++LaneInTurn) {
    if (LaneInTurn)
      Code.scalar("s_add_u32", "m0", {Lane, number(LaneInTurn)});
    else
      Code.scalar("s_mov_b32", "m0", {Lane});
    for (auto [Index, Word] : enumerate(Words))
      Code.crossLane("v_readlane_b32", temporary(Index), {Word, "m0"});
    for (unsigned Index = 0; Index < Words.size(); ++Index) {
      if (Addend)
        Code.scalar(Index ? "s_addc_u32" : "s_add_u32", "m0",
                    {temporary(Index), number(Addend >> (32 * Index))});
      else
        Code.scalar("s_mov_b32", "m0", {temporary(Index)});
      Code.traceM0();
    }
  }
  Code.scalar("s_add_u32", Lane, {Lane, number(LanesInTurn)});
  Code.scalar("s_cmp_lt_u32", "", {Lane, number(Code.Arch.WaveSize)});
  Code.jump(Loop, "scc1");
}

void RecordCode::compareWithM0(StringRef Predicate, const Operand &Lanes) {
  Code.crossLane(("v_cmp_" + Predicate + "_u32_e32").str(), Code.vcc(),
                 {"m0", Lanes});
}
