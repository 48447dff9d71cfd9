//===- WaitCounters.cpp - Which instructions each wait retires ------------===//

#include "ISA/WaitCounters.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;
using Counter = WaitCounter;

static void addOldWaits(TraceFormat Format, StringRef Mnemonic,
                        StringRef Operands, CounterEffect &Effect) {
  SmallVector<std::pair<StringRef, Counter>> Names = {
      {"vscnt", Counter::Store},
      {"vmcnt", Counter::Load},
      {"lgkmcnt", Counter::Scalar}};
  // In the order of rocprofv3's lists.
  if (Format == TraceFormat::Gfx9)
    std::reverse(Names.begin(), Names.end());
  for (auto [Name, Which] : Names) {
    StringRef Count = Mnemonic.ends_with(Name)
                          ? Operands.split("null, ").second
                          : Operands.split(Name).second.ltrim('(');
    if (unsigned Left = 0; !Count.consumeInteger(0, Left))
      Effect.Waits.emplace_back(Which, Left);
  }
}

static void addWaits(StringRef Mnemonic, StringRef Operands,
                     CounterEffect &Effect) {
  // By WaitCounter.
  constexpr const char *Names[] = {"bvhcnt",    "expcnt",   "samplecnt",
                                   "kmcnt",     "storecnt", "loadcnt",
                                   "tensorcnt", "asynccnt", "dscnt"};
  unsigned Count = 0;
  bool IsIdle = Mnemonic == "s_wait_idle",
       HasTwo = Mnemonic.ends_with("cnt_dscnt");
  if (!IsIdle && !to_integer(Operands, Count))
    return;
  for (auto [Index, Name] : enumerate(Names))
    if (auto Which = static_cast<Counter>(Index);
        IsIdle || Mnemonic.contains(Name))
      Effect.Waits.emplace_back(
          Which, !HasTwo ? Count
                         : (Which == Counter::Lds ? Count : Count >> 8) & 0x3F);
}

static Counter vectorCounter(TraceFormat Format, StringRef Mnemonic,
                             StringRef Operands) {
  if (Format == TraceFormat::Gfx9)
    return Counter::Load;
  bool IsGfx12 = Format >= TraceFormat::Gfx12;
  if (IsGfx12 && Mnemonic.contains("_bvh"))
    return Counter::Bvh;
  if (IsGfx12 && (Mnemonic.starts_with("image_sample") ||
                  Mnemonic.starts_with("image_gather")))
    return Counter::Sample;
  if (Mnemonic.starts_with("tensor_"))
    return Counter::Tensor;
  if (Mnemonic.contains("_async_"))
    return Counter::Async;
  // An atomic that returns nothing counts as a store.
  bool Returns = Operands.contains(" glc") || Operands.contains("_RETURN");
  bool Stores = Mnemonic.contains("store") ||
                Mnemonic.starts_with("global_wb") ||
                (Mnemonic.contains("atomic") && !Returns);
  return Stores ? Counter::Store : Counter::Load;
}

CounterEffect CounterEffect::of(TraceFormat Format, StringRef Text) {
  StringRef Mnemonic = Text.split(' ').first, Operands = Text.split(' ').second;
  auto Is = [&](std::initializer_list<StringRef> Prefixes) {
    return any_of(Prefixes, [&](StringRef Prefix) {
      return Mnemonic.starts_with(Prefix);
    });
  };
  bool IsGfx12 = Format >= TraceFormat::Gfx12;
  Counter Lds = IsGfx12 ? Counter::Lds : Counter::Scalar;
  CounterEffect Effect;
  if (Is({"s_waitcnt"})) {
    addOldWaits(Format, Mnemonic, Operands, Effect);
  } else if (Is({"s_wait_"})) {
    addWaits(Mnemonic, Operands, Effect);
  } else if (Is({"s_load", "s_store", "s_buffer_", "s_scratch_", "s_atomic_",
                 "s_mem"})) {
    Effect.Raises = {Counter::Scalar};
    Effect.IsUnordered = true;
  } else if (Is({"s_sendmsg"})) {
    Effect.Raises.assign(Is({"s_sendmsg_rtn"}) ? 2 : 1, Counter::Scalar);
  } else if (Is({"ds_"})) {
    Effect.Raises = {IsGfx12 && Is({"ds_param_load", "ds_direct_load"})
                         ? Counter::Export
                         : Lds};
  } else if (Is({"buffer_gl0_inv", "buffer_gl1_inv"}) ||
             Mnemonic.contains("prefetch")) {
    return Effect;
  } else if (Is({"flat_"})) {
    Effect.Raises = {Lds, vectorCounter(Format, Mnemonic, Operands)};
    Effect.IsUnordered = Effect.IsFlat = true;
  } else if (Is({"global_", "buffer_", "tbuffer_", "scratch_", "image_",
                 "cluster_", "tensor_"})) {
    Effect.Raises = {vectorCounter(Format, Mnemonic, Operands)};
  }
  return Effect;
}

void WaitLists::execute(const CounterEffect &Effect, uint32_t Line,
                        Retired Report) {
  for (Counter Which : Effect.Raises) {
    Queue &Own = Queues[static_cast<size_t>(Which)];
    if (Effect.IsFlat)
      Own.FlatLines.push_back(Line);
    else
      Own.Lines.push_back(Line);
    Own.IsUnordered |= Effect.IsUnordered;
  }
  bool IsForAll = Effect.Waits.size() == std::size(Queues);
  std::vector<uint32_t> Lines;
  for (auto [Which, Left] : Effect.Waits) {
    Queue &Own = Queues[static_cast<size_t>(Which)];
    Own.IsUnordered &= Left != 0;
    if (Own.IsUnordered)
      continue;
    append_range(Lines, std::exchange(Own.FlatLines, {}));
    for (; Own.Lines.size() > Left; Own.Lines.pop_front())
      Lines.push_back(Own.Lines.front());
    if (!Lines.empty() && !IsForAll)
      Report(std::exchange(Lines, {}));
  }
  if (!Lines.empty())
    Report(Lines);
}

void WaitLists::clear() {
  for (Queue &Own : Queues) {
    Own.Lines.clear();
    Own.FlatLines.clear();
    Own.IsUnordered = false;
  }
}
