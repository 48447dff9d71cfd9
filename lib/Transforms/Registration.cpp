//===- Registration.cpp - The passes in a PassBuilder ---------------------===//

#include "sqtt/Analysis/Registration.h"
#include "Transforms/Instrument/RelaxLoops.h"
#include "Transforms/PassContext.h"
#include "Transforms/Print/PrintAnalyses.h"
#include "sqtt/Transforms/Passes.h"
#include "sqtt/Transforms/Printers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace sqtt;

constexpr PassDescription Descriptions[] = {
    {"sqtt-early", "Runs the passes that must come before LLVM's inliner."},
    {"sqtt-late",
     "Plants all other markers, lowers them, and writes the funcmap."},
#define SQTT_PASS(Class, Body, Name, Help) {Name, Help},
#include "sqtt/Transforms/Passes.def"
#define SQTT_PRINTER(Body, Name, Help) {Name, Help},
#include "Transforms/Print/Printers.def"
};

ArrayRef<PassDescription> sqtt::passDescriptions() { return Descriptions; }

namespace {
/// Writes a report to standard error, as LLVM's printers do.
class PrinterPass : public PassInfoMixin<PrinterPass> {
public:
  using Printer = void (*)(raw_ostream &, Module &, ModuleAnalysisManager &,
                           const Options &);

  PrinterPass(StringRef Name, Printer Print, Options Opts)
      : Name(Name), Print(Print), Opts(std::move(Opts)) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) {
    ensureAnalyses(M, MAM);
    // Standard error is not buffered, and a report may have a million lines.
    buffer_ostream OS(errs());
    Print(OS, M, MAM, Opts);
    return PreservedAnalyses::all();
  }
  void printPipeline(raw_ostream &OS, function_ref<StringRef(StringRef)>) {
    OS << Name;
  }
  static bool isRequired() { return true; }

private:
  std::string Name;
  Printer Print;
  Options Opts;
};
} // namespace

static PrinterPass::Printer findPrinter(StringRef Name) {
  return StringSwitch<PrinterPass::Printer>(Name)
#define SQTT_PRINTER(Body, Name, Help) .Case(Name, Body)
#include "Transforms/Print/Printers.def"
      .Default(nullptr);
}

static Options combineOptions(const Registration &Config,
                              StringRef Parameters = "") {
  Options Opts = Config.Overrides;
  if (Expected<Options> Parsed = Options::fromParameters(Parameters))
    Opts.fillFrom(*Parsed);
  else
    Opts.Problem = toString(Parsed.takeError());
  Opts.fillFrom(Config.Defaults);
  return Opts;
}

static bool parsePass(StringRef Text, ModulePassManager &MPM,
                      const Registration &Config) {
  if (PrinterPass::Printer Print = findPrinter(Text)) {
    MPM.addPass(PrinterPass(Text, Print, combineOptions(Config)));
    return true;
  }
  auto [Base, Parameters] = Text.split('<');
  if (Base != Text && !Parameters.consume_back(">"))
    return false;

  SmallVector<StringRef, 4> ParameterList;
  SplitString(Parameters, ParameterList, ";");
  bool AlsoPrints =
      Base == "sqtt-serialize-metadata" && is_contained(ParameterList, "print");
  if (AlsoPrints)
    erase(ParameterList, "print");
  Options Opts = combineOptions(Config, join(ParameterList, ";"));

  if (Base == "sqtt-early")
    addEarlyPasses(MPM, Opts);
  else if (Base == "sqtt-late")
    addLatePasses(MPM, Opts);
#define SQTT_PASS(Class, Body, Name, Help)                                     \
  else if (Base == (Name)) MPM.addPass(Class##Pass(Opts));
#include "sqtt/Transforms/Passes.def"
  else
    return false;
  return !AlsoPrints || parsePass("print<sqtt-metadata>", MPM, Config);
}

static void extendDefaultPipelines(PassBuilder &PB, const Options &Opts) {
  // LLVM has simplified the code once before it reaches the early passes.
  if (*Opts.Mode == MarkerMode::Static)
    PB.registerPipelineStartEPCallback(
        [Opts](ModulePassManager &MPM, OptimizationLevel) {
          MPM.addPass(RecordScopesPass(Opts));
        });
  // From LLVM 20 on, the next two are also given the phase of LTO.
  PB.registerPipelineEarlySimplificationEPCallback(
      [Opts](ModulePassManager &MPM, OptimizationLevel, auto...) {
        addProfilePasses(MPM, Opts);
        addEarlyPasses(MPM, Opts);
      });
  PB.registerOptimizerLastEPCallback(
      [Opts](ModulePassManager &MPM, OptimizationLevel, auto...) {
        // The phase cannot tell: under -fgpu-rdc it says that no link follows.
        if (!*Opts.Defer)
          return addLatePasses(MPM, Opts);
        MPM.addPass(ResolveMarkersPass(Opts));
        MPM.addPass(DeferPass(Opts));
      });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [Opts](ModulePassManager &MPM, OptimizationLevel) {
        addEarlyPasses(MPM, Opts);
      });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [Opts](ModulePassManager &MPM, OptimizationLevel) {
        addLatePasses(MPM, Opts);
      });
}

void sqtt::registerPassNames(PassBuilder &PB, const Registration &Config) {
  PB.registerPipelineParsingCallback(
      [Config](StringRef Text, ModulePassManager &MPM,
               ArrayRef<PassBuilder::PipelineElement> Inner) {
        return Inner.empty() && parsePass(Text, MPM, Config);
      });
  PB.registerPipelineParsingCallback(
      [](StringRef Text, FunctionPassManager &FPM,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Text == "sqtt-relax-loops")
          FPM.addPass(RelaxFunctionLoopsPass());
        return Text == "sqtt-relax-loops";
      });
  // So that -print-after and its kin know the passes by name.
  if (PassInstrumentationCallbacks *Callbacks =
          PB.getPassInstrumentationCallbacks()) {
#define SQTT_PASS(Class, Body, Name, Help)                                     \
  Callbacks->addClassToPassName(Class##Pass::name(), Name);
#include "sqtt/Transforms/Passes.def"
  }
}

void sqtt::registerPasses(PassBuilder &PB, const Registration &Config) {
  PB.registerAnalysisRegistrationCallback(
      [](FunctionAnalysisManager &FAM) { registerAnalyses(FAM); });
  PB.registerAnalysisRegistrationCallback(
      [](ModuleAnalysisManager &MAM) { registerAnalyses(MAM); });
  registerPassNames(PB, Config);

  // This changes only placeholders, so every pipeline gets it. The user may
  // have run `sqtt-early` by name.
  PB.registerVectorizerStartEPCallback(
      [](FunctionPassManager &FPM, OptimizationLevel) {
        FPM.addPass(RelaxFunctionLoopsPass());
      });
  // The host may have read a profile itself, so every pipeline gets this too.
  PB.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel, auto...) {
        MPM.addPass(ProfileGuardPass());
      });
  if (Config.ExtendDefaultPipelines)
    return extendDefaultPipelines(PB, combineOptions(Config));
  // Counters and profiles need this, and `sqtt-late` may not follow.
  PB.registerOptimizerLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel, auto...) {
        MPM.addPass(GuardBackEndPass());
      });
}
