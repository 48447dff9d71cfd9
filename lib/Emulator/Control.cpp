//===- Control.cpp - Branches, waits, barriers and hardware registers -----===//

#include "Emulator/Wave.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

/// These change only how fast a wave runs.
constexpr StringLiteral Hints[] = {"s_clause",
                                   "s_delay_alu",
                                   "s_setprio",
                                   "s_sleep",
                                   "s_wakeup",
                                   "s_icache_inv",
                                   "s_dcache_inv",
                                   "s_dcache_wb",
                                   "s_set_inst_prefetch_distance",
                                   "s_prefetch_data",
                                   "s_prefetch_inst",
                                   "s_waitcnt_expcnt",
                                   "s_wait_expcnt",
                                   "s_wait_samplecnt",
                                   "s_wait_bvhcnt",
                                   "v_nop"};

enum : uint8_t { ModeRegister = 1 };

static Action
waitFor(const SmallVector<std::pair<Queue, unsigned>, 4> &Limits) {
  return [Limits](Wave &W) {
    for (auto [In, Left] : Limits)
      W.Did.NotBefore = std::max(W.Did.NotBefore, W.Waits.wait(In, Left));
  };
}

static Action bindWait(Statement &Own) {
  StringRef Name = Own.Mnemonic;
  unsigned Count = Own.Word & 0xFFFF;
  if (Name == "s_wait_alu" || Name == "s_waitcnt_depctr") {
    Own.takeAll();
    return [Count](Wave &W) {
      if (!(Count & 1))
        W.Waits.settleScalarWrites();
    };
  }
  if (Name == "s_waitcnt") {
    Own.take("expcnt");
    unsigned Others = Own.takeNumber("lgkmcnt", INT_MAX);
    return waitFor({{Queue::Load, Own.takeNumber("vmcnt", INT_MAX)},
                    {Queue::Lds, Others},
                    {Queue::Scalar, Others}});
  }
  if (Name == "s_waitcnt_lgkmcnt")
    return waitFor({{Queue::Lds, Count}, {Queue::Scalar, Count}});
  if (Name == "s_wait_idle")
    return waitFor({{Queue::Load, 0},
                    {Queue::Store, 0},
                    {Queue::Lds, 0},
                    {Queue::Scalar, 0}});
  if (Name == "s_wait_loadcnt_dscnt" || Name == "s_wait_storecnt_dscnt")
    return waitFor(
        {{Name.contains("load") ? Queue::Load : Queue::Store, Count >> 8},
         {Queue::Lds, Count & 0xFF}});
  constexpr std::pair<StringLiteral, Queue> Single[] = {
      {"s_wait_loadcnt", Queue::Load},   {"s_waitcnt_vmcnt", Queue::Load},
      {"s_wait_storecnt", Queue::Store}, {"s_waitcnt_vscnt", Queue::Store},
      {"s_wait_dscnt", Queue::Lds},      {"s_wait_kmcnt", Queue::Scalar}};
  for (auto [Known, In] : Single)
    if (Name == Known)
      return waitFor({{In, Count}});
  return nullptr;
}

static Action bindBranch(Statement &Own) {
  StringRef Name = Own.Mnemonic;
  int64_t Distance = int64_t(4) * static_cast<int16_t>(Own.Word);
  auto JumpIf = [&](auto Holds) -> Action {
    return [=](Wave &W) { W.Pc += (W.Did.Jumps = Holds(W)) ? Distance : 0; };
  };
  if (Name == "s_branch")
    return JumpIf([](Wave &) { return true; });
  if (Name.consume_front("s_cbranch_")) {
    bool IfSet = Name.consume_back("nz") || Name.consume_back("1");
    if (Name == "scc" || Name == "scc0")
      return JumpIf([=](Wave &W) { return W.Scc == IfSet; });
    if (Name.consume_back("z"); Name == "vcc" || Name == "exec")
      return JumpIf([=, Mask = Name == "vcc" ? Vcc : Exec](Wave &W) {
        return (W.read(W.laneMask(Mask)) != 0) == IfSet;
      });
  }
  bool Saves =
           is_contained({"s_getpc_b64", "s_swappc_b64", "s_call_b64"}, Name),
       Sets = Name == "s_setpc_b64" || Name == "s_swappc_b64";
  if ((!Saves && !Sets) || Own.Operands.empty())
    return nullptr;
  return [=, Given = Own.Operands, Calls = Name == "s_call_b64"](Wave &W) {
    uint64_t Target =
        Sets ? W.read(Given.back()) : W.Pc + (Calls ? Distance : 0);
    if (Saves)
      W.write(Given.front(), W.Pc);
    W.Did.Jumps = Sets || Calls;
    if (W.Did.Jumps)
      W.Waits.settleScalarWrites();
    W.Pc = Target;
  };
}

/// Each SIMD's counter has an offset of its own from the trace's clock.
static uint64_t shaderClock(const Wave &W) {
  return W.Time + 12345 * uint64_t(4 * W.Where.Cu + W.Where.Simd + 1);
}

