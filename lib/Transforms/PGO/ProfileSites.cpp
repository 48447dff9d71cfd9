//===- ProfileSites.cpp - What the profile passes agree on ----------------===//

#include "Transforms/PGO/ProfileSites.h"
#include "Support/LLVMVersions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"

using namespace llvm;
using namespace sqtt;

std::vector<BranchInst *> sqtt::conditionalBranches(Function &F) {
  std::vector<BranchInst *> Branches;
  for (BasicBlock &Block : F)
    if (auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
        Branch && Branch->isConditional())
      Branches.push_back(Branch);
  return Branches;
}

/// Whether \p Symbol names a template, a lambda, or a member of a class or a
/// namespace. Demangling the names of a template library would take too long.
static bool isScopedOrTemplate(StringRef Symbol) {
  if (!Symbol.consume_front("_Z"))
    return false;
  if (Symbol.starts_with("N") || Symbol.starts_with("Z") ||
      Symbol.starts_with("St"))
    return true;
  Symbol.consume_front("L");
  // An operator's name has two letters, and no length before them.
  size_t Length = 2;
  Symbol.consumeInteger(10, Length);
  return Symbol.substr(Length).starts_with("I");
}

/// Whether \p F is not worth counting. This runs before the inliner, where
/// `threadIdx.x` is still a chain of calls, and so is each element of a
/// library's vector. Their counts would cost more than the kernel, and steer
/// nothing.
static bool isTrivialHelper(const Function &F) {
  // The device libraries, and HIP's own functions such as `__syncthreads`.
  static const Regex Reserved("^(__ockl_|__ocml_|_ZL?[0-9]+__)");
  if (F.getCallingConv() == CallingConv::AMDGPU_KERNEL)
    return false;
  bool IsHelper = F.hasFnAttribute(Attribute::AlwaysInline) ||
                  (!F.hasFnAttribute(Attribute::NoInline) &&
                   isScopedOrTemplate(F.getName()));
  return Reserved.match(F.getName()) ||
         (IsHelper && F.size() == 1 &&
          none_of(instructions(F), IsaPred<SelectInst>));
}

void sqtt::plantIncrements(Module &M, ModuleAnalysisManager &MAM) {
  for (Function &F : M)
    if (!F.isDeclaration() &&
        (isTrivialHelper(F) ||
         any_of(instructions(F), IsaPred<InstrProfIncrementInst>)))
      F.addFnAttr(Attribute::SkipProfile);
  MAM.invalidate(M, PGOInstrumentationGen().run(M, MAM));
}

StringRef sqtt::profileNameOf(const InstrProfInstBase &Site) {
  const auto *Name =
      dyn_cast<GlobalVariable>(Site.getArgOperand(0)->stripPointerCasts());
  const auto *Text = Name && Name->hasInitializer()
                         ? dyn_cast<ConstantDataArray>(Name->getInitializer())
                         : nullptr;
  if (!Text || !Text->isString())
    return "";
  return Text->isCString() ? Text->getAsCString() : Text->getAsString();
}

ProvedUniform::ProvedUniform(Function &F, FunctionAnalysisManager &FAM) {
  if (FAM.getResult<TargetIRAnalysis>(F).hasBranchDivergence(&F))
    Info = &FAM.getResult<UniformityInfoAnalysis>(F);
}

// The condition is operand 0 of a branch, a switch and a select alike.
bool ProvedUniform::operator()(const Instruction &Choice) const {
  return isa<Constant>(Choice.getOperand(0)) ||
         (Info && !isDivergentAtUse(*Info, Choice.getOperandUse(0)));
}
