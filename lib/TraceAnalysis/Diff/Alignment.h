//===- Alignment.h - Which code is the same in two builds -------*- C++ -*-===//
//
// Addresses and registers are ignored, and line numbers are only a hint.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_DIFF_ALIGNMENT_H
#define SQTT_LIB_TRACEANALYSIS_DIFF_ALIGNMENT_H

#include "TraceAnalysis/Diff/ProfileSnapshot.h"

namespace sqtt {

/// For each element of the first snapshot, the index of its match in the
/// second.
using MatchIndices = std::vector<std::optional<size_t>>;

struct Alignment {
  MatchIndices Loops, Instructions, Lines;
};

/// Returns a line's file name without its folders, and its number.
std::string briefLocation(const SourceFrame &Line);

/// Pairs each element with at most one of the other snapshot.
Alignment align(const ProfileSnapshot &Before, const ProfileSnapshot &After);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_DIFF_ALIGNMENT_H
