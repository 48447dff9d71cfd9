//===- MarkerTotalsReport.h - What all marker reports say -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERTOTALSREPORT_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERTOTALSREPORT_H

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// The title, the kernel, and which waves sent markers.
void printMarkerHeading(llvm::raw_ostream &OS, const DispatchInfo &Info,
                        const MarkerTotals &Words, unsigned Width);

llvm::json::Object toJson(const MarkerTotals &Words);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERTOTALSREPORT_H
