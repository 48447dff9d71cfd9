//===- OccupancyCounter.cpp - The waves on one engine, over time ----------===//

#include "TraceAnalysis/Occupancy/OccupancyCounter.h"
#include "Target/Hardware.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

static bool isSlower(const WaveLife &A, const WaveLife &B) {
  return std::tie(B.Cycles, A.Engine, A.Begin) <
         std::tie(A.Cycles, B.Engine, B.Begin);
}

static void keepIfSlow(std::vector<WaveLife> &Slowest, const WaveLife &Life) {
  Slowest.insert(upper_bound(Slowest, Life, isSlower), Life);
  if (Slowest.size() > WaveLives::Kept)
    Slowest.pop_back();
}

void WaveLives::add(const WaveLife &Life) {
  Cycles.add(Life.Cycles);
  keepIfSlow(Slowest, Life);
}

void WaveLives::merge(const WaveLives &More) {
  Cycles.merge(More.Cycles);
  for (const WaveLife &Life : More.Slowest)
    keepIfSlow(Slowest, Life);
}

void WaveHistory::add(uint64_t From, uint64_t To, unsigned Waves) {
  for (; (To - 1) >> Shift >= MaxStretches; ++Shift) {
    for (size_t I = 1; I < Stretches.size(); ++I)
      Stretches[I / 2] += std::exchange(Stretches[I], 0);
    Stretches.resize(divideCeil(Stretches.size(), 2));
  }
  Stretches.resize(((To - 1) >> Shift) + 1);
  for (uint64_t Next = 0; From < To; From = Next) {
    Next = std::min(To, ((From >> Shift) + 1) << Shift);
    Stretches[From >> Shift] += double(Next - From) * Waves;
  }
}

double EngineOccupancy::waveCycles() const {
  double Sum = 0;
  for (auto [Count, Cycles] : enumerate(SimdCycles))
    Sum += double(Count) * Cycles;
  return Sum;
}

OccupancyCounter::OccupancyCounter(Capture &TheCapture,
                                   const DecodeOptions &Options,
                                   const Slice &Part)
    : TheCapture(TheCapture), Options(Options), Part(Part) {}

void OccupancyCounter::onHeader(const TraceHeader &Given) {
  Header = Given;
  // Of an unnamed processor, assume that it has its format's most slots.
  StringRef Processor = TheCapture.processor();
  if (Processor.empty())
    Processor = Header.Format == TraceFormat::Gfx9 ? "gfx900" : "gfx1010";
  WaveSlots = UnitHardware::of(Processor, Header.Format).WaveSlots;
}

void OccupancyCounter::onDispatch(const Dispatch &Record) {
  const Dispatch &First =
      Launches.try_emplace(Record.Entry, Record).first->second;
  if (First.LdsBytes != Record.LdsBytes ||
      !equal(First.WorkgroupSize, Record.WorkgroupSize))
    Varying.insert(Record.Entry);
}

bool OccupancyCounter::includes(Pc Entry) {
  auto [It, IsNew] = Included.try_emplace(Entry, false);
  if (IsNew)
    It->second = Options.includes(TheCapture, Entry);
  return It->second;
}

uint64_t OccupancyCounter::cyclesSince(int64_t Since) const {
  int64_t From = std::max(Since, Part.From), To = std::min(Now, Part.To);
  return From < To ? uint64_t(To) - uint64_t(From) : 0;
}

// Damage can move the clock back; time then stands still.
void OccupancyCounter::advance(int64_t Time) {
  int64_t Before = std::exchange(Now, std::max(Now, Time));
  RunsPastSlice |= Running && Now > Part.To;
  uint64_t Cycles = cyclesSince(Before);
  if (!Running || !Cycles)
    return;
  int64_t From = std::max(Before, Part.From);
  if (!Result.Span)
    Result.Begin = From;
  Result.Span = uint64_t(From - Result.Begin) + Cycles;
  Result.Busy += Cycles;
  Result.Fullest = std::max(Result.Fullest, Running);
  Result.History.add(Result.Span - Cycles, Result.Span, Running);
  DrainWork += double(Cycles) * Running;
}

