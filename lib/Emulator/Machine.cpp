//===- Machine.cpp - Runs the waves of a launch ---------------------------===//

#include "Emulator/Machine.h"
#include "Emulator/Recorder.h"
#include "llvm/Support/FormatVariadic.h"
#include <list>
#include <queue>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

constexpr unsigned Simds = 4, SlotsInSimd = 8, Slots = Simds * SlotsInSimd,
                   GroupsInUnit = 4;

namespace {

struct Slot {
  std::optional<Wave> Running;
  /// The instruction that it is waiting in, or has ended with, and its address.
  const Decoded *Unfinished = nullptr;
  uint64_t Pc = 0;
  bool IsAtBarrier = false;
};

struct ComputeUnit {
  /// Neighbours are on different SIMDs.
  Slot Waves[Slots];
  std::optional<Workgroup> Groups[GroupsInUnit];
  int64_t SimdIsFree[Simds] = {};
  uint64_t NextGroup = 0;
};

class Machine {
public:
  Machine(KernelLaunch &Of, const MachineOptions &Options,
          function_ref<void(const Wave &)> OnEnd)
      : Of(Of), Options(Options), OnEnd(OnEnd), Program(Of),
        Trace(Of, Program.format(), Options.TracedCu),
        Units(Options.ComputeUnits) {}

  Expected<std::vector<uint8_t>> run();

private:
  void startGroups(unsigned Cu, int64_t Time);
  void schedule(Slot &Own, int64_t Time);
  void step(Slot &Own, Wave &W);
  void end(Slot &Own, Wave &W);
  void releaseBarrier(Workgroup &Group, unsigned Cu, int64_t Time);
  Error fault(const Slot &Own, const Wave &W);

  KernelLaunch &Of;
  const MachineOptions &Options;
  function_ref<void(const Wave &)> OnEnd;
  Code Program;
  Recorder Trace;
  std::vector<ComputeUnit> Units;
  /// The time, a count that keeps the order of equal times, and the wave.
  using Turn = std::tuple<int64_t, uint64_t, Slot *>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> Turns;
  uint64_t Scheduled = 0, Executed = 0;
};

} // namespace

void Machine::schedule(Slot &Own, int64_t Time) {
  Turns.emplace(Time, Scheduled++, &Own);
}

void Machine::startGroups(unsigned Cu, int64_t Time) {
  ComputeUnit &Unit = Units[Cu];
  unsigned Size = Of.Kernel.waveSize(),
           Waves = divideCeil(Of.groupSize(), Size);
  const auto &Grid = Of.Options.Groups;
  for (unsigned Tag = 0; Tag < std::min(GroupsInUnit, Slots / Waves); ++Tag) {
    uint64_t Number = Unit.NextGroup * Units.size() + Cu;
    if (Unit.Groups[Tag] || Number >= Of.groupCount())
      continue;
    ++Unit.NextGroup;
    Workgroup &Group = Unit.Groups[Tag].emplace();
    Group.Index = {uint32_t(Number % Grid[0]),
                   uint32_t(Number / Grid[0] % Grid[1]),
                   uint32_t(Number / Grid[0] / Grid[1])};
    Group.Tag = Tag;
    Group.Lds.assign(Of.ldsBytes(), uint8_t(Garbage));
    Group.Waves = Group.Running = Waves;
    for (unsigned Index = 0; Index < Waves; ++Index) {
      unsigned Position = Tag * Waves + Index;
      Slot &Own = Unit.Waves[Position];
      Wave &W = Own.Running.emplace(*Of.Kernel.Chip, Size, Of.Global, Group);
      W.Index = Index;
      W.Where = {uint8_t(Cu), uint8_t(Position % Simds),
                 uint8_t(Position / Simds)};
      W.Time = Time;
      if (Options.LogsAccesses)
        W.Log.emplace();
      Of.initialize(W);
      Trace.start(W);
      schedule(Own, Time + 4 * Trace.turn());
    }
  }
}

// Waves that have ended do not count.
void Machine::releaseBarrier(Workgroup &Group, unsigned Cu, int64_t Time) {
  if (!Group.Arrived || Group.Arrived < Group.Running)
    return;
  Group.Arrived = 0;
  ++Group.BarriersDone;
  for (Slot &Own : MutableArrayRef(Units[Cu].Waves)
                       .slice(size_t(Group.Tag) * Group.Waves, Group.Waves))
    if (std::exchange(Own.IsAtBarrier, false))
      schedule(Own, Time + 2 * Trace.turn());
}

