//===- FunctionScopes.cpp - Mark and prune functions ----------------------===//
//
// A function's markers are planted before inlining, so that they travel with
// its body. They hinder the optimiser, and deleting them does not undo that, so
// only functions that are already above the threshold, and that a trial of the
// optimiser does not fold away, get them early.
//
//===----------------------------------------------------------------------===//

#include "Analysis/CallOrder.h"
#include "Analysis/Places.h"
#include "Transforms/Instrument/TrialOptimization.h"
#include "Transforms/PassContext.h"
#include "Transforms/StaticScopes/LineTables.h"
#include "Transforms/StaticScopes/ScopeFrames.h"
#include "sqtt/Analysis/ScopeBalance.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace sqtt;

/// A key that all enters and exits of one function share, wherever they have
/// been inlined to.
static std::string scopeKey(StringRef Name, StringRef Location,
                            uint32_t Unit = 0) {
  Placeholder Enter(Placeholder::Enter, Placeholder::Function, Name);
  Enter.Location = Location;
  Enter.Unit = Unit;
  return Enter.str();
}

static std::string scopeKey(const Placeholder &Marker) {
  return scopeKey(Marker.Names.front(), Marker.Location, Marker.Unit);
}

static uint64_t sizeOf(PassContext &Ctx, Function &F) {
  return Ctx.FAM.getResult<FunctionCostAnalysis>(F).under(
      Ctx.Opts.Functions->Model);
}

/// Why \p F can have no scope whatever its size, or nothing.
static StringRef obstacleTo(const Function &F, const ScopeBalance &Balance) {
  if (isEntryPoint(F))
    return "it is a shader's entry point";
  if (!F.hasName())
    return "it has no name";
  if (F.hasFnAttribute(Attribute::Naked))
    return "it is naked";
  if (any_of(F, [](const BasicBlock &Block) {
        return Block.getTerminatingMustTailCall();
      }))
    return "nothing can follow its musttail call";
  if (F.hasFnAttribute(attr::Wrapper) || F.getName().contains("sqtt_marker_"))
    return "it only passes a marker on";
  if (F.getName().starts_with("__ockl_get_"))
    return "it only gives an index or a size of the grid";
  if (!Balance.isSelfContained())
    return "it leaves a scope open, or closes one of its caller's";
  return "";
}

/// Gives \p F one return, so that a wave whose lanes return at different places
/// still sends one exit. Returns null if it never returns.
static ReturnInst *unifyReturns(Function &F) {
  SmallVector<ReturnInst *, 2> Returns;
  SmallVector<DebugLoc, 2> Locations;
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator())) {
      Returns.push_back(Return);
      Locations.push_back(Return->getDebugLoc());
    }
  if (Returns.size() <= 1)
    return Returns.empty() ? nullptr : Returns.front();

  IRBuilder<> Builder(BasicBlock::Create(F.getContext(), "sqtt.return", &F));
  // The last return in the source is most often the closing brace.
  Builder.SetCurrentDebugLocation(
      *max_element(Locations, [](const DebugLoc &A, const DebugLoc &B) {
        return (A ? A.getLine() : 0) < (B ? B.getLine() : 0);
      }));
  PHINode *Result = F.getReturnType()->isVoidTy()
                        ? nullptr
                        : Builder.CreatePHI(F.getReturnType(), Returns.size());
  ReturnInst *Unified = Builder.CreateRet(Result);
  for (ReturnInst *Return : Returns) {
    if (Result)
      Result->addIncoming(Return->getReturnValue(), Return->getParent());
    MarkerBuilder(*Return).CreateBr(Unified->getParent());
    Return->eraseFromParent();
  }
  return Unified;
}

static void plantScope(PassContext &Ctx, Function &F, uint64_t Size) {
  Placeholder Marker(Placeholder::Enter, Placeholder::Function, F.getName());
  Marker.Location = definitionPlace(F);
  if (F.hasLocalLinkage() && Marker.Location.empty())
    Marker.Unit = xxh3_64bits(Ctx.M.getSourceFileName());
  F.addFnAttr(attr::Scope, scopeKey(Marker));
  Ctx.State.Ledger.push_back(
      {{MarkerKind::Function, F.getName().str(), Marker.Location, 0}, Size, 0});

  DebugLoc Start;
  if (DISubprogram *Program = F.getSubprogram())
    Start = DILocation::get(F.getContext(),
                            Program->getScopeLine() ? Program->getScopeLine()
                                                    : Program->getLine(),
                            0, Program);
  MarkerBuilder AtEntry(firstMarkerPlace(F), Start);
  createPlaceholder(AtEntry, Marker);

  // A trap or `endpgm` ends the wave and gets no exit.
  Marker.Op = Placeholder::Exit;
  Instruction *Return = unifyReturns(F);
  for (BasicBlock &Block : F)
    if (Instruction *End = Block.getTerminator();
        End == Return || isa<ResumeInst>(End)) {
      MarkerBuilder AtEnd(End->getIterator(),
                          End->getDebugLoc() ? End->getDebugLoc() : Start);
      createPlaceholder(AtEnd, Marker);
    }
  Ctx.planted(F);
}

