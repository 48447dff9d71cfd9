//===- ScopeLabeller.cpp - Static scopes and regions ----------------------===//

#include "TraceAnalysis/Regions/ScopeLabeller.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

bool ScopeLabeller::covers(Pc Entry) {
  Capture &TheCapture = Model.capture();
  return !Regions.empty() ||
         TheCapture.code().hasStaticScopes(TheCapture.entryOrAssumed(Entry));
}

LabelUses ScopeLabeller::findLabels(const StaticInstruction &Inst) {
  LabelUses Uses;
  if (Inst.Function && !Regions.empty()) {
    auto [It, IsNew] = Extents.try_emplace(Inst.Function);
    if (IsNew)
      It->second = findExtents(Regions, *Inst.Function, [&](Pc Where) {
        std::vector<SourceFrame> Frames = Model.capture().code().frames(Where);
        HasLines |= !Frames.empty();
        return Frames;
      });
    for (const RegionExtent &Span : It->second) {
      if (!Span.Members[Inst.Index])
        continue;
      // Regions of one name are one scope.
      const CodeLabel *Label =
          intern({"region", Regions[Span.Region].Name, ""});
      if (none_of(Uses, [&](LabelUse Use) { return Use.Label == Label; }))
        Uses.push_back({Label, Span.First == Inst.Index,
                        Span.First && Span.First != Inst.Index});
    }
  }
  Program &Code = Model.capture().code();
  if (!Code.hasStaticScopes(Inst.Where))
    return Uses;
  std::vector<SourceFrame> Frames = Code.frames(Inst.Where);
  // The place is no part of the label, since a name is one scope wherever it is
  // opened, as it is with markers.
  for (const SourceFrame &Frame : reverse(Frames))
    for (const StaticScope &Scope : Frame.Scopes)
      Uses.push_back(
          {intern({Scope.IsFunction ? "function" : "scope", Scope.Name, ""})});
  return Uses;
}

std::vector<Diagnostic> ScopeLabeller::diagnoseRegions(StringRef Name) const {
  std::vector<bool> IsFound(Regions.size());
  for (const std::vector<RegionExtent> &OfFunction : make_second_range(Extents))
    for (const RegionExtent &Span : OfFunction)
      IsFound[Span.Region] = true;
  std::vector<Diagnostic> Warnings;
  for (auto [Index, Region] : enumerate(Regions)) {
    if (IsFound[Index] || (!Name.empty() && Region.Name != Name))
      continue;
    bool NeedsLines = !Region.From.Address || !Region.To.Address;
    Warnings.push_back(
        {Diagnostic::Warning, "empty_region",
         formatv(
             "the region '{0}' holds no instruction of the traced code: {1}",
             Region.str(),
             Extents.empty()           ? "that code is missing"
             : NeedsLines && !HasLines ? "that code has no source lines"
             : Region.isRangeOfLines() ? "none comes from those lines"
                                       : "no way leads from an instruction "
                                         "at one end to one at the other"),
         "sqtt annotate lists the pcs and the lines."});
  }
  return Warnings;
}
