//===- ViewerStates.cpp - How many waves are in each state ----------------===//

#include "Export/Rocprofv3/ViewerStates.h"
#include "Export/Rocprofv3/ViewerEngine.h"
#include "llvm/Support/FormatVariadic.h"
#include <queue>

using namespace llvm;
using namespace sqtt;

/// A wave leaves `NoState` when it begins, and enters it when it ends.
constexpr unsigned NoState = static_cast<unsigned>(WaveState::Stall) + 1;

void StateChanges::add(int64_t Time, unsigned Left, unsigned Entered) {
  constexpr size_t RunLength = 1 << 20;
  Unsorted.reserve(RunLength);
  Unsorted.push_back(Time * 256 + (Left << 4 | Entered));
  if (Unsorted.size() == RunLength)
    finish();
}

void StateChanges::addWave(int64_t Begin,
                           const SpooledArray<StateSpan> &Timeline) {
  unsigned State = NoState;
  int64_t Time = Begin;
  for (StateSpan Span : Timeline) {
    auto Entered = static_cast<unsigned>(Span.State);
    add(Time, std::exchange(State, Entered), Entered);
    Time += Span.Cycles;
  }
  add(Time, State, NoState);
}

void StateChanges::finish() {
  std::vector<int64_t> Run = std::exchange(Unsorted, {});
  std::sort(Run.begin(), Run.end());
  if (!Run.empty())
    SortedRuns.emplace_back(Storage).append(Run.data(), Run.size());
}

namespace {
/// The number of waves in one state, from each time at which a wave entered or
/// left it.
struct StateSeries {
  explicit StateSeries(Spool &Storage) : Times(Storage), Counts(Storage) {}

  void change(int64_t Time, int32_t Difference) {
    if (Latest != Time)
      close();
    Latest = Time;
    Waves += Difference;
  }
  void close() {
    if (!Latest)
      return;
    Times.push_back(*Latest);
    Counts.push_back(Waves);
  }

  SpooledArray<int64_t> Times;
  SpooledArray<int32_t> Counts;
  std::optional<int64_t> Latest;
  int32_t Waves = 0;
};
} // namespace

static void mergeRuns(ArrayRef<const StateChanges *> Engines,
                      std::deque<StateSeries> &States) {
  std::vector<SpooledArray<int64_t>::Reader> Runs;
  // The next change of each run, and the index of that run.
  using Head = std::pair<int64_t, size_t>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> Heads;
  for (const StateChanges *Engine : Engines)
    for (const SpooledArray<int64_t> &Run : Engine->SortedRuns) {
      Runs.push_back(Run.begin());
      Heads.emplace(*Runs.back(), Runs.size() - 1);
    }
  while (!Heads.empty()) {
    auto [Change, Run] = Heads.top();
    Heads.pop();
    for (auto [State, Difference] :
         {std::pair(Change >> 4 & 0xF, -1), std::pair(Change & 0xF, 1)})
      if (State < NoState)
        States[State].change(Change >> 8, Difference);
    if (++Runs[Run]; !Runs[Run].atEnd())
      Heads.emplace(*Runs[Run], Run);
  }
}

void sqtt::writeStateCounts(StagedFolder &Folder, Spool &Storage,
                            ArrayRef<const StateChanges *> Engines) {
  std::deque<StateSeries> States;
  while (States.size() < NoState)
    States.emplace_back(Storage);
  mergeRuns(Engines, States);
  for (size_t State = 0; State < NoState; ++State) {
    StateSeries &Series = States[State];
    Series.close();
    if (Series.Times.empty())
      continue;
    std::string Name = formatv("wstates{0}.json", State);
    writeJsonObject(Folder, Name, [&](json::OStream &JSON) {
      auto Print = [&](StringRef Key, const auto &Values) {
        JSON.attributeArray(Key, [&] {
          for (int64_t Value : Values)
            JSON.value(Value);
        });
      };
      JSON.attribute("name", Name);
      Print("state", Series.Counts);
      Print("time", Series.Times);
    });
  }
}
