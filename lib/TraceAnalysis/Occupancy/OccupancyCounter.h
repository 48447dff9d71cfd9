//===- OccupancyCounter.h - The waves on one engine, over time --*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYCOUNTER_H
#define SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYCOUNTER_H

#include "TraceAnalysis/Core/DispatchInfo.h"
#include "TraceAnalysis/Core/Distribution.h"
#include "TraceAnalysis/Core/Slice.h"

namespace sqtt {

struct WaveLife {
  unsigned Engine = 0;
  Place Where;
  /// On its engine's clock.
  int64_t Begin = 0;
  uint64_t Cycles = 0;
  /// Whether it ran where instructions were traced.
  bool IsOnTracedSimd = false;
};

/// How long waves lived.
struct WaveLives {
  static constexpr size_t Kept = 10;

  Distribution Cycles;
  /// The longest first.
  std::vector<WaveLife> Slowest;

  void add(const WaveLife &Life);
  void merge(const WaveLives &More);
};

/// Wave-cycles in stretches of equal length, which double as time goes on.
class WaveHistory {
public:
  /// Times count from the beginning of the first stretch.
  void add(uint64_t From, uint64_t To, unsigned Waves);

  /// A power of two.
  uint64_t stretch() const { return uint64_t(1) << Shift; }
  const std::vector<double> &waveCycles() const { return Stretches; }

private:
  static constexpr size_t MaxStretches = 1024;

  unsigned Shift = 0;
  std::vector<double> Stretches;
};

/// The end of an engine's work: from the first end of a wave after the last
/// start, when a place stays empty for want of work, to the last end.
struct Drain {
  uint64_t Cycles = 0;
  /// What would be saved if its work were done by as many waves as the engine
  /// held at its fullest, each at the same speed.
  uint64_t Loss = 0;
};

struct EngineOccupancy {
  unsigned Number = 0;
  /// When the first wave ran; the cycles from then to the last; and those of
  /// them in which any ran.
  int64_t Begin = 0;
  uint64_t Span = 0, Busy = 0;
  uint64_t Waves = 0;
  /// Those that ran any wave.
  unsigned Units = 0, Simds = 0;
  /// The most waves that it held at once.
  unsigned Fullest = 0;
  /// By number of waves, from 0 to the peak: the SIMD-cycles with that many.
  std::vector<double> SimdCycles;
  WaveHistory History;
  /// Only of waves whose start and end are both in the trace and the slice.
  WaveLives Lives;
  /// Absent if the last waves' ends are not in the trace and the slice.
  std::optional<Drain> Tail;

  double waveCycles() const;
};

/// Follows the starts and ends of waves, which a trace has for every unit. Its
/// memory does not grow with their number.
class OccupancyCounter final : public EngineConsumer {
public:
  /// Of \p Part it honours the SIMD and the times.
  OccupancyCounter(Capture &TheCapture, const DecodeOptions &Options,
                   const Slice &Part);

  bool wants(uint64_t) override { return false; }
  bool wantsPcs() override { return false; }
  void onHeader(const TraceHeader &Given) override;
  void onOccupancy(Batch<Occupancy> Records) override;
  void onDispatch(const Dispatch &Record) override;
  void finish(const EngineInfo &Engine, const CodeTable *) override;

  /// Complete after finish().
  const EngineOccupancy &result() const { return Result; }
  /// Whether launches of that kernel differed in LDS or in workgroup size.
  bool launchesDiffer(Pc Entry) const { return Varying.count(Entry); }

private:
  struct Resident {
    int64_t Begin = 0;
    uint8_t Slot = 0;
    bool HasEntry = false;
  };
  struct Simd {
    llvm::SmallVector<Resident, 4> Waves;
    /// When their number last changed.
    int64_t Since = 0;
    bool IsUsed = false;
  };

  bool includes(Pc Entry);
  /// The cycles from \p Since to now that lie in the slice.
  uint64_t cyclesSince(int64_t Since) const;
  void advance(int64_t Time);
  /// Must come before each change to the waves of \p Own.
  void settle(Simd &Own);
  void start(Simd &Own, const Occupancy &Record);
  void end(Simd &Own, Place Where);

  Capture &TheCapture;
  DecodeOptions Options;
  Slice Part;
  TraceHeader Header;
  unsigned WaveSlots = 0;
  std::map<Pc, bool> Included;
  std::map<Pc, Dispatch> Launches;
  std::set<Pc> Varying;

  /// By unit and SIMD.
  std::map<std::pair<uint8_t, uint8_t>, Simd> Simds;
  int64_t Now = 0;
  unsigned Running = 0;
  /// The first end since the latest start, and the wave-cycles since then.
  std::optional<int64_t> DrainBegin;
  double DrainWork = 0;
  bool RunsPastSlice = false;
  /// The decoder makes up a start, without an entry, for an end that has none.
  WaveLives WithoutEntry;
  EngineOccupancy Result;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYCOUNTER_H
