//===- ScopeLabeller.cpp - Static scopes and regions ----------------------===//

#include "TraceAnalysis/Regions/ScopeLabeller.h"
#include "TraceAnalysis/Core/Ranking.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

/// The frames of each instruction of a function.
using FunctionLines = std::vector<std::vector<SourceFrame>>;

bool ScopeLabeller::covers(Pc Entry) {
  Capture &TheCapture = Model.capture();
  return !Regions.empty() ||
         TheCapture.code().hasStaticScopes(TheCapture.entryOrAssumed(Entry));
}

// An instruction to which the compiler gave no line goes with its neighbours,
// if both are in the region.
static BitVector findLines(const CodeRegion &Region,
                           const FunctionLines &Lines) {
  BitVector Members(Lines.size());
  std::optional<size_t> LastMember;
  for (auto [Index, Frames] : enumerate(Lines)) {
    if (any_of(Frames, [&](const SourceFrame &Frame) {
          return Region.From.isInFileOf(Frame) &&
                 Region.From.Line <= Frame.Line && Frame.Line <= Region.To.Line;
        })) {
      Members.set(LastMember.value_or(Index), Index + 1);
      LastMember = Index;
    } else if (!Frames.empty() && Frames.back().Line) {
      LastMember.reset();
    }
  }
  return Members;
}

/// Returns the first instruction at \p Place, or the last.
static std::optional<uint32_t> findEnd(const CodePlace &Place,
                                       const ControlFlow &Function,
                                       const FunctionLines &Lines,
                                       bool IsLast) {
  std::optional<uint32_t> Found;
  for (auto [Index, Node] : enumerate(Function.Nodes))
    if ((IsLast || !Found) &&
        (Place.Address ? Place.isAt(Node.Where)
                       : any_of(Lines[Index], [&](const SourceFrame &Frame) {
                           return Place.isAt(Frame);
                         })))
      Found = Index;
  return Found;
}

/// Marks what can be reached from \p Start without going on from \p Stop.
static BitVector reach(ArrayRef<SmallVector<uint32_t, 2>> Edges, uint32_t Start,
                       uint32_t Stop) {
  BitVector Reached(Edges.size());
  for (std::vector<uint32_t> Pending = {Start}; !Pending.empty();) {
    uint32_t Index = Pending.back();
    Pending.pop_back();
    if (Reached[Index])
      continue;
    Reached.set(Index);
    if (Index != Stop)
      append_range(Pending, Edges[Index]);
  }
  return Reached;
}

/// Returns the instructions on any way from \p First to \p Last. If a loop
/// holds only one of the two, a wave may go round it on its way.
static BitVector findWays(const ControlFlow &Function, uint32_t First,
                          uint32_t Last, bool IsFirstRepeated) {
  size_t Size = Function.Nodes.size();
  std::vector<SmallVector<uint32_t, 2>> Forward(Size), Backward(Size);
  for (uint32_t Index : seq<uint32_t>(Size)) {
    Forward[Index] = Function.successors(Index);
    for (uint32_t Successor : Forward[Index])
      Backward[Successor].push_back(Index);
  }
  BitVector Members = reach(Forward, First, Last);
  Members &= reach(Backward, Last, First);
  if (IsFirstRepeated && Members.any())
    for (const Loop *Around = Function.Nodes[First].In;
         Around && !Around->contains(Function.Nodes[Last].In);
         Around = Around->Parent)
      for (uint32_t Index : Around->Members)
        Members.set(Index);
  return Members;
}

std::vector<ScopeLabeller::Extent>
ScopeLabeller::findExtents(const ControlFlow &Function) {
  FunctionLines Lines(Function.Nodes.size());
  if (any_of(Regions, [](const CodeRegion &Region) {
        return !Region.From.Address || !Region.To.Address;
      }))
    for (auto [Node, Frames] : zip(Function.Nodes, Lines)) {
      Frames = Model.capture().code().frames(Node.Where);
      HasLines |= !Frames.empty();
    }
  std::vector<Extent> Found;
  for (auto [Index, Region] : enumerate(Regions)) {
    if (Region.isRangeOfLines()) {
      Found.push_back({Index, findLines(Region, Lines), std::nullopt});
      continue;
    }
    std::optional<uint32_t> First =
                                findEnd(Region.From, Function, Lines, false),
                            Last = findEnd(Region.To, Function, Lines, true);
    if (!First || !Last)
      continue;
    const Loop *Around = Function.Nodes[*First].In;
    bool IsRepeated = Around && !Around->contains(Function.Nodes[*Last].In);
    // The first of its instructions that leaves a record begins a visit.
    uint32_t Begin = *First;
    while (Begin != *Last && Begin + 1 < Function.Nodes.size() &&
           Function.Nodes[Begin].Info.Class == InstClass::Silent)
      ++Begin;
    Found.push_back({Index, findWays(Function, *First, *Last, IsRepeated),
                     IsRepeated ? std::nullopt : std::optional(Begin)});
  }
  erase_if(Found, [](const Extent &Span) { return Span.Members.none(); });
  rankBy(Found, [](const Extent &Span) { return Span.Members.count(); });
  return Found;
}

LabelUses ScopeLabeller::findLabels(const StaticInstruction &Inst) {
  LabelUses Uses;
  if (Inst.Function && !Regions.empty()) {
    auto [It, IsNew] = Extents.try_emplace(Inst.Function);
    if (IsNew)
      It->second = findExtents(*Inst.Function);
    for (const Extent &Span : It->second) {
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
  for (const std::vector<Extent> &OfFunction : make_second_range(Extents))
    for (const Extent &Span : OfFunction)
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
