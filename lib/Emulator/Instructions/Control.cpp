//===- Control.cpp - Branches, waits, barriers and hardware registers -----===//

#include "Emulator/Instructions/Statement.h"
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

                                   "v_nop"};

enum : uint8_t { ModeRegister = 1 };

Action sqtt::emulator::bindWait(const ParsedInstruction &Inst, uint32_t Word) {
  if (is_contained({"s_wait_alu", "s_waitcnt_depctr"}, Inst.mnemonic()))
    return [WaitsForScalars = !(Word & 1)](Wave &W) {
      if (WaitsForScalars)
        W.Waits.settleScalarWrites();
    };
  bool IsCombined = Inst.mnemonic().starts_with("s_waitcnt");
  if (!IsCombined && Inst.Counters.Waits.empty())
    return nullptr;
  // No emulated instruction raises any other counter.
  SmallVector<std::pair<MemoryQueue, unsigned>, 4> Limits;
  for (auto [Counter, Limit] : Inst.Counters.Waits) {
    if (Counter == WaitCounter::Load)
      Limits.emplace_back(MemoryQueue::Load, Limit);
    if (Counter == WaitCounter::Store)
      Limits.emplace_back(MemoryQueue::Store, Limit);
    if (Counter == WaitCounter::Scalar)
      Limits.emplace_back(MemoryQueue::Scalar, Limit);
    if (Counter == (IsCombined ? WaitCounter::Scalar : WaitCounter::Lds))
      Limits.emplace_back(MemoryQueue::Lds, Limit);
  }
  return [Limits](Wave &W) {
    for (auto [Queue, Limit] : Limits)
      W.Effects.NotBefore =
          std::max(W.Effects.NotBefore, W.Waits.wait(Queue, Limit));
  };
}

static Action bindBranch(Statement &Stmt) {
  StringRef Name = Stmt.Mnemonic;
  int64_t Distance = int64_t(4) * static_cast<int16_t>(Stmt.Word);
  auto JumpIf = [&](auto IsTaken) -> Action {
    return
        [=](Wave &W) { W.Pc += (W.Effects.Jumps = IsTaken(W)) ? Distance : 0; };
  };
  if (Name == "s_branch")
    return JumpIf([](Wave &) { return true; });
  if (Name.consume_front("s_cbranch_")) {
    bool IfSet = Name.consume_back("nz") || Name.consume_back("1");
    if (Name == "scc" || Name == "scc0")
      return JumpIf([=](Wave &W) { return W.Scc == IfSet; });
    if (Name.consume_back("z"); Name == "vcc" || Name == "exec")
      return JumpIf([=, Mask = Name == "vcc" ? reg::Vcc : reg::Exec](Wave &W) {
        return (W.read(W.laneMask(Mask)) != 0) == IfSet;
      });
  }
  bool SavesPc =
           is_contained({"s_getpc_b64", "s_swappc_b64", "s_call_b64"}, Name),
       SetsPc = Name == "s_setpc_b64" || Name == "s_swappc_b64";
  if ((!SavesPc && !SetsPc) || Stmt.Operands.empty())
    return nullptr;
  return [=, Operands = Stmt.Operands, Calls = Name == "s_call_b64"](Wave &W) {
    uint64_t Target =
        SetsPc ? W.read(Operands.back()) : W.Pc + (Calls ? Distance : 0);
    if (SavesPc)
      W.write(Operands.front(), W.Pc);
    W.Effects.Jumps = SetsPc || Calls;
    if (W.Effects.Jumps)
      W.Waits.settleScalarWrites();
    W.Pc = Target;
  };
}

/// Each SIMD's counter has an offset of its own from the trace's clock.
static uint64_t shaderClock(const Wave &W) {
  return W.Time + 12345 * uint64_t(4 * W.Position.Cu + W.Position.Simd + 1);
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
  // These layouts repeat those of Target on purpose, so that running a scope
  // filter checks that table. The machine has one die, engine and array.
  constexpr unsigned HwId = 4, XccId = 20, HwId1 = 23, HwId2 = 24;
  const Place &Position = W.Position;
  if (W.Chip.Gen == Generation::Gfx9 && (Number == HwId || Number == XccId))
    return Number == XccId ? 0
                           : Position.Slot | Position.Simd << 4 |
                                 Position.Cu << 8 | W.Group.SlotIndex << 16;
  if (W.Chip.Gen != Generation::Gfx9 && (Number == HwId1 || Number == HwId2))
    return Number == HwId2
               ? W.Group.SlotIndex << 16
               : Position.Slot | Position.Simd << 8 | Position.Cu << 10;
  return std::nullopt;
}

