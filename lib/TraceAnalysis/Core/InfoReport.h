//===- InfoReport.h - The report of sqtt info -------------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_INFOREPORT_H
#define SQTT_LIB_TRACEANALYSIS_CORE_INFOREPORT_H

#include "TraceAnalysis/Core/CaptureHealth.h"

namespace sqtt {

void printTrustText(llvm::raw_ostream &OS,
                    llvm::ArrayRef<CaptureHealth> Dispatches, unsigned Width);
void printTrustJson(llvm::raw_ostream &OS,
                    llvm::ArrayRef<CaptureHealth> Dispatches);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_INFOREPORT_H
