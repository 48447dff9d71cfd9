//===- PackClock.cpp - Make headers carry the shader clock ----------------===//

#include "Transforms/PassContext.h"

using namespace llvm;
using namespace sqtt;

/// Every header that the passes make is packed. Of numeric markers only the
/// exit is, because a decoder cannot tell it from ours.
static bool isPackable(const MarkerSite &Site) {
  if (Site.Written != MarkerSite::Form::Placeholder)
    return false;
  if (Site.Marker.Op != Placeholder::Word)
    return true;
  auto *Word = dyn_cast<ConstantInt>(Site.Call->getArgOperand(0));
  return Word && Word->getValue() == BareExitWord;
}

void sqtt::packClock(PassContext &Ctx) {
  ClockLayout Clock = Ctx.Opts.clock();
  if (!Clock.isPacked())
    return;
  for (Function *F : Ctx.functions()) {
    if (none_of(Ctx.sites(*F), isPackable))
      continue;
    std::optional<Target> Arch = Ctx.target(*F);
    if (!Arch)
      return;
    if (!Arch->Processor->hasClockPacking()) {
      Ctx.skipped(*F, "clock packing",
                  "it needs gfx12, not " + StringRef(Arch->Processor->Name));
      continue;
    }
    for (const MarkerSite &Site :
         make_filter_range(Ctx.sites(*F), isPackable)) {
      Placeholder Marker = Site.Marker;
      Marker.Clock = Clock;
      Ctx.rewrite(Site, Marker);
    }
    Ctx.State.Clock = Clock;
    Ctx.planted(*F);
  }
}
