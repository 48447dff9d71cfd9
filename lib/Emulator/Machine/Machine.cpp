//===- Machine.cpp - Runs the waves of a launch ---------------------------===//

#include "Emulator/Machine/Machine.h"
#include "Emulator/Machine/Recorder.h"
#include "llvm/Support/FormatVariadic.h"
#include <list>
#include <queue>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

constexpr unsigned Simds = 4, SlotsInSimd = 8, Slots = Simds * SlotsInSimd,
                   GroupsInUnit = 4;

namespace {

/// A place for one wave on a SIMD.
struct WaveSlot {
  std::optional<Wave> Running;
  /// The instruction that it is waiting in, or has ended with, and its address.
  const BoundInstruction *Unfinished = nullptr;
  uint64_t Pc = 0;
  bool IsAtBarrier = false;
};

struct ComputeUnit {
  /// Neighbouring slots are on different SIMDs.
  WaveSlot Waves[Slots];
  std::optional<Workgroup> Groups[GroupsInUnit];
  int64_t SimdIsFree[Simds] = {};
  uint64_t NextGroup = 0;
};

class Machine {
public:
  Machine(KernelLaunch &Launch, const MachineOptions &Options,
          function_ref<void(const Wave &)> OnEnd)
      : Launch(Launch), Options(Options), OnEnd(OnEnd), Code(Launch),
        Trace(Launch, Options.TracedCu), Units(Options.ComputeUnits) {}

  Expected<std::vector<uint8_t>> run();

private:
  void startGroups(unsigned Cu, int64_t Time);
  void schedule(WaveSlot &Slot, int64_t Time);
  void step(WaveSlot &Slot, Wave &W);
  void passWaitStates(Wave &W, const BoundInstruction &Inst, uint64_t Pc);
  void end(WaveSlot &Slot, Wave &W);
  void releaseBarrier(Workgroup &Group, unsigned Cu, int64_t Time);
  Error fault(const WaveSlot &Slot, const Wave &W);

  KernelLaunch &Launch;
  const MachineOptions &Options;
  function_ref<void(const Wave &)> OnEnd;
  InstructionCache Code;
  Recorder Trace;
  std::vector<ComputeUnit> Units;
  /// The time, a count that keeps the order of equal times, and the wave.
  using ReadyWave = std::tuple<int64_t, uint64_t, WaveSlot *>;
  std::priority_queue<ReadyWave, std::vector<ReadyWave>, std::greater<>> Ready;
  uint64_t Scheduled = 0, Executed = 0;
};

} // namespace

void Machine::schedule(WaveSlot &Slot, int64_t Time) {
  Ready.emplace(Time, Scheduled++, &Slot);
}

void Machine::startGroups(unsigned Cu, int64_t Time) {
  ComputeUnit &Unit = Units[Cu];
  unsigned Size = Launch.Kernel.waveSize(),
           Waves = divideCeil(Launch.groupSize(), Size);
  const auto &Grid = Launch.Options.Groups;
  for (unsigned SlotIndex = 0;
       SlotIndex < std::min(GroupsInUnit, Slots / Waves); ++SlotIndex) {
    uint64_t Number = Unit.NextGroup * Units.size() + Cu;
    if (Unit.Groups[SlotIndex] || Number >= Launch.groupCount())
      continue;
    ++Unit.NextGroup;
    Workgroup &Group = Unit.Groups[SlotIndex].emplace();
    Group.Index = {uint32_t(Number % Grid[0]),
                   uint32_t(Number / Grid[0] % Grid[1]),
                   uint32_t(Number / Grid[0] / Grid[1])};
    Group.SlotIndex = SlotIndex;
    Group.Lds.assign(Launch.ldsBytes(), uint8_t(Garbage));
    Group.Waves = Group.Running = Waves;
    for (unsigned Index = 0; Index < Waves; ++Index) {
      unsigned Position = SlotIndex * Waves + Index;
      WaveSlot &Slot = Unit.Waves[Position];
      Wave &W =
          Slot.Running.emplace(*Launch.Kernel.Chip, Size, Launch.Global, Group);
      W.Index = Index;
      W.Position = {uint8_t(Cu), uint8_t(Position % Simds),
                    uint8_t(Position / Simds)};
      W.Time = Time;
      if (Options.LogsAccesses)
        W.Log.emplace();
      Launch.initialize(W);
      Trace.start(W);
      schedule(Slot, Time + 4 * Trace.turn());
    }
  }
}

// A barrier does not wait for waves that have ended.
void Machine::releaseBarrier(Workgroup &Group, unsigned Cu, int64_t Time) {
  if (!Group.Arrived || Group.Arrived < Group.Running)
    return;
  Group.Arrived = 0;
  ++Group.BarriersDone;
  for (WaveSlot &Slot :
       MutableArrayRef(Units[Cu].Waves)
           .slice(size_t(Group.SlotIndex) * Group.Waves, Group.Waves))
    if (std::exchange(Slot.IsAtBarrier, false))
      schedule(Slot, Time + 2 * Trace.turn());
}

