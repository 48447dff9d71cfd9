//===- PerfettoEngine.h - One engine's part of a timeline -------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_PERFETTOENGINE_H
#define SQTT_LIB_EXPORT_PERFETTO_PERFETTOENGINE_H

#include "Export/Perfetto/PerfettoMarkers.h"
#include "Export/Perfetto/PerfettoTrace.h"
#include "llvm/ADT/DenseMap.h"

namespace sqtt::perfetto {

/// What the engines of a dispatch wrote.
struct Totals {
  MarkerTotals Markers;
  uint64_t TooDeep = 0, Instructions = 0;
  /// From the first wave's start to the last one's end, in nanoseconds.
  uint64_t Begin = UINT64_MAX, End = 0;
};

/// Writes each record as it comes, and holds only the waves in flight.
class EngineEvents final : public EngineConsumer {
public:
  EngineEvents(Capture &TheCapture, size_t Engine,
               const PerfettoOptions &Options, EngineTracks Given, Totals &Sum)
      : TheCapture(TheCapture), Options(Options), Sum(Sum), Tracks(Given),
        Out(Tracks.Out), Markers(TheCapture, Engine, Options.Waves, Tracks) {}

private:
  void onHeader(const TraceHeader &Header) override { Tracks.Header = Header; }
  void onOccupancy(Batch<Occupancy> Records) override;
  void onCounters(Batch<CounterSample> Records) override;
  void onEvent(const Event &Record) override;
  bool wantsWave(uint64_t Number) override;
  void onNumberedWave(Wave &W, uint64_t Number) override;
  WordConsumer *wordConsumer() override { return Markers.wordConsumer(); }
  void finish(const EngineInfo &Result, const CodeTable *Code) override;

  void startWave(const Occupancy &Record);
  void endWave(Place Where, int64_t Time, bool IsCut);
  void countWave(uint8_t Cu, uint64_t Time, int Change);
  Track &trackOf(const CounterSample &Sample, size_t Index);
  void expire(const CounterSample &Sample);
  const Details &describe(const Wave &W, Instruction Record);
  void writeDamage(const Anomalies &Found);

  Capture &TheCapture;
  const PerfettoOptions &Options;
  Totals &Sum;
  EngineTracks Tracks;
  Writer &Out;
  MarkerSlices Markers;

  /// Nothing for a kernel that was not asked for.
  std::map<Pc, std::optional<Details>> Kernels;
  /// When the wave began that is in each unit, SIMD and slot.
  std::map<std::array<uint8_t, 3>, int64_t> Running;
  std::array<unsigned, 256> OnUnit = {};
  /// By unit and bank; and the least cycles between two samples, or 0.
  std::map<std::pair<uint8_t, uint8_t>, CounterSample> Latest;
  int64_t Period = 0;
  /// By Instruction::tag().
  llvm::DenseMap<uint32_t, Details> Described;
};

} // namespace sqtt::perfetto

#endif // SQTT_LIB_EXPORT_PERFETTO_PERFETTOENGINE_H
