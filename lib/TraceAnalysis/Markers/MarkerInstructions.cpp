//===- MarkerInstructions.cpp - Which code serves only markers ------------===//
//
// This is aggressive dead-code elimination, run twice. The first run starts
// from what the kernel does to memory and to other waves, and finds the
// kernel's own code. The second also starts from the instructions that send
// trace words. Whatever only the second run needs is the code of markers.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Markers/MarkerInstructions.h"
#include "sqtt/ISA/FunctionReader.h"
#include "sqtt/ISA/ParsedInstruction.h"

using namespace llvm;
using namespace sqtt;

constexpr uint32_t None = UINT32_MAX, Several = UINT32_MAX - 1;

namespace {

/// One instruction of the function.
struct FlowNode {
  uint64_t Address = 0;
  RegisterUse Use;
  /// Indices of the next node and of a branch's target, or None.
  uint32_t Successors[2] = {None, None};
  bool Sends = false, IsNeeded = false;
  /// A filler is a wait or a no-op that only serves the instruction after it. A
  /// jump is an unconditional branch.
  bool IsFiller = false, IsJump = false;
  /// The registers whose values needed nodes read from here on.
  RegisterSet Live;
  /// The index of the first needed node that runs from here on. It is None if
  /// there is none, and Several if that depends on the path.
  uint32_t NextNeeded = None;
};

class Slicer {
public:
  Slicer(Program &Code, TraceFormat Format, Pc Begin, uint64_t Size);
  std::map<uint64_t, InstructionRole> roles();

private:
  template <typename Updater> void iterateToFixpoint(Updater Update);
  void markLiveValues();
  bool markDecidingBranches();
  void propagate();

  std::vector<FlowNode> Nodes;
  /// How many more passes over the nodes are allowed. Code from a compiler
  /// takes a few dozen.
  unsigned Budget = 2000;
};

} // namespace

static bool onlyComputes(InstClass Class) {
  return is_contained({InstClass::Scalar, InstClass::ScalarControl,
                       InstClass::Vector, InstClass::VectorMove64,
                       InstClass::Accumulator, InstClass::Branch,
                       InstClass::ConditionalBranch},
                      Class);
}

static FlowNode makeNode(uint64_t Address, const ParsedInstruction &Inst) {
  FlowNode Node;
  Node.Address = Address;
  Node.Use = Inst.Registers;
  Node.Sends = Inst.sendsTraceData();
  Node.IsJump = Inst.Class == InstClass::Branch;
  Node.IsFiller = is_contained<std::initializer_list<StringRef>>(
      {"s_nop", "v_nop", "s_delay_alu", "s_wait_alu", "s_waitcnt_depctr"},
      Inst.mnemonic());
  Node.IsNeeded = !Node.Sends && !Node.IsFiller &&
                  (!onlyComputes(Inst.Class) || Node.Use.WritesUnknown);
  // A callee, a caller or an instruction that cannot be read may use any
  // register but SCC, M0 and VCC.
  if (is_contained({InstClass::DirectCall, InstClass::IndirectCall,
                    InstClass::IndirectJump, InstClass::Unknown},
                   Inst.Class) ||
      Inst.mnemonic() == ".long") {
    Node.IsNeeded = true;
    Node.Use.Reads |= numberedRegisters() | registerRange(reg::Exec, 2);
  }
  return Node;
}

Slicer::Slicer(Program &Code, TraceFormat Format, Pc Begin, uint64_t Size) {
  std::vector<std::pair<uint32_t, uint64_t>> Branches;
  for (const auto &[PC, Info] : readFunction(Code, Format, Begin, Size)) {
    uint32_t Index = Nodes.size();
    Nodes.push_back(makeNode(PC.Address, {Format, Code.text(PC), Info.Class}));
    if (fallsThrough(Info.Class))
      Nodes.back().Successors[0] = Index + 1;
    if (is_contained({InstClass::Branch, InstClass::ConditionalBranch,
                      InstClass::SubvectorLoop},
                     Info.Class))
      Branches.emplace_back(Index, (PC + Info.Size + Info.Operand).Address);
  }
  if (!Nodes.empty())
    Nodes.back().Successors[0] = None;
  for (auto [Index, Target] : Branches) {
    auto It = partition_point(Nodes, [Target = Target](const FlowNode &Node) {
      return Node.Address < Target;
    });
    if (It != Nodes.end() && It->Address == Target)
      Nodes[Index].Successors[1] = It - Nodes.begin();
    else
      Nodes[Index].IsNeeded = true;
  }
}