/// The functions that are to get a scope, with their sizes.
using ScopedFunctions = MapVector<Function *, uint64_t>;

static bool canInline(PassContext &Ctx, CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return false;
  std::optional<InlineResult> ByAttributes = getAttributeBasedInliningDecision(
      Call, Callee, Ctx.FAM.getResult<TargetIRAnalysis>(*Callee),
      [&](Function &F) -> const TargetLibraryInfo & {
        return Ctx.FAM.getResult<TargetLibraryAnalysis>(F);
      });
  return ByAttributes.value_or(isInlineViable(*Callee)).isSuccess();
}

/// A function may fold at one call and do real work at another. This inlines
/// the calls that fold before their callees get markers.
static void inlineFoldingCalls(PassContext &Ctx, const Folding &Folds,
                               const ScopedFunctions &Scoped) {
  // Code that is still to be folded can grow exponentially.
  constexpr unsigned MaxInlinedAtCall = 256;
  DenseSet<const Function *> ReachScopes;
  auto LeadsToScope = [&](CallBase *Call) {
    return ReachScopes.contains(directCallee(*Call));
  };
  for (auto [F, IsRecursive] : calleesFirst(Ctx.M)) {
    SmallVector<CallBase *> Calls;
    for (Instruction &Inst : instructions(*F))
      if (auto *Call = dyn_cast<CallBase>(&Inst); Call && LeadsToScope(Call))
        Calls.push_back(Call);
    if (!IsRecursive && (!Calls.empty() || Scoped.contains(F)))
      ReachScopes.insert(F);
    erase_if(Calls,
             [&](CallBase *Call) { return !Folds.Calls.contains(Call); });
    for (CallBase *Call : reverse(Calls)) {
      SmallVector<CallBase *> Pending = {Call};
      for (unsigned Budget = MaxInlinedAtCall; Budget && !Pending.empty();
           --Budget) {
        CallBase &Inlined = *Pending.pop_back_val();
        InlineFunctionInfo Info;
        if (canInline(Ctx, Inlined) &&
            InlineFunction(Inlined, Info, /*MergeAttributes=*/true).isSuccess())
          copy_if(Info.InlinedCallSites, std::back_inserter(Pending),
                  LeadsToScope);
      }
    }
    if (!Calls.empty())
      Ctx.planted(*F);
  }
}

/// Takes out of \p Scoped the functions that inlining will fold away.
static void excludeFoldingCode(PassContext &Ctx, ScopedFunctions &Scoped) {
  DenseSet<const Function *> Candidates;
  for (Function *F : make_first_range(Scoped))
    Candidates.insert(F);
  Expected<Folding> Folds = findFolding(Ctx.M, Candidates, Ctx.Opts);
  if (!Folds)
    return Ctx.error({},
                     "cannot copy the module, to see which functions fold: " +
                         toString(Folds.takeError()));
  Scoped.remove_if([&](const auto &Entry) {
    if (!Folds->Functions.contains(Entry.first))
      return false;
    Ctx.skipped(*Entry.first, "function " + quoted(Entry.first->getName()),
                "where it is inlined, its size will not be above " +
                    Twine(Ctx.Opts.Functions->Size));
    return true;
  });
  // A static scope costs nothing where it folds, and inlining would change
  // code.
  if (*Ctx.Opts.Mode != MarkerMode::Static)
    inlineFoldingCalls(Ctx, *Folds, Scoped);
}

static void recordStaticScopes(PassContext &Ctx,
                               const ScopedFunctions &Scoped) {
  SmallVector<Function *> Functions(make_first_range(Scoped));
  ensureLineTables(Ctx, Functions);
  for (Function *F : Functions) {
    F->addFnAttr(attr::Scope, scopeKey(F->getName(), definitionPlace(*F)));
    frameFunction(*F);
  }
}

