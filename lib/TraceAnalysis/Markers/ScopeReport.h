//===- ScopeReport.h - The report of sqtt markers ---------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPEREPORT_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPEREPORT_H

#include "TraceAnalysis/Markers/Scopes.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

void printScopesText(llvm::raw_ostream &OS,
                     llvm::ArrayRef<ScopeProfile> Dispatches, unsigned Width);
llvm::json::Object toJson(const ScopeProfile &Data);
void printScopesJson(llvm::raw_ostream &OS,
                     llvm::ArrayRef<ScopeProfile> Dispatches);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPEREPORT_H
