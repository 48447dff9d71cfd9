//===- ControlFlow.cpp - A function's branches and loops ------------------===//

#include "sqtt/ISA/ControlFlow.h"
#include "sqtt/ISA/FunctionReader.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

ControlFlow::ControlFlow(CodeSource &Code, TraceFormat Format, Pc Begin,
                         uint64_t Size) {
  InstructionMap Instructions = readFunction(Code, Format, Begin, Size);
  for (const auto &[PC, Info] : Instructions)
    Nodes.push_back({Code.withDisplacement(PC), Info, std::nullopt});
  auto Inst = Instructions.cbegin();
  for (Node &Jump : Nodes) {
    std::optional<Pc> TargetPC = targetOf(Instructions, Inst++);
    Jump.Target = TargetPC ? indexOf(*TargetPC) : std::nullopt;
    if (Jump.Target)
      Nodes[*Jump.Target].IsTarget = true;
  }
  findLoops();
  collectMembers();
  for (Loop &L : Loops)
    if (!L.Members.empty())
      describeHeader(L);
}

std::optional<uint32_t> ControlFlow::indexOf(Pc PC) const {
  auto It = partition_point(Nodes, [&](const Node &N) { return N.Where < PC; });
  if (It == Nodes.end() || It->Where != PC)
    return std::nullopt;
  return It - Nodes.begin();
}

SmallVector<uint32_t, 2> ControlFlow::successors(uint32_t Index) const {
  SmallVector<uint32_t, 2> Successors;
  const Node &N = Nodes[Index];
  if (Index + 1 < Nodes.size() && fallsThrough(N.Info.Class))
    Successors.push_back(Index + 1);
  if (N.Target)
    Successors.push_back(*N.Target);
  return Successors;
}

namespace {

/// A depth-first search of a function. After the entry it starts again at each
/// instruction not yet seen, since a computed jump may lead there.
struct DepthFirstSearch {
  explicit DepthFirstSearch(const ControlFlow &Function);

  bool isDescendant(uint32_t Index, uint32_t Ancestor) const {
    return Begin[Index] >= Begin[Ancestor] && Begin[Index] < End[Ancestor];
  }

  std::vector<uint32_t> Preorder;
  /// Each node and its descendants are this range of Preorder.
  std::vector<uint32_t> Begin, End;
  std::vector<SmallVector<uint32_t, 2>> Predecessors;
};

} // namespace

DepthFirstSearch::DepthFirstSearch(const ControlFlow &Function)
    : Begin(Function.Nodes.size(), UINT32_MAX), End(Begin.size()),
      Predecessors(Begin.size()) {
  // The path from the root, and how many successors of each node were tried.
  std::vector<std::pair<uint32_t, unsigned>> Path;
  auto Visit = [&](uint32_t Index) {
    if (Begin[Index] != UINT32_MAX)
      return;
    Begin[Index] = Preorder.size();
    Preorder.push_back(Index);
    Path.emplace_back(Index, 0);
  };
  for (uint32_t Root = 0; Root < Begin.size(); ++Root)
    for (Visit(Root); !Path.empty();) {
      auto &[Index, Tried] = Path.back();
      SmallVector<uint32_t, 2> Successors = Function.successors(Index);
      if (Tried == Successors.size()) {
        End[Index] = Preorder.size();
        Path.pop_back();
        continue;
      }
      uint32_t Successor = Successors[Tried++];
      // A planted record's loop over the lanes is no loop of the function.
      if (const ControlFlow::Node &From = Function.Nodes[Index];
          Successor > Index || !From.Where.IsPlanted ||
          From.Info.Class != InstClass::ConditionalBranch)
        Predecessors[Successor].push_back(Index);
      Visit(Successor);
    }
}

// A header is a node that one of its descendants leads back to, and its loop is
// the descendants that reach it. llvm::GenericCycleInfo finds the same loops,
// but takes quadratic time on a function with many nests of loops.
void ControlFlow::findLoops() {
  DepthFirstSearch Search(*this);
  std::vector<Loop *> Innermost(Nodes.size());
  // A shortcut from each loop towards the outermost that is known to hold it.
  DenseMap<const Loop *, Loop *> Enclosing;
  for (uint32_t Header : reverse(Search.Preorder)) {
    SmallVector<uint32_t> Worklist;
    auto AddPredecessors = [&](uint32_t Index) {
      for (uint32_t Predecessor : Search.Predecessors[Index])
        if (Search.isDescendant(Predecessor, Header))
          Worklist.push_back(Predecessor);
    };
    AddPredecessors(Header);
    if (Worklist.empty())
      continue;
    Loop &L = Loops.emplace_back();
    L.Header = Header;
    L.Where = Nodes[Header].Where;
    Innermost[Header] = &L;
    while (!Worklist.empty()) {
      uint32_t Index = Worklist.pop_back_val();
      Loop *Child = Innermost[Index];
      if (!Child) {
        Innermost[Index] = &L;
        AddPredecessors(Index);
        continue;
      }
      while (Loop *Outer = Enclosing.lookup(Child))
        Enclosing[std::exchange(Child, Outer)] = &L;
      if (Child != &L) {
        Child->Parent = Enclosing[Child] = &L;
        AddPredecessors(Child->Header);
      }
    }
  }
  for (auto [N, L] : zip(Nodes, Innermost))
    N.In = L;
}

void ControlFlow::collectMembers() {
  // A deeper loop counts as part of the one around it, and gets no members.
  constexpr unsigned MaxDepth = 32;
  DenseMap<const Loop *, Loop *> CountsAs;
  for (Loop &L : reverse(Loops)) {
    L.Depth = L.Parent ? L.Parent->Depth + 1 : 0;
    Loop *Kept = L.Depth < MaxDepth ? &L : CountsAs.lookup(L.Parent);
    CountsAs[&L] = Kept;
  }
  for (auto [Index, N] : enumerate(Nodes)) {
    N.In = CountsAs.lookup(N.In);
    for (const Loop *L = N.In; L; L = L->Parent)
      CountsAs.lookup(L)->Members.push_back(Index);
  }
}

void ControlFlow::describeHeader(Loop &L) const {
  uint32_t BlockEnd = L.Header;
  while (successors(BlockEnd) == SmallVector<uint32_t, 2>{BlockEnd + 1} &&
         !Nodes[BlockEnd + 1].IsTarget)
    ++BlockEnd;
  // If the first block is half of the loop or more, its exit is a test at the
  // bottom, and the rest is only the way back.
  size_t BlockSize = BlockEnd - L.Header + 1;
  if (L.Members.size() > 2 * BlockSize &&
      any_of(successors(BlockEnd), [&](uint32_t Successor) {
        return !L.contains(Nodes[Successor].In);
      }))
    L.TopTest = BlockEnd;
  // A loop that begins with a marker is known by its first original
  // instruction.
  auto Copied = find_if(drop_begin(Nodes, L.Header),
                        [](const Node &N) { return !N.Where.IsPlanted; });
  if (Copied != Nodes.end())
    L.Where.Displacement = L.Where.Address - Copied->Where.originalAddress();
  while (Nodes[L.Header].Info.Class == InstClass::Silent &&
         L.Header + 1 < Nodes.size())
    ++L.Header;
}
