//===- PlantedCode.cpp - What is planted, and where -----------------------===//

#include "Checks.h"
#include "llvm/ADT/DenseMap.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

ArrayRef<Node> checker::plantedBefore(const Program &Code, const Node &Copy) {
  const Node *First = &Copy;
  while (First != Code.Nodes.data() && First[-1].isPlanted() &&
         First[-1].Origin == Copy.Origin)
    --First;
  return {First, &Copy};
}

bool checker::hasAddressRecord(ArrayRef<Node> Planted) {
  return any_of(Planted,
                [](const Node &Step) { return Step.Inst->isVectorAlu(); });
}

/// Returns why \p Inst may be planted nowhere, or "".
static StringRef objectionTo(const Instruction &Inst) {
  static const RegisterSet Reserved =
      Exec | registerRange(reg::FirstTtmp, reg::Null - reg::FirstTtmp);
  const AsmOperation &Op = Inst.Op;
  if (!Inst.Counters.Raises.empty() || !Inst.Counters.Waits.empty())
    return "planted code changes a wait counter, or waits for one";
  if (Inst.WritesUnnumbered || overlap(Inst.Writes, Reserved))
    return "planted code writes EXEC or another special register";
  bool OnlyComputes = (Inst.isScalarAlu() || Inst.isVectorAlu()) &&
                      Inst.Writes.any() && !Inst.Matrix &&
                      Inst.Transfer == ControlTransfer::None &&
                      !Op.contains({"movrel", "s_set", "s_barrier"});
  if (OnlyComputes || Inst.isAluWait() ||
      Op.startsWith(
          {"s_nop", "v_nop", "s_ttracedata", "s_branch", "s_cbranch"}))
    return "";
  return "planted code may not have this kind of instruction";
}

void checker::checkPlantedCode(const Rewrite &Pair, Faults &Found) {
  DenseMap<const Instruction *, StringRef> Objections;
  for (const Node &Step : Pair.Rewritten.Nodes) {
    if (!Step.isPlanted() || !Step.Inst->isValid())
      continue;
    auto [Objection, IsNew] = Objections.try_emplace(Step.Inst);
    if (IsNew)
      Objection->second = objectionTo(*Step.Inst);
    if (!Objection->second.empty())
      Found.add(Step, Objection->second);
    if (Step.Modes && Step.Inst->usesLanes())
      Found.add(Step, Step.Modes & SkipsVectors ? "VSKIP may be set"
                      : Step.Modes & HasNoVgprs
                          ? "the wave may have given up its VGPRs"
                          : "VGPRs may be indexed");
  }
}

void checker::checkClauses(const Rewrite &Pair, Faults &Found) {
  const Program &Code = Pair.Rewritten;
  DenseSet<const Node *> Targets;
  for (const Node &Step : Pair.Original.Nodes)
    if (const Node *Target = Pair.Original.target(Step))
      Targets.insert(Target);
  const Node *Previous = nullptr;
  for (const Node &Step : Code.Nodes) {
    if (Step.Source != Provenance::Copied)
      continue;
    if (Step.Inst->Op.Mnemonic == "s_clause") {
      const Node *Member = &Step;
      for (unsigned Left = (Step.Inst->immediate() & 63) + 1; Left && Member;
           --Left)
        if (Member = Code.next(*Member); Member && Member->isPlanted())
          Found.add(Step, "planted code stands inside the clause");
    }
    // On gfx9 a run is a clause by itself. It ends at the target of a branch.
    if (Code.Chip.Gen == Generation::Gfx9 && Previous &&
        Previous->Inst->Unit == ExecutionUnit::VectorMemory &&
        Step.Inst->Unit == ExecutionUnit::VectorMemory &&
        hasAddressRecord(plantedBefore(Code, Step)) &&
        !Targets.contains(Pair.Original.at(Step.Origin)))
      Found.add(Step, "a record splits a run of vector memory instructions");
    Previous = &Step;
  }
}
