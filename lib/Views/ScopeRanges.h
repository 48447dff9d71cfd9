//===- ScopeRanges.h - Where waves are inside a named scope -----*- C++ -*-===//

#ifndef SQTT_LIB_VIEWS_SCOPERANGES_H
#define SQTT_LIB_VIEWS_SCOPERANGES_H

#include "Views/Survey.h"

namespace sqtt {

/// The numbers of the words at which a wave entered and left the scope, in
/// turn; by Wave::Offset.
using ScopeRanges = std::map<uint64_t, std::vector<uint64_t>>;

/// Reads the markers of each engine. Adds a finding to \p Findings if no traced
/// wave entered a scope called \p Name.
std::vector<ScopeRanges> findScopeRanges(Capture &Open,
                                         const SurveyOptions &Options,
                                         llvm::StringRef Name,
                                         std::vector<Finding> &Findings);

} // namespace sqtt

#endif // SQTT_LIB_VIEWS_SCOPERANGES_H
