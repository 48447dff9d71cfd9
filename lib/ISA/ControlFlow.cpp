//===- ControlFlow.cpp - A function's branches and loops ------------------===//

#include "sqtt/ISA/ControlFlow.h"
#include "sqtt/ISA/FunctionReader.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

ControlFlow::ControlFlow(CodeSource &Code, TraceFormat Format, Pc Begin,
                         uint64_t Size) {
  std::map<Pc, CodeInfo> Instructions = readFunction(Code, Format, Begin, Size);
  for (const auto &[Where, Info] : Instructions)
    Nodes.push_back({Where, Info, std::nullopt});
  auto Each = Instructions.cbegin();
  for (Node &Jump : Nodes) {
    std::optional<Pc> To = targetOf(Instructions, Each++);
    Jump.Target = To ? indexOf(*To) : std::nullopt;
    if (Jump.Target)
      Nodes[*Jump.Target].IsTarget = true;
  }
  findLoops();
  finishLoops();
}

std::optional<uint32_t> ControlFlow::indexOf(Pc Where) const {
  auto Found = partition_point(
      Nodes, [&](const Node &Own) { return Own.Where < Where; });
  if (Found == Nodes.end() || Found->Where != Where)
    return std::nullopt;
  return Found - Nodes.begin();
}

SmallVector<uint32_t, 2> ControlFlow::successors(uint32_t Index) const {
  SmallVector<uint32_t, 2> Next;
  const Node &Own = Nodes[Index];
  if (Index + 1 < Nodes.size() && fallsThrough(Own.Info.Class))
    Next.push_back(Index + 1);
  if (Own.Target)
    Next.push_back(*Own.Target);
  return Next;
}

// A header is a node that one of its descendants in a depth-first search leads
// back to. Its loop is the descendants that reach it.
void ControlFlow::findLoops() {
  constexpr uint32_t Unseen = UINT32_MAX;
  std::vector<uint32_t> Order, First(Nodes.size(), Unseen), Last(Nodes.size());
  std::vector<SmallVector<uint32_t, 2>> Before(Nodes.size());
  std::vector<std::pair<uint32_t, unsigned>> Path;
  // After the entry, the search starts again wherever a computed jump may lead.
  for (uint32_t Root = 0; Root < Nodes.size();) {
    if (Path.empty() && First[Root] != Unseen) {
      ++Root;
      continue;
    }
    if (Path.empty()) {
      First[Root] = Order.size();
      Order.push_back(Root);
      Path.emplace_back(Root, 0);
    }
    auto [At, Tried] = Path.back();
    SmallVector<uint32_t, 2> Next = successors(At);
    if (Tried == Next.size()) {
      Last[At] = Order.size();
      Path.pop_back();
      continue;
    }
    uint32_t To = Next[Path.back().second++];
    Before[To].push_back(At);
    if (First[To] == Unseen) {
      First[To] = Order.size();
      Order.push_back(To);
      Path.emplace_back(To, 0);
    }
  }

  std::vector<Loop *> Innermost(Nodes.size());
  // A shortcut from each loop towards the outermost that is known to hold it.
  DenseMap<const Loop *, Loop *> Above;
  for (uint32_t Header : reverse(Order)) {
    auto IsBelow = [&](uint32_t At) {
      return First[At] >= First[Header] && First[At] < Last[Header];
    };
    auto TheCapture = to_vector(make_filter_range(Before[Header], IsBelow));
    if (TheCapture.empty())
      continue;
    Loop &Own = Loops.emplace_back();
    Own.Header = Header;
    Own.Where = Nodes[Header].Where;
    Innermost[Header] = &Own;
    while (!TheCapture.empty()) {
      uint32_t At = TheCapture.pop_back_val();
      Loop *Outer = Innermost[At];
      if (!Outer) {
        Innermost[At] = &Own;
      } else {
        while (Loop *Next = Above.lookup(Outer))
          Above[std::exchange(Outer, Next)] = &Own;
        if (Outer == &Own)
          continue;
        Outer->Parent = Above[Outer] = &Own;
        At = Outer->Header;
      }
      append_range(TheCapture, make_filter_range(Before[At], IsBelow));
    }
  }
  for (auto [Own, In] : zip(Nodes, Innermost))
    Own.In = In;
}

void ControlFlow::finishLoops() {
  // Deeper loops count as part of the one around them.
  constexpr unsigned MaxDepth = 32;
  DenseMap<const Loop *, Loop *> Kept;
  for (Loop &Own : reverse(Loops)) {
    Own.Depth = Own.Parent ? Own.Parent->Depth + 1 : 0;
    Loop *Standing = Own.Depth < MaxDepth ? &Own : Kept.lookup(Own.Parent);
    Kept[&Own] = Standing;
  }
  for (auto [Index, Own] : enumerate(Nodes)) {
    Own.In = Kept.lookup(Own.In);
    for (const Loop *In = Own.In; In; In = In->Parent)
      Kept.lookup(In)->Members.push_back(Index);
  }
  for (Loop &Own : Loops) {
    if (Own.Members.empty())
      continue;
    uint32_t End = Own.Header;
    while (successors(End) == SmallVector<uint32_t, 2>{End + 1} &&
           !Nodes[End + 1].IsTarget)
      ++End;
    SmallVector<uint32_t, 2> Next = successors(End);
    // What follows a test at the bottom is only the way back.
    size_t Tested = End - Own.Header + 1;
    if (Own.Members.size() > 2 * Tested &&
        any_of(Next, [&](uint32_t To) { return !Own.contains(Nodes[To].In); }))
      Own.TopTest = End;
    while (Nodes[Own.Header].Info.Class == InstClass::Silent &&
           Own.Header + 1 < Nodes.size())
      ++Own.Header;
  }
}
