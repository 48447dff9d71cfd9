//===- LoopVisits.h - The iterations and phases of loops --------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REGIONS_LOOPVISITS_H
#define SQTT_LIB_TRACEANALYSIS_REGIONS_LOOPVISITS_H

#include "TraceAnalysis/Loops/Loops.h"
#include "TraceAnalysis/Regions/LoopPhases.h"
#include "TraceAnalysis/Regions/VisitCounter.h"
#include "sqtt/TraceAnalysis/View.h"

namespace sqtt {

struct PhaseVisits : LoopPhase {
  uint64_t Count = 0;
  Distribution Cycles;
  /// The waves' cycles at each instruction, also of the functions that it
  /// calls.
  std::map<Pc, Cost> Costs;
};

/// The loop that a view is about.
struct LoopVisits {
  LoopSummary Summary;
  /// The cycles of each iteration that is whole in the trace and the slice.
  Distribution Iterations;
  VisitExamples Examples;
  std::vector<PhaseVisits> Phases;
};

/// The flag --loop, and the check that it names a loop that ran.
Parameter loopFlag();
llvm::Error checkLoopFlag(const ViewContext &Context);
/// \p WantedNumber is that of VisitExamples::Numbered.
void requireLoopVisits(const ViewContext &Context, uint64_t WantedNumber = 0);
/// Returns the loop that --loop names, or else the main loop, or else the one
/// with most cycles. There is none if no traced wave ran a loop.
std::optional<LoopVisits> loopVisitsIn(const ViewContext &Context);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REGIONS_LOOPVISITS_H
