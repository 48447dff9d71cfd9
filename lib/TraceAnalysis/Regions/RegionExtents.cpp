//===- RegionExtents.cpp - The instructions of a region -------------------===//

#include "TraceAnalysis/Regions/RegionExtents.h"
#include "TraceAnalysis/Core/Ranking.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

/// The frames of each instruction of a function.
using FunctionLines = std::vector<std::vector<SourceFrame>>;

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

/// Returns the first instruction at \p Place, or the last. Of a line, those in
/// the innermost loop of \p Near come before all others.
static std::optional<uint32_t> findEnd(const CodePlace &Place,
                                       const ControlFlow &Function,
                                       const FunctionLines &Lines, bool IsLast,
                                       std::optional<uint32_t> Near = {}) {
  std::optional<uint32_t> Found;
  for (auto [Index, Node] : enumerate(Function.Nodes))
    if ((IsLast || !Found) && (!Near || Node.In == Function.Nodes[*Near].In) &&
        (Place.Address ? Place.isAt(Node.Where)
                       : any_of(Lines[Index], [&](const SourceFrame &Frame) {
                           return Place.isAt(Frame);
                         })))
      Found = Index;
  return Found || !Near ? Found : findEnd(Place, Function, Lines, IsLast);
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

std::vector<RegionExtent>
sqtt::findExtents(ArrayRef<CodeRegion> Regions, const ControlFlow &Function,
                  function_ref<std::vector<SourceFrame>(Pc)> FramesAt) {
  FunctionLines Lines(Function.Nodes.size());
  if (any_of(Regions, [](const CodeRegion &Region) {
        return !Region.From.Address || !Region.To.Address;
      }))
    for (auto [Node, Frames] : zip(Function.Nodes, Lines))
      Frames = FramesAt(Node.Where);
  std::vector<RegionExtent> Found;
  for (auto [Index, Region] : enumerate(Regions)) {
    if (Region.isRangeOfLines()) {
      Found.push_back({Index, findLines(Region, Lines)});
      continue;
    }
    std::optional<uint32_t> First =
                                findEnd(Region.From, Function, Lines, false),
                            Last = findEnd(Region.To, Function, Lines, true);
    if (!First || !Last)
      continue;
    if (Region.From.Address)
      Last = findEnd(Region.To, Function, Lines, true, First).value_or(*Last);
    else if (Region.To.Address)
      First =
          findEnd(Region.From, Function, Lines, false, Last).value_or(*First);
    const Loop *Around = Function.Nodes[*First].In,
               *AtEnd = Function.Nodes[*Last].In;
    bool IsRepeated = Around && !Around->contains(Function.Nodes[*Last].In);
    // The first of its instructions that leaves a record begins a visit.
    uint32_t Begin = *First;
    while (Begin != *Last && Begin + 1 < Function.Nodes.size() &&
           Function.Nodes[Begin].Info.Class == InstClass::Silent)
      ++Begin;
    Found.push_back({Index, findWays(Function, *First, *Last, IsRepeated)});
    // If a loop holds only one end, not every visit begins at the first.
    if (!IsRepeated && (!AtEnd || AtEnd->contains(Around))) {
      Found.back().FirstMember = First;
      Found.back().First = Begin;
    }
  }
  erase_if(Found, [](const RegionExtent &Span) { return Span.Members.none(); });
  rankBy(Found, [](const RegionExtent &Span) { return Span.Members.count(); });
  return Found;
}

Diagnostic sqtt::diagnoseOverlap(StringRef Larger, StringRef Smaller) {
  return {Diagnostic::Warning, "overlapping_regions",
          formatv("the regions '{0}' and '{1}' overlap, so '{1}' has one row "
                  "for the shared part and another for the rest",
                  Larger, Smaller),
          "Give it alone to see it whole."};
}
