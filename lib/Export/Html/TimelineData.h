//===- TimelineData.h - A timeline, for the page ----------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_HTML_TIMELINEDATA_H
#define SQTT_LIB_EXPORT_HTML_TIMELINEDATA_H

#include "TraceAnalysis/Timeline/Timeline.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// What is few stands in JSON, and what is many in columns, which compress
/// well. page/timeline/waves.js reads both.
struct TimelineData {
  llvm::json::Object Tables;
  /// For each column its length and then its values, all as signed LEB128.
  std::string Columns;
};

TimelineData encodeTimeline(Capture &TheCapture, const Timeline &Recorded);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_HTML_TIMELINEDATA_H
