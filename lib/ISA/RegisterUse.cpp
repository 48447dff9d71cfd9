//===- RegisterUse.cpp - What an instruction reads and writes -------------===//

#include "sqtt/ISA/RegisterUse.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

RegisterSet sqtt::registerRange(unsigned First, unsigned Count) {
  RegisterSet Registers;
  for (unsigned Register = First; Register < First + Count; ++Register)
    Registers.set(Register);
  return Registers;
}

RegisterSet sqtt::numberedRegisters() {
  RegisterSet Registers;
  for (unsigned Register = 0; Register < reg::Count; ++Register)
    Registers[Register] = reg::isNumbered(Register);
  return Registers;
}

/// How many of the first operands are results.
static unsigned resultCount(const AsmOperation &Op) {
  if (Op.startsWith({"s_cmp", "s_bitcmp", "s_branch", "s_cbranch", "s_set",
                     "s_wait", "s_barrier"}))
    return 0;
  // From gfx10 on, its only result is EXEC, which is not written out.
  if (Op.startsWith({"v_cmpx"}))
    return Op.Operands.size() > 2;
  if (Op.startsWith({"v_"}))
    return 1 + Op.contains({"_co_", "mad_u64", "mad_i64", "div_scale", "swap"});
  if (Op.contains({"load", "read", "permute", "swizzle"}))
    return !Op.contains({"lds"}) && !Op.modifier("lds");
  return Op.startsWith({"s_"}) && !Op.contains({"store", "atomic"});
}

/// Whether the result depends on what its register held before.
static bool readsResult(const AsmOperation &Op) {
  return Op.contains({"mac", "writelane", "cmov", "addk", "mulk", "bitset",
                      "dpp", "sdwa", "swap", "permlane", "dot", "d16", "mixlo",
                      "mixhi"}) ||
         Op.Operands[0].IsLowHalf || Op.Operands[0].IsHighHalf ||
         Op.modifier("op_sel") || Op.modifier("op_sel_hi");
}

static void addScalarFlags(const AsmOperation &Op, RegisterUse &Use) {
  if (Op.startsWith(
          {"s_cselect", "s_cmov", "s_addc", "s_subb", "s_cbranch_scc"}) ||
      Op.contains({"_co_ci_"}))
    Use.Reads.set(reg::Scc);
  bool IsArithmetic =
      Op.startsWith({"s_add", "s_sub", "s_min", "s_max", "s_and", "s_or",
                     "s_xor", "s_nand", "s_nor", "s_xnor", "s_not", "s_lsh",
                     "s_ashr", "s_bfe", "s_abs", "s_bcnt", "s_wqm",
                     "s_quadmask"}) &&
      !Op.contains({"_f16", "_f32", "_nc_"});
  if (IsArithmetic || Op.startsWith({"s_cmp", "s_bitcmp"}))
    Use.Writes.set(reg::Scc);
  if (Op.contains({"exec"}))
    Use.Reads |= registerRange(reg::Exec, 2);
  if (Op.contains({"saveexec", "wrexec"}))
    Use.Writes |= registerRange(reg::Exec, 2);
}

static void addImpliedRegisters(const AsmOperation &Op, RegisterUse &Use) {
  if (Op.startsWith({"s_"}))
    addScalarFlags(Op, Use);
  else if (!Op.contains({"readlane", "writelane"}))
    Use.Reads |= registerRange(reg::Exec, 2);
  if (Op.startsWith({"v_cmpx"}))
    Use.Writes |= registerRange(reg::Exec, 2);
  if (Op.contains({"cbranch_vcc", "div_fmas", "dual_cndmask"}))
    Use.Reads |= registerRange(reg::Vcc, 2);
  if (Op.contains({"ttracedata", "sendmsg", "movrel", "addtid", "gws", "append",
                   "consume", "lds", "_block"}) ||
      Op.modifier("lds") || Op.modifier("gds"))
    Use.Reads[reg::M0] = Op.Mnemonic != "s_ttracedata_imm";
  // Which registers these touch is known only as they run.
  if (Op.contains({"movrel", "gpr_idx"})) {
    Use.Reads |= numberedRegisters();
    Use.WritesUnknown = true;
  }
  Use.WritesUnknown |= Op.startsWith({"s_set"});
}

void RegisterUse::add(const AsmOperation &Op) {
  unsigned Results = resultCount(Op);
  WritesUnknown |= Results > Op.Operands.size();
  for (auto [Index, Operand] : enumerate(Op.Operands)) {
    bool IsResult = Index < Results;
    if (!Operand.isRegister()) {
      WritesUnknown |= IsResult && Operand.Register != reg::Null;
      continue;
    }
    RegisterSet Named = registerRange(Operand.Register, Operand.Count);
    if (IsResult)
      Writes |= Named;
    if (!IsResult || readsResult(Op))
      Reads |= Named;
  }
  addImpliedRegisters(Op, *this);
}