void OccupancyCounter::settle(Simd &Own) {
  uint64_t Cycles = cyclesSince(std::exchange(Own.Since, Now));
  size_t Count = Own.Waves.size();
  if (!Count || !Cycles)
    return;
  Own.IsUsed = true;
  Result.SimdCycles.resize(std::max(Result.SimdCycles.size(), Count + 1));
  Result.SimdCycles[Count] += double(Cycles);
}

void OccupancyCounter::start(Simd &Own, const Occupancy &Record) {
  // Only a damaged token names a slot that does not exist.
  if (Own.Waves.size() == WaveSlots)
    return;
  settle(Own);
  Own.Waves.push_back({Now, Record.Where.Slot, Record.Entry.isKnown()});
  ++Running;
  DrainBegin.reset();
}

void OccupancyCounter::end(Simd &Own, Place Where) {
  auto *Wave = find_if(Own.Waves,
                       [&](const Resident &R) { return R.Slot == Where.Slot; });
  if (Wave == Own.Waves.end())
    return;
  settle(Own);
  bool IsWhole = Wave->Begin >= Part.From && Now <= Part.To;
  uint64_t Cycles = cyclesSince(Wave->Begin);
  Result.Waves += IsWhole || Cycles;
  bool IsTraced =
      Header.TracedCu == Where.Cu && Header.TracedSimds >> Where.Simd & 1;
  if (IsWhole)
    (Wave->HasEntry ? Result.Lives : WithoutEntry)
        .add({0, Where, Wave->Begin, Cycles, IsTraced});
  Own.Waves.erase(Wave);
  --Running;
  if (!DrainBegin) {
    DrainBegin = Now;
    DrainWork = 0;
  }
}

// Ends need not be paired, so each record first empties its slot.
void OccupancyCounter::onOccupancy(Batch<Occupancy> Records) {
  for (const Occupancy &Record : Records) {
    advance(Record.Time);
    if (Part.Simd && Record.Where.Simd != *Part.Simd)
      continue;
    Simd &Own = Simds[{Record.Where.Cu, Record.Where.Simd}];
    end(Own, Record.Where);
    if (Record.IsStart && includes(Record.Entry))
      start(Own, Record);
  }
}

void OccupancyCounter::finish(const EngineInfo &Engine, const CodeTable *) {
  // A wave without an end ran on until the trace stopped, unless its end may
  // have been lost.
  const Anomalies &Found = Engine.Trace.Found;
  if (!Found.count(Anomaly::PacketsLost))
    advance(Engine.Trace.EndTime);
  std::set<uint8_t> Units;
  for (auto &[Where, Own] : Simds) {
    settle(Own);
    Result.Waves += count_if(Own.Waves, [&](const Resident &Wave) {
      return cyclesSince(Wave.Begin) != 0;
    });
    if (Own.IsUsed) {
      ++Result.Simds;
      Units.insert(Where.first);
    }
  }
  Result.Units = Units.size();
  Result.Number = Engine.Number;
  if (!Found.count(Anomaly::MissingStart))
    Result.Lives.merge(WithoutEntry);
  for (WaveLife &Life : Result.Lives.Slowest)
    Life.Engine = Engine.Number;
  if (!Result.Span)
    return;

  double Empty = double(Result.Span) * Result.Simds;
  for (double Cycles : Result.SimdCycles)
    Empty -= Cycles;
  Result.SimdCycles[0] = std::max(Empty, 0.0);
  if (Running || RunsPastSlice || !DrainBegin)
    return;
  int64_t End = Result.Begin + int64_t(Result.Span),
          Begin = std::clamp(*DrainBegin, Result.Begin, End);
  uint64_t Cycles = End - Begin,
           Even = std::llround(DrainWork / Result.Fullest);
  Result.Tail = {Cycles, Cycles - std::min(Cycles, Even)};
}
