//===- ScopeRanges.h - Where waves are inside a named scope -----*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPERANGES_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPERANGES_H

#include "TraceAnalysis/Core/DispatchInfo.h"

namespace sqtt {

/// The numbers of the words at which a wave entered and left the scope, in
/// turn; by Wave::Offset.
using ScopeRanges = std::map<uint64_t, std::vector<uint64_t>>;

/// Reads the markers of each engine. Adds a finding to \p Findings if no traced
/// wave entered a scope called \p Name.
std::vector<ScopeRanges> findScopeRanges(Capture &TheCapture,
                                         const DecodeOptions &Options,
                                         llvm::StringRef Name,
                                         std::vector<Diagnostic> &Diagnostics);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPERANGES_H
