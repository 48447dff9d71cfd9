//===- ScopeRanges.h - Where waves are inside a named scope -----*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPERANGES_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPERANGES_H

#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

/// For each wave, by Wave::Offset, the numbers of the words at which it entered
/// and left the scope, in turn.
using ScopeRanges = std::map<uint64_t, std::vector<uint64_t>>;

/// Returns the ranges of the scope called \p Name in each engine. Adds a
/// warning to \p Diagnostics if no traced wave entered it.
std::vector<ScopeRanges> findScopeRanges(Capture &TheCapture,
                                         const DecodeOptions &Options,
                                         llvm::StringRef Name,
                                         std::vector<Diagnostic> &Diagnostics);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPERANGES_H
