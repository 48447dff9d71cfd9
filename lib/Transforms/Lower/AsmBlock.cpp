//===- AsmBlock.cpp - A sequence as inline assembly -----------------------===//

#include "Transforms/Lower/AsmBlock.h"
#include "Analysis/MarkerAssembly.h"
#include "sqtt/Analysis/Placeholder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral EndLabel = ".Lmarker_end${:uid}";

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

void AsmBlock::skipUnless(Value *Flag, bool MayBeCopied) {
  WaitsForFlag = MayBeCopied && Arch.has(Feature::ScalarWriteHazard);
  SkipFlag = input(Flag, 's');
  WritesScc = true;
}

/// Inputs are numbered after the outputs, whose count is not known until the
/// end.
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
