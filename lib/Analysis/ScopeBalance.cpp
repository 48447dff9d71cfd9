//===- ScopeBalance.cpp - Whether scopes nest in every wave ---------------===//
//
// Blocks that a wave always runs equally often form a class. A class whose
// markers cancel is harmless wherever it stands. What remains must add up along
// every path, and must add up to nothing inside every divergent branch.
//
//===----------------------------------------------------------------------===//

#include "sqtt/Analysis/ScopeBalance.h"
#include "Analysis/CallOrder.h"
#include "Analysis/LiveFlowGraph.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#include <numeric>

using namespace llvm;
using namespace sqtt;

AnalysisKey ScopeBalanceAnalysis::Key;

StringRef ScopeProblem::message() const {
  switch (What) {
  case Kind::PathsDisagree:
    return "scopes may not balance: paths meet with different numbers of "
           "scopes open";
  case Kind::Divergent:
    return "scopes may not balance per wave: lanes can disagree on whether to "
           "run this marker, and a wave then runs both sides of the branch; "
           "move it to where the lanes are together";
  case Kind::NeverClosed:
    return "scopes do not balance: one is still open when the kernel ends";
  case Kind::NeverOpened:
    return "scopes do not balance: this closes a scope when none is open";
  }
  llvm_unreachable("unknown kind of scope problem");
}

namespace {
/// What a stretch of code does to the depth of the stack.
struct DepthChange {
  int Net = 0;
  int Lowest = 0;
  /// The instruction that reaches Lowest, and the last that changes the depth.
  const Instruction *LowestAt = nullptr;
  const Instruction *LastAt = nullptr;

  void append(const Instruction &Inst, int InstNet, int InstLowest) {
    // Calls can double the depth at each level, so keep it from overflowing.
    constexpr int Limit = 1 << 20;
    if (Net + InstLowest < Lowest) {
      Lowest = std::max(Net + InstLowest, -Limit);
      LowestAt = &Inst;
    }
    Net = std::clamp(Net + InstNet, -Limit, Limit);
    if (InstNet)
      LastAt = &Inst;
  }
};

using BlockChanges = DenseMap<const BasicBlock *, DepthChange>;

class BalanceChecker {
public:
  BalanceChecker(Function &F, const BlockChanges &Blocks,
                 FunctionAnalysisManager &FAM, BasicBlock *End = nullptr)
      : F(F), FAM(FAM), Graph(F, End) {
    for (unsigned Node = 0; Node <= Graph.exit(); ++Node)
      Changes.push_back(Blocks.lookup(Graph.block(Node)));
  }

  ScopeBalance run() {
    ScopeBalance Result;
    cancelWithinClasses();
    Result.Problem = addUpAlongPaths();
    if (Result.Problem)
      return Result;
    Result.Net = Depths[Graph.exit()];
    const Instruction *LowestAt = findLowest(Result.Lowest);
    Result.Problem = checkDivergentBranches();
    if (Result.Problem || !isEntryPoint(F))
      return Result;
    if (Result.Lowest < 0)
      Result.Problem = {ScopeProblem::Kind::NeverOpened, LowestAt};
    else if (Result.Net > 0)
      Result.Problem = {ScopeProblem::Kind::NeverClosed, blame(Graph.exit())};
    return Result;
  }

private:
  /// For each node, the first node of its class.
  std::vector<unsigned> findClasses() const {
    auto &Dominators = FAM.getResult<DominatorTreeAnalysis>(F);
    auto &Cycles = FAM.getResult<CycleAnalysis>(F);
    std::vector<unsigned> Class(Graph.exit());
    std::iota(Class.begin(), Class.end(), 0);
    // Arms that are taken on the same condition from blocks of one class.
    DenseMap<std::tuple<unsigned, Value *, unsigned>, unsigned> Arms;
    for (unsigned Node = 0; Node < Graph.exit(); ++Node) {
      BasicBlock *Block = Graph.block(Node);
      if (Class[Node] == Node && Graph.predecessors(Node).size() == 1) {
        unsigned From = Graph.predecessors(Node).front();
        auto *Branch = dyn_cast<BranchInst>(Graph.block(From)->getTerminator());
        if (Branch && Branch->isConditional() &&
            Cycles.getCycle(Block) == Cycles.getCycle(Branch->getParent()))
          Class[Node] = Arms.try_emplace({Class[From], Branch->getCondition(),
                                          Branch->getSuccessor(0) == Block},
                                         Node)
                            .first->second;
      }
      // Look past inner loops for the block that always follows this one.
      const Cycle *Enclosing = Cycles.getCycle(Block);
      for (unsigned Next = Graph.postDominator(Node); Next != Graph.exit();
           Next = Graph.postDominator(Next)) {
        BasicBlock *Later = Graph.block(Next);
        if (!Dominators.dominates(Block, Later) ||
            (Enclosing && !Enclosing->contains(Later)))
          break;
        if (Cycles.getCycle(Later) == Enclosing) {
          Class[Next] = Class[Node];
          break;
        }
      }
    }
    return Class;
  }

  void cancelWithinClasses() {
    std::vector<unsigned> Class = findClasses();
    std::vector<int> Sums(Graph.exit());
    for (unsigned Node = 0; Node < Graph.exit(); ++Node)
      Sums[Class[Node]] += Changes[Node].Net;
    for (unsigned Node = 0; Node < Graph.exit(); ++Node)
      Uncancelled.push_back(Sums[Class[Node]] ? Changes[Node].Net : 0);
  }

