//===- AsmBlock.cpp - Inline assembly that minds its own hazards ----------===//
//
// Each wait here is the one that llc 22 gives the same pair of instructions;
// test/Transforms/Lower/lower-markers/hazards-match-llc.mir holds llc to that.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Lower/AsmBlock.h"
#include "Analysis/MarkerAssembly.h"
#include "sqtt/Analysis/Placeholder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace sqtt;

/// Inputs are numbered after the outputs, whose count is not known until the
/// end. Until then an input is this character and one digit, and the vector
/// scratch register is this character and `v`.
constexpr char InputMark = '\1';
constexpr StringLiteral NewLine = "\n\t";
constexpr StringLiteral ScalarWait = "s_wait_alu depctr_sa_sdst(0)";
constexpr StringLiteral EndLabel = ".Lmarker_end${:uid}";

AsmBlock::Operand sqtt::number(uint32_t Value) {
  return Value <= 64 ? utostr(Value) : "0x" + utohexstr(Value, true);
}

AsmBlock::Operand sqtt::hardwareRegister(RegisterField Field) {
  return ("hwreg(" + Twine(Field.Register) + ", " + Twine(Field.Offset) + ", " +
          Twine(Field.Width) + ")")
      .str();
}

AsmBlock::Operand AsmBlock::input(Value *V, char Constraint) {
  assert(Inputs.size() < MaxInputs && "an input's number must be one digit");
  Inputs.push_back(V);
  InputConstraints += Constraint;
  return InputMark + utostr(Inputs.size() - 1);
}

AsmBlock::Operand AsmBlock::scalarInput(Value *V) {
  Operand Register = input(V, 's');
  PendingWrites.insert(Register);
  return Register;
}

AsmBlock::Operand AsmBlock::vectorInput(Value *V) { return input(V, 'v'); }

AsmBlock::Operand AsmBlock::scratch(unsigned Bits) {
  ScratchBits.push_back(Bits);
  return "$" + utostr(ScratchBits.size() - 1);
}

AsmBlock::Operand AsmBlock::vectorScratch() { return {InputMark, 'v'}; }

AsmBlock::Operand AsmBlock::vcc() {
  return Arch.WaveSize == 64 ? "vcc" : "vcc_lo";
}

/// The halves of VCC count as one register.
static StringRef wholeRegister(StringRef Name) {
  return Name.starts_with("vcc") ? "vcc" : Name;
}

void AsmBlock::waitForScalarWrites() {
  // On gfx12.0 a scalar write to an SGPR that the vector unit has ever read
  // may not be seen by the next reader. M0 and EXEC are exempt.
  if (Arch.has(Feature::ScalarWriteHazard) && !PendingWrites.empty())
    Body += (NewLine + ScalarWait).str();
  PendingWrites.clear();
}

