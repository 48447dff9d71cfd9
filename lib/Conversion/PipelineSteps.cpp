//===- PipelineSteps.cpp - Passes that only the pipeline uses -------------===//

#include "Conversion/PipelineSteps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "sqtt/Conversion/Passes.h"
#include "sqtt/Dialect/Ops.h"
#include "sqtt/Target/Gpu.h"

using namespace mlir;
using namespace sqtt;

/// Returns \p Loc if it has a line, and otherwise a location that has one.
static Location withLine(Location Loc, StringAttr File) {
  if (Loc->findInstanceOf<FileLineColLoc>())
    return Loc;
  if (auto Range = Loc->findInstanceOf<FileLineColRange>())
    return FileLineColLoc::get(Range.getFilename(), Range.getStartLine(),
                               Range.getStartColumn());
  return FileLineColLoc::get(File, 0, 0);
}

namespace {

struct LowerModules final : PassWrapper<LowerModules, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerModules)

  LowerModules(OpPassManager Lowering, GpuToBinaryOptions Opts)
      : Lowering(std::move(Lowering)), Opts(std::move(Opts)) {}

  StringRef getArgument() const override { return "sqtt-lower-modules"; }
  void getDependentDialects(DialectRegistry &Registry) const override {
    Registry.insert<ROCDL::ROCDLDialect>();
    Lowering.getDependentDialects(Registry);
  }

  void attachTarget(gpu::GPUModuleOp Module) {
    Builder Attrs(Module);
    SmallVector<Attribute> Targets(
        Module.getTargets().value_or(Attrs.getArrayAttr({})).getValue());
    if (llvm::any_of(Targets, [&](Attribute Attr) {
          auto Rocdl = dyn_cast<ROCDL::ROCDLTargetAttr>(Attr);
          return Rocdl && Rocdl.getChip() == Opts.Chip;
        }))
      return;
    NamedAttrList Flags;
    if (const Gpu *Chip = findGpu(Opts.Chip);
        Chip && Chip->hasWaveSize(32) &&
        !StringRef(Opts.Features).contains("+wavefrontsize64"))
      Flags.set("no_wave64", Attrs.getUnitAttr());
    Targets.push_back(ROCDL::ROCDLTargetAttr::get(
        &getContext(), Opts.OptLevel, "amdgcn-amd-amdhsa", Opts.Chip,
        Opts.Features, "600",
        Flags.empty() ? nullptr : Flags.getDictionary(&getContext())));
    Module.setTargetsAttr(Attrs.getArrayAttr(Targets));
  }

  void runOnOperation() override {
    SmallVector<gpu::GPUModuleOp> Modules;
    getOperation()->walk([&](gpu::GPUModuleOp Module) {
      if (isGpuCode(Module))
        Modules.push_back(Module);
    });
    if (Modules.empty())
      emitWarning(getOperation()->getLoc(),
                  "found no gpu.module for AMD to compile");
    for (gpu::GPUModuleOp Module : Modules) {
      if (failed(runPipeline(Lowering, Module)))
        return signalPassFailure();
      attachTarget(Module);
    }
  }

  OpPassManager Lowering;
  GpuToBinaryOptions Opts;
};

/// LLVM wants a line on every call, and MLIR crashes on an inlined operation
/// that lacks one on either side.
struct CompleteLocations final
    : PassWrapper<CompleteLocations, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CompleteLocations)

  StringRef getArgument() const override { return "sqtt-complete-locations"; }
  void runOnOperation() override {
    getOperation()->walk([&](FunctionOpInterface Function) {
      auto Place = Function.getLoc()->findInstanceOf<FileLineColRange>();
      StringAttr File = Place ? Place.getFilename()
                              : StringAttr::get(&getContext(), "<unknown>");
      AttrTypeReplacer Replacer;
      Replacer.addReplacement([&](CallSiteLoc Site) -> Attribute {
        auto Complete = [&](Location Half) {
          return isa<CallSiteLoc>(Half) ? Half : withLine(Half, File);
        };
        return CallSiteLoc::get(Complete(Site.getCallee()),
                                Complete(Site.getCaller()));
      });
      Function->walk([&](Operation *Op) {
        Location Loc =
            cast<LocationAttr>(Replacer.replace(LocationAttr(Op->getLoc())));
        Op->setLoc(isa<CallOpInterface>(Op) ? withLine(Loc, File) : Loc);
      });
    });
  }
};

} // namespace

std::unique_ptr<Pass>
sqtt::createLowerModulesPass(OpPassManager Lowering,
                             const GpuToBinaryOptions &Opts) {
  return std::make_unique<LowerModules>(std::move(Lowering), Opts);
}

std::unique_ptr<Pass> sqtt::createCompleteLocationsPass() {
  return std::make_unique<CompleteLocations>();
}
