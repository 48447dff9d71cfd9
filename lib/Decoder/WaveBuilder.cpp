//===- WaveBuilder.cpp - What the waves of all formats share --------------===//

#include "Decoder/WaveBuilder.h"

using namespace sqtt;

void WaveBuilder::open(int64_t Time, uint64_t Offset, Place Slot) {
  Wave Fresh;
  Fresh.Instructions.swap(W.Instructions);
  Fresh.Timeline.swap(W.Timeline);
  Fresh.Instructions.clear();
  Fresh.Timeline.clear();
  Fresh.Where = Slot;
  Fresh.Begin = Fresh.End = Time;
  Fresh.Offset = Offset;
  W = std::move(Fresh);
  State = WaveState::Idle;
  StateEnd = WrittenEnd = 0;
  FirstOpenAnchor = 0;
  IsPresent = true;
}

void WaveBuilder::setLaunch(Pc Entry, const Launch &Launcher) {
  W.HasStart = true;
  W.By = Launcher;
  W.Entry = Entry;
  if (Entry.isKnown())
    W.Anchors.push_back({0, Entry});
  FirstOpenAnchor = W.Anchors.size();
}

void WaveBuilder::deliver() {
  IsPresent = false;
  Out.add(W);
  // The next wave reuses the arrays, unless they are large.
  constexpr size_t MaxKept = 1 << 17;
  if (W.Instructions.capacity() > MaxKept) {
    W.Instructions = {};
    W.Timeline = {};
  }
}

// The target of a jump may arrive after the wave's end, and so may the
// announcement of its code object. Such a wave is held until its slot is used
// again.
void WaveBuilder::deliverIfComplete() {
  auto IsResolved = [&](const Anchor &Target) {
    return Out.Objects.resolveAgain(Target.Where).Object != 0;
  };
  if (IsPresent && W.HasEnd && FirstOpenAnchor == W.Anchors.size() &&
      (W.Anchors.empty() || IsResolved(W.Anchors.front())))
    deliver();
}

void WaveBuilder::prepare(size_t Count) {
  W.Instructions.reserve(W.Instructions.size() + Count);
  if (!Out.Options.KeepTimelines && !W.Timeline.empty()) {
    W.Timeline.clear();
    addSpan(WaveState::Empty, 0);
  }
  W.Timeline.reserve(W.Timeline.size() + 4 * Count);
}

void WaveBuilder::awaitTarget(size_t Index) {
  W.Anchors.push_back({Index, {}});
}

void WaveBuilder::setTarget(uint64_t Address) {
  Pc Target = Out.Objects.resolve(Address);
  if (FirstOpenAnchor < W.Anchors.size())
    W.Anchors[FirstOpenAnchor].Where = Target;
  else
    W.Anchors.push_back({W.Instructions.size(), Target});
  ++FirstOpenAnchor;
}

void WaveBuilder::markGap() {
  if (W.Gaps.empty() || W.Gaps.back() != W.Instructions.size())
    W.Gaps.push_back(W.Instructions.size());
}

void WaveBuilder::erase(size_t Index) {
  std::copy(W.Instructions.begin() + Index + 1, W.Instructions.end(),
            W.Instructions.begin() + Index);
  W.Instructions.pop_back();
  for (auto It = W.Anchors.rbegin();
       It != W.Anchors.rend() && It->Index > Index; ++It)
    --It->Index;
  for (auto It = W.Gaps.rbegin(); It != W.Gaps.rend() && *It > Index; ++It)
    --*It;
}
