//===- ModuleToBinary.cpp - Compile a gpu.module, with markers ------------===//
//
// Upstream's serialiser has callbacks for the IR, but calls none for a
// #rocdl.target.
//
//===----------------------------------------------------------------------===//

#include "Conversion/LLVMDiagnostics.h"
#include "Conversion/Linker.h"
#include "mlir/Target/LLVM/ROCDL/Target.h"
#include "mlir/Target/LLVM/ROCDL/Utils.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "sqtt/Conversion/Passes.h"
#include "sqtt/Target/Gpu.h"
#include "sqtt/Transforms/Instrument.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Target/TargetMachine.h"

namespace sqtt {
#define GEN_PASS_DEF_MODULETOBINARYPASS
#include "sqtt/Conversion/Passes.h.inc"
} // namespace sqtt

using namespace mlir;
using namespace sqtt;

namespace {

class Serializer final : public ROCDL::SerializeGPUModuleBase {
public:
  Serializer(gpu::GPUModuleOp Module, ROCDL::ROCDLTargetAttr Target,
             const gpu::TargetOptions &Settings, const Options &Markers)
      : SerializeGPUModuleBase(*Module, Target, Settings), Settings(Settings),
        Markers(Markers) {}

private:
  LogicalResult optimizeModule(llvm::Module &M, int Level) override {
    Machine = getOrCreateTargetMachine().value_or(nullptr);
    if (!Machine)
      return failure();
    // Level 0 has a register allocator that can lose spilled lane masks.
    Machine->setOptLevel(
        static_cast<llvm::CodeGenOptLevel>(std::max(Level, 1)));
    M.getContext().setDiagnosticHandler(
        std::make_unique<DiagnosticBridge>(&getOperation()),
        /*RespectFilters=*/true);
    using llvm::OptimizationLevel;
    const OptimizationLevel Levels[] = {
        OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
        OptimizationLevel::O3};
    if (llvm::Error Err =
            optimizeAndInstrument(M, *Machine, Levels[Level], Markers))
      return emitError(getOperation().getLoc(), toString(std::move(Err)));
    return success();
  }

  // Upstream's way to a binary insists on ROCm's linker, and ignores the
  // assembler's errors.
  FailureOr<SmallVector<char, 0>> moduleToObject(llvm::Module &M) override {
    bool IsBinary =
        Settings.getCompilationTarget() >= gpu::CompilationTarget::Binary;
    FailureOr<SmallVector<char, 0>> Bytes =
        IsBinary ? emitObject(M) : moduleToObjectImpl(Settings, M);
    if (failed(Bytes) || M.getContext().getDiagHandlerPtr()->HasErrors)
      return failure();
    return IsBinary ? link(Bytes.value_or(SmallVector<char, 0>())) : Bytes;
  }

  FailureOr<SmallVector<char, 0>> link(ArrayRef<char> Object) {
    auto Linked = linkCodeObject({Object.data(), Object.size()}, toolkitPath);
    if (!Linked)
      return emitError(getOperation().getLoc(), toString(Linked.takeError()));
    return std::move(*Linked);
  }

  FailureOr<SmallVector<char, 0>> emitObject(llvm::Module &M) {
    SmallVector<char, 0> Object;
    llvm::raw_svector_ostream OS(Object);
    llvm::legacy::PassManager Passes;
    if (Machine->addPassesToEmitFile(Passes, OS, nullptr,
                                     llvm::CodeGenFileType::ObjectFile))
      return emitError(getOperation().getLoc(),
                       "the target cannot write objects");
    Passes.run(M);
    return Object;
  }

  llvm::TargetMachine *Machine = nullptr;
  const gpu::TargetOptions &Settings;
  const Options &Markers;
};

class ModuleToBinary final
    : public sqtt::impl::ModuleToBinaryPassBase<ModuleToBinary> {
public:
  explicit ModuleToBinary(ModuleToBinaryPassOptions Opts = {},
                          MarkerSettings MarkerConfig = {})
      : Base(std::move(Opts)), MarkerConfig(std::move(MarkerConfig)) {}

  void getDependentDialects(DialectRegistry &Registry) const override {
    registerBuiltinDialectTranslation(Registry);
    registerGPUDialectTranslation(Registry);
    registerLLVMDialectTranslation(Registry);
    registerROCDLDialectTranslation(Registry);
    ROCDL::registerROCDLTargetInterfaceExternalModels(Registry);
  }
  void runOnOperation() override {
    if (failed(serializeAll()))
      signalPassFailure();
  }

private:
  LogicalResult serializeAll();

  MarkerSettings MarkerConfig;
};

} // namespace

