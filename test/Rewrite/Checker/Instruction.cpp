//===- Instruction.cpp - What one encoding does ---------------------------===//

#include "Instruction.h"
#include "sqtt/Decoder/Code.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

const RegisterSet checker::Sgprs = registerRange(0, reg::Null),
                  checker::Vgprs = registerRange(reg::FirstVgpr, 256),
                  checker::Agprs = registerRange(reg::FirstAgpr, 256),
                  checker::VectorRegisters = Vgprs | Agprs,
                  checker::Vcc = registerRange(reg::Vcc, 2),
                  checker::Exec = registerRange(reg::Exec, 2);

RegisterSet checker::registersOf(const AsmOperand &Operand) {
  return Operand.isRegister() ? registerRange(Operand.Register, Operand.Count)
                              : RegisterSet();
}

std::string checker::nameOfFirst(const RegisterSet &Registers) {
  unsigned First = 0;
  while (!Registers[First])
    ++First;
  if (First == reg::Scc)
    return "scc";
  if (First >= reg::FirstAgpr)
    return "a" + utostr(First - reg::FirstAgpr);
  if (First >= reg::FirstVgpr)
    return "v" + utostr(First - reg::FirstVgpr);
  if (reg::isLaneMask(First))
    return std::string(Vcc[First] ? "vcc" : "exec") +
           (First % 2 ? "_hi" : "_lo");
  if (First == reg::M0)
    return "m0";
  return First >= reg::FirstTtmp ? "ttmp" + utostr(First - reg::FirstTtmp)
                                 : "s" + utostr(First);
}

uint16_t Instruction::immediate() const {
  return support::endian::read16le(Bytes.data());
}

static ExecutionUnit unitOf(const AsmOperation &Op) {
  if (Op.startsWith({"s_load", "s_store", "s_buffer", "s_scratch", "s_atomic",
                     "s_mem", "s_dcache", "s_atc", "s_prefetch"}))
    return ExecutionUnit::ScalarMemory;
  if (Op.startsWith({"s_"}))
    return ExecutionUnit::Scalar;
  if (Op.startsWith({"v_"}))
    return ExecutionUnit::Vector;
  return Op.startsWith({"ds_", "lds_"}) ? ExecutionUnit::Lds
                                        : ExecutionUnit::VectorMemory;
}

static ControlTransfer transferOf(const AsmOperation &Op) {
  if (Op.startsWith({"s_branch"}))
    return ControlTransfer::Jump;
  if (Op.startsWith({"s_cbranch"}))
    return ControlTransfer::ConditionalJump;
  if (Op.startsWith({"s_call", "s_swappc"}))
    return ControlTransfer::Call;
  if (Op.startsWith({"s_setpc"}))
    return ControlTransfer::SetPc;
  return Op.startsWith({"s_endpgm", "s_code_end", "s_rfe"})
             ? ControlTransfer::End
             : ControlTransfer::None;
}

namespace {
/// What an operation does with its first operands. It only reads the others.
struct Results {
  unsigned Count = 0;
  bool AreRead = false, ArePartial = false;
};
} // namespace

static Results scalarResults(const AsmOperation &Op) {
  if (Op.Operands.empty() || Op.Operands[0].Kind == AsmOperand::Integer ||
      Op.startsWith({"s_cmp", "s_bitcmp", "s_set", "s_cbranch", "s_wait",
                     "s_barrier", "s_sleep", "s_rfe", "s_alloc"}))
    return {};
  return {1, Op.startsWith({"s_addk", "s_mulk", "s_bitset", "s_fmac"}),
          Op.startsWith({"s_cmov", "s_movreld", "s_movrelsd"})};
}

static Results memoryResults(const AsmOperation &Op) {
  if (Op.Operands.empty() || Op.contains({"_lds_"}) || Op.modifier("lds"))
    return {};
  if (Op.contains({"atomic"})) {
    bool Returns = Op.modifier("glc") || Op.modifier("sc0") ||
                   Op.modifier("th").value_or("").contains("RETURN");
    // Only these have an operand of their own for the old value.
    bool IsSeparate = Op.startsWith({"flat_", "global_"});
    return {Returns, !IsSeparate, !IsSeparate};
  }
  bool Loads = Op.contains({"load", "read", "_rtn", "permute", "swizzle",
                            "append", "consume", "s_mem"}) ||
               (Op.startsWith({"image_"}) && !Op.contains({"store"}));
  return {Loads, false, Op.contains({"d16"}) || Op.modifier("tfe")};
}

