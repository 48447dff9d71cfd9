//===- EngineEvents.cpp - One engine's part of a timeline -----------------===//

#include "Export/Perfetto/EngineEvents.h"
#include "Capture/UserFrames.h"
#include "TraceAnalysis/Core/Cost.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::perfetto;

void EngineEvents::countWave(uint8_t Cu, uint64_t Time, int Change) {
  Out.count(Tracks.occupancy(), Time, StartTimes.size());
  Out.count(Tracks.occupancy(Cu), Time, WavesOnUnit[Cu] += Change);
  Totals.Begin = std::min(Totals.Begin, Time);
  Totals.End = std::max(Totals.End, Time);
}

void EngineEvents::startWave(const Occupancy &Record) {
  auto [It, IsNew] = Kernels.try_emplace(Record.Entry);
  std::optional<EventFields> &Kernel = It->second;
  if (IsNew && Options.Waves.includesKernel(TheCapture, Record.Entry))
    Kernel = Out.details().name(
        "wave",
        kernelName(TheCapture, TheCapture.entryOrAssumed(Record.Entry)));
  if (!Kernel)
    return;
  EventFields Fields = *Kernel;
  Fields.number("cycle", Record.Time);
  if (Record.By.HasWorkgroup)
    Fields.number("workgroup", Record.By.Workgroup);
  Place Slot = Record.Where;
  Out.begin(Tracks.waves(Slot), Tracks.at(Record.Time), Fields);
  StartTimes[{Slot.Cu, Slot.Simd, Slot.Slot}] = Record.Time;
  countWave(Slot.Cu, Tracks.at(Record.Time), 1);
}

void EngineEvents::endWave(Place Slot, int64_t Time, bool IsCut) {
  auto Begun = StartTimes.extract({Slot.Cu, Slot.Simd, Slot.Slot});
  if (!Begun)
    return;
  Time = std::max(Time, Begun.mapped());
  Out.end(
      Tracks.waves(Slot), Tracks.at(Time),
      Out.details().number("cycles", Time - Begun.mapped()).flag("cut", IsCut));
  countWave(Slot.Cu, Tracks.at(Time), -1);
}

// An end may be missing, so a start first ends the wave that is in its slot.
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

// A trace leaves out samples of zero, but Perfetto holds a value until the next
// one. So a zero is written one period after the last sample of a run.
void EngineEvents::endSample(const CounterSample &Sample) {
  for (auto [Index, Value] : enumerate(Sample.Values))
    if (Value && SamplePeriod)
      Out.count(trackOf(Sample, Index), Tracks.at(Sample.Time + SamplePeriod),
                0);
}

void EngineEvents::onCounters(Batch<CounterSample> Records) {
  for (const CounterSample &Sample : Records) {
    CounterSample &Last =
        LatestSamples.try_emplace({Sample.Cu, Sample.Bank}, Sample)
            .first->second;
    if (int64_t Gap = Sample.Time - Last.Time;
        Gap > 0 && (!SamplePeriod || Gap < SamplePeriod))
      SamplePeriod = Gap;
    else if (2 * Gap > 3 * SamplePeriod)
      endSample(Last);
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

WaveDetail EngineEvents::detailOf(const WaveInfo &W) {
  return showsInstructionsOf(W) || Labels.covers(W) ? WaveDetail::Pcs
                                                    : WaveDetail::Totals;
}

void EngineEvents::onChunk(const WaveChunk &Chunk) {
  if (Labels.covers(Chunk))
    Labels.add(Chunk);
  if (showsInstructionsOf(Chunk))
    Unfinished.add(Chunk);
}

const EventFields &EngineEvents::describe(const TracedWave &W,
                                          Instruction Record) {
  auto [It, IsNew] = InstFields.try_emplace(Record.tag(), Out);
  EventFields &Fields = It->second;
  if (!IsNew)
    return Fields;
  Pc Inst = W.pcOf(Record);
  if (!Inst.isKnown())
    return Fields.name(nameOf(Record.category()), nameOf(Record.category()));
  Fields
      .name(categoryName(Record.category(), W.Code->info(Record.code()).Class),
            TheCapture.code().text(Inst))
      .text("pc", toString(Inst));
  std::vector<SourceFrame> Frames = TheCapture.code().frames(Inst);
  return Fields.text(
      "source", Frames.empty() ? "" : userFrames(Frames).front().location());
}

void EngineEvents::onTracedWave(const TracedWave &W) {
  const SpooledWave Records = Unfinished.take(W);
  const Slice Selection = Options.Instructions.value_or(Slice());
  if (Records.Instructions.empty() ||
      Selection.Simd.value_or(W.Where.Simd) != W.Where.Simd)
    return;
  Track *InstTrack = nullptr;
  const EventFields NoFields = Out.details();
  size_t Next = 0;
  Records.forEachSpan(W, [&](Instruction Record, RecordSpan Span) {
    auto [Before, Start, Issued, End] = Span;
    size_t Index = Next++;
    if (W.timeOf(Record) < Selection.From || W.timeOf(Record) >= Selection.To)
      return;
    if (!InstTrack) {
      InstTrack = &Tracks.instructions(W.Where, W.Begin);
      Out.begin(*InstTrack, Tracks.at(W.Begin + Before),
                Out.details().uniqueName("traced", "wave " + utostr(W.Number)));
    }
    EventFields Fields = describe(W, Record);
    Fields.number("cycle", W.Begin + Start).number("cycles", End - Start);
    if (Issued > Start)
      Fields.number("stall", Issued - Start);
    if (!Records.RecoveredRanges.empty())
      Fields.flag("recovered",
                  Records.confidenceOf(Index, Record) == Confidence::Recovered);
    Out.begin(*InstTrack, Tracks.at(W.Begin + Start), Fields);
    Out.end(*InstTrack, Tracks.at(W.Begin + End), NoFields);
    ++Totals.Instructions;
  });
  if (!InstTrack)
    return;
  Out.end(*InstTrack, InstTrack->Latest, NoFields);
  InstTrack->FreeFrom = W.End;
}

/// Only the first occurrence of each kind is written, since the decoder keeps
/// no others.
void EngineEvents::writeDamage(const Anomalies &Faults) {
  std::multimap<int64_t, EventFields> ByTime;
  for (const auto &[Kind, First] : Faults.all())
    if (Kind != Anomaly::PacketsLost &&
        is_contained({Harm::DataLost, Harm::WaveIncomplete}, harmOf(Kind)))
      ByTime.emplace(First.Time, Out.details()
                                     .name("loss", meaningOf(Kind))
                                     .number("cycle", First.Time)
                                     .number("byte", int64_t(First.Offset))
                                     .number("count", int64_t(First.Count)));
  for (const auto &[Time, Fields] : ByTime)
    Out.instant(Tracks.damage(), Tracks.at(Time), Fields);
}

void EngineEvents::finish(const EngineInfo &Result, const CodeTable *Code) {
  Markers.finish(Result, Code);
  Totals.Markers.add(Markers, Result.Number);
  Totals.TooDeep += Markers.TooDeep;
  Totals.LabelRuns += Labels.Count;
  while (!StartTimes.empty()) {
    auto [Cu, Simd, Slot] = StartTimes.begin()->first;
    endWave({Cu, Simd, Slot}, Result.Trace.EndTime, /*IsCut=*/true);
  }
  for (const CounterSample &Last : make_second_range(LatestSamples))
    endSample(Last);
  writeDamage(Result.Trace.Found);
}
