//===- Pipeline.cpp - Run the passes that were asked for ------------------===//

#include "Analysis/Places.h"
#include "Driver/Compilation.h"
#include "Support/LLVMVersions.h"
#include "Transforms/OptionTable.h"
#include "Transforms/PassContext.h"
#include "sqtt/Transforms/Instrument.h"
#include "sqtt/Transforms/Passes.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/StandardInstrumentations.h"

using namespace llvm;
using namespace sqtt;

/// Says why the pipeline will plant nothing, if that is so.
void Compilation::warnIfIdle(Options MarkerOpts, bool HasProfilePass) const {
  bool Instruments =
      HasProfilePass || any_of(Opts.Pipeline, [](StringRef Step) {
        return Step.count("sqtt-") > Step.count("print<sqtt-");
      });
  Triple TT = tripleOf(*M);
  if (Instruments && !TT.isAMDGCN())
    return warn("the module is not for AMDGPU (its triple is " +
                quoted(TT.str()) + "), so it passes through unchanged");

  bool HasCode =
      any_of(*M, [](const Function &F) { return !F.isDeclaration(); });
  if (Instruments && HasCode && isFinished(*M))
    return warn("the module is already instrumented, so no marker is added");

  if (errorToBool(readStoredOptions(*M, MarkerOpts, /*AllowConflicts=*/true)))
    return;
  for (auto [Pass, Option, IsOn] :
       {std::tuple("sqtt-mark-functions", "instrument-functions",
                   MarkerOpts.Functions->Size != 0),
        std::tuple("sqtt-mark-barriers", "instrument-barriers",
                   *MarkerOpts.Barriers),
        std::tuple("sqtt-chunk-memory", "instrument-memory",
                   MarkerOpts.MemoryChunks->has_value()),
        std::tuple("sqtt-trace-addresses", "trace-addresses",
                   MarkerOpts.Addresses->any())})
    if (!IsOn && Opts.Pipeline.size() == 1 && Opts.Pipeline.front() == Pass)
      warn(Twine(Pass) + " plants nothing without -sqtt-marker-" + Option +
           " or " + findOption(Option)->Variable);
}

/// Replaces the commas in a pass's parameters, as in
/// `<trace-addresses=memory,lds>`, because LLVM ends a pass at any comma.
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

Error Compilation::runPipeline() {
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Standard(Context, /*DebugLogging=*/false,
                                    Opts.VerifyEach);
  PassSetup Setup(Machine.get(), &Callbacks);
  Standard.registerCallbacks(Callbacks, &Setup.MAM);
  registerPasses(Setup.Builder, {Opts.Overrides, Opts.Defaults,
                                 /*ExtendDefaultPipelines=*/false});

  Options MarkerOpts = Opts.Overrides;
  MarkerOpts.fillFrom(Opts.Defaults);
  ModulePassManager MPM;
  StringRef ProfilePass = *MarkerOpts.ProfileGenerate ? "sqtt-profile-generate"
                                                      : "sqtt-profile-use";
  if (none_of(Opts.Pipeline,
              [&](StringRef Step) { return Step.contains(ProfilePass); }))
    addProfilePasses(MPM, MarkerOpts);
  bool HasProfilePass = !MPM.isEmpty();
  for (const std::string &Step : Opts.Pipeline)
    if (Error Err = Setup.Builder.parsePassPipeline(MPM, protectCommas(Step)))
      return createStringError("-passes: " + toString(std::move(Err)));
  warnIfIdle(MarkerOpts, HasProfilePass);
  MPM.run(*M, Setup.MAM);

  std::string Complaints;
  raw_string_ostream OS(Complaints);
  if (!MPM.isEmpty() && verifyModule(*M, &OS))
    return createFileError(
        M->getModuleIdentifier(),
        createStringError("internal error: the passes made invalid IR: " +
                          Complaints));
  return Error::success();
}