/// The first type in a mnemonic is that of the result.
static bool hasNarrowResult(const AsmOperation &Op, const Gpu &Chip) {
  if (Op.Operands.empty() || Op.Operands[0].Kind != AsmOperand::Vector)
    return false;
  if (Op.modifier("dst_sel").value_or("DWORD") != "DWORD" ||
      Op.contains({"mixlo", "mixhi"}))
    return true;
  // On gfx9, whatever has a 32-bit encoding clears the rest of the register.
  if (Chip.Gen == Generation::Gfx9 && Op.contains({"_e32", "_e64"}))
    return false;
  for (StringRef Word : split(Op.Mnemonic, '_')) {
    StringRef Digits = Word.ltrim("bfipu");
    if (unsigned Bits = 0; Digits != Word && to_integer(Digits, Bits, 10))
      return Bits < (Op.contains({"_pk"}) ? 16 : 32);
  }
  return false;
}

static Results vectorResults(const AsmOperation &Op, const Gpu &Chip) {
  if (Op.Operands.empty() ||
      (Op.startsWith({"v_cmpx"}) && Chip.Gen != Generation::Gfx9))
    return {};
  bool Swaps = Op.contains({"swap"});
  bool HasCarry = Op.contains({"_co_", "div_scale", "mad_u64", "mad_i64"});
  bool Accumulates =
      Op.contains({"mac_", "dot2c", "dot4c", "dot8c", "dot2acc", "pkaccum"});
  bool SkipsLanes = Op.contains({"writelane", "permlane", "movreld", "relsd"});
  if (Op.contains({"_dpp"}))
    SkipsLanes = Op.modifier("row_mask") != "0xf" ||
                 Op.modifier("bank_mask") != "0xf" ||
                 !Op.modifier("bound_ctrl");
  return {Swaps || HasCarry ? 2U : 1U, Swaps || Accumulates,
          SkipsLanes || hasNarrowResult(Op, Chip)};
}

static bool writesScc(const AsmOperation &Op, bool HasResult) {
  if (Op.startsWith({"s_cmp", "s_bitcmp", "s_barrier_signal_isfirst"}))
    return true;
  return HasResult && !Op.contains({"_f16", "_f32", "_nc_"}) &&
         !Op.startsWith({"s_mov", "s_cmov", "s_cselect", "s_mul", "s_bfm",
                         "s_ff", "s_flbit", "s_ctz", "s_cl", "s_brev", "s_sext",
                         "s_pack", "s_bit", "s_get", "s_swappc", "s_call",
                         "s_sendmsg"});
}

static bool readsM0(const AsmOperation &Op) {
  return Op.contains({"_block"}) || Op.Mnemonic == "s_ttracedata" ||
         Op.modifier("lds") || Op.modifier("gds") ||
         (Op.startsWith({"s_sendmsg"}) && !Op.contains({"_rtn"}) &&
          !Op.modifier("sendmsg").value_or("").contains("DEALLOC")) ||
         Op.contains({"movrel", "swaprel", "lds_", "addtid", "ds_gws",
                      "ds_append", "ds_consume", "ds_param", "ds_direct",
                      "gpr_idx_idx", "gpr_idx_mode"});
}

static void addImpliedRegisters(Instruction &Inst, const AsmOperation &Op,
                                bool HasResult, unsigned WaveSize) {
  auto Overwrite = [&](const RegisterSet &Registers) {
    Inst.Writes |= Registers;
    Inst.Overwrites |= Registers;
  };
  RegisterSet WaveVcc = registerRange(reg::Vcc, WaveSize / 32);
  if (Op.contains({"div_fmas", "dual_cndmask"}))
    Inst.LaneMask |= WaveVcc;
  else if (Inst.isVectorAlu() &&
           Op.contains({"cndmask", "_co_ci_", "addc_", "subb"}))
    Inst.LaneMask |= registersOf(Op.Operands.back());
  Inst.Reads |= Inst.LaneMask;
  if (Op.contains({"cbranch_vcc"}) || StringRef(Inst.Text).contains("src_vccz"))
    Inst.Reads |= WaveVcc;
  if (Op.contains({"v_cmpx", "saveexec", "wrexec"}))
    Overwrite(Exec);
  if (readsM0(Op))
    Inst.Reads.set(reg::M0);
  if (Op.startsWith({"s_set_gpr_idx_on"}))
    Overwrite(registerRange(reg::M0, 1));
  Inst.HasRelativeSource = Op.contains({"movrels", "swaprel"});
  if (!Inst.isScalarAlu())
    return;
  if (Op.contains(
          {"cselect", "cmov", "s_addc", "s_subb", "_co_ci_", "cbranch_scc"}))
    Inst.Reads.set(reg::Scc);
  if (writesScc(Op, HasResult))
    Overwrite(registerRange(reg::Scc, 1));
}

