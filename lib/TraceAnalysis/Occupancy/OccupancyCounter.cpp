//===- OccupancyCounter.cpp - The waves on one engine, over time ----------===//

#include "TraceAnalysis/Occupancy/OccupancyCounter.h"
#include "sqtt/Target/Gpu.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

static bool isSlower(const WaveLifetime &A, const WaveLifetime &B) {
  return std::tie(B.Cycles, A.Engine, A.Begin) <
         std::tie(A.Cycles, B.Engine, B.Begin);
}

static void keepIfSlow(std::vector<WaveLifetime> &Slowest,
                       const WaveLifetime &Lifetime) {
  Slowest.insert(upper_bound(Slowest, Lifetime, isSlower), Lifetime);
  if (Slowest.size() > WaveLifetimes::MaxSlowest)
    Slowest.pop_back();
}

void WaveLifetimes::add(const WaveLifetime &Lifetime) {
  Cycles.add(Lifetime.Cycles);
  keepIfSlow(Slowest, Lifetime);
  if (Lifetime.IsOnTracedSimd)
    keepIfSlow(SlowestTraced, Lifetime);
}

void WaveLifetimes::merge(const WaveLifetimes &Other) {
  Cycles.merge(Other.Cycles);
  for (const WaveLifetime &Lifetime : Other.Slowest)
    keepIfSlow(Slowest, Lifetime);
  for (const WaveLifetime &Lifetime : Other.SlowestTraced)
    keepIfSlow(SlowestTraced, Lifetime);
}

void WaveHistory::add(uint64_t From, uint64_t To, unsigned Waves) {
  for (; (To - 1) >> Shift >= MaxBuckets; ++Shift) {
    for (size_t I = 1; I < Buckets.size(); ++I)
      Buckets[I / 2] += std::exchange(Buckets[I], 0);
    Buckets.resize(divideCeil(Buckets.size(), 2));
  }
  Buckets.resize(((To - 1) >> Shift) + 1);
  for (uint64_t Next = 0; From < To; From = Next) {
    Next = std::min(To, ((From >> Shift) + 1) << Shift);
    Buckets[From >> Shift] += double(Next - From) * Waves;
  }
}

double EngineOccupancy::waveCycles() const {
  double Sum = 0;
  for (auto [Count, Cycles] : enumerate(SimdCycles))
    Sum += double(Count) * Cycles;
  return Sum;
}

OccupancyCounter::OccupancyCounter(Capture &TheCapture,
                                   const DecodeOptions &Options, Slice TheSlice,
                                   std::optional<uint8_t> Cu)
    : TheCapture(TheCapture), Options(Options), TheSlice(std::move(TheSlice)),
      Cu(Cu) {}

void OccupancyCounter::onHeader(const TraceHeader &NewHeader) {
  Header = NewHeader;
  // Without a known processor, allow the most slots that the format has.
  const Gpu *Named = findGpu(TheCapture.processor());
  for (const Gpu *Chip : allGpus())
    if (Named ? Chip == Named : Chip->traceFormat() == Header.Format)
      WaveSlots = std::max(WaveSlots, Chip->Unit.WaveSlots);
}

void OccupancyCounter::onDispatch(const Dispatch &Record) {
  const Dispatch &First =
      Launches.try_emplace(Record.Entry, Record).first->second;
  if (First.LdsBytes != Record.LdsBytes ||
      !equal(First.WorkgroupSize, Record.WorkgroupSize))
    VaryingKernels.insert(Record.Entry);
}

bool OccupancyCounter::includesKernel(Pc Entry) {
  auto [It, IsNew] = IsKernelIncluded.try_emplace(Entry, false);
  if (IsNew)
    It->second = Options.includesKernel(TheCapture, Entry);
  return It->second;
}

uint64_t OccupancyCounter::cyclesSince(int64_t Since) const {
  int64_t From = std::max(Since, TheSlice.From),
          To = std::min(Now, TheSlice.To);
  return From < To ? uint64_t(To) - uint64_t(From) : 0;
}

// Damage can move the clock back; time then stands still.
void OccupancyCounter::advance(int64_t Time) {
  int64_t Before = std::exchange(Now, std::max(Now, Time));
  RunsPastSlice |= RunningWaves && Now > TheSlice.To;
  uint64_t Cycles = cyclesSince(Before);
  if (!RunningWaves || !Cycles)
    return;
  int64_t From = std::max(Before, TheSlice.From);
  if (!Result.Span)
    Result.Begin = From;
  Result.Span = uint64_t(From - Result.Begin) + Cycles;
  Result.BusyCycles += Cycles;
  Result.PeakWaves = std::max(Result.PeakWaves, RunningWaves);
  Result.History.add(Result.Span - Cycles, Result.Span, RunningWaves);
  TailWaveCycles += double(Cycles) * RunningWaves;
}

