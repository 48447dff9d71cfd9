//===- ComparisonReport.h - sqtt diff ---------------------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_COMPARISONREPORT_H
#define SQTT_LIB_EXPORT_COMPARISONREPORT_H

#include "Export/ProfileReport.h"
#include "Views/Comparison.h"

namespace sqtt {

void printComparisonText(llvm::raw_ostream &OS, const Comparison &Data,
                         const ReportStyle &Style);
/// \p Top is the most rows of a ranking.
llvm::json::Object toJson(const Comparison &Data, size_t Top);
void printComparisonJson(llvm::raw_ostream &OS, const Comparison &Data,
                         const ReportStyle &Style);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_COMPARISONREPORT_H
