//===- RegisterUse.cpp - What an instruction reads and writes -------------===//

#include "ISA/RegisterUse.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

using Set = RegisterUse::Set;
using Words = std::initializer_list<StringRef>;

static bool startsWithAny(StringRef Text, Words Starts) {
  return any_of(Starts, [&](StringRef Own) { return Text.starts_with(Own); });
}

static bool containsAny(StringRef Text, Words Parts) {
  return any_of(Parts, [&](StringRef Own) { return Text.contains(Own); });
}

static Set range(unsigned First, unsigned Last) {
  Set Registers;
  while (First <= Last)
    Registers.set(First++);
  return Registers;
}

static Set vcc() { return range(RegisterUse::VccLow, RegisterUse::VccHigh); }
static Set exec() { return range(RegisterUse::ExecLow, RegisterUse::ExecHigh); }

/// The registers that one word names, such as `s[4:7]` or `vcc_lo`.
static Set registersOf(StringRef Word) {
  constexpr std::pair<StringRef, unsigned> Singles[] = {
      {"src_scc", RegisterUse::Scc},     {"m0", RegisterUse::M0},
      {"vcc_lo", RegisterUse::VccLow},   {"vcc_hi", RegisterUse::VccHigh},
      {"exec_lo", RegisterUse::ExecLow}, {"exec_hi", RegisterUse::ExecHigh}};
  constexpr std::tuple<StringRef, unsigned, unsigned> Files[] = {
      {"s", RegisterUse::Sgpr, RegisterUse::Vgpr},
      {"v", RegisterUse::Vgpr, RegisterUse::Agpr},
      {"a", RegisterUse::Agpr, RegisterUse::Scc}};
  if (Word == "vcc" || Word == "exec")
    return Word == "vcc" ? vcc() : exec();
  for (auto [Name, Number] : Singles)
    if (Word == Name)
      return range(Number, Number);
  for (auto [Letter, Begin, End] : Files)
    if (Word.consume_front(Letter)) {
      auto [Low, High] = Word.trim("[]").split(':');
      unsigned First = 0, Last = 0;
      if (!to_integer(Low, First, 10) ||
          !to_integer(High.empty() ? Low : High, Last, 10) || First > Last ||
          Last >= End - Begin)
        break;
      return range(Begin + First, Begin + Last);
    }
  return {};
}

/// How many of the first operands are results.
static unsigned resultCount(StringRef Opcode, StringRef Operands) {
  if (startsWithAny(Opcode, {"s_cmp", "s_bitcmp", "s_branch", "s_cbranch",
                             "s_set", "s_wait", "s_barrier"}))
    return 0;
  // From gfx10 on it has no result but EXEC.
  if (Opcode.starts_with("v_cmpx"))
    return Operands.count(',') >= 2;
  if (Opcode.starts_with("v_"))
    return 1 + containsAny(Opcode,
                           {"_co_", "mad_u64", "mad_i64", "div_scale", "swap"});
  if (containsAny(Opcode, {"load", "read", "permute", "swizzle"}))
    return !Opcode.contains("lds") && !Operands.contains(" lds");
  return Opcode.starts_with("s_") && !containsAny(Opcode, {"store", "atomic"});
}

static bool readsItsResult(StringRef Opcode, StringRef Operands) {
  return containsAny(Opcode, {"mac", "writelane", "cmov", "addk", "mulk",
                              "bitset", "dpp", "sdwa", "swap", "permlane",
                              "dot", "d16", "mixlo", "mixhi"}) ||
         containsAny(Operands.split(',').first, {".l", ".h"}) ||
         Operands.contains("op_sel");
}

static void addScalarFlags(StringRef Opcode, RegisterUse &Use) {
  if (startsWithAny(Opcode, {"s_cselect", "s_cmov", "s_addc", "s_subb",
                             "s_cbranch_scc"}) ||
      Opcode.contains("_co_ci_"))
    Use.Reads.set(RegisterUse::Scc);
  bool IsArithmetic =
      startsWithAny(Opcode, {"s_add", "s_sub", "s_min", "s_max", "s_and",
                             "s_or", "s_xor", "s_nand", "s_nor", "s_xnor",
                             "s_not", "s_lsh", "s_ashr", "s_bfe", "s_abs",
                             "s_bcnt", "s_wqm", "s_quadmask"}) &&
      !containsAny(Opcode, {"_f16", "_f32", "_nc_"});
  if (IsArithmetic || startsWithAny(Opcode, {"s_cmp", "s_bitcmp"}))
    Use.Writes.set(RegisterUse::Scc);
  if (Opcode.contains("exec"))
    Use.Reads |= exec();
  if (containsAny(Opcode, {"saveexec", "wrexec"}))
    Use.Writes |= exec();
}

static void addOperation(StringRef Text, RegisterUse &Use) {
  auto [Opcode, Operands] = Text.trim().split(' ');
  unsigned Results = resultCount(Opcode, Operands);
  for (StringRef Operand : split(Operands, ',')) {
    Set Named;
    SmallVector<StringRef, 4> Parts;
    SplitString(Operand, Parts, " -|().");
    for (StringRef Word : Parts)
      Named |= registersOf(Word);
    if (!Results || readsItsResult(Opcode, Operands))
      Use.Reads |= Named;
    if (Results) {
      Use.Writes |= Named;
      Use.WritesMore |= Named.none() && Operand.trim() != "null";
      --Results;
    }
  }
  if (Opcode.starts_with("s_"))
    addScalarFlags(Opcode, Use);
  else if (!containsAny(Opcode, {"readlane", "writelane"}))
    Use.Reads |= exec();
  if (Opcode.starts_with("v_cmpx"))
    Use.Writes |= exec();
  if (containsAny(Opcode, {"cbranch_vcc", "div_fmas", "dual_cndmask"}))
    Use.Reads |= vcc();
  if (containsAny(Opcode, {"ttracedata", "sendmsg", "movrel", "addtid", "gws",
                           "append", "consume", "lds"}) ||
      containsAny(Operands, {" lds", " gds"}))
    Use.Reads[RegisterUse::M0] = Opcode != "s_ttracedata_imm";
  // Which registers these touch is known only as they run.
  if (containsAny(Opcode, {"movrel", "gpr_idx"})) {
    Use.Reads |= range(0, RegisterUse::Scc - 1);
    Use.WritesMore = true;
  }
  Use.WritesMore |= Opcode.starts_with("s_set");
}

std::optional<unsigned> RegisterUse::firstOf(StringRef Operand) {
  Set Named = registersOf(Operand);
  if (Named.none())
    return std::nullopt;
  unsigned First = 0;
  while (!Named[First])
    ++First;
  return First;
}

RegisterUse RegisterUse::of(StringRef Text) {
  RegisterUse Use;
  for (StringRef Operation : split(Text, "::"))
    addOperation(Operation, Use);
  return Use;
}
