//===- RecordScopes.cpp - Named scopes without markers --------------------===//
//
// Deleting a marker does not undo its effect on the optimiser. So this runs
// before any of LLVM's passes, and leaves the IR that the front end would have
// made without the scopes, apart from its source locations.
//
//===----------------------------------------------------------------------===//

#include "Analysis/CallOrder.h"
#include "Analysis/OpenScopes.h"
#include "Analysis/Places.h"
#include "Transforms/Instrument/BeforeLowering.h"
#include "Transforms/StaticScopes/LineTables.h"
#include "Transforms/StaticScopes/MarkerLeftovers.h"
#include "Transforms/StaticScopes/ScopeFrames.h"
#include "Transforms/StaticScopes/ScopeRanges.h"
#include "sqtt/Format/StaticScope.h"

using namespace llvm;
using namespace sqtt;

static bool isScopeMarker(const MarkerSite &Site) {
  return Site.Marker.opensScope() || Site.Marker.closesScope();
}

static bool canBeStatic(const MarkerSite &Enter) {
  return Enter.Marker.Named == Placeholder::Fixed;
}

static SmallVector<StaticScope, 4> staticScopesOf(const ScopeStack &Stack) {
  SmallVector<StaticScope, 4> Scopes;
  for (const MarkerSite *Enter : Stack) {
    if (!canBeStatic(*Enter))
      continue;
    DILocation *Opening = Enter->Call->getDebugLoc();
    if (!Opening)
      Opening = DILocation::get(Enter->Call->getContext(), 0, 0,
                                Enter->Call->getFunction()->getSubprogram());
    std::string Prefix(Enter->Marker.From == Placeholder::Function
                           ? StaticFunctionPrefix
                           : StaticScopePrefix);
    Scopes.push_back({Prefix + Enter->Marker.Names.front(), Opening});
  }
  return Scopes;
}

/// Puts the code of \p F in the blocks of its scopes, and returns the markers
/// that are then no longer needed.
static SmallVector<CallBase *>
encloseCode(Function &F, ArrayRef<MarkerSite> Sites, const OpenScopes &Open) {
  // The openings are read from the markers, whose locations must not change.
  SmallVector<CallBase *> Recorded;
  ScopeBlockBuilder Blocks;
  for (BasicBlock &Block : F) {
    ScopeStack Stack = Open.AtStart.lookup(&Block);
    SmallVector<StaticScope, 4> Scopes = staticScopesOf(Stack);
    for (Instruction &Inst : Block) {
      const MarkerSite *Site = nullptr;
      if (!Sites.empty() && Sites.front().Call == &Inst) {
        Site = &Sites.front();
        Sites = Sites.drop_front();
      }
      if (!Site || !isScopeMarker(*Site)) {
        Blocks.enclose(Inst, Scopes);
        continue;
      }
      // Only in an unreachable block can an exit find no scope.
      const MarkerSite *Enter = Site;
      if (Site->Marker.closesScope() && !Stack.empty())
        Enter = Stack.pop_back_val();
      if (Site->Marker.opensScope())
        Stack.push_back(Site);
      if (canBeStatic(*Enter))
        Recorded.push_back(Site->Call);
      Scopes = staticScopesOf(Stack);
    }
  }
  return Recorded;
}

/// Says why a scope of \p F will cost instructions after all.
static void reportRealScope(PassContext &Ctx, const Instruction &Where,
                            const Twine &Message) {
  // What is left of an exported wrapper matters only if another unit calls it.
  if (isExportedWrapper(*Where.getFunction()))
    Ctx.remark(Where, Message);
  else
    Ctx.warn(Where, Message);
}

/// Returns whether a scope of \p F became static.
static bool recordScopesOf(PassContext &Ctx, Function &F,
                           const ScopeBalances &Callees) {
  ArrayRef<MarkerSite> Sites = Ctx.sites(F);
  for (const MarkerSite &Site : Sites)
    if (!isScopeMarker(Site))
      Ctx.remark(*Site.Call, Site.Marker.describe() +
                                 " stays a real marker, because only a named "
                                 "scope can be static");
  if (none_of(Sites, isScopeMarker))
    return false;
  OpenScopes Open = findOpenScopes(F, Sites, Callees);
  if (Open.Obstacle) {
    reportRealScope(Ctx, *Open.Obstacle,
                    "the scopes of " + quoted(F.getName()) +
                        " stay real markers, because " + Open.Reason);
    return false;
  }
  bool HasStaticScope = false;
  for (const MarkerSite &Site : Sites) {
    if (!Site.Marker.opensScope())
      continue;
    HasStaticScope |= canBeStatic(Site);
    if (!canBeStatic(Site))
      reportRealScope(Ctx, *Site.Call,
                      "this scope stays a real marker, because its name is "
                      "chosen at run time");
  }
  if (!HasStaticScope)
    return false;
  if (!F.getSubprogram())
    ensureLineTables(Ctx, &F);
  eraseWithLeftovers(encloseCode(F, Sites, Open));
  Ctx.changed(F);
  return true;
}

void sqtt::recordScopes(PassContext &Ctx) {
  recordScopeRanges(Ctx);
  if (*Ctx.Opts.Mode != MarkerMode::Static || Ctx.hasFailed())
    return;
  inlineSentinels(Ctx);
  resolveMarkers(Ctx);
  std::vector<Function *> Claimed =
      Ctx.claimFunctions(attr::Recorded, "static scopes");
  DenseSet<Function *> IsClaimed(Claimed.begin(), Claimed.end());
  ScopeBalances Balances;
  bool HasRecorded = false, HasRealMarkers = false;
  for (auto [F, IsRecursive] : calleesFirst(Ctx.M)) {
    if (IsClaimed.contains(F))
      HasRecorded |= recordScopesOf(Ctx, *F, Balances);
    ScopeBalance Balance = analyzeScopeBalance(*F, Balances, Ctx.FAM);
    Balances[F] = Balance;
    if (Ctx.sites(*F).empty())
      Ctx.unplanted(*F);
    else
      HasRealMarkers = true;
  }
  if (HasRecorded && !HasRealMarkers) {
    removeLinkGuard(Ctx.M);
    for (Function *F : Ctx.functions())
      Ctx.changed(*F);
  }
}
