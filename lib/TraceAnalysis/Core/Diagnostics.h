//===- Diagnostics.h - What is wrong with a capture, and the cure -*- C++
//-*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_DIAGNOSTICS_H
#define SQTT_LIB_TRACEANALYSIS_CORE_DIAGNOSTICS_H

#include "TraceAnalysis/Core/DispatchInfo.h"

namespace sqtt {

/// Fills in the findings of \p Result, warnings first.
void diagnose(Capture &TheCapture, DispatchInfo &Result);

/// What to change, for a dispatch none of whose waves was traced in detail.
std::string adviseOnTracedUnit(const DispatchInfo &Info);

/// Otherwise they keep their order.
void putWarningsFirst(std::vector<Diagnostic> &Diagnostics);

/// Such as "0-3, 7".
std::string listOfRanges(const std::set<unsigned> &Numbers);

/// Such as "CU 1", or "SA 0 WGP 3" from gfx10 on.
std::string unitName(TraceFormat Format, uint8_t Cu);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_DIAGNOSTICS_H
