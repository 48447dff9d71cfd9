//===- CallOrder.cpp - Functions, callees first ---------------------------===//

#include "Analysis/CallOrder.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace sqtt;

namespace {
/// llvm::CallGraph misses calls through aliases, which C++ constructors use,
/// and cannot reach internal functions that nothing calls.
struct CallNode {
  Function *F = nullptr;
  SmallVector<CallNode *, 4> Callees;
};
} // namespace

template <> struct llvm::GraphTraits<CallNode *> {
  using NodeRef = CallNode *;
  using ChildIteratorType = CallNode **;
  static NodeRef getEntryNode(NodeRef Node) { return Node; }
  // NOLINTBEGIN(readability-identifier-naming): LLVM fixes these names.
  static ChildIteratorType child_begin(NodeRef N) { return N->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

Function *sqtt::directCallee(const Instruction &Inst) {
  const auto *Call = dyn_cast<CallBase>(&Inst);
  return Call ? dyn_cast<Function>(
                    Call->getCalledOperand()->stripPointerCastsAndAliases())
              : nullptr;
}

bool sqtt::isRealCall(const Instruction &Inst) {
  const auto *Call = dyn_cast<CallBase>(&Inst);
  return Call && !Call->isInlineAsm() && !isa<IntrinsicInst>(Call);
}

std::vector<OrderedFunction> sqtt::calleesFirst(Module &M) {
  std::vector<CallNode> Nodes(M.size());
  DenseMap<const Function *, CallNode *> NodeOf;
  CallNode Root;
  for (auto [F, Node] : zip(M, Nodes)) {
    if (F.isDeclaration())
      continue;
    Node.F = &F;
    NodeOf[&F] = &Node;
    Root.Callees.push_back(&Node);
  }
  for (CallNode *Node : Root.Callees)
    for (Instruction &Inst : instructions(*Node->F))
      if (CallNode *Callee = NodeOf.lookup(directCallee(Inst)))
        Node->Callees.push_back(Callee);

  std::vector<OrderedFunction> Order;
  for (auto Component = scc_begin(&Root); !Component.isAtEnd(); ++Component) {
    bool IsRecursive = Component.hasCycle();
    for (CallNode *Node : *Component)
      if (Node != &Root)
        Order.push_back({Node->F, IsRecursive});
  }
  return Order;
}

bool sqtt::isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::AMDGPU_KERNEL ||
         F.getCallingConv() == CallingConv::SPIR_KERNEL;
}

bool sqtt::isEntryPoint(const Function &F) {
  using namespace CallingConv;
  return isKernel(F) ||
         is_contained<ID>({AMDGPU_VS, AMDGPU_GS, AMDGPU_PS, AMDGPU_CS,
                           AMDGPU_HS, AMDGPU_LS, AMDGPU_ES, AMDGPU_CS_Chain,
                           AMDGPU_CS_ChainPreserve},
                          F.getCallingConv());
}
