//===- MarkerTotalsReport.h - What all marker reports say -------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_MARKERTOTALSREPORT_H
#define SQTT_LIB_EXPORT_MARKERTOTALSREPORT_H

#include "Views/MarkerView.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// The title, the kernel, and which waves sent markers.
void printMarkerHeading(llvm::raw_ostream &OS, const Survey &Covered,
                        const MarkerTotals &Words, unsigned Width);

llvm::json::Object toJson(const MarkerTotals &Words);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_MARKERTOTALSREPORT_H
