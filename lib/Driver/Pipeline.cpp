//===- Pipeline.cpp - Run the passes that were asked for ------------------===//

#include "Driver/Pipeline.h"
#include "Analysis/Places.h"
#include "Driver/Messages.h"
#include "Support/LLVMVersions.h"
#include "Transforms/OptionTable.h"
#include "Transforms/PassContext.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

using namespace llvm;
using namespace sqtt;

/// Says why instrumenting \p M will do nothing, if so.
static void explainIdleRun(const Module &M, ArrayRef<std::string> Steps,
                           const Registration &How) {
  bool Instruments = any_of(Steps, [](StringRef Step) {
    return Step.count("sqtt-") > Step.count("print<sqtt-");
  });
  Triple TT = tripleOf(M);
  if (Instruments && !TT.isAMDGCN())
    return warn(M, "the module is not for AMDGPU (its triple is " +
                       quoted(TT.str()) + "), so it passes through unchanged");

  bool HasCode =
      any_of(M, [](const Function &F) { return !F.isDeclaration(); });
  if (Instruments && HasCode && isFinished(M))
    return warn(M, "the module is already instrumented, so no "
                   "marker is added");

  Options Opts = How.Overrides;
  Opts.fillFrom(How.Defaults);
  if (errorToBool(readStoredOptions(M, Opts, /*AllowConflicts=*/true)))
    return;
  for (auto [Pass, Option, IsOn] :
       {std::tuple("sqtt-mark-functions", "instrument-functions",
                   Opts.Functions->Size != 0),
        std::tuple("sqtt-mark-barriers", "instrument-barriers", *Opts.Barriers),
        std::tuple("sqtt-chunk-memory", "instrument-memory",
                   Opts.MemoryChunks->has_value()),
        std::tuple("sqtt-trace-addresses", "trace-addresses",
                   Opts.Addresses->any())})
    if (!IsOn && Steps.size() == 1 && Steps.front() == Pass)
      warn(M, Twine(Pass) + " plants nothing without -sqtt-marker-" + Option +
                  " or " + findOption(Option)->Variable);
}

/// LLVM ends a pass at any comma, even the one in
/// `<trace-addresses=memory,lds>`.
static std::string protectCommas(std::string Step) {
  bool InParameters = false;
  for (char &C : Step) {
    if (C == '<' || C == '>')
      InParameters = C == '<';
    else if (C == ',' && InParameters)
      C = '+';
  }
  return Step;
}

Error sqtt::runPipeline(Input &In, ArrayRef<std::string> Steps,
                        const Registration &How, bool VerifyEach) {
  Module &M = *In.M;
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Standard(M.getContext(), /*DebugLogging=*/false,
                                    VerifyEach);
  Standard.registerCallbacks(Callbacks, &MAM);

  PassBuilder PB(In.Machine.get(), PipelineTuningOptions(), std::nullopt,
                 &Callbacks);
  registerPasses(PB, How);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  ModulePassManager MPM;
  for (const std::string &Step : Steps)
    if (Error Why = PB.parsePassPipeline(MPM, protectCommas(Step)))
      return createStringError("-passes: " + toString(std::move(Why)));
  explainIdleRun(M, Steps, How);
  MPM.run(M, MAM);

  std::string Complaints;
  raw_string_ostream OS(Complaints);
  if (!Steps.empty() && verifyModule(M, &OS))
    return createFileError(
        M.getModuleIdentifier(),
        createStringError("internal error: the passes made invalid IR: " +
                          Complaints));
  return Error::success();
}
