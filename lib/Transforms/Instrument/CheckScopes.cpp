//===- CheckScopes.cpp - Warn of scopes that cannot balance ---------------===//

#include "Transforms/PassContext.h"
#include "sqtt/Analysis/ScopeBalance.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace sqtt;

/// In unoptimised code every value passes through a stack slot, so all branches
/// look divergent and no two conditions look alike. A copy whose stack slots
/// are promoted tells whether the problem is real.
static bool isFalseAlarm(PassContext &Ctx, Function &F,
                         const ScopeBalances &Balances) {
  if (none_of(F.getEntryBlock(), IsaPred<AllocaInst>))
    return false;
  ValueToValueMapTy Map;
  Function &Copy = *CloneFunction(&F, Map);
  Ctx.FAM.invalidate(Copy,
                     SROAPass(SROAOptions::PreserveCFG).run(Copy, Ctx.FAM));
  EarlyCSEPass().run(Copy, Ctx.FAM);
  Ctx.changed(Copy);
  bool IsBalanced = !analyzeScopeBalance(Copy, Balances, Ctx.FAM).Problem;
  Ctx.erase(Copy);
  return IsBalanced;
}

void sqtt::checkScopes(PassContext &Ctx) {
  const ScopeBalances &Balances =
      Ctx.MAM.getResult<ScopeBalanceAnalysis>(Ctx.M);
  for (Function *F : Ctx.functions())
    if (std::optional<ScopeProblem> Problem = Balances.lookup(F).Problem)
      if (!isFalseAlarm(Ctx, *F, Balances))
        Ctx.warn(*Problem->Where, Problem->message());
}
