//===- PrintMetadata.cpp - A module's metadata alone ----------------------===//

#include "Transforms/Print/PrintAnalyses.h"
#include "sqtt/Transforms/Printers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/thread.h"

using namespace llvm;
using namespace sqtt;

/// Counts the nodes that \p M reaches, without recursion.
static size_t countNodes(const Module &M) {
  SetVector<const MDNode *> Nodes;
  auto AddNode = [&](const Metadata *MD) {
    if (const auto *Node = dyn_cast_or_null<MDNode>(MD))
      Nodes.insert(Node);
  };
  auto AddAttachments = [&](const auto &Owner) {
    SmallVector<std::pair<unsigned, MDNode *>, 4> Attachments;
    Owner.getAllMetadata(Attachments);
    for_each(make_second_range(Attachments), AddNode);
  };
  for_each(M.global_objects(), AddAttachments);
  for (const NamedMDNode &Named : M.named_metadata())
    for_each(Named.operands(), AddNode);
  for (const Function &F : M)
    for (const Instruction &Inst : instructions(F)) {
      AddAttachments(Inst);
      for (const Value *Operand : Inst.operands())
        if (const auto *Wrapped = dyn_cast<MetadataAsValue>(Operand))
          AddNode(Wrapped->getMetadata());
      for (const DbgRecord &Record : Inst.getDbgRecordRange()) {
        AddNode(Record.getDebugLoc().getAsMDNode());
        if (const auto *Variable = dyn_cast<DbgVariableRecord>(&Record))
          AddNode(Variable->getRawVariable());
        else
          AddNode(cast<DbgLabelRecord>(Record).getRawLabel());
      }
    }
  for (size_t Next = 0; Next < Nodes.size(); ++Next)
    for_each(Nodes[Next]->operands(), AddNode);
  return Nodes.size();
}

static void printNumbered(raw_ostream &OS, const Module &M) {
  // One tracker for all nodes: each new one would number the module again. It
  // numbers on first use, which printing any node as an operand is.
  ModuleSlotTracker Slots(&M, /*ShouldInitializeAllMetadata=*/true);
  MDNode::get(M.getContext(), {})->printAsOperand(nulls(), Slots, &M);
  for (const NamedMDNode &Named : M.named_metadata())
    Named.print(OS, Slots);

  ModuleSlotTracker::MachineMDNodeListType Nodes;
  Slots.collectMDNodes(Nodes, 0, UINT_MAX);
  sort(Nodes, less_first());
  for (const MDNode *Node : make_second_range(Nodes)) {
    Node->print(OS, Slots, &M);
    OS << '\n';
  }
}

void sqtt::printMetadata(raw_ostream &OS, const Module &M) {
  // LLVM numbers nodes by recursion, as deep as the longest chain.
  constexpr size_t BaseStack = size_t(8) << 20, StackForNode = 256;
  std::optional<unsigned> Stack =
      std::min<size_t>(BaseStack + StackForNode * countNodes(M), UINT_MAX / 2);
  llvm::thread(Stack, [&] { printNumbered(OS, M); }).join();
}

void sqtt::printModuleMetadata(raw_ostream &OS, Module &M,
                               ModuleAnalysisManager &, const Options &) {
  printMetadata(OS, M);
}
