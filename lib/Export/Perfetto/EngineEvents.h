//===- EngineEvents.h - One engine's part of a timeline ---------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_ENGINEEVENTS_H
#define SQTT_LIB_EXPORT_PERFETTO_ENGINEEVENTS_H

#include "Export/Perfetto/LabelSlices.h"
#include "Export/Perfetto/Trace.h"
#include "TraceAnalysis/Core/WaveSpool.h"
#include "llvm/ADT/DenseMap.h"

namespace sqtt::perfetto {

/// Counts what the engines of a dispatch wrote.
struct DispatchTotals {
  MarkerTotals Markers;
  uint64_t TooDeep = 0, Instructions = 0, LabelRuns = 0;
  /// From the first wave's start to the last one's end, in nanoseconds.
  uint64_t Begin = UINT64_MAX, End = 0;
};

/// Writes the events of one engine as its records come.
class EngineEvents final : public EngineConsumer {
public:
  /// \p ChosenWave is the WaveInfo::Offset of the wave whose number the options
  /// give, if the engine has it.
  EngineEvents(Capture &TheCapture, size_t Engine,
               const PerfettoOptions &Options, EngineTracks Tracks,
               DispatchTotals &Totals, std::optional<uint64_t> ChosenWave,
               CodeLabeller &Labeller)
      : TheCapture(TheCapture), Options(Options), Totals(Totals),
        Tracks(Tracks), Out(Tracks.Out),
        Markers(TheCapture, Engine, Options.Waves, this->Tracks),
        Labels(Labeller, this->Tracks), ChosenWave(ChosenWave),
        Unfinished(TheCapture.spool()) {}

private:
  void onHeader(const TraceHeader &Header) override { Tracks.Header = Header; }
  void onOccupancy(Batch<Occupancy> Records) override;
  void onCounters(Batch<CounterSample> Records) override;
  void onEvent(const Event &Record) override;
  WaveDetail detailOf(const WaveInfo &W) override;
  void onChunk(const WaveChunk &Chunk) override;
  void onTracedWave(const TracedWave &W) override;
  WordConsumer *wordConsumer() override { return Markers.wordConsumer(); }
  void finish(const EngineInfo &Result, const CodeTable *Code) override;

  bool showsInstructionsOf(const WaveInfo &W) const {
    return Options.Instructions &&
           (!Options.Instructions->Wave || ChosenWave == W.Offset);
  }
  void startWave(const Occupancy &Record);
  void endWave(Place Slot, int64_t Time, bool IsCut);
  void countWave(uint8_t Cu, uint64_t Time, int Change);
  Track &trackOf(const CounterSample &Sample, size_t Index);
  void endSample(const CounterSample &Sample);
  const EventFields &describe(const TracedWave &W, Instruction Record);
  void writeDamage(const Anomalies &Faults);

  Capture &TheCapture;
  const PerfettoOptions &Options;
  DispatchTotals &Totals;
  EngineTracks Tracks;
  Writer &Out;
  MarkerSlices Markers;
  LabelSlices Labels;
  const std::optional<uint64_t> ChosenWave;
  WaveSpool Unfinished;

  /// The fields of each kernel's waves, or nothing if the kernel is not
  /// selected.
  std::map<Pc, std::optional<EventFields>> Kernels;
  /// The start time of the wave in each unit, SIMD and slot.
  std::map<std::array<uint8_t, 3>, int64_t> StartTimes;
  std::array<unsigned, 256> WavesOnUnit = {};
  /// The latest sample of each unit and bank.
  std::map<std::pair<uint8_t, uint8_t>, CounterSample> LatestSamples;
  /// The fewest cycles that were seen between two samples, or 0.
  int64_t SamplePeriod = 0;
  /// The fields of each instruction, by Instruction::tag().
  llvm::DenseMap<uint32_t, EventFields> InstFields;
};

} // namespace sqtt::perfetto

#endif // SQTT_LIB_EXPORT_PERFETTO_ENGINEEVENTS_H
