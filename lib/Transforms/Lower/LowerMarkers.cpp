//===- LowerMarkers.cpp - Placeholders to machine code --------------------===//
//
// The one lowering: every marker gets its filter and its ordering boundaries
// here, whichever pass or front end planted it. No block is split for a marker.
//
//===----------------------------------------------------------------------===//

#include "Analysis/CallOrder.h"
#include "Analysis/MarkerAssembly.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Instrument/BeforeLowering.h"
#include "Transforms/Lower/MarkerCode.h"
#include "Transforms/Lower/PrivateOperands.h"
#include "Transforms/PassContext.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace sqtt;

static void emitOrdering(IRBuilderBase &Builder, Boundary Kind) {
  // A fence of any wider scope would wait for the wave's LDS accesses, and so
  // remove the overlap that the user is studying.
  if (Kind == Boundary::Fence)
    Builder.CreateFence(
        AtomicOrdering::AcquireRelease,
        Builder.getContext().getOrInsertSyncScopeID("wavefront"));
  // The clobber holds in the back end. The attributes keep LLVM from taking it
  // for a write, after which no load could be a scalar one.
  if (Kind == Boundary::Assembly)
    setMarkerAttributes(
        *createAssembly(Builder, Builder.getVoidTy(), "", "~{memory}"));
}

static bool getsSchedulingBarriers(const IRBuilderBase &Builder,
                                   const Options &Opts) {
  return *Opts.SchedulingBarriers &&
         !(SchedulerHangsOnVariables &&
           any_of(Builder.GetInsertBlock()->getModule()->debug_compile_units(),
                  [](const DICompileUnit *Unit) {
                    return Unit->getEmissionKind() == DICompileUnit::FullDebug;
                  }));
}

static void emitSchedulingBarrier(IRBuilderBase &Builder, const Options &Opts,
                                  Instruction *Neighbour) {
  bool HasBarrier =
      Neighbour &&
      match(Neighbour, m_Intrinsic<Intrinsic::amdgcn_sched_barrier>(m_Zero()));
  if (getsSchedulingBarriers(Builder, Opts) && !HasBarrier)
    addSchedBarrier(Builder);
}

/// Whether only code that supports \p Next stands between it and \p Last, so
/// that they can share their boundaries.
static bool areNeighbours(const Instruction &Last, const Instruction &Next) {
  const Instruction *Inst = Last.getNextNode();
  while (Inst != &Next && !Inst->isTerminator() &&
         (isHint(*Inst) ||
          (Inst->hasMetadata(SupportCodeTag) && !Inst->mayHaveSideEffects())))
    Inst = Inst->getNextNode();
  return Inst == &Next;
}

static bool usesLds(PassContext &Ctx, Function &F) {
  return any_of(Ctx.FAM.getResult<MemoryAccessAnalysis>(F),
                [](const MemoryAccess &Access) {
                  return Access.Where == MemoryAccess::Space::Lds;
                });
}

static bool checkClock(PassContext &Ctx, const MarkerSite &Site, Target Arch) {
  ClockLayout Clock = Site.Marker.Clock;
  if (Clock.isPacked() && !Arch.Processor->hasClockPacking())
    Ctx.error(*Site.Call, "a header with the clock needs gfx12, not " +
                              StringRef(Arch.Processor->Name));
  for (uint32_t Id : Site.Marker.Ids)
    if (Id > Clock.maxId() && !Ctx.hasFailed())
      Ctx.error(*Site.Call,
                "too many markers for " + Twine(Clock.Bits) +
                    " clock bits: id " + Twine(Id) + " is above " +
                    Twine(Clock.maxId()) +
                    "; lower shader-clock-bits (SQTT_SHADER_CLOCK_BITS)");
  return !Ctx.hasFailed();
}

/// If a link later inlines this function into a loop that lanes leave apart,
/// LLVM moves the filter's flag to a VGPR for the code after the loop. A read
/// of the first lane brings it back, and outside loops otherwise folds away.
static Value *keepScalar(PassContext &Ctx, IRBuilderBase &Builder,
                         Value *Flag) {
  BasicBlock *Block = Builder.GetInsertBlock();
  Function &F = *Block->getParent();
  if (isEntryPoint(F) || F.hasFnAttribute(Attribute::NoInline) ||
      Block->isEntryBlock() ||
      Ctx.FAM.getResult<CycleAnalysis>(F).getCycle(Block))
    return Flag;
  return Builder.CreateUnaryIntrinsic(Intrinsic::amdgcn_readfirstlane, Flag);
}