void Machine::end(Slot &Own, Wave &W) {
  Trace.end(W);
  OnEnd(W);
  Workgroup &Group = W.Group;
  unsigned Cu = W.Where.Cu;
  int64_t Time = W.Time;
  Own.Running.reset();
  if (--Group.Running)
    return releaseBarrier(Group, Cu, Time);
  Units[Cu].Groups[Group.Tag].reset();
  startGroups(Cu, Time);
}

void Machine::step(Slot &Own, Wave &W) {
  const Decoded *Next = Program.at(W.Pc);
  if (!Next)
    return W.fail(formatv("it leads to {0:x}, where there is no code", W.Pc));
  Own.Pc = W.Pc;
  if (!Next->Run)
    return W.fail("this instruction is unknown to the emulator");
  if (++Executed > Options.MaxInstructions)
    return W.fail(formatv("the run is past its limit of {0:N} instructions; "
                          "see --max-instructions",
                          Options.MaxInstructions));
  size_t Logged = W.Log ? W.Log->size() : 0;
  W.Pc += Next->Info.Size;
  W.Did = {};
  Next->Run(W);
  if (Of.Host)
    if (Error Why = Of.Host->serve(Of.Global, Options.Print))
      W.fail(toString(std::move(Why)));
  W.Waits.passStates(1);
  ++W.Instructions;
  W.TraceWords += W.Did.TraceWord.has_value();
  for (; W.Log && Logged < W.Log->size(); ++Logged)
    (*W.Log)[Logged].Pc = Own.Pc - Of.CodeBase;
  Trace.issue(W, *Next);

  if (W.Did.Ends || W.Did.WaitsAtBarrier || Next->Info.Class == InstClass::Wait)
    Own.Unfinished = Next;
  Own.IsAtBarrier =
      W.Did.WaitsAtBarrier && W.BarriersPassed++ >= W.Group.BarriersDone;
  if (!Own.IsAtBarrier)
    schedule(Own, std::max(W.Time + (W.Did.Ends ? 4 : 1) * Trace.turn(),
                           W.Did.NotBefore));
  W.Group.Arrived += W.Did.Signals;
  if (W.Did.Signals)
    releaseBarrier(W.Group, W.Where.Cu, W.Time);
}

Error Machine::fault(const Slot &Own, const Wave &W) {
  const Decoded *At = Program.at(Own.Pc);
  const auto &[X, Y, Z] = W.Group.Index;
  return createStringError(
      formatv("at pc {0:x} (`{1}`), in wave {2} of work-group {3},{4},{5}: {6}",
              At ? Own.Pc - Of.CodeBase : 0,
              At ? At->Text : "the kernel's entry", W.Index, X, Y, Z, W.Fault));
}

Expected<std::vector<uint8_t>> Machine::run() {
  for (unsigned Cu = 0; Cu < Units.size(); ++Cu)
    startGroups(Cu, 16);
  while (!Turns.empty()) {
    auto [Time, Order, Own] = Turns.top();
    Turns.pop();
    if (!Own->Running)
      continue;
    Wave &W = *Own->Running;
    W.Time = Time;
    int64_t &SimdIsFree = Units[W.Where.Cu].SimdIsFree[W.Where.Simd];
    if (const Decoded *Unfinished = std::exchange(Own->Unfinished, nullptr)) {
      if (W.Did.Ends) {
        end(*Own, W);
        continue;
      }
      Trace.resume(W, *Unfinished);
      schedule(*Own, Time + Trace.turn());
    } else if (Time < SimdIsFree) {
      // It keeps its place, so that no wave starves.
      Turns.emplace(SimdIsFree, Order, Own);
    } else {
      SimdIsFree = Time + Trace.turn();
      step(*Own, W);
      if (!W.Fault.empty())
        return fault(*Own, W);
    }
  }
  for (ComputeUnit &Unit : Units)
    for (Slot &Own : Unit.Waves)
      if (Own.Running) {
        Own.Running->fail("it waits at a barrier that can never complete");
        return fault(Own, *Own.Running);
      }
  return Trace.finish();
}

Expected<std::vector<uint8_t>>
sqtt::emulator::run(KernelLaunch &Of, const MachineOptions &Options,
                    function_ref<void(const Wave &)> OnEnd) {
  return Machine(Of, Options, OnEnd).run();
}
