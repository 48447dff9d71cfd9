//===- OccupancyProfile.h - Is the machine full? ----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYPROFILE_H
#define SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYPROFILE_H

#include "TraceAnalysis/Occupancy/KernelNeeds.h"
#include "TraceAnalysis/Occupancy/OccupancyCounter.h"

namespace sqtt {

/// Means are over the SIMDs that ran any wave, since others leave no trace.
struct OccupancyProfile {
  /// Those that ran any wave.
  std::vector<EngineOccupancy> Engines;
  TraceFormat Format = TraceFormat::Gfx9;
  uint64_t Waves = 0;
  unsigned Units = 0, Simds = 0;

  /// Waves a SIMD, each engine from its first wave to its last.
  std::optional<double> Mean;
  unsigned Peak = 0;
  /// By number of waves, from 0 to the peak: the share of time with that many.
  std::vector<double> TimeShares;
  /// Mean waves a SIMD in each `BucketCycles`; the last may be shorter. Engines
  /// have separate clocks, so each counts from its own first wave.
  std::vector<double> Buckets;
  uint64_t BucketCycles = 0;

  /// The kernel to which the limit applies.
  std::string Kernel;
  std::optional<KernelNeeds> Needs;
  std::optional<OccupancyLimit> Fit;
  /// Waves a SIMD that the kernel's resources allow.
  std::optional<unsigned> Limit;
  /// "grid" if it is too small to reach the limit; otherwise the name of a
  /// Resource, or "unknown".
  std::string LimitedBy = "unknown";
  /// Such as "4 fewer VGPRs would allow 3 waves"; may be empty.
  std::string NextStep;
  /// How often the kernel's waves would fill the units that they ran on, in the
  /// engine where that is most. Absent if waves may be missing.
  std::optional<double> Rounds;

  /// Cycles of the longest engine; see Drain. Without `HasTail` its end was not
  /// seen, and `Tail` and `TailLoss` are 0.
  uint64_t Span = 0, Tail = 0;
  bool HasTail = false;
  /// At most this many cycles would be saved if all engines stayed full, and
  /// ended together. Uneven engines can make it more than `Tail`.
  uint64_t TailLoss = 0;

  WaveLives Lives;
  /// Beyond those of the survey.
  std::vector<Diagnostic> Diagnostics;
};

/// \p Counters are those of the pass that gave \p Covered, in engine order.
OccupancyProfile
summarizeOccupancy(Capture &TheCapture, const DispatchInfo &Info,
                   llvm::ArrayRef<const OccupancyCounter *> Counters);

struct OccupancySurvey {
  DispatchInfo Info;
  OccupancyProfile DispatchProfile;
};

/// Makes a pass of its own.
OccupancySurvey measureOccupancy(Capture &TheCapture,
                                 const DecodeOptions &Options,
                                 const Slice &Part);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYPROFILE_H