  /// The last marker before \p End, in the order of nodes, that did not cancel.
  const Instruction *blame(unsigned End) const {
    for (unsigned Node = End; Node-- > 0;)
      if (Uncancelled[Node])
        return Changes[Node].LastAt;
    return &F.front().front();
  }

  std::optional<ScopeProblem> addUpAlongPaths() {
    Depths.assign(Graph.exit() + 1, 0);
    std::vector<bool> Reached(Graph.exit() + 1);
    for (unsigned Node = 0; Node < Graph.exit(); ++Node)
      for (unsigned Next : Graph.successors(Node)) {
        int Depth = Depths[Node] + Uncancelled[Node];
        if (Reached[Next] && Depths[Next] != Depth)
          return ScopeProblem{ScopeProblem::Kind::PathsDisagree,
                              blame(Node + 1)};
        Reached[Next] = true;
        Depths[Next] = Depth;
      }
    return std::nullopt;
  }

  /// Takes the deepest stack where paths meet, so that an enter and an exit
  /// under one condition raise no alarm.
  const Instruction *findLowest(int &Lowest) const {
    const Instruction *LowestAt = nullptr;
    std::vector<int> Deepest(Graph.exit() + 1, INT_MIN);
    Deepest[0] = 0;
    for (unsigned Node = 0; Node < Graph.exit(); ++Node) {
      if (Deepest[Node] + Changes[Node].Lowest < Lowest) {
        Lowest = Deepest[Node] + Changes[Node].Lowest;
        LowestAt = Changes[Node].LowestAt;
      }
      for (unsigned Next : Graph.successors(Node))
        Deepest[Next] =
            std::max(Deepest[Next], Deepest[Node] + Changes[Node].Net);
    }
    return LowestAt;
  }

  std::optional<ScopeProblem> checkDivergentBranches() const {
    for (unsigned Node = 0; Node < Graph.exit(); ++Node) {
      unsigned Join = Graph.postDominator(Node);
      if (Graph.successors(Node).size() > 1 &&
          Depths[Join] != Depths[Node] + Uncancelled[Node] &&
          FAM.getResult<UniformityInfoAnalysis>(F).hasDivergentTerminator(
              *Graph.block(Node)))
        return ScopeProblem{ScopeProblem::Kind::Divergent,
                            blame(Join > Node ? Join : Graph.exit())};
    }
    return std::nullopt;
  }

  Function &F;
  FunctionAnalysisManager &FAM;
  LiveFlowGraph Graph;
  /// For each node: its change of depth, the part of that which its class does
  /// not cancel, and the sum of those parts on the way to its start.
  std::vector<DepthChange> Changes;
  std::vector<int> Uncancelled;
  std::vector<int> Depths;
};
} // namespace

/// What the word of \p Site does, unless that is decided at run time.
static std::optional<MarkerAction> actionOf(const MarkerSite &Site) {
  if (Site.Marker.Op != Placeholder::Word)
    return Site.Marker.action();
  Value *Word = Site.Call->getArgOperand(0);
  if (!Word->getType()->isIntegerTy())
    return std::nullopt;
  KnownBits Known =
      computeKnownBits(Word, Site.Call->getDataLayout()).zextOrTrunc(32);
  // The decoder ignores an enter or a transition without an id.
  if (Known.isConstant() && Known.getConstant().ule(3) &&
      Known.getConstant() != BareExitWord)
    return MarkerAction::Point;
  Known = Known.trunc(2);
  if (!Known.isConstant())
    return std::nullopt;
  return markerAction(Known.getConstant().getZExtValue());
}

ScopeBalance sqtt::analyzeScopeBalance(Function &F,
                                       const ScopeBalances &Callees,
                                       FunctionAnalysisManager &FAM) {
  BlockChanges Blocks;
  ArrayRef<MarkerSite> Sites = FAM.getResult<MarkerSiteAnalysis>(F).Sites;
  for (Instruction &Inst : instructions(F)) {
    ScopeBalance Change;
    if (!Sites.empty() && Sites.front().Call == &Inst) {
      const MarkerSite &Site = Sites.front();
      Sites = Sites.drop_front();
      std::optional<MarkerAction> Action = actionOf(Site);
      if (!Action)
        return {};
      bool Closes =
          is_contained({MarkerAction::Exit, MarkerAction::Transition}, *Action);
      bool Opens = is_contained({MarkerAction::Enter, MarkerAction::Transition},
                                *Action);
      Change.Lowest = -static_cast<int>(Closes);
      Change.Net = Change.Lowest + Opens;
    } else if (Function *Callee = directCallee(Inst)) {
      Change = Callees.lookup(Callee);
    }
    if (Change.Net || Change.Lowest)
      Blocks[Inst.getParent()].append(Inst, Change.Net, Change.Lowest);
  }
  if (Blocks.empty())
    return {};
  ScopeBalance Balance = BalanceChecker(F, Blocks, FAM).run();
  if (Balance.Problem)
    return Balance;
  // Code that never returns may leave scopes open, but must be sound otherwise.
  if (BasicBlock *End = LiveFlowGraph::findNonReturningEnd(F))
    if (auto Problem = BalanceChecker(F, Blocks, FAM, End).run().Problem)
      if (Problem->What != ScopeProblem::Kind::NeverClosed)
        Balance.Problem = Problem;
  return Balance;
}

ScopeBalances ScopeBalanceAnalysis::run(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  ScopeBalances Result;
  for (auto [F, IsRecursive] : calleesFirst(M)) {
    ScopeBalance Balance = analyzeScopeBalance(*F, Result, FAM);
    Result[F] = Balance;
  }
  return Result;
}
