//===- FollowRegions.h - The same regions in another build ------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_DIFF_FOLLOWREGIONS_H
#define SQTT_LIB_TRACEANALYSIS_DIFF_FOLLOWREGIONS_H

#include "TraceAnalysis/Diff/ProfileSnapshot.h"

namespace sqtt {

/// Moves the ends of \p Regions, which are places in \p Before, to the same
/// code in \p After. An end that has no counterpart stays as it is.
std::vector<CodeRegion> followRegions(const ProfileSnapshot &Before,
                                      const ProfileSnapshot &After,
                                      std::vector<CodeRegion> Regions);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_DIFF_FOLLOWREGIONS_H
