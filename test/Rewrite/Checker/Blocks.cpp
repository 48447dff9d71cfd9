//===- Blocks.cpp - The control flow of an object -------------------------===//

#include "Program.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

namespace {
class BlockBuilder {
public:
  explicit BlockBuilder(Program &Code);
  void addEntry(uint64_t Address);
  void addUncalledFunctions();

private:
  void findComputedTarget(const Node &GetPc);
  unsigned blockAt(const Node &First, const Node *Caller);
  void link(unsigned From, const Node *To, const Node *Caller);
  void addSuccessors(unsigned Index);
  void linkReturns();

  Program &Code;
  BitVector BeginsBlock;
  /// The functions that are no kernels. A call through an unknown pointer may
  /// lead to any of them.
  SetVector<const Node *> Functions;
  DenseMap<const Node *, const Node *> ComputedTargets;
  DenseMap<std::pair<const Node *, const Node *>, unsigned> Indices;
  /// For each block, the call that it runs under, or null.
  std::vector<const Node *> Callers;
  DenseSet<const Node *> Reached;
  SmallVector<unsigned> Unfinished, Returns;
  /// For each call, the calls under which it is made.
  DenseMap<const Node *, SmallVector<const Node *, 1>> OuterCallers;
};
} // namespace

BlockBuilder::BlockBuilder(Program &Code)
    : Code(Code), BeginsBlock(Code.Nodes.size()) {
  for (const FunctionSymbol &Function : Code.File.Functions)
    if (const Node *First = Code.at(Function.Address);
        First && !Code.File.Kernels.count(Function.Name))
      Functions.insert(First);
  for (const Node &Step : Code.Nodes) {
    if (const Node *Target = Code.target(Step))
      BeginsBlock.set(Target - Code.Nodes.data());
    if (Step.Inst->Op.Mnemonic == "s_getpc_b64")
      findComputedTarget(Step);
  }
}

/// Notes the calls and the jump that use an address straight after it is made.
void BlockBuilder::findComputedTarget(const Node &GetPc) {
  std::optional<PcArithmetic> Sum = Code.pcArithmetic(GetPc);
  const Node *Target = Sum ? Code.at(Sum->Result) : nullptr;
  if (!Sum || !Target)
    return;
  // Unless this is a jump, the target is a function, with or without a symbol.
  bool IsJump = false;
  for (const Node *Step = Code.next(*Sum->AddHigh); Step;
       Step = Code.next(*Step)) {
    const Instruction &Inst = *Step->Inst;
    if (Step->isPlanted())
      continue;
    if ((Inst.Transfer == ControlTransfer::Call ||
         Inst.Transfer == ControlTransfer::SetPc) &&
        Inst.Reads == GetPc.Inst->Writes) {
      ComputedTargets[Step] = Target;
      IsJump = Inst.Transfer == ControlTransfer::SetPc;
    }
    if (Inst.Transfer != ControlTransfer::None ||
        overlap(Inst.Writes, GetPc.Inst->Writes))
      break;
  }
  if (!IsJump)
    Functions.insert(Target);
}

unsigned BlockBuilder::blockAt(const Node &First, const Node *Caller) {
  auto [Entry, IsNew] =
      Indices.try_emplace({&First, Caller}, Code.Blocks.size());
  if (!IsNew)
    return Entry->second;
  const Node *Last = &First;
  while (Last->Inst->Transfer == ControlTransfer::None && Code.next(*Last) &&
         !BeginsBlock[Last + 1 - Code.Nodes.data()])
    ++Last;
  Code.Blocks.push_back({{&First, Last + 1}, {}});
  Callers.push_back(Caller);
  if (Functions.contains(&First))
    Reached.insert(&First);
  Unfinished.push_back(Entry->second);
  return Entry->second;
}

void BlockBuilder::link(unsigned From, const Node *To, const Node *Caller) {
  if (!To)
    return;
  unsigned Successor = blockAt(*To, Caller);
  if (!is_contained(Code.Blocks[From].Successors, Successor))
    Code.Blocks[From].Successors.push_back(Successor);
}

void BlockBuilder::addSuccessors(unsigned Index) {
  const Node &Last = Code.Blocks[Index].Nodes.back(), *Caller = Callers[Index];
  const Node *Target = Last.Inst->Displacement ? Code.target(Last)
                                               : ComputedTargets.lookup(&Last);
  if (Last.Inst->Transfer == ControlTransfer::Call) {
    OuterCallers[&Last].push_back(Caller);
    for (const Node *Callee :
         Target ? ArrayRef(Target) : Functions.getArrayRef())
      link(Index, Callee, &Last);
    // The callee is in another object, and is taken to change nothing.
    if (const Node *After = Code.next(Last);
        After && Functions.empty() && !Target)
      link(Index, After, Caller);
    return;
  }
  if (Last.Inst->Transfer == ControlTransfer::SetPc && !Target && Caller)
    Returns.push_back(Index);
  link(Index, Target, Caller);
  if (Last.Inst->fallsThrough())
    link(Index, Code.next(Last), Caller);
}

void BlockBuilder::linkReturns() {
  for (unsigned Index : Returns)
    for (const Node *Outer : OuterCallers[Callers[Index]])
      link(Index, Code.next(*Callers[Index]), Outer);
}

void BlockBuilder::addEntry(uint64_t Address) {
  const Node *First = Code.at(Address);
  if (!First)
    return;
  Code.Entries[Address] = blockAt(*First, nullptr);
  while (!Unfinished.empty()) {
    while (!Unfinished.empty())
      addSuccessors(Unfinished.pop_back_val());
    linkReturns();
  }
}

void BlockBuilder::addUncalledFunctions() {
  for (const FunctionSymbol &Function : Code.File.Functions)
    if (const Node *First = Code.at(Function.Address);
        Functions.contains(First) && !Reached.contains(First))
      addEntry(Function.Address);
}

void checker::buildBlocks(Program &Code) {
  BlockBuilder Builder(Code);
  for (const auto &[Name, TheKernel] : Code.File.Kernels)
    for (uint64_t Address : TheKernel.entries())
      Builder.addEntry(Address);
  Builder.addUncalledFunctions();
}
