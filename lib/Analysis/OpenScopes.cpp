//===- OpenScopes.cpp - The scopes round each block of a function ---------===//

#include "Analysis/OpenScopes.h"
#include "Analysis/CallOrder.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace sqtt;

/// Copies of one marker, and markers that all choose their names at run time,
/// count as opening the same scope.
static bool openSameScope(const MarkerSite *A, const MarkerSite *B) {
  const Placeholder &First = A->Marker, &Second = B->Marker;
  if (First.Named != Placeholder::Fixed)
    return Second.Named != Placeholder::Fixed;
  return Second.Named == Placeholder::Fixed && First.From == Second.From &&
         First.Names == Second.Names;
}

namespace {
class ScopeWalker {
public:
  explicit ScopeWalker(ArrayRef<MarkerSite> Sites) {
    for (const MarkerSite &Site : Sites)
      if (Site.Marker.opensScope() || Site.Marker.closesScope())
        Markers[Site.Call->getParent()].push_back(&Site);
  }

  OpenScopes run(Function &F) {
    Result.AtStart[&F.getEntryBlock()] = {};
    Pending.insert(&F.getEntryBlock());
    while (!Pending.empty() && !Result.Obstacle)
      visit(*Pending.pop_back_val());
    checkDisputedBlocks();
    if (Unmatched)
      fail(*Unmatched, "this closes a scope that the function did not open");
    for (BasicBlock &Block : F)
      if (const MarkerSite *Site = LeftOpen.lookup(&Block))
        fail(*Site, "a scope is still open when the function returns");
    return std::move(Result);
  }

private:
  void fail(const MarkerSite &Site, StringRef Reason) {
    if (Result.Obstacle)
      return;
    Result.Obstacle = Site.Call;
    Result.Reason = Reason;
  }

  void visit(const BasicBlock &Block) {
    ScopeStack Stack = Result.AtStart.lookup(&Block);
    for (const MarkerSite *Site : Markers.lookup(&Block)) {
      const Placeholder &Marker = Site->Marker;
      if (Marker.closesScope()) {
        if (Stack.empty()) {
          Unmatched = Site;
          continue;
        }
        if (Marker.opensScope() &&
            (Marker.Named != Placeholder::Fixed ||
             Stack.back()->Marker.Named != Placeholder::Fixed))
          return fail(*Site, "a transition has a name that is not constant");
        Stack.pop_back();
      }
      if (Marker.opensScope())
        Stack.push_back(Site);
    }
    if (isa<ReturnInst>(Block.getTerminator()))
      LeftOpen[&Block] = Stack.empty() ? nullptr : Stack.back();
    for (const BasicBlock *Next : successors(&Block))
      reach(*Next, Stack);
  }

  /// Where paths meet, only the scopes that they share stay open.
  void reach(const BasicBlock &Block, const ScopeStack &Stack) {
    auto [Entry, IsNew] = Result.AtStart.try_emplace(&Block, Stack);
    ScopeStack &Known = Entry->second;
    size_t Shared = 0;
    while (Shared < std::min(Known.size(), Stack.size()) &&
           openSameScope(Known[Shared], Stack[Shared]))
      ++Shared;
    if (Shared < std::max(Known.size(), Stack.size()))
      Disputed.insert(&Block);
    if (IsNew || Shared < Known.size())
      Pending.insert(&Block);
    Known.truncate(Shared);
  }

  /// Paths may disagree on their way to a return or a trap, but not before an
  /// exit, since it is then unknown which scope that closes.
  void checkDisputedBlocks() {
    df_iterator_default_set<const BasicBlock *> Seen;
    for (const BasicBlock *Start : Disputed)
      for (const BasicBlock *Block : depth_first_ext(Start, Seen))
        for (const MarkerSite *Site : Markers.lookup(Block))
          if (Site->Marker.closesScope())
            return fail(*Site,
                        "paths reach this exit with different scopes open");
  }

  OpenScopes Result;
  /// An exit that found no scope open.
  const MarkerSite *Unmatched = nullptr;
  DenseMap<const BasicBlock *, ScopeStack> Markers;
  /// For each block that returns, the innermost scope that is then open.
  DenseMap<const BasicBlock *, const MarkerSite *> LeftOpen;
  SetVector<const BasicBlock *> Pending, Disputed;
};
} // namespace

OpenScopes sqtt::findOpenScopes(Function &F, ArrayRef<MarkerSite> Sites,
                                const ScopeBalances &Callees) {
  for (const Instruction &Inst : instructions(F))
    if (ScopeBalance Callee = Callees.lookup(directCallee(Inst));
        Callee.Net || Callee.Lowest) {
      OpenScopes Unknown;
      Unknown.Obstacle = &Inst;
      Unknown.Reason = "this call opens or closes a scope for its caller";
      return Unknown;
    }
  return ScopeWalker(Sites).run(F);
}
