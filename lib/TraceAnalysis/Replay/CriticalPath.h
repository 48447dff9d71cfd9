//===- CriticalPath.h - The chain that sets the duration --------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REPLAY_CRITICALPATH_H
#define SQTT_LIB_TRACEANALYSIS_REPLAY_CRITICALPATH_H

#include "TraceAnalysis/Replay/Forecast.h"
#include "TraceAnalysis/Stalls/Causes.h"

namespace sqtt {

/// A stretch of the path, from the issue of one instruction to that of another.
struct PathLink {
  /// The name of a cause, or "run" for instructions that follow each other.
  llvm::StringRef Kind;
  /// `From` is null at the start of the path.
  const StaticInstruction *From = nullptr, *To = nullptr;
  /// Where the wave that issued `To` ran.
  Place Wave;
  /// Its start counts from that of the first wave.
  int64_t Start = 0, Cycles = 0, MatrixCycles = 0;
  /// The instructions of a run. In CriticalPath::Links, how often the link is
  /// on the path.
  uint64_t Count = 0;
};

struct CriticalPath {
  /// These add up to the replayed cycles.
  std::vector<Cause> Causes;
  /// The links between the same two instructions, added up, the longest first.
  /// Runs are left out.
  std::vector<PathLink> Links;
  /// The links in order, with short ones folded into runs. If the path repeats,
  /// this is the repetition of median length.
  std::vector<PathLink> Chain;
  /// How often the path repeats, or 1.
  uint64_t Repetitions = 1;
};

/// For both, \p Replays must have a script.
CriticalPath findCriticalPath(const Forecaster &Replays);
std::vector<Cause> findCausesOfPath(const Forecaster &Replays);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REPLAY_CRITICALPATH_H
