//===- HiddenLatency.cpp - Hidden cycles, as AMD's viewer defines them ----===//

#include "TraceAnalysis/Stalls/HiddenLatency.h"

using namespace llvm;
using namespace sqtt;

using Intervals = HiddenLatency::Intervals;

namespace {
enum Pipe : uint8_t { Matrix, Vector, Memory, Scalar, NoPipe };

/// Cycles in which something is busy.
class BusyTime {
public:
  BusyTime() = default;
  /// With \p Queues, an interval that overlaps a run lengthens it in full.
  BusyTime(Intervals All, bool Queues) {
    sort(All);
    for (auto [From, To] : All)
      if (Runs.empty() || From > Runs.back().second)
        Runs.emplace_back(From, To);
      else
        Runs.back().second = Queues ? Runs.back().second + To - From
                                    : std::max(Runs.back().second, To);
    for (auto [From, To] : Runs)
      Before.push_back(Before.back() + To - From);
  }
  BusyTime operator|(const BusyTime &Other) const {
    Intervals Both = Runs;
    append_range(Both, Other.Runs);
    return {std::move(Both), false};
  }
  int64_t within(int64_t From, int64_t To) const {
    return until(To) - until(From);
  }

private:
  int64_t until(int64_t Time) const {
    size_t Count =
        partition_point(Runs,
                        [&](const auto &Own) { return Own.first < Time; }) -
        Runs.begin();
    return Count ? Before[Count] -
                       std::max<int64_t>(Runs[Count - 1].second - Time, 0)
                 : 0;
  }

  Intervals Runs;
  /// The length of all runs before each.
  std::vector<int64_t> Before = {0};
};
} // namespace

static Pipe pipeOf(const InstInfo &Info) {
  if (Info.TokenCategory == Category::Valu)
    return Info.Kind == InstKind::Matrix ? Matrix : Vector;
  if (is_contained({Category::Vmem, Category::Flat, Category::Lds},
                   Info.TokenCategory))
    return Memory;
  return is_contained({Category::Salu, Category::Smem}, Info.TokenCategory)
             ? Scalar
             : NoPipe;
}

void HiddenLatency::add(const Wave &W, const WaveEvents &Own) {
  int64_t Done = W.Begin;
  for (auto [Each, Known] : zip(W.Instructions, Own.Steps)) {
    int64_t Start = W.timeOf(Each), Issue = Start + Each.stall(),
            End = std::max<int64_t>(Start + Each.duration(), Issue);
    BySimd[W.Where.Simd % BySimd.size()].push_back(
        {std::min(Done, Start), Issue, uint32_t(End - Issue), Known.Row,
         Known.Counts});
    Done = End;
  }
}

void HiddenLatency::add(const OtherSimdInstruction &Record) {
  OtherSimd.emplace_back(Record.Time, Record.Time + Record.Cycles);
}

uint64_t HiddenLatency::charge(const InstInfo *Rows, Exposure *Charged) {
  uint64_t AllHidden = 0;
  for (const std::vector<Record> &Records : std::exchange(BySimd, {})) {
    Intervals Used[NoPipe + 1];
    Used[Memory] = OtherSimd;
    for (const Record &Own : Records) {
      Pipe In = pipeOf(Rows[Own.Row]);
      Used[In].emplace_back(Own.Issue, Own.Issue + Own.Busy);
      if (In == Matrix)
        Used[Vector].emplace_back(Own.Issue, Own.Issue + 3 * Own.Busy / 4);
    }
    BusyTime Busy[NoPipe + 1], Above[NoPipe + 1];
    for (unsigned In = Matrix; In < NoPipe; ++In) {
      Busy[In] = {std::move(Used[In]), true};
      Above[In + 1] = Above[In] | Busy[In];
    }
    for (const Record &Own : Records) {
      if (!Own.Counts)
        continue;
      Pipe In = pipeOf(Rows[Own.Row]);
      int64_t End = Own.Issue + Own.Busy;
      // A pipe hides the waiting for it, and those above it hide the issue too.
      int64_t Hidden =
          std::max(Busy[In].within(Own.Idle, Own.Issue),
                   In == Matrix ? Busy[Vector].within(Own.Idle, Own.Issue)
                                : Above[In].within(Own.Idle, End));
      Charged[Own.Row].Busy += End - Own.Idle - Hidden;
      AllHidden += Hidden;
    }
  }
  return AllHidden;
}