/// Lowers neighbouring markers, between one pair of boundaries.
static void lowerRun(PassContext &Ctx, ArrayRef<MarkerSite> Run,
                     MarkerSetting Setting) {
  MarkerBuilder Opening(*Run.front().Call), Closing(*Run.back().Call);
  if (Setting.Filter)
    Setting.Filter = keepScalar(Ctx, Opening, Setting.Filter);
  emitSchedulingBarrier(Opening, Ctx.Opts, Run.front().Call->getPrevNode());
  emitOrdering(Opening, *Ctx.Opts.Ordering);
  for (ArrayRef<MarkerSite> Rest = Run; !Rest.empty();) {
    ArrayRef<MarkerSite> InOneBlock = Rest.take_front(countSharingBlock(Rest));
    MarkerBuilder Builder(*InOneBlock.back().Call);
    emitMarkers(Builder, InOneBlock, Setting);
    Rest = Rest.drop_front(InOneBlock.size());
  }
  emitOrdering(Closing, *Ctx.Opts.Ordering);
  emitSchedulingBarrier(Closing, Ctx.Opts, Run.back().Call->getNextNode());
  if (*Ctx.Opts.Ordering != Boundary::Fence &&
      !getsSchedulingBarriers(Closing, Ctx.Opts))
    endWithoutClobber(Closing);
  for (const MarkerSite &Site : Run)
    Site.Call->eraseFromParent();
}

/// A mask may be valid for one processor and beyond the ids of another.
static bool checkMasks(PassContext &Ctx, const Function &F, Target Arch) {
  for (const ScopeMask &Mask : scopeMasks(Ctx.Opts)) {
    uint32_t Ids = 1U << Arch.Processor->field(Mask.Id).Width;
    if (!(Mask.Bits & maskTrailingOnes<uint32_t>(Ids)))
      Ctx.error(F, "no wave would send a marker: " + Mask.Option +
                       " has none of the " + Twine(Ids) +
                       " bits that count on " +
                       StringRef(Arch.Processor->Name));
  }
  return !Ctx.hasFailed();
}

/// If \p Tested is not null, only waves that passed the masks of CUs and
/// work-groups reach it, so markers need not test those again.
static void lowerFunction(PassContext &Ctx, Function &F, Target Arch,
                          BasicBlock *Tested) {
  ArrayRef<MarkerSite> Sites = Ctx.sites(F);
  if (Sites.empty() || !checkMasks(Ctx, F, Arch) ||
      !all_of(Sites, [&](const MarkerSite &Site) {
        return checkClock(Ctx, Site, Arch);
      }))
    return;

  BlockSet InDivergentLoops;
  if (any_of(Sites,
             [](const MarkerSite &Site) { return !Site.Call->arg_empty(); }))
    InDivergentLoops = blocksInDivergentLoops(F, Ctx.FAM);

  MarkerSetting Setting{Arch, nullptr,
                        Arch.has(Feature::LdsBranchHazard) && usesLds(Ctx, F),
                        F.hasOptNone() || any_of(instructions(F), isRealCall)};
  MarkerBuilder AtEntry(Tested && !Tested->isEntryBlock() ? Tested->begin()
                                                          : firstMarkerPlace(F),
                        Sites.front().Call->getDebugLoc());
  Setting.Filter = emitScopeFilter(
      AtEntry, Arch,
      ArrayRef(scopeMasks(Ctx.Opts)).drop_back(Tested ? GroupMasks : 0));

  while (!Sites.empty()) {
    size_t Length = 1;
    while (Length < Sites.size() &&
           areNeighbours(*Sites[Length - 1].Call, *Sites[Length].Call))
      ++Length;
    Setting.NeedsPrivateOperands =
        InDivergentLoops.contains(Sites.front().Call->getParent());
    lowerRun(Ctx, Sites.take_front(Length), Setting);
    Sites = Sites.drop_front(Length);
  }
  Ctx.planted(F);
}

/// Whether \p Site is as `sqtt-assign-ids` leaves it.
static bool isReady(const MarkerSite &Site) {
  return Site.Written == MarkerSite::Form::Placeholder &&
         Site.Call->use_empty() &&
         (!Site.Marker.needsId() || !Site.Marker.Ids.empty());
}

void sqtt::lowerMarkers(PassContext &Ctx) {
  if (!all_of(Ctx.functions(),
              [&](Function *F) { return all_of(Ctx.sites(*F), isReady); }))
    assignIds(Ctx);
  if (Ctx.hasFailed())
    return;
  removeLinkGuard(Ctx.M);
  TestedBlocks Tested = joinCleanCopies(Ctx);
  for (Function *F : Ctx.functions()) {
    if (Ctx.hasFailed())
      return;
    if (std::optional<Target> Arch = Ctx.target(*F))
      lowerFunction(Ctx, *F, *Arch, Tested.lookup(F));
    for (StringRef Attr :
         {attr::Scope, attr::Wrapper, attr::Recorded, attr::Barriers,
          attr::Chunks, attr::Addresses, attr::Clean})
      F->removeFnAttr(Attr);
    F->addFnAttr(attr::Instrumented);
  }
}
