//===- FeedbackReport.h - The report of sqtt profile ------------*- C++ -*-===//

#ifndef SQTT_LIB_PGO_FEEDBACKREPORT_H
#define SQTT_LIB_PGO_FEEDBACKREPORT_H

#include "PGO/Feedback.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"

namespace sqtt {

void printFeedbackText(llvm::raw_ostream &OS, const Feedback &Data,
                       const ReportStyle &Style);
llvm::json::Object toJson(const Feedback &Data, size_t Top);

} // namespace sqtt

#endif // SQTT_LIB_PGO_FEEDBACKREPORT_H
