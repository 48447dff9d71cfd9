//===- Loads.cpp - Planted code keeps clear of loads in flight ------------===//

#include "Checks.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

namespace {
struct Load {
  const Instruction *Inst;
  WaitCounter Counter;
  bool IsOrdered;
  /// The fewest accesses, on any path, that must finish after this one.
  uint8_t Followers;

  auto key() const { return std::pair(Inst, Counter); }
};

struct LoadsInFlight {
  /// These are sorted by their keys.
  std::vector<Load> Loads;
  /// The registers that they write.
  RegisterSet Awaited;

  /// Returns whether that changed anything.
  bool add(const Load &New) {
    auto Place = partition_point(
        Loads, [&](const Load &Other) { return Other.key() < New.key(); });
    if (Place == Loads.end() || Place->key() != New.key()) {
      Loads.insert(Place, New);
      Awaited |= New.Inst->Writes;
      return true;
    }
    bool IsYounger = New.Followers < Place->Followers;
    Place->Followers = std::min(Place->Followers, New.Followers);
    return IsYounger;
  }

  bool merge(const LoadsInFlight &Other) {
    bool Changed = false;
    for (const Load &Incoming : Other.Loads)
      Changed |= add(Incoming);
    return Changed;
  }

  void wait(WaitCounter Counter, unsigned Limit) {
    size_t Count = Loads.size();
    erase_if(Loads, [&](const Load &Pending) {
      return Pending.Counter == Counter && Pending.Followers >= Limit;
    });
    if (Loads.size() == Count)
      return;
    Awaited.reset();
    for (const Load &Pending : Loads)
      Awaited |= Pending.Inst->Writes;
  }

  void issue(const Node &Step, WaitCounter Counter, const Gpu &Chip);
};
} // namespace

/// Whether \p Inst finishes after the earlier accesses of its counter for which
/// this holds too.
static bool isOrdered(const Instruction &Inst, const Gpu &Chip) {
  // From gfx10 on, llc counts flat accesses in order too.
  if (Inst.Op.startsWith({"flat_"}))
    return Chip.Gen != Generation::Gfx9;
  if (Inst.Unit == ExecutionUnit::Lds)
    return !Inst.Op.modifier("gds");
  return Inst.Op.startsWith({"global_", "buffer_", "tbuffer_", "scratch_"}) &&
         Inst.Op.contains({"load", "store", "atomic"});
}

void LoadsInFlight::issue(const Node &Step, WaitCounter Counter,
                          const Gpu &Chip) {
  bool IsOrdered = isOrdered(*Step.Inst, Chip);
  if (IsOrdered && !(Step.Modes & SkipsVectors)) {
    for (Load &Pending : Loads)
      Pending.Followers += Pending.Counter == Counter && Pending.IsOrdered;
    // A wave stalls rather than let a counter overflow.
    bool IsShort =
        Chip.Gen == Generation::Gfx9 && Counter == WaitCounter::Scalar;
    wait(Counter, IsShort ? 15 : 63);
  }
  if (Step.Inst->Writes.any())
    add({Step.Inst, Counter, IsOrdered, 0});
}

void checker::checkLoads(const Rewrite &Pair, Faults &Found) {
  const Program &Code = Pair.Rewritten;
  Code.propagate<LoadsInFlight>([&](const Node &Step, LoadsInFlight &State) {
    const Instruction &Inst = *Step.Inst;
    if (Step.isPlanted())
      if (RegisterSet Used = (Inst.Reads | Inst.Writes) & State.Awaited;
          Used.any())
        Found.add(Step, "a load may still write " + nameOfFirst(Used));
    for (WaitCounter Counter : Inst.Counters.Raises)
      State.issue(Step, Counter, Code.Chip);
    for (auto [Counter, Limit] : Inst.Counters.Waits)
      State.wait(Counter, Limit);
  });
}
