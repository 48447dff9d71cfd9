//===- ReportFlags.h - What sqtt report and diff -o share -------*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_REPORTFLAGS_H
#define SQTT_TOOLS_SQTT_REPORTFLAGS_H

#include "Export/Html/HtmlReport.h"

namespace sqtt {

/// Empty without -o.
llvm::StringRef reportPath();
llvm::Expected<Report> reportFromFlags(size_t Dispatches,
                                       uint64_t TraceBytes = 0);
llvm::Error writeReport(Report &Out);

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_REPORTFLAGS_H
