//===- Wave.cpp - The state of a running wave -----------------------------===//

#include "Emulator/Machine/Wave.h"
#include "Emulator/Instructions/Operations.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

Wave::Wave(const Gpu &Chip, unsigned Size, Memory &Global, Workgroup &Group)
    : Chip(Chip), Size(Size), Global(Global), Group(Group), Waits(Chip),
      Vectors(reg::Scc - reg::FirstVgpr) {
  fill(Scalars, Garbage);
  for (auto &Register : Vectors)
    Register.fill(Garbage);
}

void Wave::fail(const Twine &Message) {
  if (Fault.empty())
    Fault = Message.str();
}

void Wave::report(const AsmOperand &Registers, const char *Problem) {
  if (!Problem)
    return;
  unsigned Number = Registers.Register;
  std::string Name = "s" + std::to_string(Number);
  if (Registers.Kind == AsmOperand::Vector)
    Name = Number < reg::FirstAgpr
               ? "v" + std::to_string(Number - reg::FirstVgpr)
               : "a" + std::to_string(Number - reg::FirstAgpr);
  else if (Number == reg::M0 || reg::isLaneMask(Number))
    Name = Number == reg::M0 ? "m0" : Number >= reg::Exec ? "exec" : "vcc";
  fail(Name +
       (Registers.Count > 1 && Name.back() <= '9' ? ", or a register after it, "
                                                  : " ") +
       Problem);
}

void Wave::checkM0(unsigned WaitStates) {
  report(AsmOperand::scalar(reg::M0), Waits.checkM0(WaitStates));
}

void Wave::checkLoadResult(const AsmOperand &Result) {
  report(Result, Waits.Matrix.checkWrite(Result));
}

void Wave::issueMatrix(const MatrixInstruction &Inst) {
  MatrixWaitStates Needs = waitStatesOf(Inst);
  for (AsmOperand MatrixInstruction::*Source :
       {&MatrixInstruction::A, &MatrixInstruction::B, &MatrixInstruction::C,
        &MatrixInstruction::Index, &MatrixInstruction::ScaleA,
        &MatrixInstruction::ScaleB}) {
    report(Inst.*Source,
           Waits.checkMatrixOperand(Inst.*Source, Needs.AfterVectorWrite));
    report(Inst.*Source, Waits.Matrix.checkSource(Inst, Source));
  }
  report(Inst.D, Waits.checkMatrixOperand(Inst.D, 0));
  AsmOperand Exec = laneMask(reg::Exec);
  report(Exec, Waits.checkMatrixOperand(Exec, Needs.AfterExecWrite));
  Waits.Matrix.issue(Inst);
}

uint64_t Wave::read(const AsmOperand &Source, ReadPurpose Purpose,
                    unsigned Bits, bool IsFloat) {
  switch (Source.Kind) {
  case AsmOperand::Scalar:
    if (Source.Register == reg::Null)
      return 0;
    report(Source, Waits.checkRead(Source, Purpose, BothHalves));
    return Scalars[Source.Register] |
           (Source.Count > 1 ? uint64_t(Scalars[Source.Register + 1]) << 32
                             : 0);
  case AsmOperand::Integer:
    // The literal of a double is its high word.
    return Source.IsLiteral && IsFloat && Bits == 64 &&
                   isUInt<32>(Source.IntegerValue)
               ? Source.IntegerValue << 32
               : Source.IntegerValue;
  case AsmOperand::Real:
    return Type{Bits == 64 || IsFloat ? Bits : 32, Type::Float}.encode(
        Source.RealValue);
  case AsmOperand::SharedBase:
    return SharedAperture;
  case AsmOperand::PrivateBase:
    return PrivateAperture;
  case AsmOperand::Scc:
    return Scc;
  default:
    return 0;
  }
}

void Wave::read(const AsmOperand &Source, Lanes &Out, ReadPurpose Purpose,
                unsigned Bits, bool IsFloat, Halves UsedHalves) {
  if (Source.Kind != AsmOperand::Vector)
    return Out.fill(read(Source, Purpose, Bits, IsFloat));
  report(Source, Waits.checkRead(Source, Purpose, UsedHalves));
  copy(vector(Source.Register), Out.begin());
  for (unsigned Lane = 0; Source.Count > 1 && Lane < Size; ++Lane)
    Out[Lane] |= uint64_t(vector(Source.Register + 1)[Lane]) << 32;
}

void Wave::write(const AsmOperand &Result, uint64_t Value, bool ByVectorUnit) {
  if (Result.Kind != AsmOperand::Scalar || Result.Register == reg::Null)
    return;
  report(Result, Waits.checkWrite(Result, ByVectorUnit, BothHalves));
  Scalars[Result.Register] = Value;
  if (Result.Count > 1)
    Scalars[Result.Register + 1] = Value >> 32;
}

void Wave::write(const AsmOperand &Result, const Lanes &Values, uint64_t Mask,
                 Halves UsedHalves) {
  report(Result, Waits.checkWrite(Result, true, UsedHalves));
  for (unsigned Word = 0; Word < std::min(Result.Count, 2U); ++Word)
    forEachLane(Mask, [&](unsigned Lane) {
      vector(Result.Register + Word)[Lane] = Values[Lane] >> 32 * Word;
    });
}
