//===- Sites.cpp - Count the accesses and their records -------------------===//

#include "Checks.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

static bool isSite(const Instruction &Inst) {
  const AsmOperation &Op = Inst.Op;
  if (Inst.Unit == ExecutionUnit::Lds)
    return !Op.contains(
        {"swizzle", "ds_nop", "ds_gws", "ds_append", "ds_consume"});
  return Inst.Unit == ExecutionUnit::VectorMemory &&
         Op.startsWith({"global_", "flat_", "buffer_", "tbuffer_"}) &&
         Op.contains({"load", "store", "atomic"});
}

/// The VGPRs that hold the address of a site. There may be none.
static RegisterSet addressRegisters(const Instruction &Site) {
  const AsmOperation &Op = Site.Op;
  bool HasDataFirst = Op.contains({"buffer_"})
                          ? !Op.modifier("lds")
                          : overlap(Site.Writes, VectorRegisters);
  if (Op.contains({"addtid"}) || Op.Operands.size() <= HasDataFirst)
    return {};
  return registersOf(Op.Operands[HasDataFirst]) & Vgprs;
}

SiteCounts checker::countSites(const Rewrite &Pair) {
  DenseSet<uint64_t> Reachable, Recorded;
  for (const Block &Current : Pair.Original.Blocks)
    for (const Node &Step : Current.Nodes)
      if (isSite(*Step.Inst))
        Reachable.insert(Step.Address);

  // Only other accesses may stand between a record and its site.
  RegisterSet ReadByPlanted;
  bool HasSent = false;
  for (const Node &Step : Pair.Rewritten.Nodes) {
    const Instruction &Inst = *Step.Inst;
    if (Step.isPlanted()) {
      ReadByPlanted |= Inst.Reads;
      HasSent |= Inst.Op.Mnemonic == "s_ttracedata";
      continue;
    }
    if (HasSent && Reachable.contains(Step.Origin) &&
        (addressRegisters(Inst) & ~ReadByPlanted).none())
      Recorded.insert(Step.Origin);
    if (Inst.Unit != ExecutionUnit::VectorMemory &&
        Inst.Unit != ExecutionUnit::Lds && Inst.Op.Mnemonic != "s_clause") {
      ReadByPlanted.reset();
      HasSent = false;
    }
  }
  return {Reachable.size(), Recorded.size()};
}
