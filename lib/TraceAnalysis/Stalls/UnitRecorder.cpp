//===- UnitRecorder.cpp - Keeps the first events of a traced unit ---------===//

#include "TraceAnalysis/Stalls/UnitRecorder.h"

using namespace llvm;
using namespace sqtt;

static size_t countBefore(ArrayRef<IssueEvent> Events, int64_t Time) {
  return partition_point(
             Events,
             [&](const IssueEvent &Event) { return Event.Issue < Time; }) -
         Events.begin();
}

void UnitRecorder::add(const NewEvents &Added) {
  const WaveEvents &Wave = Added.Wave;
  ArrayRef<IssueEvent> Events(Wave.Events.begin() + Added.First,
                              Wave.Events.end());
  size_t Skipped = countBefore(Events, From);
  Events = Events.take_front(countBefore(Events, To)).drop_front(Skipped);
  if (Events.empty())
    return;
  auto [It, IsNew] = Waves.try_emplace(Wave.Offset);
  RecordedWave &Recorded = It->second;
  if (IsNew) {
    Recorded.Info = Wave;
    Recorded.Info.Begin = std::min(
        std::max(Wave.startOf(Added.First + Skipped), From), Events[0].Issue);
  }
  // A chunk without records only prolongs the event before it.
  if (Added.Landmarks.empty() && !IsNew) {
    Recorded.Events.pop_back();
    --Count;
  }
  append_range(Recorded.Events, Events);
  Count += Events.size();
  if (Count > MaxEvents + MaxEvents / 4)
    trim();
}

void UnitRecorder::trim() {
  if (Count <= MaxEvents)
    return;
  auto CountBefore = [&](int64_t Time) {
    size_t Sum = 0;
    for (const RecordedWave &Wave : make_second_range(Waves))
      Sum += countBefore(Wave.Events, Time);
    return Sum;
  };
  int64_t Fits = INT64_MAX, TooLate = INT64_MIN;
  for (const RecordedWave &Wave : make_second_range(Waves)) {
    Fits = std::min(Fits, Wave.Events.front().Issue);
    TooLate = std::max(TooLate, Wave.Events.back().Issue + 1);
  }
  while (TooLate - Fits > 1) {
    int64_t Middle = Fits + (TooLate - Fits) / 2;
    (CountBefore(Middle) <= MaxEvents ? Fits : TooLate) = Middle;
  }
  To = Fits;
  Count = CountBefore(To);
  IsCut = true;
  for (auto It = Waves.begin(); It != Waves.end();) {
    std::vector<IssueEvent> &Events = It->second.Events;
    Events.resize(countBefore(Events, To));
    It = Events.empty() ? Waves.erase(It) : std::next(It);
  }
}

UnitRecording UnitRecorder::finish(unsigned Engine, ArrayRef<InstInfo> Rows) {
  trim();
  UnitRecording Result{Engine, {}, Rows.vec(), IsCut};
  for (RecordedWave &Wave : make_second_range(Waves)) {
    Wave.Info.End = Wave.Events.back().end();
    Result.Waves.push_back(std::move(Wave));
  }
  sort(Result.Waves, [](const RecordedWave &A, const RecordedWave &B) {
    return std::tie(A.Info.Begin, A.Info.Offset) <
           std::tie(B.Info.Begin, B.Info.Offset);
  });
  return Result;
}