void sqtt::markFunctions(PassContext &Ctx) {
  uint32_t Threshold = Ctx.Opts.Functions->Size;
  if (!Threshold)
    return;
  const ScopeBalances &Balances =
      Ctx.MAM.getResult<ScopeBalanceAnalysis>(Ctx.M);
  // An exit would keep a tail recursion from becoming a loop, and the stack
  // could then overflow. Nothing is lost by waiting: it will not be inlined.
  DenseSet<const Function *> Postponed;
  if (*Ctx.Opts.Early)
    for (auto [F, IsRecursive] : calleesFirst(Ctx.M))
      if (IsRecursive)
        Postponed.insert(F);

  ScopedFunctions Scoped;
  for (Function *F : Ctx.functions()) {
    if (isKernel(*F) || F->hasFnAttribute(attr::Scope) ||
        F->hasFnAttribute(attr::Clean) ||
        F->hasFnAttribute(attr::Instrumented) || Postponed.contains(F))
      continue;
    uint64_t Size = sizeOf(Ctx, *F);
    std::string Reason = obstacleTo(*F, Balances.lookup(F)).str();
    if (Reason.empty() && Size <= Threshold)
      Reason =
          ("its size, " + Twine(Size) + ", is not above " + Twine(Threshold))
              .str();
    if (Reason.empty())
      Scoped[F] = Size;
    else if (!*Ctx.Opts.Early)
      Ctx.skipped(*F, "function " + quoted(F->getName()), Reason);
  }
  if (*Ctx.Opts.Early)
    excludeFoldingCode(Ctx, Scoped);
  if (*Ctx.Opts.Mode == MarkerMode::Static)
    return recordStaticScopes(Ctx, Scoped);
  for (auto [F, Size] : Scoped)
    plantScope(Ctx, *F, Size);
}

/// Moves the exit of \p F before a tail call that ends it, so that the call can
/// still reuse the frame. The callee's scope then follows that of \p F.
static void keepTailCall(PassContext &Ctx, Function &F) {
  StringRef Key = F.getFnAttribute(attr::Scope).getValueAsString();
  for (const MarkerSite &Site : Ctx.sites(F)) {
    auto *Return = dyn_cast<ReturnInst>(Site.Call->getNextNode());
    auto *Tail = dyn_cast_or_null<CallInst>(Site.Call->getPrevNode());
    if (!Return || !Tail || !Tail->isTailCall() || !isRealCall(*Tail) ||
        Site.Marker.Op != Placeholder::Exit ||
        Site.Marker.From != Placeholder::Function ||
        scopeKey(Site.Marker) != Key ||
        (Return->getReturnValue() && Return->getReturnValue() != Tail))
      continue;
    Site.Call->moveBefore(*Tail->getParent(), Tail->getIterator());
    Ctx.changed(F);
    return;
  }
}

void sqtt::pruneFunctions(PassContext &Ctx) {
  uint32_t Threshold = Ctx.Opts.Functions->Size;
  // A function that was inlined everywhere is judged by the size it had, and
  // one that was cloned by its smallest copy.
  StringMap<uint64_t> Sizes;
  for (const LedgerEntry &Entry : Ctx.State.Ledger)
    if (Entry.Size)
      Sizes[scopeKey(Entry.Marker.Name, Entry.Marker.Location)] = Entry.Size;
  StringSet<> Measured;
  for (Function *F : Ctx.functions())
    if (Attribute Scope = F->getFnAttribute(attr::Scope); Scope.isValid()) {
      uint64_t &Size = Sizes[Scope.getValueAsString()];
      bool IsFirst = Measured.insert(Scope.getValueAsString()).second;
      Size = std::min(sizeOf(Ctx, *F), IsFirst ? UINT64_MAX : Size);
    }
  auto IsPruned = [&](StringRef Key) {
    auto It = Sizes.find(Key);
    return It != Sizes.end() && It->second <= Threshold;
  };

  StringSet<> Reported;
  for (Function *F : Ctx.functions()) {
    bool Changed = false;
    for (const MarkerSite &Site : Ctx.sites(*F)) {
      if (Site.Marker.From != Placeholder::Function)
        continue;
      std::string Key = scopeKey(Site.Marker);
      // The ledger does not tell units apart.
      if (auto Stored = Sizes.find(
              scopeKey(Site.Marker.Names.front(), Site.Marker.Location));
          Stored != Sizes.end())
        Sizes.try_emplace(Key, uint64_t(Stored->second));
      if (!IsPruned(Key))
        continue;
      if (Reported.insert(Key).second)
        Ctx.skipped(*Site.Call, "function " + quoted(Site.Marker.Names.front()),
                    "pruned, since its size is now " + Twine(Sizes[Key]) +
                        ", which is not above " + Twine(Threshold));
      Site.Call->eraseFromParent();
      Changed = true;
    }
    if (Changed)
      Ctx.changed(*F);
    if (IsPruned(F->getFnAttribute(attr::Scope).getValueAsString()))
      F->removeFnAttr(attr::Scope);
    else if (F->hasFnAttribute(attr::Scope))
      keepTailCall(Ctx, *F);
  }
}
