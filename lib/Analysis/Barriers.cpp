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
enum class BarrierKind : uint8_t { None, Whole, Signal, Wait };
} // namespace

/// Composable Kernel, among others, writes its barriers as inline assembly.
static BarrierKind classifyAssembly(StringRef Text) {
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
    return Waits ? BarrierKind::Whole : BarrierKind::Signal;
  return Waits ? BarrierKind::Wait : BarrierKind::None;
}

static BarrierKind classifyBarrier(const Instruction &Inst) {
  if (const auto *Call = dyn_cast<CallInst>(&Inst); Call && Call->isInlineAsm())
    return classifyAssembly(
        cast<InlineAsm>(Call->getCalledOperand())->getAsmString());
  const auto *Call = dyn_cast<IntrinsicInst>(&Inst);
  StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
  if (!Name.consume_front("llvm.amdgcn.s."))
    return BarrierKind::None;
  return StringSwitch<BarrierKind>(Name)
      .Case("barrier", BarrierKind::Whole)
      .Case("cluster.barrier", BarrierKind::Whole)
      .StartsWith("barrier.signal", BarrierKind::Signal)
      .Case("barrier.wait", BarrierKind::Wait)
      .Default(BarrierKind::None);
}

BarrierAnalysis::Result BarrierAnalysis::run(Function &F,
                                             FunctionAnalysisManager &) {
  Result Sites;
  BarrierKind Previous = BarrierKind::None;
  for (Instruction &Inst : instructions(F)) {
    if (isHint(Inst))
      continue;
    BarrierKind Kind = classifyBarrier(Inst);
    if (Kind == BarrierKind::Whole)
      Sites.push_back({&Inst, point_name::Barrier, false});
    else if (Kind == BarrierKind::Signal)
      Sites.push_back({&Inst, point_name::BarrierSignal, true});
    else if (Kind == BarrierKind::Wait && Previous == BarrierKind::Signal)
      Sites.back() = {&Inst, point_name::Barrier, false};
    else if (Kind == BarrierKind::Wait)
      Sites.push_back({&Inst, point_name::BarrierWait, false});
    Previous = Kind;
  }
  return Sites;
}
