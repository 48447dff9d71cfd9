//===- Barriers.cpp - Work-group barriers and their points ----------------===//

#include "sqtt/Analysis/Barriers.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace sqtt;

AnalysisKey BarrierAnalysis::Key;

namespace {
enum class BarrierPart : uint8_t { None, Whole, Signal, Wait };
} // namespace

static BarrierPart partOf(const Instruction &Inst) {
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
