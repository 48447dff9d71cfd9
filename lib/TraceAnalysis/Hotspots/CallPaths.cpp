//===- CallPaths.cpp - Costs by inlined call path -------------------------===//

#include "TraceAnalysis/Hotspots/CallPaths.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

size_t CallPaths::findOrAddChild(size_t Parent, Pc Root,
                                 const std::string &Function,
                                 const SourceFrame &Call) {
  auto [It, IsNew] = ByKey.try_emplace(
      {Parent, Root, Function, Call.File, Call.Line}, Nodes.size());
  if (IsNew) {
    unsigned Depth = Parent ? Nodes[Parent].Path.Depth + 1 : 0;
    Nodes[Parent].Children.push_back(Nodes.size());
    Nodes.push_back({{Depth, Function, Call, {}, {}}, {}});
  }
  return It->second;
}

void CallPaths::add(Pc Function, const InstructionCost &Row) {
  size_t NodeIndex = findOrAddChild(0, Function, Row.Function, {});
  Nodes[NodeIndex].Path.Inclusive += Row.WaveCost;
  Nodes[NodeIndex].Path.Exposed += Row.Exposed;
  // A frame has the line, in its function, of the call to the frame before it.
  for (size_t Caller = Row.Frames.size(); Caller > 1; --Caller) {
    const SourceFrame &Callee = Row.Frames[Caller - 2];
    // Triton gives every inlined function the kernel's name; then its file says
    // more.
    bool IsNamed =
        !Callee.Function.empty() && (Callee.Function != Row.Function ||
                                     Callee.File == Row.Frames.back().File);
    NodeIndex = findOrAddChild(NodeIndex, {},
                               IsNamed ? Callee.Function
                                       : sys::path::filename(Callee.File).str(),
                               Row.Frames[Caller - 1]);
    Nodes[NodeIndex].Path.Inclusive += Row.WaveCost;
    Nodes[NodeIndex].Path.Exposed += Row.Exposed;
  }
  Nodes[NodeIndex].Path.Self += Row.WaveCost;
}

// A parent has no fewer cycles than its child and was made before it, so the
// rows that are kept still form a tree.
std::vector<PathCost> CallPaths::tree(size_t MaxRows) const {
  auto IsHeavier = [&](size_t A, size_t B) {
    return std::pair(Nodes[B].Path.Inclusive.cycles(), A) <
           std::pair(Nodes[A].Path.Inclusive.cycles(), B);
  };
  auto Order = to_vector(seq<size_t>(1, Nodes.size()));
  sort(Order, IsHeavier);
  std::vector<PathCost> Rows;
  for (std::vector<size_t> Pending = {0}; !Pending.empty();) {
    size_t NodeIndex = Pending.back();
    Pending.pop_back();
    if (NodeIndex && MaxRows < Order.size() &&
        !IsHeavier(NodeIndex, Order[MaxRows]))
      continue;
    if (NodeIndex)
      Rows.push_back(Nodes[NodeIndex].Path);
    std::vector<size_t> Children = Nodes[NodeIndex].Children;
    sort(Children, IsHeavier);
    append_range(Pending, reverse(Children));
  }
  return Rows;
}