static void addRegisters(Instruction &Inst, const AsmOperation &Op,
                         const Gpu &Chip, unsigned WaveSize) {
  Results Written = Inst.isScalarAlu()   ? scalarResults(Op)
                    : Inst.isVectorAlu() ? vectorResults(Op, Chip)
                                         : memoryResults(Op);
  for (auto [Index, Operand] : enumerate(Op.Operands)) {
    RegisterSet Registers = registersOf(Operand);
    if (Index >= Written.Count || Written.AreRead)
      Inst.Reads |= Registers;
    if (Index >= Written.Count)
      continue;
    Inst.Writes |= Registers;
    Inst.WritesUnnumbered |= Operand.Kind == AsmOperand::Unknown;
    if (!Written.ArePartial)
      Inst.Overwrites |= Registers;
  }
  addImpliedRegisters(Inst, Op, Written.Count, WaveSize);
}

static void describe(Instruction &Inst, const Gpu &Chip, unsigned WaveSize) {
  SmallVector<AsmOperation, 1> Operations = AsmOperation::parse(Inst.Text);
  const AsmOperation &Op = Inst.Op = Operations.front();
  Inst.Unit = unitOf(Op);
  Inst.Transfer = transferOf(Op);
  if (Op.startsWith({"s_branch", "s_cbranch", "s_call"}))
    Inst.Displacement = int64_t(static_cast<int16_t>(Inst.immediate())) * 4;
  for (const AsmOperation &Operation : Operations)
    addRegisters(Inst, Operation, Chip, WaveSize);
  Inst.Counters = CounterEffect::of(Chip.traceFormat(), Op);
  if (!Inst.isVectorAlu())
    return;
  bool IsMatrix = Op.startsWith({"v_mfma", "v_smfmac", "v_wmma", "v_swmmac"});
  if (IsMatrix)
    Inst.Matrix = MatrixInstruction::parse(Op, Chip);
  Inst.IsDpp = Op.contains({"_dpp"});
  Inst.ReadsInactiveLanes =
      IsMatrix || Op.contains({"readlane", "permlane"}) || Op.modifier("fi");
  Inst.IsTranscendental = Op.startsWith(
      {"v_exp_", "v_log_", "v_rcp_", "v_rsq_", "v_sqrt_", "v_sin_", "v_cos_"});
  Inst.HasNarrowResult = hasNarrowResult(Op, Chip);
}

InstructionCache::InstructionCache(const Gpu &Chip) : Chip(Chip) {}

const Instruction &InstructionCache::decode(StringRef Code, unsigned WaveSize) {
  std::optional<CodeInfo> Info =
      classifyEncoding(Chip.traceFormat(), {Code.bytes_begin(), Code.size()});
  Code = Code.take_front(Info && Info->Size ? Info->Size : 4);
  bool IsWave64 = WaveSize == 64;
  auto [Entry, IsNew] = Known[IsWave64].try_emplace(Code);
  Instruction &Inst = Entry->second;
  if (!IsNew)
    return Inst;
  std::optional<Disassembler> &Printer = Disassemblers[IsWave64];
  if (!Printer)
    Printer.emplace(
        Chip, WaveSize == Chip.defaultWaveSize() ? "" : "+wavefrontsize64");
  Inst.Text = Printer->text(arrayRefFromStringRef(Code)).value_or("");
  Inst.Bytes = Entry->first().take_front(Inst.isValid() ? Code.size() : 4);
  if (Inst.isValid())
    describe(Inst, Chip, WaveSize);
  return Inst;
}
