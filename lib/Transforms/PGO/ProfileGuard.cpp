//===- ProfileGuard.cpp - Keep a profile from miscompiling ----------------===//
//
// At -O3, LLVM's control-height reduction copies the code between branches that
// go one way 99 times in 100, with its convergent calls. If such a branch is
// divergent, the lanes of a wave then run different copies.
//
//===----------------------------------------------------------------------===//

#include "Transforms/PGO/ProfileSites.h"
#include "Transforms/PassContext.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace sqtt;

static bool isConvergentCall(const Instruction &Inst) {
  const auto *Call = dyn_cast<CallBase>(&Inst);
  return Call && Call->isConvergent();
}

static bool limitBias(Function &F, FunctionAnalysisManager &FAM) {
  constexpr uint32_t HighWeight = 98, LowWeight = 2;
  SmallVector<std::pair<Instruction *, bool>> Biased;
  for (Instruction &Inst : instructions(F))
    if (uint64_t True = 0, False = 0;
        isa<BranchInst, SelectInst>(Inst) &&
        extractBranchWeights(Inst, True, False) &&
        std::max(True, False) * LowWeight > std::min(True, False) * HighWeight)
      Biased.emplace_back(&Inst, True > False);
  if (Biased.empty() || none_of(instructions(F), isConvergentCall))
    return false;

  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  ProvedUniform IsUniform(F, FAM);
  bool Changed = false;
  for (auto [Choice, MostlyTrue] : Biased) {
    const Loop *Enclosing = Loops.getLoopFor(Choice->getParent());
    if (IsUniform(*Choice) || (isa<BranchInst>(Choice) && Enclosing &&
                               Enclosing->isLoopLatch(Choice->getParent())))
      continue;
    Choice->setMetadata(
        LLVMContext::MD_prof,
        MDBuilder(F.getContext())
            .createBranchWeights(MostlyTrue ? HighWeight : LowWeight,
                                 MostlyTrue ? LowWeight : HighWeight));
    Changed = true;
  }
  return Changed;
}

bool sqtt::guardProfile(Module &M, ModuleAnalysisManager &MAM, const Options &,
                        Reporter &) {
  // Without a summary, LLVM does not reduce control height.
  if (!M.getProfileSummary(/*IsCS=*/false) &&
      !M.getProfileSummary(/*IsCS=*/true))
    return false;
  auto &FAM = functionAnalyses(M, MAM);
  bool Changed = false;
  for (Function &F : M)
    Changed |= !F.isDeclaration() && limitBias(F, FAM);
  return Changed;
}
