//===- WaitCounters.cpp - The model of a wave's wait counters -------------===//

#include "sqtt/ISA/WaitCounters.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

/// Reads `s_waitcnt vmcnt(1) lgkmcnt(0)` and `s_waitcnt_vscnt null, 1`.
static void addCombinedWaits(TraceFormat Format, const AsmOperation &Op,
                             CounterEffect &Effect) {
  std::pair<StringRef, WaitCounter> Names[] = {
      {"vscnt", WaitCounter::Store},
      {"vmcnt", WaitCounter::Load},
      {"lgkmcnt", WaitCounter::Scalar}};
  // This gives the order of rocprofv3's lists.
  if (Format == TraceFormat::Gfx9)
    std::reverse(std::begin(Names), std::end(Names));
  for (auto [Name, Counter] : Names)
    if (std::optional<int64_t> Limit = Op.integerModifier(Name))
      Effect.Waits.emplace_back(Counter, *Limit);
    else if (Op.contains({Name}) && Op.Operands.size() == 2 &&
             Op.Operands[0].Register == reg::Null)
      Effect.Waits.emplace_back(Counter, Op.Operands[1].IntegerValue);
}

/// Reads `s_wait_loadcnt 1`, `s_wait_loadcnt_dscnt 0x100` and `s_wait_idle`.
static void addSplitWaits(const AsmOperation &Op, CounterEffect &Effect) {
  constexpr StringLiteral Names[WaitCounterCount] = {
      "bvhcnt",  "expcnt",    "samplecnt", "kmcnt", "storecnt",
      "loadcnt", "tensorcnt", "asynccnt",  "dscnt"};
  bool IsIdle = Op.Mnemonic == "s_wait_idle";
  if (!IsIdle && Op.Operands.empty())
    return;
  for (auto [Index, Name] : enumerate(Names)) {
    if (!IsIdle && !Op.contains({Name}))
      continue;
    auto Counter = static_cast<WaitCounter>(Index);
    unsigned Limit = IsIdle ? 0 : Op.Operands[0].IntegerValue;
    if (Op.contains({"cnt_dscnt"}))
      Limit = (Counter == WaitCounter::Lds ? Limit : Limit >> 8) & 0x3F;
    Effect.Waits.emplace_back(Counter, Limit);
  }
}

static WaitCounter vectorMemoryCounter(TraceFormat Format,
                                       const AsmOperation &Op) {
  if (!hasFeature(Format, Feature::StoreCounter))
    return WaitCounter::Load;
  bool IsSplit = hasFeature(Format, Feature::SplitWaitCounters);
  if (IsSplit && Op.contains({"_bvh"}))
    return WaitCounter::Bvh;
  if (IsSplit && Op.startsWith({"image_sample", "image_gather"}))
    return WaitCounter::Sample;
  if (Op.startsWith({"tensor_"}))
    return WaitCounter::Tensor;
  if (Op.contains({"_async_"}))
    return WaitCounter::Async;
  // An atomic that returns nothing counts as a store.
  bool Returns =
      Op.modifier("glc") || Op.modifier("th").value_or("").contains("_RETURN");
  bool Stores = Op.contains({"store"}) || Op.startsWith({"global_wb"}) ||
                (Op.contains({"atomic"}) && !Returns);
  return Stores ? WaitCounter::Store : WaitCounter::Load;
}

CounterEffect CounterEffect::of(TraceFormat Format, const AsmOperation &Op) {
  CounterEffect Effect;
  if (Op.startsWith({"v_", "buffer_gl0_inv", "buffer_gl1_inv"}) ||
      (Op.contains({"prefetch"}) && !Op.startsWith({"s_buffer_"})))
    return Effect;
  bool IsSplit = hasFeature(Format, Feature::SplitWaitCounters);
  WaitCounter Lds = IsSplit ? WaitCounter::Lds : WaitCounter::Scalar;
  if (Op.startsWith({"s_waitcnt"})) {
    addCombinedWaits(Format, Op, Effect);
  } else if (Op.startsWith({"s_wait_"})) {
    addSplitWaits(Op, Effect);
  } else if (Op.startsWith({"s_load", "s_store", "s_buffer_", "s_scratch_",
                            "s_atomic_", "s_mem"})) {
    Effect.Raises = {WaitCounter::Scalar};
    Effect.IsUnordered = true;
  } else if (Op.startsWith({"s_sendmsg"})) {
    Effect.Raises.assign(Op.startsWith({"s_sendmsg_rtn"}) ? 2 : 1,
                         WaitCounter::Scalar);
  } else if (IsSplit && Op.startsWith({"ds_param_load", "ds_direct_load"})) {
    Effect.Raises = {WaitCounter::Export};
  } else if (Op.startsWith({"ds_"})) {
    Effect.Raises = {Lds};
  } else if (Op.startsWith({"flat_"})) {
    Effect.Raises = {Lds, vectorMemoryCounter(Format, Op)};
    Effect.IsUnordered = Effect.IsFlat = true;
  } else if (Op.startsWith({"global_", "buffer_", "tbuffer_", "scratch_",
                            "image_", "cluster_", "tensor_"})) {
    Effect.Raises = {vectorMemoryCounter(Format, Op)};
  }
  return Effect;
}

void WaitLists::execute(const CounterEffect &Effect, uint32_t Id,
                        RetireHandler OnRetire) {
  for (WaitCounter Counter : Effect.Raises) {
    Queue &InFlight = Queues[static_cast<size_t>(Counter)];
    if (Effect.IsFlat)
      InFlight.FlatIds.push_back(Id);
    else
      InFlight.Ids.push_back(Id);
    InFlight.IsUnordered |= Effect.IsUnordered;
  }
  bool WaitsForAll = Effect.Waits.size() == WaitCounterCount;
  std::vector<uint32_t> Retired;
  for (auto [Counter, Limit] : Effect.Waits) {
    Queue &InFlight = Queues[static_cast<size_t>(Counter)];
    // Only a wait for zero says which of several unordered ones have finished.
    InFlight.IsUnordered &= Limit != 0;
    if (InFlight.IsUnordered)
      continue;
    append_range(Retired, std::exchange(InFlight.FlatIds, {}));
    for (; InFlight.Ids.size() > Limit; InFlight.Ids.pop_front())
      Retired.push_back(InFlight.Ids.front());
    if (!Retired.empty() && !WaitsForAll)
      OnRetire(std::exchange(Retired, {}));
  }
  if (!Retired.empty())
    OnRetire(Retired);
}

void WaitLists::clear() {
  for (Queue &InFlight : Queues) {
    InFlight.Ids.clear();
    InFlight.FlatIds.clear();
    InFlight.IsUnordered = false;
  }
}
