//===- OccupancyCounter.h - The waves on one engine, over time --*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYCOUNTER_H
#define SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYCOUNTER_H

#include "TraceAnalysis/Core/Distribution.h"
#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

struct WaveLifetime {
  unsigned Engine = 0;
  Place Placement;
  /// The start, on its engine's clock.
  int64_t Begin = 0;
  uint64_t Cycles = 0;
  /// Whether it ran where instructions were traced.
  bool IsOnTracedSimd = false;
};

/// How long waves lived.
struct WaveLifetimes {
  static constexpr size_t MaxSlowest = 10;

  Distribution Cycles;
  /// The longest-lived waves, the longest first.
  std::vector<WaveLifetime> Slowest;
  /// Likewise, of the waves that ran where instructions were traced.
  std::vector<WaveLifetime> SlowestTraced;

  void add(const WaveLifetime &Lifetime);
  void merge(const WaveLifetimes &Other);
};

/// Wave-cycles over time, in buckets of equal length. The length doubles
/// whenever there would be too many buckets.
class WaveHistory {
public:
  /// Times count from the beginning of the first bucket.
  void add(uint64_t From, uint64_t To, unsigned Waves);

  /// Returns the length of a bucket, which is a power of two.
  uint64_t bucketCycles() const { return uint64_t(1) << Shift; }
  const std::vector<double> &waveCycles() const { return Buckets; }

private:
  static constexpr size_t MaxBuckets = 1024;

  unsigned Shift = 0;
  std::vector<double> Buckets;
};

/// The last phase of an engine's work, in which slots stay empty because no
/// wave is left to start. It begins when a wave first ends after the last
/// start.
struct EngineTail {
  uint64_t Cycles = 0;
  /// The cycles that would be saved if this work were done by as many waves as
  /// the engine held at its peak, each at the same speed.
  uint64_t Loss = 0;
  /// The cycles from the end of each SIMD's last wave to the end of the
  /// engine's, added up.
  double EmptySimdCycles = 0;
};

struct EngineOccupancy {
  unsigned Number = 0;
  /// The start of the first wave.
  int64_t Begin = 0;
  /// The cycles from then to the last end, and those of them in which any wave
  /// ran.
  uint64_t Span = 0, BusyCycles = 0;
  uint64_t Waves = 0;
  /// The number of units and SIMDs that ran any wave.
  unsigned Units = 0, Simds = 0;
  /// The most waves that it held at once.
  unsigned PeakWaves = 0;
  /// Element N holds the SIMD-cycles in which a SIMD had N waves.
  std::vector<double> SimdCycles;
  WaveHistory History;
  /// This covers only waves whose start and end are both in the trace and the
  /// slice.
  WaveLifetimes Lifetimes;
  /// This is absent if the last waves' ends are not in the trace and the slice.
  std::optional<EngineTail> Tail;

  double waveCycles() const;
};

/// Follows the starts and ends of waves, which a trace has for every unit. Its
/// memory does not grow with their number.
class OccupancyCounter final : public EngineConsumer {
public:
  /// Only the SIMD and the range of cycles of \p TheSlice apply. With \p Cu,
  /// only that unit is followed.
  OccupancyCounter(Capture &TheCapture, const DecodeOptions &Options,
                   Slice TheSlice, std::optional<uint8_t> Cu = {});

  WaveDetail detailOf(const WaveInfo &) override { return WaveDetail::Totals; }
  void onHeader(const TraceHeader &NewHeader) override;
  void onOccupancy(Batch<Occupancy> Records) override;
  void onDispatch(const Dispatch &Record) override;
  void finish(const EngineInfo &Engine, const CodeTable *) override;

  /// The result is complete after finish().
  const EngineOccupancy &result() const { return Result; }
  /// Whether launches of that kernel differed in LDS or in workgroup size.
  bool launchesDiffer(Pc Entry) const { return VaryingKernels.count(Entry); }

private:
  struct Resident {
    int64_t Begin = 0;
    uint8_t Slot = 0;
    bool HasEntry = false;
  };
  struct SimdState {
    llvm::SmallVector<Resident, 4> Waves;
    /// The time at which the number of waves last changed.
    int64_t LastChange = 0;
    /// The time at which a wave last ended.
    int64_t LastEnd = 0;
    bool IsUsed = false;
  };

  bool includesKernel(Pc Entry);
  /// Returns the cycles from \p Since to now that lie in the slice.
  uint64_t cyclesSince(int64_t Since) const;
  void advance(int64_t Time);
  /// Counts the cycles since the last change. It must be called before each
  /// change to the waves of \p Simd.
  void chargeSimd(SimdState &Simd);
  void startWave(SimdState &Simd, const Occupancy &Record);
  void endWave(SimdState &Simd, Place Placement);

  Capture &TheCapture;
  DecodeOptions Options;
  Slice TheSlice;
  std::optional<uint8_t> Cu;
  TraceHeader Header;
  unsigned WaveSlots = 0;
  std::map<Pc, bool> IsKernelIncluded;
  std::map<Pc, Dispatch> Launches;
  std::set<Pc> VaryingKernels;

  /// The key is the unit and the SIMD.
  std::map<std::pair<uint8_t, uint8_t>, SimdState> Simds;
  int64_t Now = 0;
  unsigned RunningWaves = 0;
  /// The first end since the latest start, and the wave-cycles since then.
  std::optional<int64_t> TailBegin;
  double TailWaveCycles = 0;
  bool RunsPastSlice = false;
  /// The waves whose entry is unknown. They are kept apart, because the decoder
  /// makes up such a start for an end that has none.
  WaveLifetimes WithoutEntry;
  EngineOccupancy Result;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYCOUNTER_H
