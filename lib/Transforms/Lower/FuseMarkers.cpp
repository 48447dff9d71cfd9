//===- FuseMarkers.cpp - An exit and an enter as one word -----------------===//

#include "Transforms/PassContext.h"

using namespace llvm;
using namespace sqtt;

static bool isFusable(const MarkerSite &Exit, const MarkerSite &Enter) {
  if (Exit.Marker.Op != Placeholder::Exit ||
      Enter.Marker.Op != Placeholder::Enter ||
      Exit.Written != MarkerSite::Form::Placeholder ||
      Enter.Written != MarkerSite::Form::Placeholder)
    return false;
  const Instruction *Next = Exit.Call->getNextNode();
  while (isHint(*Next))
    Next = Next->getNextNode();
  return Next == Enter.Call;
}

void sqtt::fuseMarkers(PassContext &Ctx) {
  for (Function *F : Ctx.functions()) {
    ArrayRef<MarkerSite> Sites = Ctx.sites(*F);
    bool Changed = false;
    for (size_t Index = 1; Index < Sites.size(); ++Index) {
      const MarkerSite &Exit = Sites[Index - 1], &Enter = Sites[Index];
      if (!isFusable(Exit, Enter))
        continue;
      Placeholder Transition = Enter.Marker;
      Transition.Op = Placeholder::Transition;
      Ctx.rewrite(Enter, Transition);
      eraseMarker(*Exit.Call);
      Changed = true;
    }
    if (Changed)
      Ctx.planted(*F);
  }
}
