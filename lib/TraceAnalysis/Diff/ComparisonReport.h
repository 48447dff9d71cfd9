//===- ComparisonReport.h - sqtt diff ---------------------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_DIFF_COMPARISONREPORT_H
#define SQTT_LIB_TRACEANALYSIS_DIFF_COMPARISONREPORT_H

#include "TraceAnalysis/Diff/Comparison.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"

namespace sqtt {

void printComparisonText(llvm::raw_ostream &OS, const Comparison &Data,
                         const ReportStyle &Style);
/// \p Top is the most rows of a ranking.
llvm::json::Object toJson(const Comparison &Data, size_t Top);
void printComparisonJson(llvm::raw_ostream &OS, const Comparison &Data,
                         const ReportStyle &Style);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_DIFF_COMPARISONREPORT_H
