//===- WaveBuilder.cpp - What the waves of all formats share --------------===//

#include "Decoder/WaveBuilder.h"

using namespace sqtt;

void WaveBuilder::open(int64_t Time, uint64_t Offset, Place Slot,
                       unsigned Index) {
  WaveChunk Fresh;
  Fresh.Index = Index;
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
  FirstOpenAnchor = SettledRecords = KeptSpans = RecordsAtCommit = 0;
  HadEndedAtCommit = false;
  FirstPc.reset();
  IsPresent = true;
}

void WaveBuilder::setLaunch(Pc Entry, const Launch &Launcher) {
  W.HasStart = true;
  W.By = Launcher;
  W.Entry = Entry;
  if (Entry.isKnown()) {
    W.Anchors.push_back({0, Entry});
    FirstPc = Entry;
  }
  FirstOpenAnchor = W.Anchors.size();
}

void WaveBuilder::deliver() {
  IsPresent = false;
  Stream.finish(Out, W);
  // The next wave reuses the arrays, unless they are large.
  constexpr size_t MaxKept = 1 << 17;
  if (W.Instructions.capacity() > MaxKept) {
    W.Instructions = {};
    W.Timeline = {};
  }
}

// The target of a jump may arrive after the wave's end, and so may the
// announcement of its code object. Such a wave is held until its slot is used
// again, or until it is overdue.
void WaveBuilder::deliverIfComplete() {
  if (IsPresent && W.HasEnd && FirstOpenAnchor == W.Anchors.size() &&
      (!FirstPc || Out.Objects.resolveAgain(*FirstPc).Object))
    deliver();
}

void WaveBuilder::settleBefore(size_t Index) {
  auto Raise = [](size_t &Settled, size_t Count, size_t Changeable) {
    Settled = std::max(Settled, Count - std::min(Count, Changeable));
  };
  Raise(SettledRecords, Index, MaxLookBack);
  if (Out.Options.KeepTimelines)
    Raise(KeptSpans, W.Timeline.size(), 4 * MaxLookBack);
}

size_t WaveBuilder::flushUpTo(size_t Unfinished, bool Commits) {
  if (Commits && std::exchange(HadEndedAtCommit, W.HasEnd)) {
    deliver();
    return 0;
  }
  settleBefore(Unfinished);
  size_t Overdue = 0;
  if (Commits) {
    Overdue = std::min(std::exchange(RecordsAtCommit, W.Instructions.size()),
                       Unfinished);
    // An ended wave keeps its last record for its last chunk.
    if (W.HasEnd && Overdue)
      Overdue = std::min(Overdue, W.Instructions.size() - 1);
    SettledRecords = std::max(SettledRecords, Overdue);
    // A target that has not come by now was lost.
    while (FirstOpenAnchor < W.Anchors.size() &&
           W.Anchors[FirstOpenAnchor].Index < Overdue)
      ++FirstOpenAnchor;
  }
  DroppedPart Dropped = Stream.flush(
      Out, W, {SettledRecords, std::max<size_t>(KeptSpans, 1) - 1, Overdue});
  SettledRecords -= Dropped.Records;
  RecordsAtCommit -= std::min(RecordsAtCommit, Dropped.Records);
  KeptSpans -= Dropped.Spans;
  FirstOpenAnchor -= Dropped.Anchors;
  return Dropped.Records;
}

void WaveBuilder::prepare(size_t Count) {
  const bool KeepsWholeWaves = !Out.Options.Waves;
  W.Instructions.reserve(W.Instructions.size() + Count, KeepsWholeWaves);
  if (!Out.Options.KeepTimelines && !W.Timeline.empty()) {
    W.Timeline.clear();
    addSpan(WaveState::Empty, 0);
  }
  W.Timeline.reserve(W.Timeline.size() + 4 * Count, KeepsWholeWaves);
}

void WaveBuilder::awaitTarget(size_t Index) {
  // Only a damaged trace names an earlier record than it did before.
  W.Anchors.push_back(
      {W.Anchors.empty() ? Index : std::max(Index, W.Anchors.back().Index),
       {}});
}

void WaveBuilder::setTarget(uint64_t Address) {
  Pc Target = Out.Objects.resolve(Address);
  FirstPc = FirstPc.value_or(Target);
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
