//===- IterationChart.cpp - A unit's waves during one iteration -----------===//

#include "TraceAnalysis/Regions/IterationChart.h"

using namespace llvm;
using namespace sqtt;

constexpr int64_t MaxRows = 28;
/// Each of these takes a row, and a rule below it.
constexpr size_t MaxReleases = 16;
/// The waves of a workgroup leave a barrier within so many cycles.
constexpr int64_t MaxSkew = 16;

static bool leavesBarrier(const WindowInstruction &Step) {
  return Step.kind() == InstKind::Barrier &&
         Step.Inst->Class != InstClass::BarrierSignal;
}

/// The times at which waves leave barriers. If they would not fit, they are
/// those of the chosen wave, or else there are none.
static std::vector<int64_t> findReleases(const IterationWindow &Window,
                                         bool OnlyChosen = false) {
  std::vector<int64_t> Times, Releases;
  for (const WindowWave &Wave : Window.Waves)
    for (const WindowInstruction &Step : Wave.Instructions)
      if (leavesBarrier(Step) && Step.End <= Window.End &&
          (Wave.IsChosen || !OnlyChosen))
        Times.push_back(Step.End);
  sort(Times);
  int64_t First = 0;
  for (int64_t Time : Times)
    if (Releases.empty() || Time - First > MaxSkew)
      Releases.push_back(First = Time);
    else
      Releases.back() = Time;
  if (Releases.size() <= MaxReleases)
    return Releases;
  return OnlyChosen ? std::vector<int64_t>() : findReleases(Window, true);
}

/// The times at which \p Wave begins or ends a stall of \p LongStall cycles, or
/// turns to another kind of access or to matrix work.
static std::vector<int64_t> findTurns(const WindowWave &Wave,
                                      int64_t LongStall) {
  std::vector<int64_t> Turns;
  InstKind Doing = InstKind::Other;
  for (const WindowInstruction &Step : Wave.Instructions) {
    if (Step.Issue - Step.Start >= LongStall)
      Turns.insert(Turns.end(), {Step.Start, Step.Issue});
    InstKind Kind = Step.kind();
    if ((Kind == InstKind::Matrix || isMemory(Kind)) &&
        std::exchange(Doing, Kind) != Kind)
      Turns.push_back(Step.Start);
  }
  return Turns;
}

static std::set<int64_t> findBoundaries(const IterationWindow &Window,
                                        ArrayRef<int64_t> Releases) {
  int64_t Rows = std::max(MaxRows - int64_t(Releases.size()), MaxRows / 2),
          MinRow = std::max<int64_t>((Window.End - Window.Begin) / Rows, 8);
  std::set<int64_t> Boundaries(Releases.begin(), Releases.end());
  Boundaries.insert({Window.Begin, Window.End});
  // The turns of the chosen wave come first.
  for (bool Chosen : {true, false})
    for (const WindowWave &Wave : Window.Waves)
      for (int64_t Time : Wave.IsChosen == Chosen ? findTurns(Wave, MinRow)
                                                  : std::vector<int64_t>()) {
        auto Next = Boundaries.upper_bound(Time);
        if (Next != Boundaries.begin() && Next != Boundaries.end() &&
            Time - *std::prev(Next) >= MinRow && *Next - Time >= MinRow)
          Boundaries.insert(Time);
      }
  return Boundaries;
}

static ChartCell fillCell(const WindowWave &Wave, int64_t Begin, int64_t End,
                          bool EndsAtRelease) {
  ChartCell Filled;
  ArrayRef<WindowInstruction> Steps = Wave.Instructions;
  for (const WindowInstruction &Step :
       make_range(partition_point(
                      Steps, [&](auto &Early) { return Early.End <= Begin; }),
                  partition_point(
                      Steps, [&](auto &Late) { return Late.Start < End; }))) {
    if (!Filled.First)
      Filled.First = Step.Inst;
    if (2 * (std::min(Step.Issue, End) - std::max(Step.Start, Begin)) >=
        End - Begin)
      Filled.StalledAt = Step.Inst;
    InstKind Kind = Step.kind();
    bool Waits = Kind == InstKind::Wait || Kind == InstKind::Barrier;
    if (Waits ? Step.End > End : Step.Issue < Begin || Step.Issue >= End)
      continue;
    if (leavesBarrier(Step) && EndsAtRelease && End - Step.End <= MaxSkew) {
      Filled.LeavesBarrier = true;
      continue;
    }
    auto Known = find_if(
        Filled.Issued, [&](const auto &Tally) { return Tally.first == Kind; });
    if (Known == Filled.Issued.end())
      Filled.Issued.emplace_back(Kind, 1);
    else
      ++Known->second;
  }
  return Filled;
}

std::vector<ChartRow> sqtt::chartIteration(const IterationWindow &Window) {
  std::vector<int64_t> Releases = findReleases(Window);
  std::set<int64_t> Boundaries = findBoundaries(Window, Releases);
  std::vector<ChartRow> Rows;
  for (auto [Begin, End] : zip(Boundaries, drop_begin(Boundaries))) {
    ChartRow &Row = Rows.emplace_back();
    Row.Start = Begin - Window.Begin;
    Row.Cycles = End - Begin;
    for (const WindowWave &Wave : Window.Waves)
      Row.Cells.push_back(
          fillCell(Wave, Begin, End, is_contained(Releases, End)));
    for (const auto &Spans : make_second_range(Window.MatrixWork)) {
      int64_t Busy = 0;
      for (auto [From, To] : Spans)
        Busy += std::max<int64_t>(std::min(To, End) - std::max(From, Begin), 0);
      Row.MatrixShares.push_back(double(Busy) / double(Row.Cycles));
    }
  }
  return Rows;
}