void AsmBlock::add(const Twine &Opcode, const Operand &Result,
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

void AsmBlock::noteWrite(const Operand &Result) {
  WritesM0 |= Result == "m0";
  WritesVcc |= wholeRegister(Result) == "vcc";
}

void AsmBlock::scalar(const Twine &Opcode, const Operand &Result,
                      ArrayRef<Operand> Sources) {
  std::string Name = Opcode.str();
  add(Name, Result, Sources);
  noteWrite(Result);
  WritesScc |= !StringRef(Name).starts_with("s_mov") &&
               !StringRef(Name).starts_with("s_get");
  if (!Result.empty() && Result != "m0")
    PendingWrites.insert(wholeRegister(Result));
}

void AsmBlock::waitForEarlierLanes() {
  // The instruction before the block may have written the lanes. From gfx90a
  // on a dot product needs 3 wait states, and from gfx942 on any other needs 1.
  constexpr unsigned WaitStates = 3;
  if (Arch.has(Feature::LaneReadHazard) && Instructions < WaitStates) {
    add("s_nop", "", {utostr(WaitStates - Instructions - 1)});
    Instructions = WaitStates;
  }
}

void AsmBlock::crossLane(StringRef Opcode, const Operand &Result,
                         ArrayRef<Operand> Sources) {
  waitForEarlierLanes();
  if (Arch.has(Feature::LaneReadHazard) && LastWroteVector)
    add("s_nop", "", {"0"});
  add(Opcode, Result, Sources);
  noteWrite(Result);
  HasCrossLane = true;
}

void AsmBlock::vector(StringRef Opcode, ArrayRef<Operand> Sources) {
  waitForEarlierLanes();
  // In a wave of 64, gfx11 forwards two results wrongly if EXEC changed between
  // them, as it may have before the block.
  if (!std::exchange(WritesVector, true) &&
      Arch.has(Feature::ForwardingHazard) && Arch.WaveSize == 64)
    add("s_waitcnt_depctr", "", {"depctr_va_vdst(0)"});
  add(Opcode, vectorScratch(), Sources);
  LastWroteVector = true;
}

void AsmBlock::traceM0() {
  add("s_nop", "", {utostr(Arch.Processor->m0WaitStates() - 1)});
  add("s_ttracedata", "", {});
}

void AsmBlock::traceImmediate(uint32_t Word) {
  add("s_ttracedata_imm", "", {utostr(Word)});
}

void AsmBlock::comment(const Twine &Text) {
  if (Title.empty())
    Title = ("; " + Text).str();
  else
    Body += (NewLine + "; " + Text).str();
}

std::string AsmBlock::newLabel() {
  return ".Lmarker" + utostr(Labels++) + "_${:uid}";
}

void AsmBlock::placeLabel(StringRef Label) {
  waitForScalarWrites();
  Body += ("\n" + Label + ":").str();
}

void AsmBlock::jump(StringRef Label, StringRef Condition) {
  waitForScalarWrites();
  add(Condition.empty() ? "s_branch" : ("s_cbranch_" + Condition).str(), "",
      {Label.str()});
}

void AsmBlock::skipUnless(Value *Flag, bool MayBeCopied) {
  WaitsForFlag = MayBeCopied && Arch.has(Feature::ScalarWriteHazard);
  SkipFlag = input(Flag, 's');
  WritesScc = true;
}

/// Makes it safe to write the block's registers, whatever last read them.
std::string AsmBlock::prologue() const {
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

std::string AsmBlock::numberInputs(StringRef Text) const {
  unsigned Outputs =
      ScratchBits.size() + (WritesM0 ? 1 : 0) + (WritesVector ? 1 : 0);
  std::string Numbered;
  for (size_t Mark; (Mark = Text.find(InputMark)) != StringRef::npos;) {
    Numbered +=
        (Text.take_front(Mark) + "$" +
         Twine(Text[Mark + 1] == 'v' ? Outputs - 1
                                     : Outputs + hexDigitValue(Text[Mark + 1])))
            .str();
    Text = Text.drop_front(Mark + 2);
  }
  return Numbered += Text;
}

Value *AsmBlock::finish(IRBuilderBase &Builder, bool WantsResult) {
  waitForScalarWrites();
  std::string Text = Title;
  if (WaitsForFlag)
    Text += (NewLine + ScalarWait).str();
  if (!SkipFlag.empty())
    Text += (NewLine + "s_bitcmp1_b32 " + SkipFlag + ", 0" + NewLine +
             "s_cbranch_scc0 " + EndLabel)
                .str();
  Text += prologue() + Body;
  if (!SkipFlag.empty())
    Text += ("\n" + EndLabel + ":").str();
  // On gfx10.1, LDS and vector memory accesses with a branch between them can
  // overtake each other.
  if (Arch.has(Feature::LdsBranchHazard) && FunctionUsesLds &&
      (Labels || !SkipFlag.empty()))
    Text += (NewLine + "s_waitcnt_vscnt null, 0").str();

  SmallVector<Type *, 4> Results;
  SmallVector<std::string, 12> Constraints;
  for (unsigned Bits : ScratchBits) {
    Results.push_back(Builder.getIntNTy(Bits));
    Constraints.emplace_back("=&s");
  }
  // M0 is reserved: LLVM warns of a clobber of it, but accepts an output.
  if (WritesM0) {
    Results.push_back(Builder.getInt32Ty());
    Constraints.emplace_back("=&{m0}");
  }
  if (WritesVector) {
    Results.push_back(Builder.getInt32Ty());
    Constraints.emplace_back("=&v");
  }
  for (char Constraint : InputConstraints)
    Constraints.emplace_back(1, Constraint);
  // The matrix unit may still use the register. Clearing it first makes
  // LLVM wait. A 0 would be shared with the high half of a 64-bit value, and
  // LLVM's verifier then takes that whole value for dead.
  if (WritesVector && Arch.has(Feature::MatrixOperandHazard)) {
    Inputs.push_back(Builder.getInt32(61));
    Constraints.push_back(utostr(Results.size() - 1));
  }
  if (WritesScc)
    Constraints.emplace_back("~{scc}");
  if (WritesVcc)
    Constraints.emplace_back("~{vcc}");

  Type *Result = Results.empty() ? Builder.getVoidTy() : Results.front();
  if (Results.size() > 1)
    Result = StructType::get(Builder.getContext(), Results);
  CallInst *Call = createAssembly(Builder, Result, numberInputs(Text),
                                  join(Constraints, ","), Inputs);
  setMarkerAttributes(*Call);
  // A block whose result is used needs no side effect on memory to stay alive.
  // The back end takes assembly that may write anything at all, if it is the
  // last in its basic block, for a write to all memory.
  if (WantsResult)
    Call->setDoesNotAccessMemory();
  if (WantsResult && Results.size() > 1)
    return Builder.CreateExtractValue(Call, 0);
  return Call;
}
