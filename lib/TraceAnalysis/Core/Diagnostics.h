//===- Diagnostics.h - What is wrong with a capture -------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_DIAGNOSTICS_H
#define SQTT_LIB_TRACEANALYSIS_CORE_DIAGNOSTICS_H

#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

/// Fills in the diagnostics of \p Info, with the warnings first.
void diagnoseDispatch(Capture &TheCapture, DispatchInfo &Info);

/// Adds the diagnostics about code that is missing, or does not match the
/// trace. diagnoseDispatch() calls this.
void diagnoseCode(Capture &TheCapture, DispatchInfo &Info);

/// Returns the offset in an engine's trace at which it reaches cycle \p Time.
uint64_t byteOffsetAt(Capture &TheCapture, unsigned EngineNumber, int64_t Time);

/// Says what to change when no wave of a dispatch was traced in detail.
std::string adviseOnTracedUnit(const DispatchInfo &Info);

/// Moves warnings before notes, and keeps the order within each.
void putWarningsFirst(std::vector<Diagnostic> &Diagnostics);

/// Returns text such as "0-3, 7".
std::string formatRanges(const std::set<unsigned> &Numbers);

/// Returns text such as "CU 1", or "SA 0 WGP 3" from gfx10 on.
std::string unitName(TraceFormat Format, uint8_t Cu);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_DIAGNOSTICS_H
