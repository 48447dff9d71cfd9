//===- PerfettoEngine.cpp - One engine's part of a timeline ---------------===//

#include "Export/Perfetto/PerfettoEngine.h"
#include "Capture/UserFrames.h"
#include "TraceAnalysis/Core/Cost.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::perfetto;

void EngineEvents::countWave(uint8_t Cu, uint64_t Time, int Change) {
  Out.count(Tracks.occupancy(), Time, Running.size());
  Out.count(Tracks.occupancy(Cu), Time, OnUnit[Cu] += Change);
  Sum.Begin = std::min(Sum.Begin, Time);
  Sum.End = std::max(Sum.End, Time);
}

void EngineEvents::startWave(const Occupancy &Record) {
  auto [It, IsNew] = Kernels.try_emplace(Record.Entry);
  std::optional<Details> &Kernel = It->second;
  if (IsNew && Options.Waves.includesKernel(TheCapture, Record.Entry))
    Kernel = Out.details().name(
        "wave",
        kernelName(TheCapture, TheCapture.entryOrAssumed(Record.Entry)));
  if (!Kernel)
    return;
  Details Own = *Kernel;
  Own.number("cycle", Record.Time);
  if (Record.By.HasWorkgroup)
    Own.number("workgroup", Record.By.Workgroup);
  Place Where = Record.Where;
  Out.begin(Tracks.waves(Where), Tracks.at(Record.Time), Own);
  Running[{Where.Cu, Where.Simd, Where.Slot}] = Record.Time;
  countWave(Where.Cu, Tracks.at(Record.Time), 1);
}

void EngineEvents::endWave(Place Where, int64_t Time, bool IsCut) {
  auto Begun = Running.extract({Where.Cu, Where.Simd, Where.Slot});
  if (!Begun)
    return;
  Time = std::max(Time, Begun.mapped());
  Out.end(
      Tracks.waves(Where), Tracks.at(Time),
      Out.details().number("cycles", Time - Begun.mapped()).flag("cut", IsCut));
  countWave(Where.Cu, Tracks.at(Time), -1);
}

// Ends need not be paired, so each record first empties its slot.
void EngineEvents::onOccupancy(Batch<Occupancy> Records) {
  for (const Occupancy &Record : Records) {
    endWave(Record.Where, Record.Time, /*IsCut=*/Record.IsStart);
    if (Record.IsStart)
      startWave(Record);
  }
}

Track &EngineEvents::trackOf(const CounterSample &Sample, size_t Index) {
  return Tracks.counter(Sample.Cu,
                        Sample.Bank * std::size(Sample.Values) + Index);
}

// A trace leaves out samples of zero, and Perfetto holds a value until the
// next.
void EngineEvents::expire(const CounterSample &Sample) {
  for (auto [Index, Value] : enumerate(Sample.Values))
    if (Value && Period)
      Out.count(trackOf(Sample, Index), Tracks.at(Sample.Time + Period), 0);
}

void EngineEvents::onCounters(Batch<CounterSample> Records) {
  for (const CounterSample &Sample : Records) {
    CounterSample &Last =
        Latest.try_emplace({Sample.Cu, Sample.Bank}, Sample).first->second;
    if (int64_t Gap = Sample.Time - Last.Time;
        Gap > 0 && (!Period || Gap < Period))
      Period = Gap;
    else if (2 * Gap > 3 * Period)
      expire(Last);
    Last = Sample;
    for (auto [Index, Value] : enumerate(Sample.Values))
      Out.count(trackOf(Sample, Index), Tracks.at(Sample.Time), Value);
  }
}

void EngineEvents::onEvent(const Event &Record) {
  if (Record.Kind == EventKind::PacketLoss)
    Out.instant(Tracks.losses(), Tracks.at(Record.Time),
                Out.details()
                    .name("loss", meaningOf(Anomaly::PacketsLost))
                    .number("cycle", Record.Time)
                    .number("byte", int64_t(Record.Offset)));
}

bool EngineEvents::wantsWave(uint64_t Number) {
  return Options.Instructions &&
         Options.Instructions->Wave.value_or(Number) == Number;
}

const Details &EngineEvents::describe(const Wave &W, Instruction Record) {
  auto [It, IsNew] = Described.try_emplace(Record.tag(), Out);
  Details &Own = It->second;
  if (!IsNew)
    return Own;
  Pc Where = W.pcOf(Record);
  if (!Where.isKnown())
    return Own.name(nameOf(Record.category()), nameOf(Record.category()));
  Own.name(categoryName(Record.category(), W.Code->info(Record.code()).Class),
           TheCapture.code().text(Where))
      .text("pc", toString(Where));
  std::vector<SourceFrame> Frames = TheCapture.code().frames(Where);
  return Own.text("source",
                  Frames.empty() ? "" : userFrames(Frames).front().location());
}

void EngineEvents::onNumberedWave(Wave &W, uint64_t Number) {
  const Slice Part = Options.Instructions.value_or(Slice());
  if (W.Instructions.empty() ||
      Part.Simd.value_or(W.Where.Simd) != W.Where.Simd)
    return;
  Track *On = nullptr;
  const Details Nothing = Out.details();
  size_t Next = 0;
  forEachSpan(W, [&](Instruction Record, int64_t Before, int64_t Start,
                     int64_t Issued, int64_t End) {
    size_t Index = Next++;
    if (W.timeOf(Record) < Part.From || W.timeOf(Record) >= Part.To)
      return;
    if (!On) {
      On = &Tracks.instructions(W.Where, W.Begin);
      Out.begin(*On, Tracks.at(W.Begin + Before),
                Out.details().rareName("traced", "wave " + utostr(Number)));
    }
    Details Own = describe(W, Record);
    Own.number("cycle", W.Begin + Start).number("cycles", End - Start);
    if (Issued > Start)
      Own.number("stall", Issued - Start);
    if (!W.Stitch.RecoveredRanges.empty())
      Own.flag("recovered", W.confidenceOf(Index) == Confidence::Recovered);
    Out.begin(*On, Tracks.at(W.Begin + Start), Own);
    Out.end(*On, Tracks.at(W.Begin + End), Nothing);
    ++Sum.Instructions;
  });
  if (!On)
    return;
  Out.end(*On, On->Latest, Nothing);
  On->FreeFrom = W.End;
}

/// The decoder keeps only the first place of each kind.
void EngineEvents::writeDamage(const Anomalies &Found) {
  std::multimap<int64_t, Details> ByTime;
  for (const auto &[Kind, First] : Found.all())
    if (Kind != Anomaly::PacketsLost &&
        is_contained({Harm::DataLost, Harm::WaveIncomplete}, harmOf(Kind)))
      ByTime.emplace(First.Time, Out.details()
                                     .name("loss", meaningOf(Kind))
                                     .number("cycle", First.Time)
                                     .number("byte", int64_t(First.Offset))
                                     .number("count", int64_t(First.Count)));
  for (const auto &[Time, Own] : ByTime)
    Out.instant(Tracks.damage(), Tracks.at(Time), Own);
}

void EngineEvents::finish(const EngineInfo &Result, const CodeTable *Code) {
  Markers.finish(Result, Code);
  Sum.Markers.add(Markers, Result.Number);
  Sum.TooDeep += Markers.TooDeep;
  while (!Running.empty()) {
    auto [Cu, Simd, Slot] = Running.begin()->first;
    endWave({Cu, Simd, Slot}, Result.Trace.EndTime, /*IsCut=*/true);
  }
  for (const CounterSample &Last : make_second_range(Latest))
    expire(Last);
  writeDamage(Result.Trace.Found);
}