static void setMode(Wave &W, unsigned Offset, unsigned Width, uint32_t Value) {
  uint32_t Mask = maxUIntN(Width) << Offset;
  W.Mode = (W.Mode & ~Mask) | (Value << Offset & Mask);
  if (W.Mode & 0xF)
    W.fail("only rounding to nearest is emulated");
}

static Action bindHardwareRegister(Statement &Stmt) {
  StringRef Name = Stmt.Mnemonic;
  unsigned Number = Stmt.Word & 63, Offset = Stmt.Word >> 6 & 31,
           Width = (Stmt.Word >> 11 & 31) + 1;
  if (Name == "s_denorm_mode" || Name == "s_round_mode")
    return [Offset = Name == "s_round_mode" ? 0 : 4,
            Bits = Stmt.Word](Wave &W) { setMode(W, Offset, 4, Bits); };
  if (Stmt.Operands.empty())
    return nullptr;
  AsmOperand First = Stmt.Operands.front();
  if (Name == "s_memtime" || Name == "s_memrealtime" ||
      (Name == "s_sendmsg_rtn_b64" &&
       Stmt.take("sendmsg") == "MSG_RTN_GET_REALTIME"))
    return [=](Wave &W) {
      W.write(First, shaderClock(W));
      W.Waits.issue(MemoryQueue::Scalar, W.Time, First);
    };
  if (!Stmt.take("hwreg"))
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

Action sqtt::emulator::bindControl(Statement &Stmt, const Gpu &Chip) {
  StringRef Name = Stmt.Mnemonic;
  uint32_t Word = Stmt.Word;
  if (is_contained(Hints, Name) ||
      (Name == "s_sendmsg" && Stmt.take("sendmsg") == "MSG_DEALLOC_VGPRS")) {
    Stmt.Modifiers.clear();
    return [](Wave &) {};
  }
  if (Name == "s_nop")
    return [=](Wave &W) { W.Waits.passStates(Word & 15); };
  if (Name == "s_endpgm")
    return [](Wave &W) { W.Effects.Ends = true; };
  if (Name == "s_trap")
    return [](Wave &W) { W.fail("the kernel trapped"); };
  // Only the work-group's barrier, which is number -1, is emulated.
  if (Name == "s_barrier" ||
      (is_contained({"s_barrier_signal", "s_barrier_wait"}, Name) &&
       Stmt.Operands.size() == 1 &&
       static_cast<int16_t>(Stmt.Operands[0].IntegerValue) == -1))
    return [Signals = !Name.ends_with("wait"),
            Waits = !Name.ends_with("signal")](Wave &W) {
      W.Effects.Signals = Signals;
      W.Effects.WaitsAtBarrier = Waits;
    };
  if (Name == "s_ttracedata")
    return [Needed = Chip.m0WaitStates()](Wave &W) {
      W.checkM0(Needed);
      W.Effects.TraceWord = W.read(AsmOperand::scalar(reg::M0));
    };
  if (Name == "s_ttracedata_imm")
    return [=](Wave &W) {
      W.Effects.TraceWord = Word & 0xFF;
      W.Effects.IsImmediateWord = true;
    };
  if (Name == "s_setvskip" && Stmt.Operands.size() == 2)
    return [Bits = Stmt.Operands[0], Position = Stmt.Operands[1]](Wave &W) {
      setMode(W, Wave::SkipBit, 1, W.read(Bits) >> (W.read(Position) & 31));
    };
  if (Name == "s_set_gpr_idx_off")
    return [](Wave &W) { W.IndexedOperands = 0; };
  if (Name == "s_set_gpr_idx_on" && Stmt.take("gpr_idx") &&
      !Stmt.Operands.empty())
    return [Index = Stmt.Operands[0], Indexed = Word >> 8 & 15](Wave &W) {
      W.IndexedOperands = Indexed;
      W.write(AsmOperand::scalar(reg::M0), (W.Scalars[reg::M0] & 0xFFFF0F00) |
                                               Indexed << 12 |
                                               (W.read(Index) & 0xFF));
    };
  for (auto Bind : {bindBranch, bindHardwareRegister})
    if (Action Run = Bind(Stmt))
      return Run;
  return nullptr;
}