void OccupancyCounter::chargeSimd(SimdState &Simd) {
  uint64_t Cycles = cyclesSince(std::exchange(Simd.LastChange, Now));
  size_t Count = Simd.Waves.size();
  if (!Count || !Cycles)
    return;
  Simd.IsUsed = true;
  Result.SimdCycles.resize(std::max(Result.SimdCycles.size(), Count + 1));
  Result.SimdCycles[Count] += double(Cycles);
}

void OccupancyCounter::startWave(SimdState &Simd, const Occupancy &Record) {
  // Only a damaged token names a slot that does not exist.
  if (Simd.Waves.size() == WaveSlots)
    return;
  chargeSimd(Simd);
  Simd.Waves.push_back({Now, Record.Where.Slot, Record.Entry.isKnown()});
  ++RunningWaves;
  TailBegin.reset();
}

void OccupancyCounter::endWave(SimdState &Simd, Place Placement) {
  auto *Wave = find_if(
      Simd.Waves, [&](const Resident &R) { return R.Slot == Placement.Slot; });
  if (Wave == Simd.Waves.end())
    return;
  chargeSimd(Simd);
  bool IsWhole = Wave->Begin >= TheSlice.From && Now <= TheSlice.To;
  uint64_t Cycles = cyclesSince(Wave->Begin);
  Result.Waves += IsWhole || Cycles;
  if (IsWhole)
    (Wave->HasEntry ? Result.Lifetimes : WithoutEntry)
        .add({0, Placement, Wave->Begin, Cycles, isTraced(Header, Placement)});
  Simd.Waves.erase(Wave);
  Simd.LastEnd = Now;
  --RunningWaves;
  if (!TailBegin) {
    TailBegin = Now;
    TailWaveCycles = 0;
  }
}

// Ends need not be paired, so each record first empties its slot.
void OccupancyCounter::onOccupancy(Batch<Occupancy> Records) {
  for (const Occupancy &Record : Records) {
    advance(Record.Time);
    if (!TheSlice.hasSimd(Record.Where.Simd) || (Cu && Cu != Record.Where.Cu))
      continue;
    SimdState &Simd = Simds[{Record.Where.Cu, Record.Where.Simd}];
    endWave(Simd, Record.Where);
    if (Record.IsStart && includesKernel(Record.Entry))
      startWave(Simd, Record);
  }
}

void OccupancyCounter::finish(const EngineInfo &Engine, const CodeTable *) {
  // A wave without an end ran on until the trace stopped, unless its end may
  // have been lost.
  const Anomalies &TraceAnomalies = Engine.Trace.Found;
  if (!TraceAnomalies.count(Anomaly::PacketsLost))
    advance(Engine.Trace.EndTime);
  std::set<uint8_t> Units;
  for (auto &[UnitAndSimd, Simd] : Simds) {
    chargeSimd(Simd);
    Result.Waves += count_if(Simd.Waves, [&](const Resident &Wave) {
      return cyclesSince(Wave.Begin) != 0;
    });
    if (Simd.IsUsed) {
      ++Result.Simds;
      Units.insert(UnitAndSimd.first);
    }
  }
  Result.Units = Units.size();
  Result.Number = Engine.Number;
  if (!TraceAnomalies.count(Anomaly::MissingStart))
    Result.Lifetimes.merge(WithoutEntry);
  for (WaveLifetime &Lifetime : concat<WaveLifetime>(
           Result.Lifetimes.Slowest, Result.Lifetimes.SlowestTraced))
    Lifetime.Engine = Engine.Number;
  if (!Result.Span)
    return;

  double Empty = double(Result.Span) * Result.Simds;
  for (double Cycles : Result.SimdCycles)
    Empty -= Cycles;
  Result.SimdCycles[0] = std::max(Empty, 0.0);
  if (RunningWaves || RunsPastSlice || !TailBegin)
    return;
  int64_t End = Result.Begin + int64_t(Result.Span),
          Begin = std::clamp(*TailBegin, Result.Begin, End);
  uint64_t Cycles = End - Begin,
           BalancedCycles = std::llround(TailWaveCycles / Result.PeakWaves);
  Result.Tail = {Cycles, Cycles - std::min(Cycles, BalancedCycles)};
  for (const SimdState &Simd : make_second_range(Simds))
    if (Simd.IsUsed)
      Result.Tail->EmptySimdCycles +=
          double(End - std::clamp(Simd.LastEnd, Result.Begin, End));
}
