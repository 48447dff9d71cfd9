//===- CaptureHealth.h - Whether a capture can be trusted -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_CAPTUREHEALTH_H
#define SQTT_LIB_TRACEANALYSIS_CORE_CAPTUREHEALTH_H

#include "sqtt/TraceAnalysis/Analysis.h"

namespace sqtt {

struct CaptureHealth {
  DispatchInfo Info;
  /// The stitched instruction records in the slice, and how many of them have a
  /// pc and a source line.
  uint64_t RecordsChecked = 0, RecordsWithCode = 0, RecordsWithSource = 0;
};

/// Adds the analysis that checks every wave against its code.
void requireHealth(AnalysisSet &Analyses);
const CaptureHealth &healthOf(AnalysisSet &Analyses);

/// Reads the debug information of the kernels in \p Info, and adds a warning to
/// it for any damage. Returns whether there is damage.
bool diagnoseDamagedDebugInfo(Capture &TheCapture, DispatchInfo &Info);
/// Warns of damaged debug information. If there is no damage, but no record has
/// a source line, it adds a note that says how to get lines.
void diagnoseMissingLines(Capture &TheCapture, DispatchInfo &Info,
                          uint64_t RecordsWithSource);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_CAPTUREHEALTH_H
