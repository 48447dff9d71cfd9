//===- CallPaths.cpp - Costs by inlined call path -------------------------===//

#include "TraceAnalysis/Hotspots/CallPaths.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

size_t CallPaths::child(size_t Parent, Pc Root, const std::string &Function,
                        const SourceFrame &Call) {
  auto [It, IsNew] = ByKey.try_emplace(
      {Parent, Root, Function, Call.File, Call.Line}, Nodes.size());
  if (IsNew) {
    unsigned Depth = Parent ? Nodes[Parent].Row.Depth + 1 : 0;
    Nodes[Parent].Children.push_back(Nodes.size());
    Nodes.push_back({{Depth, Function, Call, {}, {}}, {}});
  }
  return It->second;
}

void CallPaths::add(Pc Function, const InstructionCost &Row) {
  size_t At = child(0, Function, Row.Function, {});
  Nodes[At].Row.Inclusive += Row.Spent;
  Nodes[At].Row.Exposed += Row.Exposed;
  // A frame has the line, in its function, of the call to the frame before it.
  for (size_t Caller = Row.Frames.size(); Caller > 1; --Caller) {
    const SourceFrame &Callee = Row.Frames[Caller - 2];
    // Triton gives every inlined function the kernel's name; then its file says
    // more.
    bool IsNamed =
        !Callee.Function.empty() && (Callee.Function != Row.Function ||
                                     Callee.File == Row.Frames.back().File);
    At = child(At, {},
               IsNamed ? Callee.Function
                       : sys::path::filename(Callee.File).str(),
               Row.Frames[Caller - 1]);
    Nodes[At].Row.Inclusive += Row.Spent;
    Nodes[At].Row.Exposed += Row.Exposed;
  }
  Nodes[At].Row.Self += Row.Spent;
}

// A parent has no fewer cycles than its child and was made before it, so the
// rows that are kept still form a tree.
std::vector<PathCost> CallPaths::tree(size_t Top) const {
  auto IsHeavier = [&](size_t A, size_t B) {
    return std::pair(Nodes[B].Row.Inclusive.cycles(), A) <
           std::pair(Nodes[A].Row.Inclusive.cycles(), B);
  };
  auto Order = to_vector(seq<size_t>(1, Nodes.size()));
  sort(Order, IsHeavier);
  std::vector<PathCost> Rows;
  for (std::vector<size_t> Pending = {0}; !Pending.empty();) {
    size_t At = Pending.back();
    Pending.pop_back();
    if (At && Top < Order.size() && !IsHeavier(At, Order[Top]))
      continue;
    if (At)
      Rows.push_back(Nodes[At].Row);
    std::vector<size_t> Children = Nodes[At].Children;
    sort(Children, IsHeavier);
    append_range(Pending, reverse(Children));
  }
  return Rows;
}