static std::optional<uint32_t> hardwareRegister(const Wave &W,
                                                unsigned Number) {
  constexpr unsigned CyclesLow = 29, CyclesHigh = 30;
  if (Number == ModeRegister)
    return W.Mode;
  if (Number == CyclesLow && W.Chip.Gen != Generation::Gfx9)
    return shaderClock(W) &
           (W.Chip.Gen == Generation::Gfx11 ? 0xFFFFF : UINT32_MAX);
  if (Number == CyclesHigh && W.Chip.Gen == Generation::Gfx12)
    return shaderClock(W) >> 32;
  // Written apart from the passes' table, to check it. There is one die, engine
  // and array.
  constexpr unsigned HwId = 4, XccId = 20, HwId1 = 23, HwId2 = 24;
  const Place &At = W.Where;
  if (W.Chip.Gen == Generation::Gfx9 && (Number == HwId || Number == XccId))
    return Number == XccId
               ? 0
               : At.Slot | At.Simd << 4 | At.Cu << 8 | W.Group.Tag << 16;
  if (W.Chip.Gen != Generation::Gfx9 && (Number == HwId1 || Number == HwId2))
    return Number == HwId2 ? W.Group.Tag << 16
                           : At.Slot | At.Simd << 8 | At.Cu << 10;
  return std::nullopt;
}

static void setMode(Wave &W, unsigned Offset, unsigned Width, uint32_t Value) {
  uint32_t Mask = maxUIntN(Width) << Offset;
  W.Mode = (W.Mode & ~Mask) | (Value << Offset & Mask);
  if (W.Mode & 0xF)
    W.fail("only rounding to nearest is emulated");
}

static Action bindHardwareRegister(Statement &Own) {
  StringRef Name = Own.Mnemonic;
  unsigned Number = Own.Word & 63, Offset = Own.Word >> 6 & 31,
           Width = (Own.Word >> 11 & 31) + 1;
  if (Name == "s_denorm_mode" || Name == "s_round_mode")
    return [Offset = Name == "s_round_mode" ? 0 : 4, Bits = Own.Word](Wave &W) {
      setMode(W, Offset, 4, Bits);
    };
  if (Own.Operands.empty())
    return nullptr;
  Operand First = Own.Operands.front();
  if (Name == "s_memtime" || Name == "s_memrealtime" ||
      (Name == "s_sendmsg_rtn_b64" &&
       Own.take("sendmsg") == "MSG_RTN_GET_REALTIME"))
    return [=](Wave &W) {
      W.write(First, shaderClock(W));
      W.Waits.issue(Queue::Scalar, W.Time, First);
    };
  if (!Own.take("hwreg"))
    return nullptr;
  if (Name.starts_with("s_setreg") && Number == ModeRegister)
    return [=](Wave &W) { setMode(W, Offset, Width, W.read(First)); };
  if (Name != "s_getreg_b32")
    return nullptr;
  return [=](Wave &W) {
    if (std::optional<uint32_t> Value = hardwareRegister(W, Number))
      W.write(First, *Value >> Offset & maxUIntN(Width));
    else
      W.fail("this hardware register is not emulated");
  };
}

Action sqtt::emulator::bindControl(Statement &Own, const Gpu &Chip) {
  StringRef Name = Own.Mnemonic;
  uint32_t Word = Own.Word;
  if (is_contained(Hints, Name) ||
      (Name == "s_sendmsg" && Own.take("sendmsg") == "MSG_DEALLOC_VGPRS")) {
    Own.takeAll();
    return [](Wave &) {};
  }
  if (Name == "s_nop")
    return [=](Wave &W) { W.Waits.passStates(Word & 15); };
  if (Name == "s_endpgm")
    return [](Wave &W) { W.Did.Ends = true; };
  if (Name == "s_trap")
    return [](Wave &W) { W.fail("the kernel trapped"); };
  // Only the work-group's barrier, which is number -1, is emulated.
  if (Name == "s_barrier" ||
      (is_contained({"s_barrier_signal", "s_barrier_wait"}, Name) &&
       Own.Operands.size() == 1 &&
       static_cast<int16_t>(Own.Operands[0].Number) == -1))
    return [Signals = !Name.ends_with("wait"),
            Waits = !Name.ends_with("signal")](Wave &W) {
      W.Did.Signals = Signals;
      W.Did.WaitsAtBarrier = Waits;
    };
  if (Name == "s_ttracedata")
    return [Needed = Chip.m0WaitStates()](Wave &W) {
      W.checkM0(Needed);
      W.Did.TraceWord = W.read(Operand::scalar(M0));
    };
  if (Name == "s_ttracedata_imm")
    return [=](Wave &W) {
      W.Did.TraceWord = Word & 0xFF;
      W.Did.IsImmediateWord = true;
    };
  if (Name == "s_set_gpr_idx_off")
    return [](Wave &W) { W.IndexedOperands = 0; };
  if (Name == "s_set_gpr_idx_on" && Own.take("gpr_idx") &&
      !Own.Operands.empty())
    return [Index = Own.Operands[0], Which = Word >> 8 & 15](Wave &W) {
      W.IndexedOperands = Which;
      W.write(Operand::scalar(M0), (W.Scalars[M0] & 0xFFFF0F00) | Which << 12 |
                                       (W.read(Index) & 0xFF));
    };
  for (auto Bind : {bindWait, bindBranch, bindHardwareRegister})
    if (Action Found = Bind(Own))
      return Found;
  return nullptr;
}
