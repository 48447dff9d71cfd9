//===- Barriers.cpp - Work-group barriers and their points ----------------===//

#include "sqtt/Analysis/Barriers.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace sqtt;

AnalysisKey BarrierAnalysis::Key;

namespace {
enum class BarrierPart : uint8_t { None, Whole, Signal, Wait };
} // namespace

/// Composable Kernel, among others, writes its barriers as inline assembly.
static BarrierPart partOfAssembly(StringRef Text) {
  bool Signals = false, Waits = false;
  for (StringRef Line : split(Text, '\n')) {
    StringRef Mnemonic = getToken(Line, " \t\r;/").first;
    // A comment may begin with anything.
    if (!Line.ltrim().starts_with(Mnemonic))
      continue;
    Signals |=
        Mnemonic == "s_barrier" || Mnemonic.starts_with("s_barrier_signal");
    Waits |= Mnemonic == "s_barrier" || Mnemonic == "s_barrier_wait";
  }
  if (Signals)
    return Waits ? BarrierPart::Whole : BarrierPart::Signal;
  return Waits ? BarrierPart::Wait : BarrierPart::None;
}

static BarrierPart partOf(const Instruction &Inst) {
  if (const auto *Call = dyn_cast<CallInst>(&Inst); Call && Call->isInlineAsm())
    return partOfAssembly(
        cast<InlineAsm>(Call->getCalledOperand())->getAsmString());
  const auto *Call = dyn_cast<IntrinsicInst>(&Inst);
  StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
  if (!Name.consume_front("llvm.amdgcn.s."))
    return BarrierPart::None;
  return StringSwitch<BarrierPart>(Name)
      .Case("barrier", BarrierPart::Whole)
      .Case("cluster.barrier", BarrierPart::Whole)
      .StartsWith("barrier.signal", BarrierPart::Signal)
      .Case("barrier.wait", BarrierPart::Wait)
      .Default(BarrierPart::None);
}

BarrierAnalysis::Result BarrierAnalysis::run(Function &F,
                                             FunctionAnalysisManager &) {
  Result Sites;
  BarrierPart Previous = BarrierPart::None;
  for (Instruction &Inst : instructions(F)) {
    if (isHint(Inst))
      continue;
    BarrierPart Part = partOf(Inst);
    if (Part == BarrierPart::Whole)
      Sites.push_back({&Inst, point_name::Barrier, false});
    else if (Part == BarrierPart::Signal)
      Sites.push_back({&Inst, point_name::BarrierSignal, true});
    else if (Part == BarrierPart::Wait && Previous == BarrierPart::Signal)
      Sites.back() = {&Inst, point_name::Barrier, false};
    else if (Part == BarrierPart::Wait)
      Sites.push_back({&Inst, point_name::BarrierWait, false});
    Previous = Part;
  }
  return Sites;
}
