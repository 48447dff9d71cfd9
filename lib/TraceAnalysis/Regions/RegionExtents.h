//===- RegionExtents.h - The instructions of a region -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REGIONS_REGIONEXTENTS_H
#define SQTT_LIB_TRACEANALYSIS_REGIONS_REGIONEXTENTS_H

#include "sqtt/Capture/Diagnostic.h"
#include "sqtt/ISA/ControlFlow.h"
#include "sqtt/TraceAnalysis/Region.h"
#include "llvm/ADT/BitVector.h"

namespace sqtt {

/// The instructions of a region in one function, by their indices.
struct RegionExtent {
  size_t Region = 0;
  llvm::BitVector Members;
  /// The instruction at which each visit begins, if there is one, and the first
  /// from there on that leaves a record.
  std::optional<uint32_t> FirstMember = {}, First = {};

  /// Whether it lies partly within \p Other, and partly outside.
  bool straddles(const RegionExtent &Other) const {
    return Members.anyCommon(Other.Members) && Members.test(Other.Members);
  }
};

/// Returns those of \p Regions that have instructions in \p Function, the
/// largest first. \p FramesAt is called only if some end is a line.
std::vector<RegionExtent>
findExtents(llvm::ArrayRef<CodeRegion> Regions, const ControlFlow &Function,
            llvm::function_ref<std::vector<SourceFrame>(Pc)> FramesAt);

/// The warning for two regions, given by their names, of which the smaller
/// straddles the larger.
Diagnostic diagnoseOverlap(llvm::StringRef Larger, llvm::StringRef Smaller);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REGIONS_REGIONEXTENTS_H
