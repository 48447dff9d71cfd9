//===- Statistics.h - rocprofv3's sums for each instruction -----*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_HOTSPOTS_STATISTICS_H
#define SQTT_LIB_TRACEANALYSIS_HOTSPOTS_STATISTICS_H

#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

/// A function's label, or one of its instructions.
struct StatisticsRow {
  Pc PC;
  bool IsLabel = false;
  /// For a label, these are `; symbol` and the demangled name.
  std::string Text, Source;
  std::vector<SourceFrame> Frames;
  /// The row's position when the functions are listed in order of first use.
  uint32_t LineNumber = 0;
  /// The latency includes the stall, and records may overlap.
  uint64_t Hits = 0, Latency = 0, Stall = 0, Idle = 0;
};

struct Statistics {
  DispatchInfo Info;
  /// Every instruction of each function that was entered, in order of pc.
  std::vector<StatisticsRow> Rows;
};

Statistics gatherStatistics(Capture &TheCapture, const DecodeOptions &Options);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_HOTSPOTS_STATISTICS_H
