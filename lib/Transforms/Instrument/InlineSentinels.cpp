//===- InlineSentinels.cpp - Inline marker wrappers -----------------------===//
//
// A wrapper passes a marker a name that it was given, so the name is a literal
// only in its callers. A function that merely contains a marker is the user's,
// and stays. For static scopes, a function that opens or closes a scope for its
// caller is a wrapper too.
//
//===----------------------------------------------------------------------===//

#include "Analysis/CallOrder.h"
#include "Analysis/Places.h"
#include "Analysis/ValueOrigins.h"
#include "Transforms/PassContext.h"
#include "sqtt/Analysis/ScopeBalance.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace sqtt;

/// Wrappers that each call the next twice grow exponentially. One larger than
/// this stays out of line, and picks its name at run time.
constexpr unsigned MaxWrapperInstructions = 4096;

static bool forwardsName(PassContext &Ctx, Function &F) {
  OriginFinder Finder(F.getDataLayout());
  return any_of(Ctx.sites(F), [&](const MarkerSite &Site) {
    return Site.Marker.Named == Placeholder::Pending &&
           any_of(Finder.find(Site.Call->getArgOperand(0), false).Sources,
                  [&](Value *Source) {
                    return isa<Argument>(Finder.targetOf(Source).Object);
                  });
  });
}

/// A static scope must open and close in one function.
static bool splitsStaticScope(PassContext &Ctx, Function &F) {
  if (*Ctx.Opts.Mode != MarkerMode::Static || Ctx.sites(F).empty() ||
      F.hasFnAttribute(attr::Recorded))
    return false;
  ScopeBalance Balance = analyzeScopeBalance(F, ScopeBalances(), Ctx.FAM);
  return Balance.Net || Balance.Lowest;
}

/// Why the wrapper \p Candidate cannot be inlined, or nothing.
static StringRef obstacleTo(OrderedFunction Candidate) {
  Function &F = *Candidate.F;
  if (Candidate.IsRecursive)
    return "it is recursive";
  if (F.isInterposable())
    return "the linker may replace it";
  if (F.getInstructionCount() > MaxWrapperInstructions)
    return "it is too large";
  InlineResult Viable = isInlineViable(F);
  return Viable.isSuccess() ? "" : Viable.getFailureReason();
}

static void inlineWrappersInto(PassContext &Ctx, Function &Caller,
                               const SetVector<Function *> &Wrappers) {
  SmallVector<CallBase *> Calls;
  for (Instruction &Inst : instructions(Caller))
    if (Wrappers.contains(directCallee(Inst)))
      Calls.push_back(cast<CallBase>(&Inst));
  if (Calls.empty())
    return;

  auto &TTI = Ctx.FAM.getResult<TargetIRAnalysis>(Caller);
  // Inlining may split a block, which moves all that follows the call.
  for (CallBase *Call : reverse(Calls)) {
    Function &Wrapper = *directCallee(*Call);
    InlineResult Result = InlineResult::failure("its attributes do not suit");
    if (Call->getFunctionType() == Wrapper.getFunctionType() &&
        TTI.areInlineCompatible(&Caller, &Wrapper) &&
        AttributeFuncs::areInlineCompatible(Caller, Wrapper)) {
      Call->setCalledFunction(&Wrapper);
      InlineFunctionInfo Info;
      Result = InlineFunction(*Call, Info, /*MergeAttributes=*/true,
                              /*CalleeAAR=*/nullptr,
                              /*InsertLifetime=*/!Caller.hasOptNone());
    }
    if (Result.isSuccess())
      Wrapper.addFnAttr(attr::Wrapper);
    else
      Ctx.skipped(*Call, "inlining the wrapper " + quoted(Wrapper.getName()),
                  Result.getFailureReason());
  }
  Ctx.planted(Caller);
}

static void eraseIfUnused(PassContext &Ctx, Function &Wrapper) {
  Wrapper.removeDeadConstantUsers();
  for (User *U : make_early_inc_range(Wrapper.users()))
    if (auto *Alias = dyn_cast<GlobalAlias>(U))
      if (Alias->use_empty() && Alias->isDiscardableIfUnused())
        Alias->eraseFromParent();
  const Comdat *Group = Wrapper.getComdat();
  if (Wrapper.isDefTriviallyDead() && (!Group || Group->getUsers().size() == 1))
    Ctx.erase(Wrapper);
}

void sqtt::inlineSentinels(PassContext &Ctx) {
  // Callees come first, so a function is judged after its own wrappers have
  // been inlined into it, and one pass over the module finds chains of any
  // length.
  SetVector<Function *> Wrappers;
  for (OrderedFunction Ordered : calleesFirst(Ctx.M)) {
    Function &F = *Ordered.F;
    if (!Wrappers.empty())
      inlineWrappersInto(Ctx, F, Wrappers);
    if (isEntryPoint(F) || !(forwardsName(Ctx, F) || splitsStaticScope(Ctx, F)))
      continue;
    if (StringRef Obstacle = obstacleTo(Ordered); !Obstacle.empty())
      Ctx.skipped(F, "inlining the wrapper " + quoted(F.getName()), Obstacle);
    else
      Wrappers.insert(&F);
  }
  for (Function *Wrapper : Wrappers)
    eraseIfUnused(Ctx, *Wrapper);
}
