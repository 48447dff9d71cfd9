//===- Instrument.cpp - Instrument a module in one call -------------------===//

#include "sqtt/Transforms/Instrument.h"
#include "Analysis/Places.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Targets.h"
#include "sqtt/Transforms/Passes.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TargetSelect.h"
#include <mutex>

using namespace llvm;
using namespace sqtt;

static Error toError(const DiagnosticInfo &Info) {
  std::string Text;
  raw_string_ostream OS(Text);
  DiagnosticPrinterRawOStream Printer(OS);
  const auto *Located = dyn_cast<DiagnosticInfoUnsupported>(&Info);
  if (!Located)
    Info.print(Printer);
  else if (Located->isLocationAvailable())
    OS << Located->getLocationStr() << ": " << Located->getMessage();
  else
    OS << "in function " << quoted(Located->getFunction().getName()) << ": "
       << Located->getMessage();
  return createStringError(Twine(Text));
}

namespace {

/// Keeps errors, at which LLVM would end the process, and passes on the rest.
struct ErrorKeeper final : DiagnosticHandler {
  std::unique_ptr<DiagnosticHandler> HostHandler;
  Error Errors = Error::success();

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() == DS_Error) {
      Errors = joinErrors(std::move(Errors), toError(Info));
      return true;
    }
    return HostHandler->handleDiagnostics(Info);
  }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return HostHandler->isAnalysisRemarkEnabled(Pass);
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return HostHandler->isMissedOptRemarkEnabled(Pass);
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return HostHandler->isPassedOptRemarkEnabled(Pass);
  }
  bool isAnyRemarkEnabled() const override {
    return HostHandler->isAnyRemarkEnabled();
  }
};

} // namespace

static Error
runPasses(Module &M, TargetMachine *Machine,
          function_ref<void(PassBuilder &, ModulePassManager &)> AddPasses) {
  if (M.getTargetTriple().empty())
    return createFileError(
        M.getModuleIdentifier(),
        createStringError(
            "the module has no triple; AMD GPUs are amdgcn-amd-amdhsa"));
  PassSetup Setup(Machine);
  Registration Config;
  Config.ExtendDefaultPipelines = false;
  registerPasses(Setup.Builder, Config);
  ModulePassManager MPM;
  AddPasses(Setup.Builder, MPM);

  LLVMContext &Context = M.getContext();
  auto Handler = std::make_unique<ErrorKeeper>();
  ErrorKeeper &Keeper = *Handler;
  Keeper.HostHandler = Context.getDiagnosticHandler();
  Context.setDiagnosticHandler(std::move(Handler), /*RespectFilters=*/true);
  MPM.run(M, Setup.MAM);
  Error Errors = std::move(Keeper.Errors);
  std::unique_ptr<DiagnosticHandler> HostHandler =
      std::move(Keeper.HostHandler);
  // LLVM cannot say whether the handler respected the filters of remarks.
  // Without them it would get every remark.
  Context.setDiagnosticHandler(std::move(HostHandler), /*RespectFilters=*/true);
  return Errors;
}

/// Without a machine, LLVM takes every value for one that all lanes share.
static std::unique_ptr<TargetMachine> createMachine(const Module &M,
                                                    const Options &Opts) {
  Triple TT = tripleOf(M);
  if (!TT.isAMDGCN())
    return nullptr;
  static std::once_flag Once;
  std::call_once(Once, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
  });
  StringRef Processor = *Opts.Processor;
  if (const Function *Model = findTargetModel(M); Model && Processor.empty())
    Processor = namedProcessor(*Model);
  // The passes report a processor that LLVM lacks.
  return createTargetMachine(TT, llvmHasProcessor(Processor) ? Processor : "",
                             Opts.Features);
}

Error sqtt::instrumentModule(Module &M, const Options &Opts) {
  return runPasses(M, createMachine(M, Opts).get(),
                   [&](PassBuilder &, ModulePassManager &MPM) {
                     addProfilePasses(MPM, Opts);
                     addLatePasses(MPM, Opts);
                   });
}

Error sqtt::optimizeAndInstrument(Module &M, TargetMachine &Machine,
                                  const OptimizationLevel &Level,
                                  const Options &Opts) {
  if (M.getTargetTriple().empty())
    M.setTargetTriple(tripleArgument(Machine.getTargetTriple()));
  if (M.getDataLayoutStr().empty())
    M.setDataLayout(Machine.createDataLayout());
  Options MachineOpts = Opts;
  if (!MachineOpts.Processor.isGiven() &&
      Machine.getTargetCPU().starts_with("gfx"))
    MachineOpts.Processor = Machine.getTargetCPU().str();
  if (MachineOpts.Features.empty())
    MachineOpts.Features = Machine.getTargetFeatureString();
  return runPasses(M, &Machine, [&](PassBuilder &PB, ModulePassManager &MPM) {
    addProfilePasses(MPM, MachineOpts);
    addEarlyPasses(MPM, MachineOpts);
    MPM.addPass(Level == OptimizationLevel::O0
                    ? PB.buildO0DefaultPipeline(Level)
                    : PB.buildPerModuleDefaultPipeline(Level));
    addLatePasses(MPM, MachineOpts);
  });
}
