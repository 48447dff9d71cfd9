//===- CaptureHealth.h - Can I trust this capture? --------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_CAPTUREHEALTH_H
#define SQTT_LIB_TRACEANALYSIS_CORE_CAPTUREHEALTH_H

#include "TraceAnalysis/Core/DispatchInfo.h"

namespace sqtt {

struct CaptureHealth {
  DispatchInfo Info;
  /// Of the records that were stitched, those that have a source line.
  uint64_t WithSource = 0;
  /// Whether only the first waves of each engine were stitched.
  bool IsSample = false;
};

struct HealthOptions {
  DecodeOptions Waves;
  /// Waves are stitched until about this many records were.
  uint64_t SampleRecords = 1 << 21;
};

CaptureHealth checkHealth(Capture &TheCapture, const HealthOptions &Options);

/// Reads the debug information of the kernels in \p Covered, and warns of any
/// damage that has been met. Returns whether there is some.
bool noteDamagedLines(Capture &TheCapture, DispatchInfo &Info);
/// The same, or else adds a note if none of its records has a source line.
void noteMissingLines(Capture &TheCapture, DispatchInfo &Info,
                      uint64_t WithSource);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_CAPTUREHEALTH_H
