//===- OccupancyProfile.h - How full the machine was ------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYPROFILE_H
#define SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYPROFILE_H

#include "TraceAnalysis/Occupancy/KernelNeeds.h"
#include "TraceAnalysis/Occupancy/OccupancyCounter.h"
#include "sqtt/TraceAnalysis/Analysis.h"

namespace sqtt {

/// Means are over the SIMDs that ran any wave, since others leave no trace.
struct OccupancyProfile {
  /// The engines that ran any wave.
  std::vector<EngineOccupancy> Engines;
  TraceFormat Format = TraceFormat::Gfx9;
  uint64_t Waves = 0;
  unsigned Units = 0, Simds = 0;

  /// The mean waves on a SIMD, with each engine counted from its first wave to
  /// its last.
  std::optional<double> Mean;
  unsigned Peak = 0;
  /// Element N holds the share of time in which a SIMD had N waves.
  std::vector<double> TimeShares;
  /// The mean waves on a SIMD in each period of BucketCycles. The last period
  /// may be shorter. Engines have separate clocks, so each counts from its own
  /// first wave.
  std::vector<double> Buckets;
  uint64_t BucketCycles = 0;

  /// The kernel to which the limit applies.
  std::string Kernel;
  std::optional<KernelNeeds> Needs;
  std::optional<OccupancyLimit> ResourceLimits;
  /// The waves on a SIMD that the kernel's resources allow.
  std::optional<unsigned> Limit;
  /// This is "grid" if the grid is too small to reach the limit. Otherwise it
  /// is the name of a Resource, or "unknown".
  std::string LimitedBy = "unknown";
  /// Text such as "4 fewer VGPRs would allow 3 waves". It may be empty.
  std::string NextStep;
  /// How many times the kernel's waves would fill the units that they ran on,
  /// in the engine where that number is highest. It is absent if waves may be
  /// missing.
  std::optional<double> Rounds;

  /// The cycles of the longest-running engine, and of its EngineTail. If that
  /// engine's end was not seen, HasTail is false, and Tail and TailLoss are 0.
  uint64_t Span = 0, Tail = 0;
  bool HasTail = false;
  /// At most this many cycles would be saved if all engines stayed full, and
  /// ended together. Uneven engines can make it more than `Tail`.
  uint64_t TailLoss = 0;

  WaveLifetimes Lifetimes;
  /// These are in addition to those in DispatchInfo.
  std::vector<Diagnostic> Diagnostics;
};

/// Adds the analysis of when waves start and end. The slice's wave and scope do
/// not apply, since advice on occupancy concerns the whole launch.
void requireOccupancy(AnalysisSet &Analyses);
const OccupancyProfile &occupancyOf(AnalysisSet &Analyses);

/// The same, but the wave and the scope apply too.
void requireOccupancyOfSlice(AnalysisSet &Analyses);
const OccupancyProfile &occupancyOfSlice(AnalysisSet &Analyses);

/// Says in a sentence what limits the waves on a SIMD.
std::string describeLimit(const OccupancyProfile &Profile);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYPROFILE_H
