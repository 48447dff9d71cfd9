//===- ScopeLabeller.h - Static scopes and regions --------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REGIONS_SCOPELABELLER_H
#define SQTT_LIB_TRACEANALYSIS_REGIONS_SCOPELABELLER_H

#include "TraceAnalysis/Regions/CodeLabels.h"
#include "TraceAnalysis/Regions/RegionExtents.h"

namespace sqtt {

/// An instruction's regions come first, the largest outermost, and then its
/// static scopes.
class ScopeLabeller final : public CodeLabeller {
public:
  ScopeLabeller(Capture &TheCapture, std::vector<CodeRegion> Regions)
      : CodeLabeller(TheCapture), Regions(std::move(Regions)) {}

  bool covers(Pc Entry) override;
  /// Returns a warning for each region that no function which ran has. With \p
  /// Name, only for those of that name. Without, also for regions that overlap.
  std::vector<Diagnostic> diagnoseRegions(llvm::StringRef Name = "") const;

private:
  LabelUses findLabels(const StaticInstruction &Inst) override;
  std::string explainEmpty(const CodeRegion &Region) const;

  const std::vector<CodeRegion> Regions;
  std::map<const ControlFlow *, std::vector<RegionExtent>> Extents;
  /// Whether any function that ran has source lines.
  bool HasLines = false;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REGIONS_SCOPELABELLER_H
