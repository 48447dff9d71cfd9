//===- Dependence.cpp - Whether a load could issue sooner -----------------===//
//
// Both questions are answered by reading the code backwards in order of
// address, whatever its branches are.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Advice/Dependence.h"

using namespace llvm;
using namespace sqtt;

/// Calls \p Visit with the instructions before \p Start until it returns false.
/// In a loop, those are the loop's own, twice round.
static void walkBack(CodeModel &Model, const StaticInstruction &Start,
                     function_ref<bool(const StaticInstruction &)> Visit) {
  constexpr size_t MaxDistance = 1024;
  if (!Start.Function)
    return;
  ArrayRef<uint32_t> Members;
  if (const Loop *TheLoop = Start.loop())
    Members = TheLoop->Members;
  size_t Position = lower_bound(Members, Start.Index) - Members.begin(),
         Length = Members.empty() ? Start.Index : 2 * Members.size();
  for (size_t Distance = 1; Distance <= std::min(Length, MaxDistance);
       ++Distance) {
    size_t Index =
        Members.empty()
            ? Start.Index - Distance
            : Members[(Position + Length - Distance) % Members.size()];
    const StaticInstruction *Inst =
        Model.at(Start.Function->Nodes[Index].Where);
    if (!Inst || !Visit(*Inst))
      return;
  }
}

bool sqtt::hasLoadedAddress(CodeModel &Model, const StaticInstruction &Load) {
  RegisterSet Sources = Load.Registers.Reads & numberedRegisters();
  bool IsLoaded = false;
  walkBack(Model, Load, [&](const StaticInstruction &Earlier) {
    if ((Earlier.Registers.Writes & Sources).none())
      return true;
    // A permute moves values between lanes, and reads no memory.
    IsLoaded = Earlier.Kind == Load.Kind &&
               !Earlier.operation().contains({"permute", "swizzle"});
    Sources &= ~Earlier.Registers.Writes;
    Sources |= Earlier.Registers.Reads & numberedRegisters();
    return !IsLoaded && Sources.any();
  });
  return IsLoaded;
}

bool sqtt::beginsPhase(CodeModel &Model, const StaticInstruction &Load) {
  bool Begins = true;
  walkBack(Model, Load, [&](const StaticInstruction &Earlier) {
    if (Earlier.Kind == InstKind::Barrier || Earlier.loop() != Load.loop())
      return false;
    Begins = Earlier.Kind != Load.Kind;
    return Begins;
  });
  return Begins;
}