/// Applies \p Update to all nodes, last first, until it reports no change.
template <typename Updater> void Slicer::iterateToFixpoint(Updater Update) {
  for (bool Changed = true; Changed && Budget; --Budget) {
    Changed = false;
    for (FlowNode &Node : reverse(Nodes))
      Changed |= Update(Node);
  }
}

void Slicer::markLiveValues() {
  iterateToFixpoint([&](FlowNode &Node) {
    RegisterSet Live;
    for (uint32_t Next : Node.Successors)
      if (Next != None)
        Live |= Nodes[Next].Live;
    Node.IsNeeded |= (Live & Node.Use.Writes).any();
    if (Node.IsNeeded)
      Live = (Live & ~Node.Use.Writes) | Node.Use.Reads;
    return std::exchange(Node.Live, Live) != Live;
  });
}

// A branch is needed if it is the last to decide which needed node comes next.
// Returns whether any more were found.
bool Slicer::markDecidingBranches() {
  for (auto [Index, Node] : enumerate(Nodes))
    Node.NextNeeded = Node.IsNeeded ? Index : None;
  auto NextNeededVia = [&](const FlowNode &Node, unsigned Edge) {
    uint32_t Next = Node.Successors[Edge];
    return Next == None ? None : Nodes[Next].NextNeeded;
  };
  iterateToFixpoint([&](FlowNode &Node) {
    uint32_t ViaNext = NextNeededVia(Node, 0),
             ViaTarget = NextNeededVia(Node, 1);
    uint32_t Joined = ViaNext == None                             ? ViaTarget
                      : ViaTarget == None || ViaNext == ViaTarget ? ViaNext
                                                                  : Several;
    return !Node.IsNeeded && std::exchange(Node.NextNeeded, Joined) != Joined;
  });
  bool Changed = false;
  for (FlowNode &Node : Nodes)
    if (Node.NextNeeded == Several &&
        std::min(NextNeededVia(Node, 0), NextNeededVia(Node, 1)) < Several)
      Changed = Node.IsNeeded = true;
  return Changed;
}

void Slicer::propagate() {
  do
    markLiveValues();
  while (markDecidingBranches() && Budget);
}

std::map<uint64_t, InstructionRole> Slicer::roles() {
  std::map<uint64_t, InstructionRole> Roles;
  for (const FlowNode &Node : Nodes)
    if (Node.Sends)
      Roles[Node.Address] = InstructionRole::Send;
  if (Roles.empty())
    return Roles;
  propagate();
  std::vector<bool> KernelNeeds;
  for (FlowNode &Node : Nodes) {
    KernelNeeds.push_back(Node.IsNeeded);
    Node.IsNeeded |= Node.Sends;
  }
  propagate();
  if (!Budget)
    return Roles;

  // A filler has the role of the instruction after it. A jump belongs to the
  // markers if their code is on both sides of it.
  auto OnlyMarkersNeed = [&](size_t Index) {
    return Nodes[Index].IsNeeded && !KernelNeeds[Index];
  };
  bool IsMarkerCode = false;
  for (size_t Index = Nodes.size(); Index--;) {
    if (Nodes[Index].IsJump)
      IsMarkerCode &=
          Index && (OnlyMarkersNeed(Index - 1) || Nodes[Index - 1].IsFiller);
    else if (!Nodes[Index].IsFiller)
      IsMarkerCode = OnlyMarkersNeed(Index);
    if (IsMarkerCode)
      Roles.try_emplace(Nodes[Index].Address, InstructionRole::Marker);
  }
  return Roles;
}

InstructionRole MarkerInstructions::roleOf(Pc PC) {
  std::optional<FunctionRange> Range = Code.functionAt(PC);
  if (!Range)
    return InstructionRole::Kernel;
  Pc Begin{Range->Address, PC.Object};
  std::scoped_lock Guard(Lock);
  auto [Function, IsNew] = Functions.try_emplace(Begin);
  if (IsNew)
    Function->second = Slicer(Code, Format, Begin, Range->Size).roles();
  auto It = Function->second.find(PC.Address);
  return It == Function->second.end() ? InstructionRole::Kernel : It->second;
}
