//===- MarkerInstructions.cpp - Which code serves only markers ------------===//
//
// This is aggressive dead-code elimination, run twice. At first, only what the
// kernel does to memory and to other waves is needed. Then the instructions
// that send words are too, and all that this adds is the markers' code.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Markers/MarkerInstructions.h"
#include "ISA/RegisterUse.h"
#include "TraceAnalysis/Core/FunctionReader.h"

using namespace llvm;
using namespace sqtt;

constexpr uint32_t None = UINT32_MAX, Several = UINT32_MAX - 1;

namespace {

struct FlowNode {
  uint64_t Address = 0;
  RegisterUse Use;
  /// Indices of the next step and of a branch's target, or None.
  uint32_t Successors[2] = {None, None};
  bool Sends = false, IsNeeded = false;
  /// It computes nothing, and exists for the sake of a neighbour.
  bool IsFiller = false, IsJump = false;
  /// The registers whose values needed steps read from here on.
  RegisterUse::Set Live;
  /// The needed step that comes first from here: its index, None or Several.
  uint32_t NextNeeded = None;
};

class Slicer {
public:
  Slicer(Program &Code, TraceFormat Format, Pc Begin, uint64_t Size);
  std::map<uint64_t, InstructionRole> roles();

private:
  template <typename Update> void settle(Update Changes);
  void followValues();
  bool followBranches();
  void propagate();

  std::vector<FlowNode> Steps;
  /// Passes over the steps that are left. Compilers' code takes a few dozen.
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

static FlowNode describe(uint64_t Address, InstClass Class, StringRef Text) {
  FlowNode Own;
  Own.Address = Address;
  Own.Use = RegisterUse::of(Text);
  Own.Sends = Text.starts_with("s_ttracedata");
  Own.IsJump = Class == InstClass::Branch;
  Own.IsFiller = is_contained<std::initializer_list<StringRef>>(
      {"s_nop", "v_nop", "s_delay_alu", "s_wait_alu", "s_waitcnt_depctr"},
      Text.split(' ').first);
  Own.IsNeeded = !Own.Sends && !Own.IsFiller &&
                 (!onlyComputes(Class) || Own.Use.WritesMore);
  // A callee or a caller may read any register but SCC, M0 and VCC.
  if (is_contained({InstClass::DirectCall, InstClass::IndirectCall,
                    InstClass::IndirectJump, InstClass::Unknown},
                   Class) ||
      Text.starts_with(".long")) {
    Own.IsNeeded = true;
    Own.Use.Reads |=
        RegisterUse::Set().set() >> (RegisterUse::Count - RegisterUse::Scc);
    Own.Use.Reads.set(RegisterUse::ExecLow).set(RegisterUse::ExecHigh);
  }
  return Own;
}

Slicer::Slicer(Program &Code, TraceFormat Format, Pc Begin, uint64_t Size) {
  std::vector<std::pair<uint32_t, uint64_t>> Branches;
  for (const auto &[At, Info] : readFunction(Code, Format, Begin, Size)) {
    uint32_t Index = Steps.size();
    Steps.push_back(describe(At.Address, Info.Class, Code.text(At)));
    if (fallsThrough(Info.Class))
      Steps.back().Successors[0] = Index + 1;
    if (is_contained({InstClass::Branch, InstClass::ConditionalBranch,
                      InstClass::SubvectorLoop},
                     Info.Class))
      Branches.emplace_back(Index, (At + Info.Size + Info.Operand).Address);
  }
  if (!Steps.empty())
    Steps.back().Successors[0] = None;
  for (auto [Index, Target] : Branches) {
    auto It = partition_point(Steps, [Target = Target](const FlowNode &Own) {
      return Own.Address < Target;
    });
    if (It != Steps.end() && It->Address == Target)
      Steps[Index].Successors[1] = It - Steps.begin();
    else
      Steps[Index].IsNeeded = true;
  }
}

/// Goes backwards over the steps until \p Changes says that none does.
template <typename Update> void Slicer::settle(Update Changes) {
  for (bool Again = true; Again && Budget; --Budget) {
    Again = false;
    for (FlowNode &Own : reverse(Steps))
      Again |= Changes(Own);
  }
}

void Slicer::followValues() {
  settle([&](FlowNode &Own) {
    RegisterUse::Set Live;
    for (uint32_t Next : Own.Successors)
      if (Next != None)
        Live |= Steps[Next].Live;
    Own.IsNeeded |= (Live & Own.Use.Writes).any();
    if (Own.IsNeeded)
      Live = (Live & ~Own.Use.Writes) | Own.Use.Reads;
    return std::exchange(Own.Live, Live) != Live;
  });
}

// A branch is needed if it is the last to decide which needed step comes next.
bool Slicer::followBranches() {
  for (auto [Index, Own] : enumerate(Steps))
    Own.NextNeeded = Own.IsNeeded ? Index : None;
  auto After = [&](const FlowNode &Own, unsigned Way) {
    uint32_t Next = Own.Successors[Way];
    return Next == None ? None : Steps[Next].NextNeeded;
  };
  settle([&](FlowNode &Own) {
    uint32_t A = After(Own, 0), B = After(Own, 1);
    uint32_t Joined = A == None ? B : B == None || A == B ? A : Several;
    return !Own.IsNeeded && std::exchange(Own.NextNeeded, Joined) != Joined;
  });
  bool FoundAny = false;
  for (FlowNode &Own : Steps)
    if (Own.NextNeeded == Several &&
        std::min(After(Own, 0), After(Own, 1)) < Several)
      FoundAny = Own.IsNeeded = true;
  return FoundAny;
}

void Slicer::propagate() {
  do
    followValues();
  while (followBranches() && Budget);
}

std::map<uint64_t, InstructionRole> Slicer::roles() {
  std::map<uint64_t, InstructionRole> Roles;
  for (const FlowNode &Own : Steps)
    if (Own.Sends)
      Roles[Own.Address] = InstructionRole::Send;
  if (Roles.empty())
    return Roles;
  propagate();
  std::vector<bool> IsKernels;
  for (FlowNode &Own : Steps) {
    IsKernels.push_back(Own.IsNeeded);
    Own.IsNeeded |= Own.Sends;
  }
  propagate();
  if (!Budget)
    return Roles;

  // A wait belongs to the step after it, and a jump to markers on both sides.
  auto IsAdded = [&](size_t Index) {
    return Steps[Index].IsNeeded && !IsKernels[Index];
  };
  bool IsMarkers = false;
  for (size_t Index = Steps.size(); Index--;) {
    if (Steps[Index].IsJump)
      IsMarkers &= Index && (IsAdded(Index - 1) || Steps[Index - 1].IsFiller);
    else if (!Steps[Index].IsFiller)
      IsMarkers = IsAdded(Index);
    if (IsMarkers)
      Roles.try_emplace(Steps[Index].Address, InstructionRole::Marker);
  }
  return Roles;
}

InstructionRole MarkerInstructions::roleOf(Pc Where) {
  std::optional<FunctionRange> Range = Code.functionAt(Where);
  if (!Range)
    return InstructionRole::Kernel;
  Pc Begin{Range->Address, Where.Object};
  std::scoped_lock Guard(Lock);
  auto [Function, IsNew] = Functions.try_emplace(Begin);
  if (IsNew)
    Function->second = Slicer(Code, Format, Begin, Range->Size).roles();
  auto It = Function->second.find(Where.Address);
  return It == Function->second.end() ? InstructionRole::Kernel : It->second;
}