// LLVM would compile for no processor in particular, or drop the kernels.
static LogicalResult checkTarget(ROCDL::ROCDLTargetAttr Target, Location Loc) {
  const Gpu *Chip = findGpu(Target.getChip());
  if (!Chip)
    return emitError(Loc) << "chip '" << Target.getChip()
                          << "' is unknown or has no markers";
  if (Target.getO() < 0 || Target.getO() > 3)
    return emitError(Loc, "the level O must be 0 to 3");
  for (unsigned Size : {32, 64})
    if (!Chip->hasWaveSize(Size) &&
        Target.getFeatures().contains("+wavefrontsize" + std::to_string(Size)))
      return emitError(Loc)
             << Target.getChip() << " has no waves of " << Size << " lanes";
  return success();
}

static LogicalResult serialize(gpu::GPUModuleOp Module,
                               const gpu::TargetOptions &Settings,
                               const Options &Markers) {
  ArrayAttr Targets = Module.getTargetsAttr();
  if (!Targets || Targets.empty())
    return emitError(Module.getLoc(),
                     "the module has no target; run rocdl-attach-target first");
  if (llvm::none_of(Targets, llvm::IsaPred<ROCDL::ROCDLTargetAttr>))
    return success();
  SmallVector<Attribute> Objects;
  for (Attribute Attr : Targets) {
    auto Target = dyn_cast<ROCDL::ROCDLTargetAttr>(Attr);
    if (!Target)
      return emitError(Module.getLoc())
             << "markers cannot be compiled for " << Attr
             << "; give it a module of its own";
    if (failed(checkTarget(Target, Module.getLoc())))
      return failure();
    std::optional<SmallVector<char, 0>> Bytes =
        Serializer(Module, Target, Settings, Markers).run();
    if (!Bytes)
      return failure();
    Objects.push_back(cast<gpu::TargetAttrInterface>(Attr).createObject(
        Module, *Bytes, Settings));
  }
  OpBuilder Builder(Module);
  gpu::BinaryOp::create(Builder, Module.getLoc(), Module.getName(),
                        Module.getOffloadingHandlerAttr(),
                        Builder.getArrayAttr(Objects));
  Module.erase();
  return success();
}

LogicalResult ModuleToBinary::serializeAll() {
  auto Fail = [&] {
    return emitError(getOperation()->getLoc(), "sqtt-module-to-binary: ");
  };
  using gpu::CompilationTarget;
  auto Kind = llvm::StringSwitch<std::optional<CompilationTarget>>(
                  StringRef(Format).lower())
                  .Cases({"fatbin", "fatbinary"}, CompilationTarget::Fatbin)
                  .Cases({"bin", "binary"}, CompilationTarget::Binary)
                  .Cases({"isa", "assembly"}, CompilationTarget::Assembly)
                  .Cases({"llvm", "offloading"}, CompilationTarget::Offload)
                  .Default(std::nullopt);
  if (!Kind)
    return Fail() << "format '" << Format.getValue()
                  << "' is not fatbin, bin, isa or llvm";
  llvm::Expected<sqtt::Options> Parsed = sqtt::Options::fromParameters(Markers);
  if (!Parsed)
    return Fail() << toString(Parsed.takeError());
  sqtt::Options Combined = MarkerConfig.Overrides;
  Combined.fillFrom(*Parsed);
  Combined.fillFrom(MarkerConfig.Defaults);
  if (llvm::Error Err = Combined.validate())
    return Fail() << toString(std::move(Err));

  SmallVector<Attribute> Files;
  for (const std::string &Path : Libraries)
    Files.push_back(StringAttr::get(&getContext(), Path));
  gpu::TargetOptions Settings(Toolkit, Files, "", "", *Kind);
  ROCDL::SerializeGPUModuleBase::init();
  SmallVector<gpu::GPUModuleOp> Modules;
  getOperation()->walk(
      [&](gpu::GPUModuleOp Module) { Modules.push_back(Module); });
  if (llvm::is_contained(Modules, getOperation()))
    return Fail()
           << "it replaces a gpu.module, so it must run on the module round it";
  return success(llvm::all_of(Modules, [&](gpu::GPUModuleOp Module) {
    return succeeded(serialize(Module, Settings, Combined));
  }));
}

std::unique_ptr<Pass>
sqtt::createModuleToBinaryPass(ModuleToBinaryPassOptions Opts,
                               MarkerSettings Markers) {
  return std::make_unique<ModuleToBinary>(std::move(Opts), std::move(Markers));
}
