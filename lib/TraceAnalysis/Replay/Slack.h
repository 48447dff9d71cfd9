//===- Slack.h - How far loads and waits could move -------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REPLAY_SLACK_H
#define SQTT_LIB_TRACEANALYSIS_REPLAY_SLACK_H

#include "TraceAnalysis/Replay/Replay.h"

namespace sqtt {

struct LoadSlack {
  /// The median of the cycles by which the load could issue sooner.
  int64_t Cycles = 0;
  /// The barrier or wait that it would then follow, or null.
  const StaticInstruction *After = nullptr;
};

/// Moves \p Loads up, in their order, to the latest barrier, write to LDS or
/// wait for device memory. A load that the script lacks has no entry.
std::map<Pc, LoadSlack>
findLoadSlack(const Script &Traced,
              llvm::ArrayRef<const StaticInstruction *> Loads);

/// Returns the median of the cycles from the end of \p Wait to the first use of
/// one of \p Results. It is 0 if the script shows no such use.
int64_t cyclesUntilUse(const Script &Traced, const StaticInstruction &Wait,
                       const RegisterSet &Results);

/// Returns the loads and LDS reads that \p Wait retires.
std::vector<const StaticInstruction *> loadsOf(const WaitTally &Wait);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REPLAY_SLACK_H
