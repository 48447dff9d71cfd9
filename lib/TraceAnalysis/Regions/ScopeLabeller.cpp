//===- ScopeLabeller.cpp - Static scopes and regions ----------------------===//

#include "TraceAnalysis/Regions/ScopeLabeller.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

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

std::string ScopeLabeller::explainEmpty(const CodeRegion &Region) const {
  if (Extents.empty())
    return "that code is missing";
  if (!HasLines && (!Region.From.Address || !Region.To.Address))
    return "that code has no source lines";
  if (Region.isRangeOfLines())
    return "none comes from those lines";
  for (const CodePlace &End : {Region.From, Region.To})
    if (End.Address &&
        none_of(make_first_range(Extents), [&](const ControlFlow *Function) {
          return any_of(Function->Nodes, [&](const ControlFlow::Node &Inst) {
            return End.isAt(Inst.Where);
          });
        }))
      return "no instruction begins at " + End.str();
  return "no way leads from an instruction at one end to one at the other";
}

std::vector<Diagnostic> ScopeLabeller::diagnoseRegions(StringRef Name) const {
  std::vector<bool> IsFound(Regions.size());
  std::set<std::pair<StringRef, StringRef>> Overlaps;
  for (ArrayRef<RegionExtent> OfFunction : make_second_range(Extents))
    for (auto [Index, Span] : enumerate(OfFunction)) {
      IsFound[Span.Region] = true;
      for (const RegionExtent &Larger : OfFunction.take_front(Index))
        if (Name.empty() && Span.straddles(Larger))
          Overlaps.emplace(Regions[Larger.Region].Name,
                           Regions[Span.Region].Name);
    }
  std::vector<Diagnostic> Warnings;
  for (auto [Index, Region] : enumerate(Regions))
    if (!IsFound[Index] && (Name.empty() || Region.Name == Name))
      Warnings.push_back(
          {Diagnostic::Warning, "empty_region",
           formatv(
               "the region '{0}' holds no instruction of the traced code: {1}",
               Region.str(), explainEmpty(Region)),
           "sqtt annotate lists the pcs and the lines."});
  for (auto [Larger, Smaller] : Overlaps)
    if (Larger != Smaller)
      Warnings.push_back(diagnoseOverlap(Larger, Smaller));
  return Warnings;
}
