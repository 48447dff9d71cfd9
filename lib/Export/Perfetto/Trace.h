//===- Trace.h - Dispatches as a Perfetto timeline --------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_TRACE_H
#define SQTT_LIB_EXPORT_PERFETTO_TRACE_H

#include "Export/Perfetto/Writer.h"
#include "sqtt/TraceAnalysis/DispatchInfo.h"
#include "sqtt/TraceAnalysis/Slice.h"

namespace sqtt {

struct PerfettoOptions {
  DecodeOptions Waves;
  /// Selects the instructions to write, if any are wanted. Its scope is not
  /// used.
  std::optional<Slice> Instructions;
  /// Whether a nanosecond is to stand for a cycle, even if real time is known.
  bool InCycles = false;
  std::vector<CodeRegion> Regions = {};
};

class PerfettoTrace {
public:
  /// \p Dispatches is the number of dispatches that will be added.
  PerfettoTrace(llvm::raw_ostream &OS, PerfettoOptions Options,
                size_t Dispatches);

  /// Writes one dispatch. Its traces are read twice: first for their clocks,
  /// and then for their events, one engine at a time.
  DispatchInfo add(Capture &TheCapture);

  /// Returns the number of instructions written so far.
  uint64_t instructions() const { return Instructions; }

private:
  perfetto::Writer Out;
  PerfettoOptions Options;
  const bool HasSeveralDispatches;
  perfetto::Track Top;
  unsigned DispatchesAdded = 0;
  uint64_t Instructions = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_PERFETTO_TRACE_H
