//===- AdviceFields.h - The verdict and advice, as tables -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICEFIELDS_H
#define SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICEFIELDS_H

#include "TraceAnalysis/Advice/Advice.h"
#include "TraceAnalysis/Stalls/ProfileFields.h"

namespace sqtt {

const ViewFields<Advice> &adviceFields();
/// The field `verdict`.
const ViewFields<DispatchProfile> &verdictFields();

/// These take a record with the fields `verdict` and `advice`.
void printVerdict(TextWriter &Out, Cell Dispatch);
void printAdvice(TextWriter &Out, Cell Dispatch);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICEFIELDS_H