void Machine::end(WaveSlot &Slot, Wave &W) {
  Trace.end(W);
  OnEnd(W);
  Workgroup &Group = W.Group;
  unsigned Cu = W.Position.Cu;
  int64_t Time = W.Time;
  Slot.Running.reset();
  if (--Group.Running)
    return releaseBarrier(Group, Cu, Time);
  Units[Cu].Groups[Group.SlotIndex].reset();
  startGroups(Cu, Time);
}

/// Lets the wait states of \p Inst pass, which has just run at \p Pc.
void Machine::passWaitStates(Wave &W, const BoundInstruction &Inst,
                             uint64_t Pc) {
  if (Options.IgnoresWaitStates)
    return W.Waits.passStates(MaxMatrixWaitStates + 1, /*InVectorUnit=*/true);
  W.Waits.passStates(1, Inst.Parsed.mnemonic().starts_with("v_"));
  // Where a block ends in two branches, llc counts both, even on the way of the
  // first.
  if (W.Effects.Jumps && Inst.Info.Class == InstClass::ConditionalBranch)
    if (const BoundInstruction *Skipped = Code.at(Pc + Inst.Info.Size);
        Skipped && Skipped->Info.Class == InstClass::Branch)
      W.Waits.passStates(1);
}

void Machine::step(WaveSlot &Slot, Wave &W) {
  const BoundInstruction *Inst = Code.at(W.Pc);
  if (!Inst)
    return W.fail(formatv("it leads to {0:x}, where there is no code", W.Pc));
  Slot.Pc = W.Pc;
  if (!Inst->Run)
    return W.fail(Inst->Refusal);
  if (++Executed > Options.MaxInstructions)
    return W.fail(formatv("the run is past its limit of {0:N} instructions; "
                          "see --max-instructions",
                          Options.MaxInstructions));
  size_t Logged = W.Log ? W.Log->size() : 0;
  W.Pc += Inst->Info.Size;
  W.Effects = {};
  if (!W.skipsVectors() || Inst->Parsed.mnemonic().starts_with("s_"))
    Inst->Run(W);
  if (Launch.Host)
    if (Error Err = Launch.Host->serve(Launch.Global, Options.Print))
      W.fail(toString(std::move(Err)));
  passWaitStates(W, *Inst, Slot.Pc);
  ++W.Instructions;
  W.TraceWords += W.Effects.TraceWord.has_value();
  for (; W.Log && Logged < W.Log->size(); ++Logged)
    (*W.Log)[Logged].Pc = Slot.Pc - Launch.CodeBase;
  Trace.issue(W, *Inst);

  if (W.Effects.Ends || W.Effects.WaitsAtBarrier ||
      Inst->Info.Class == InstClass::Wait)
    Slot.Unfinished = Inst;
  Slot.IsAtBarrier =
      W.Effects.WaitsAtBarrier && W.BarriersPassed++ >= W.Group.BarriersDone;
  if (!Slot.IsAtBarrier)
    schedule(Slot, std::max(W.Time + (W.Effects.Ends ? 4 : 1) * Trace.turn(),
                            W.Effects.NotBefore));
  W.Group.Arrived += W.Effects.Signals;
  if (W.Effects.Signals)
    releaseBarrier(W.Group, W.Position.Cu, W.Time);
}

Error Machine::fault(const WaveSlot &Slot, const Wave &W) {
  const BoundInstruction *Inst = Code.at(Slot.Pc);
  const auto &[X, Y, Z] = W.Group.Index;
  return createStringError(formatv(
      "at pc {0:x} (`{1}`), in wave {2} of work-group {3},{4},{5}: {6}",
      Inst ? Slot.Pc - Launch.CodeBase : 0,
      Inst ? Inst->Text : "the kernel's entry", W.Index, X, Y, Z, W.Fault));
}

Expected<std::vector<uint8_t>> Machine::run() {
  for (unsigned Cu = 0; Cu < Units.size(); ++Cu)
    startGroups(Cu, 16);
  while (!Ready.empty()) {
    auto [Time, Order, Slot] = Ready.top();
    Ready.pop();
    if (!Slot->Running)
      continue;
    Wave &W = *Slot->Running;
    W.Time = Time;
    int64_t &SimdIsFree = Units[W.Position.Cu].SimdIsFree[W.Position.Simd];
    if (const BoundInstruction *Unfinished =
            std::exchange(Slot->Unfinished, nullptr)) {
      if (W.Effects.Ends) {
        end(*Slot, W);
        continue;
      }
      Trace.resume(W, *Unfinished);
      schedule(*Slot, Time + Trace.turn());
    } else if (Time < SimdIsFree) {
      // It keeps its place, so that no wave starves.
      Ready.emplace(SimdIsFree, Order, Slot);
    } else {
      SimdIsFree = Time + Trace.turn();
      step(*Slot, W);
      if (!W.Fault.empty())
        return fault(*Slot, W);
    }
  }
  for (ComputeUnit &Unit : Units)
    for (WaveSlot &Slot : Unit.Waves)
      if (Slot.Running) {
        Slot.Running->fail("it waits at a barrier that can never complete");
        return fault(Slot, *Slot.Running);
      }
  return Trace.finish();
}

Expected<std::vector<uint8_t>>
sqtt::emulator::run(KernelLaunch &Launch, const MachineOptions &Options,
                    function_ref<void(const Wave &)> OnEnd) {
  return Machine(Launch, Options, OnEnd).run();
}
