//===- MarkerFields.h - What views of markers share -------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERFIELDS_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERFIELDS_H

#include "TraceAnalysis/Core/Heading.h"
#include "TraceAnalysis/Markers/MarkerReader.h"
#include "sqtt/TraceAnalysis/View.h"

namespace sqtt {

const Fields<MarkerTotals> &markerTotalFields();

/// Writes the title, and says which waves sent markers. \p Dispatch has those
/// fields as `markers`.
void printMarkerHeading(TextWriter &Out, Cell Dispatch);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERFIELDS_H
