//===- AsmSequence.cpp - Assembly that minds its own hazards --------------===//
//
// Each wait here is the one that llc 22 gives the same pair of instructions;
// test/Transforms/Lower/lower-markers/hazards-match-llc.mir holds llc to that.
//
//===----------------------------------------------------------------------===//

#include "Assembly/AsmSequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace sqtt;

AsmSequence::Operand sqtt::number(uint32_t Value) {
  return Value <= 64 ? utostr(Value) : "0x" + utohexstr(Value, true);
}

AsmSequence::Operand sqtt::hardwareRegister(RegisterField Field) {
  return ("hwreg(" + Twine(Field.Register) + ", " + Twine(Field.Offset) + ", " +
          Twine(Field.Width) + ")")
      .str();
}

AsmSequence::Operand AsmSequence::scratch(unsigned Bits) {
  ScratchBits.push_back(Bits);
  return "$" + utostr(ScratchBits.size() - 1);
}

AsmSequence::Operand AsmSequence::vcc() {
  return Arch.WaveSize == 64 ? "vcc" : "vcc_lo";
}

/// The halves of VCC count as one register.
static StringRef wholeRegister(StringRef Name) {
  return Name.starts_with("vcc") ? "vcc" : Name;
}

void AsmSequence::waitForScalarWrites() {
  // On gfx12.0 a scalar write to an SGPR that the vector unit has ever read
  // may not be seen by the next reader. M0 and EXEC are exempt.
  if (Arch.has(Feature::ScalarWriteHazard) && !PendingWrites.empty())
    Body += (NewLine + ScalarWait).str();
  PendingWrites.clear();
}

void AsmSequence::add(const Twine &Opcode, const Operand &Result,
                      ArrayRef<Operand> Sources) {
  if (any_of(Sources, [&](const Operand &Source) {
        return PendingWrites.contains(wholeRegister(Source));
      }))
    waitForScalarWrites();
  ++Instructions;
  LastWroteVector = false;
  Body += (NewLine + Opcode).str();
  StringRef Separator = " ";
  for (const Operand &Argument :
       concat<const Operand>(ArrayRef(Result), Sources))
    if (!Argument.empty())
      Body += std::exchange(Separator, ", ").str() + Argument;
}

void AsmSequence::noteWrite(const Operand &Result) {
  WritesM0 |= Result == "m0";
  WritesVcc |= wholeRegister(Result) == "vcc";
}

void AsmSequence::scalar(const Twine &Opcode, const Operand &Result,
                         ArrayRef<Operand> Sources) {
  std::string Name = Opcode.str();
  add(Name, Result, Sources);
  noteWrite(Result);
  WritesScc |= !StringRef(Name).starts_with("s_mov") &&
               !StringRef(Name).starts_with("s_get");
  if (!Result.empty() && Result != "m0")
    PendingWrites.insert(wholeRegister(Result));
}

void AsmSequence::waitForEarlierLanes() {
  // The instruction before the block may have written the lanes. From gfx90a
  // on a dot product needs 3 wait states, and from gfx942 on any other needs 1.
  constexpr unsigned WaitStates = 3;
  if (Arch.has(Feature::LaneReadHazard) && Instructions < WaitStates) {
    add("s_nop", "", {utostr(WaitStates - Instructions - 1)});
    Instructions = WaitStates;
  }
}

void AsmSequence::crossLane(StringRef Opcode, const Operand &Result,
                            ArrayRef<Operand> Sources) {
  waitForEarlierLanes();
  if (Arch.has(Feature::LaneReadHazard) && LastWroteVector)
    add("s_nop", "", {"0"});
  add(Opcode, Result, Sources);
  noteWrite(Result);
  HasCrossLane = true;
}

void AsmSequence::vector(StringRef Opcode, ArrayRef<Operand> Sources,
                         const Operand &Result) {
  waitForEarlierLanes();
  // In a wave of 64, gfx11 forwards two results wrongly if EXEC changed between
  // them, as it may have before the block.
  if (!std::exchange(WritesVector, true) &&
      Arch.has(Feature::ForwardingHazard) && Arch.WaveSize == 64)
    add("s_waitcnt_depctr", "", {"depctr_va_vdst(0)"});
  add(Opcode, Result, Sources);
  LastWroteVector = true;
}

void AsmSequence::traceM0() {
  add("s_nop", "", {utostr(Arch.Processor->m0WaitStates() - 1)});
  add("s_ttracedata", "", {});
}

void AsmSequence::traceImmediate(uint32_t Word) {
  add("s_ttracedata_imm", "", {utostr(Word)});
}

void AsmSequence::comment(const Twine &Text) {
  if (Title.empty())
    Title = ("; " + Text).str();
  else
    Body += (NewLine + "; " + Text).str();
}

std::string AsmSequence::newLabel() {
  return ".Lmarker" + utostr(Labels++) + "_${:uid}";
}

void AsmSequence::placeLabel(StringRef Label) {
  waitForScalarWrites();
  Body += ("\n" + Label + ":").str();
}

void AsmSequence::jump(StringRef Label, StringRef Condition) {
  waitForScalarWrites();
  add(Condition.empty() ? "s_branch" : ("s_cbranch_" + Condition).str(), "",
      {Label.str()});
}

std::string AsmSequence::prologue() const {
  std::string Text;
  raw_string_ostream OS(Text);
  bool WritesSgpr = WritesVcc || !ScratchBits.empty();
  if (Arch.has(Feature::MemoryOperandHazard)) {
    // A vector memory instruction may not have read its scalar operands yet,
    // and neither may a scalar load, if the vector unit is the writer.
    if (WritesSgpr || WritesM0)
      OS << NewLine << "s_waitcnt_depctr depctr_vm_vsrc(0)";
    if (HasCrossLane)
      OS << NewLine << "s_mov_b32 null, 0";
  }
  if (Arch.has(Feature::LaneMaskHazard) && Arch.WaveSize == 64 && WritesSgpr) {
    // The first write to an SGPR that served as a lane mask needs a wait. Make
    // all of those writes here, so that none falls into a loop.
    for (auto [Index, Bits] : enumerate(ScratchBits))
      OS << NewLine << "s_mov_b" << Bits << " $" << Index << ", 0";
    if (WritesVcc)
      OS << NewLine << "s_mov_b64 vcc, 0";
    OS << NewLine << "s_waitcnt_depctr depctr_sa_sdst(0)";
  }
  return Text;
}
