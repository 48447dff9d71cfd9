//===- Wave.cpp - The state of a running wave -----------------------------===//

#include "Emulator/Wave.h"
#include "Emulator/Operations.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt::emulator;

Wave::Wave(const Gpu &Chip, unsigned Size, Memory &Global, Workgroup &Group)
    : Chip(Chip), Size(Size), Global(Global), Group(Group),
      Vectors(VectorCount), Waits(Chip) {
  fill(Scalars, Garbage);
  for (auto &Register : Vectors)
    Register.fill(Garbage);
}

void Wave::fail(const Twine &Why) {
  if (Fault.empty())
    Fault = Why.str();
}

void Wave::report(const Operand &About, const char *Problem) {
  if (!Problem)
    return;
  unsigned Number = About.Register;
  std::string Name = "s" + std::to_string(Number);
  if (About.Kind == Operand::Vector)
    Name = (Number < FirstAccumulator ? "v" : "a") +
           std::to_string(Number % FirstAccumulator);
  else if (Number >= Vcc && (Number < Ttmp || Number > Null))
    Name = Number == M0 ? "m0" : Number >= Exec ? "exec" : "vcc";
  fail(Name +
       (About.Count > 1 && Name.back() <= '9' ? ", or a register after it, "
                                              : " ") +
       Problem);
}

void Wave::checkM0(unsigned WaitStates) {
  report(Operand::scalar(M0), Waits.checkM0(WaitStates));
}

uint64_t Wave::read(const Operand &Source, Use For, unsigned Bits,
                    bool IsFloat) {
  switch (Source.Kind) {
  case Operand::Scalar:
    if (Source.Register == Null)
      return 0;
    report(Source, Waits.checkRead(Source, For, BothHalves));
    return Scalars[Source.Register] |
           (Source.Count > 1 ? uint64_t(Scalars[Source.Register + 1]) << 32
                             : 0);
  case Operand::Integer:
    // The literal of a double is its high word.
    return Source.IsLiteral && IsFloat && Bits == 64 &&
                   isUInt<32>(Source.Number)
               ? Source.Number << 32
               : Source.Number;
  case Operand::Real:
    return Type{Bits == 64 || IsFloat ? Bits : 32, Type::Float}.encode(
        Source.Fraction);
  case Operand::Scc:
    return Scc;
  default:
    return 0;
  }
}

void Wave::read(const Operand &Source, Lanes &Out, Use For, unsigned Bits,
                bool IsFloat, Halves Which) {
  if (Source.Kind != Operand::Vector)
    return Out.fill(read(Source, For, Bits, IsFloat));
  report(Source, Waits.checkRead(Source, For, Which));
  copy(Vectors[Source.Register], Out.begin());
  for (unsigned Lane = 0; Source.Count > 1 && Lane < Size; ++Lane)
    Out[Lane] |= uint64_t(Vectors[Source.Register + 1][Lane]) << 32;
}

void Wave::write(const Operand &Result, uint64_t Value, bool ByVectorUnit) {
  if (Result.Kind != Operand::Scalar || Result.Register == Null)
    return;
  report(Result, Waits.checkWrite(Result, ByVectorUnit, BothHalves));
  Scalars[Result.Register] = Value;
  if (Result.Count > 1)
    Scalars[Result.Register + 1] = Value >> 32;
}

void Wave::write(const Operand &Result, const Lanes &Values, uint64_t Mask,
                 Halves Which) {
  report(Result, Waits.checkWrite(Result, true, Which));
  for (unsigned Word = 0; Word < std::min(Result.Count, 2U); ++Word)
    forLanes(Mask, [&](unsigned Lane) {
      Vectors[Result.Register + Word][Lane] = Values[Lane] >> 32 * Word;
    });
}
