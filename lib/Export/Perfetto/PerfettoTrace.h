//===- PerfettoTrace.h - Dispatches as a Perfetto timeline ------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_PERFETTOTRACE_H
#define SQTT_LIB_EXPORT_PERFETTO_PERFETTOTRACE_H

#include "Export/Perfetto/PerfettoWriter.h"
#include "TraceAnalysis/Core/DispatchInfo.h"
#include "TraceAnalysis/Core/Slice.h"

namespace sqtt {

struct PerfettoOptions {
  DecodeOptions Waves;
  /// The instructions to write, if any. Its scope is not used.
  std::optional<Slice> Instructions;
  /// Whether a nanosecond is to stand for a cycle, even if real time is known.
  bool InCycles = false;
};

class PerfettoTrace {
public:
  /// \p Dispatches says how many will be added.
  PerfettoTrace(llvm::raw_ostream &OS, PerfettoOptions Options,
                size_t Dispatches);

  /// Reads the traces twice: for their clocks, and then one engine at a time.
  DispatchInfo add(Capture &TheCapture);

  /// Those written so far.
  uint64_t instructions() const { return Instructions; }

private:
  perfetto::Writer Out;
  PerfettoOptions Options;
  const bool HasSeveral;
  perfetto::Track Top;
  unsigned Added = 0;
  uint64_t Instructions = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_PERFETTO_PERFETTOTRACE_H
