//===- CopyKernels.cpp - Set clean code aside, early ----------------------===//
//
// Deleting markers does not undo what they did to the optimiser. So a kernel's
// clean copy is made first, and is optimised as a kernel of its own until the
// lowering takes it in. It gets copies of all its callees, marked or not, so
// that each has as many callers as in a plain build.
//
//===----------------------------------------------------------------------===//

#include "Analysis/CallOrder.h"
#include "Transforms/Instrument/CleanCopier.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace sqtt;

void sqtt::copyKernels(PassContext &Ctx) {
  std::vector<Function *> Functions = Ctx.functions();
  if (!*Ctx.Opts.CleanCopy ||
      (!Ctx.Opts.Functions->Size &&
       all_of(Functions, [&](Function *F) { return Ctx.sites(*F).empty(); })))
    return;
  StringSet<> Copied;
  for (Function *F : Functions)
    Copied.insert(F->getFnAttribute(attr::Clean).getValueAsString());

  auto MayCopy = [](Function &F) {
    return !F.isDeclaration() && !F.hasFnAttribute(attr::Instrumented) &&
           !F.hasFnAttribute(attr::Clean) && canCopy(F);
  };
  CleanCopier Copier(Ctx, MayCopy);
  for (Function *F : Functions)
    // A link may rename a local kernel, and the copy knows it by name.
    if (isKernel(*F) && MayCopy(*F) && !F->hasOptNone() &&
        !F->hasLocalLinkage() && !Copied.contains(F->getName())) {
      Function &Copy = Copier.copyOf(*F);
      Copy.addFnAttr(attr::Clean, F->getName());
      Copy.setLinkage(F->getLinkage());
      Copy.setComdat(F->getComdat());
    }
  Copier.finish();
}
