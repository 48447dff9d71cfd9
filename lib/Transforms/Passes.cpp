//===- Passes.cpp - The transforms as LLVM passes -------------------------===//

#include "sqtt/Transforms/Passes.h"
#include "Transforms/PassContext.h"

using namespace llvm;
using namespace sqtt;

static PreservedAnalyses runPass(Module &M, ModuleAnalysisManager &MAM,
                                 const Options &Opts, const char *Name,
                                 PassContext::Transform Body) {
  Reporter Report(M.getContext(), Name);
  if (!PassContext::run(M, MAM, Opts, Report, Body))
    return PreservedAnalyses::all();
  // The context has invalidated each function that changed.
  PreservedAnalyses Preserved;
  Preserved.preserve<FunctionAnalysisManagerModuleProxy>();
  Preserved.preserveSet<AllAnalysesOn<Function>>();
  Preserved.preserve<ModuleStateCache>();
  return Preserved;
}

static PreservedAnalyses runPass(Module &M, ModuleAnalysisManager &MAM,
                                 const Options &Opts, const char *Name,
                                 decltype(&useProfile) Body) {
  if (!isOpenToPasses(M))
    return PreservedAnalyses::all();
  Reporter Report(M.getContext(), Name);
  if (Error Err = Opts.validate()) {
    markAsFailed(M);
    Report.error({}, toString(std::move(Err)));
    return PreservedAnalyses::all();
  }
  ensureAnalyses(M, MAM);
  return Body(M, MAM, Opts, Report) ? PreservedAnalyses::none()
                                    : PreservedAnalyses::all();
}

static void printPass(raw_ostream &OS, StringRef Name, const Options &Opts) {
  OS << Name;
  if (std::string Parameters = Opts.toParameters(); !Parameters.empty())
    OS << '<' << Parameters << '>';
}

#define SQTT_PASS(Class, Body, Name, Help)                                     \
  PreservedAnalyses Class##Pass::run(Module &M, ModuleAnalysisManager &MAM) {  \
    return runPass(M, MAM, Opts, Name, Body);                                  \
  }                                                                            \
  void Class##Pass::printPipeline(raw_ostream &OS,                             \
                                  function_ref<StringRef(StringRef)>) {        \
    printPass(OS, Name, Opts);                                                 \
  }
#include "sqtt/Transforms/Passes.def"

void sqtt::serializeMetadata(PassContext &Ctx) { Ctx.stateChanged(); }

static void addPlantingPasses(ModulePassManager &MPM, const Options &Opts) {
  MPM.addPass(RecordScopesPass(Opts));
  MPM.addPass(FrameScopesPass(Opts));
  MPM.addPass(InlineSentinelsPass(Opts));
  MPM.addPass(ResolveMarkersPass(Opts));
  if (*Opts.Early && *Opts.CleanCopy)
    MPM.addPass(CopyKernelsPass(Opts));
  MPM.addPass(MarkFunctionsPass(Opts));
}

void sqtt::addProfilePasses(ModulePassManager &MPM, const Options &Opts) {
  if (*Opts.ProfileGenerate)
    MPM.addPass(ProfileGeneratePass(Opts));
  else if (!Opts.ProfileFile->empty())
    MPM.addPass(ProfileUsePass(Opts));
}

void sqtt::addEarlyPasses(ModulePassManager &MPM, const Options &Opts) {
  Options EarlyOpts = Opts;
  EarlyOpts.Early = true;
  addPlantingPasses(MPM, EarlyOpts);
}

void sqtt::addLatePasses(ModulePassManager &MPM, const Options &Opts) {
  addPlantingPasses(MPM, Opts);
  MPM.addPass(PruneFunctionsPass(Opts));
  MPM.addPass(CheckScopesPass(Opts));
  MPM.addPass(MarkBarriersPass(Opts));
  MPM.addPass(ChunkMemoryPass(Opts));
  MPM.addPass(TraceAddressesPass(Opts));
  MPM.addPass(FuseMarkersPass(Opts));
  MPM.addPass(AssignIdsPass(Opts));
  MPM.addPass(PackClockPass(Opts));
  MPM.addPass(LowerMarkersPass(Opts));
  MPM.addPass(EmitFuncmapPass(Opts));
  MPM.addPass(GuardBackEndPass(Opts));
}
