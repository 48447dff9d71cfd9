//===- MatrixHazards.cpp - Wait states round matrix instructions ----------===//

#include "sqtt/ISA/MatrixHazards.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

static bool isCdna(MatrixCore Core) {
  return is_contained(
      {MatrixCore::Gfx90a, MatrixCore::Gfx942, MatrixCore::Gfx950}, Core);
}

bool sqtt::hasKnownHazards(MatrixCore Core) {
  return isCdna(Core) || Core == MatrixCore::Gfx11 || Core == MatrixCore::Gfx12;
}

bool sqtt::shareVectorRegister(const AsmOperand &First,
                               const AsmOperand &Second) {
  return First.Kind == AsmOperand::Vector &&
         Second.Kind == AsmOperand::Vector &&
         First.Register < Second.Register + Second.Count &&
         Second.Register < First.Register + First.Count;
}

static bool isDouble(const MatrixInstruction &Inst) {
  return Inst.Pipe == MatrixInstruction::Double;
}

/// On gfx90a, products of floats run in the XDL pipe too.
static bool isXdl(const MatrixInstruction &Inst) {
  return Inst.Core == MatrixCore::Gfx90a ? !isDouble(Inst)
                                         : Inst.Pipe == MatrixInstruction::Xdl;
}

/// The wait states until the result is in its registers, on CDNA.
static unsigned resultLatency(const MatrixInstruction &Inst) {
  if (isDouble(Inst))
    return Inst.Passes + (Inst.M == 4 ? 2 : 3);
  if (!isXdl(Inst))
    return Inst.Passes + 2;
  bool IsLonger = Inst.Core == MatrixCore::Gfx950 && Inst.Passes > 2;
  return Inst.Passes + (IsLonger ? 4 : 3);
}

MatrixWaitStates sqtt::waitStatesOf(const MatrixInstruction &Inst) {
  MatrixWaitStates States;
  if (!isCdna(Inst.Core))
    return States;
  States.BeforeVectorRead = States.BeforeMemoryRead = States.BeforeResultWrite =
      resultLatency(Inst);
  if (isDouble(Inst)) {
    States.BeforeMemoryRead = Inst.M == 4 ? 9 : 18;
    States.BeforeResultWrite = Inst.M == 4 ? 6 : 11;
    States.BeforeDoubleFma = 2;
  }
  States.BeforeAddendWrite = isXdl(Inst) ? Inst.Passes - 1 : 0;
  States.AfterVectorWrite = 2;
  States.AfterExecWrite = 4;
  return States;
}

/// The wait states if the C of \p Later overlaps the D of \p Earlier, on CDNA.
static unsigned beforeAddendRead(const MatrixInstruction &Earlier,
                                 const MatrixInstruction &Later) {
  bool IsGfx90a = Earlier.Core == MatrixCore::Gfx90a;
  // The unit hands a whole result on to the next product, unless that comes
  // after one of the shortest.
  if (Earlier.D.Register == Later.C.Register &&
      Earlier.D.Count == Later.C.Count) {
    if (isDouble(Earlier) && isDouble(Later) && Earlier.M == 4 && Later.M == 4)
      return 4;
    return !IsGfx90a && Earlier.Passes == 2 ? 2 : 0;
  }
  if (!isXdl(Earlier) && isXdl(Later))
    return 0;
  if (isDouble(Earlier))
    return Earlier.Passes + (Earlier.M == 4 ? 0 : 1);
  if (IsGfx90a)
    return Earlier.Passes + (isDouble(Later) ? 1 : 0);
  if (!isXdl(Earlier))
    return Earlier.Passes;
  bool IsLonger = Earlier.Core == MatrixCore::Gfx950 &&
                  (Earlier.Passes > 2 || isXdl(Later));
  return Earlier.Passes + (IsLonger ? 2 : 1);
}

unsigned sqtt::waitStatesBetween(const MatrixInstruction &Earlier,
                                 const MatrixInstruction &Later) {
  if (!hasKnownHazards(Earlier.Core))
    return 0;
  for (const AsmOperand *Source :
       {&Later.A, &Later.B, &Later.Index, &Later.ScaleA, &Later.ScaleB})
    if (shareVectorRegister(Earlier.D, *Source))
      return isCdna(Earlier.Core) ? resultLatency(Earlier) : 1;
  return isCdna(Earlier.Core) && shareVectorRegister(Earlier.D, Later.C)
             ? beforeAddendRead(Earlier, Later)
             : 0;
}
