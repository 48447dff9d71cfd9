//===- Effects.cpp - What an instruction may do to registers --------------===//

#include "Rewrite/Effects.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

const RegisterSet &rewrite::vectorRegisters() {
  static const RegisterSet All =
      registerRange(reg::FirstVgpr, reg::Scc - reg::FirstVgpr);
  return All;
}

RegisterSet rewrite::registersOf(const AsmOperand &Operand) {
  return Operand.isRegister() ? registerRange(Operand.Register, Operand.Count)
                              : RegisterSet();
}

bool Effects::returnsData() const {
  const AsmOperation &Op = operation();
  if (Op.contains({"_atomic_"}))
    return Op.modifier("glc") || Op.modifier("sc0") ||
           Op.modifier("th").value_or("").contains("_RETURN");
  return !Op.modifier("lds") && !Op.contains({"_lds"}) &&
         Op.contains({"load", "read", "_rtn", "permute", "swizzle", "append",
                      "consume", "ordered", "image_"});
}

/// Whether \p Op is known to write all of its first operand, and not to read
/// it.
static bool replacesFirstOperand(const Effects &Inst, const AsmOperation &Op) {
  if (Op.startsWith({"s_"}))
    return Op.startsWith({"s_mov_b",   "s_movk", "s_add_",        "s_addc",
                          "s_sub_",    "s_subb", "s_mul_",        "s_and",
                          "s_or",      "s_xor",  "s_nand",        "s_nor",
                          "s_xnor",    "s_not",  "s_lsh",         "s_ashr",
                          "s_bfe",     "s_bfm",  "s_min",         "s_max",
                          "s_cselect", "s_load", "s_buffer_load", "s_getreg",
                          "s_getpc",   "s_ff",   "s_sext",        "s_abs",
                          "s_bcnt",    "s_pack"}) &&
           !Op.contains({"16"});
  if (isMemory(Inst.Kind))
    return Inst.returnsData() && Op.contains({"load", "read"}) &&
           !Op.contains({"d16", "image_", "_block"}) && !Op.modifier("tfe");
  if (Inst.Kind == InstKind::Matrix)
    return Op.startsWith({"v_mfma"});
  if (Op.startsWith({"v_cmp_"}))
    return true;
  // A result of under 32 bits may keep the rest of its register.
  return Op.startsWith({"v_"}) && !Op.startsWith({"v_cmpx"}) &&
         !Op.contains({"16", "8", "fp4", "fp6", "bf6"}) &&
         all_of(Op.Modifiers, [](const AsmModifier &Modifier) {
           return is_contained({"clamp", "mul", "div", "neg_lo", "neg_hi"},
                               Modifier.Name);
         });
}

Effects::Effects(TraceFormat Format, std::string Line, InstClass KnownClass)
    : ParsedInstruction(Format, Line, KnownClass), Text(std::move(Line)) {
  const AsmOperation &First = operation();
  MayRead = Registers.Reads;
  // FreeRegisters works out what an index can reach.
  if (First.contains({"gpr_idx", "movrel"}))
    MayRead &= ~numberedRegisters();
  if (StringRef(Text).contains("src_vccz"))
    MayRead |= registerRange(reg::Vcc, 2);
  for (const AsmOperation &Op : Operations)
    for (auto [Index, Operand] : enumerate(Op.Operands))
      (!Index && replacesFirstOperand(*this, Op) ? Replaces : MayRead) |=
          registersOf(Operand);
  Named = MayRead | Replaces | Registers.Writes;
  Named[reg::M0] = Named[reg::M0] || First.contains({"gpr_idx"});
  Replaces[reg::Scc] = Registers.Writes[reg::Scc];

  // A scalar store and GDS read their data late.
  if (First.modifier("gds"))
    InFlight = Named & vectorRegisters();
  else if (!First.Operands.empty() &&
           (Class == InstClass::ScalarMemory ||
            First.startsWith({"s_sendmsg_rtn", "s_get_barrier_state"}) ||
            (isMemory(Kind) && returnsData())))
    InFlight = registersOf(First.Operands.front());
  InFlight[reg::Scc] = First.contains({"isfirst", "barrier_leave"});
  if (InFlight.any() && Counters.Raises.empty()) {
    Counters.Raises = {WaitCounter::Scalar};
    Counters.IsUnordered = true;
  }
}
