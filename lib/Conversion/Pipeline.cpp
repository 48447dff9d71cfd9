//===- Pipeline.cpp - From a gpu.module to a gpu.binary -------------------===//

#include "Conversion/PipelineSteps.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "sqtt/Conversion/Passes.h"
#include "sqtt/Dialect/Passes.h"
#include "sqtt/Target/Gpu.h"

using namespace mlir;
using namespace sqtt;

llvm::Error sqtt::buildGpuToBinaryPipeline(OpPassManager &PM,
                                           const GpuToBinaryOptions &Opts) {
  // MLIR's lowering knows no generic processor.
  if (const Gpu *Chip = findGpu(Opts.Chip); !Chip || Chip->isGeneric())
    return llvm::createStringError("chip '" + Opts.Chip +
                                   "' is unknown, generic or has no markers; "
                                   "give one such as chip=gfx942");
  if (Opts.OptLevel > 3)
    return llvm::createStringError("the level O must be 0 to 3");

  ConvertGpuOpsToROCDLOpsOptions ToRocdl;
  ToRocdl.chipset = Opts.Chip;
  ToRocdl.indexBitwidth = Opts.IndexBitwidth;
  ToRocdl.useBarePtrCallConv = Opts.BarePointers;
  ToRocdl.runtime = gpu::amd::Runtime::HIP;
  OpPassManager Module("gpu.module");
  Module.addPass(createConvertVectorToSCFPass());
  Module.addPass(memref::createExpandStridedMetadataPass());
  Module.addPass(createLowerAffinePass());
  Module.addPass(createConvertVectorToLLVMPass());
  Module.addPass(createSCFToControlFlowPass());
  Module.addPass(createConvertGpuOpsToROCDLOps(ToRocdl));
  Module.addPass(createReconcileUnrealizedCastsPass());

  PM.addPass(createGpuKernelOutliningPass());
  PM.addPass(createLowerModulesPass(std::move(Module), Opts));
  // This finds the markers that are left in other code.
  PM.addPass(createConvertSQTTToLLVMPass());
  if (Opts.LineTables) {
    PM.addPass(createCompleteLocationsPass());
    PM.addPass(LLVM::createDIScopeForLLVMFuncOpPass());
  }
  PM.addPass(createModuleToBinaryPass(Opts.Binary, Opts.Markers));
  return llvm::Error::success();
}

namespace {
struct PipelineFlags : PassPipelineOptions<PipelineFlags> {
  using Help = llvm::cl::desc;
  Option<std::string> Chip{*this, "chip",
                           Help("The processor, such as gfx942")};
  Option<std::string> Features{*this, "features",
                               Help("Such as +wavefrontsize64")};
  Option<unsigned> OptLevel{*this, "O", Help("LLVM's level (default 2)"),
                            llvm::cl::init(2)};
  Option<unsigned> IndexBitwidth{*this, "index-bitwidth",
                                 Help("The width of index")};
  Option<bool> BarePointers{*this, "use-bare-ptr-memref-call-conv",
                            Help("Pass memrefs as pointers")};
  Option<bool> LineTables{*this, "line-tables",
                          Help("Keep locations as line tables (default on)"),
                          llvm::cl::init(true)};
  Option<std::string> Markers{*this, "markers",
                              Help("Options of the LLVM passes")};
  Option<std::string> Format{*this, "format", Help("fatbin, bin, isa or llvm"),
                             llvm::cl::init("fatbin")};
  Option<std::string> Toolkit{*this, "toolkit", Help("ROCm's folder")};
  ListOption<std::string> Libraries{*this, "l", Help("Bitcode files to link")};

  GpuToBinaryOptions read(MarkerSettings Settings) const {
    return {StringRef(Chip).lower(),
            Features,
            OptLevel,
            IndexBitwidth,
            BarePointers,
            LineTables,
            {Markers, Format, Toolkit, llvm::to_vector(Libraries)},
            std::move(Settings)};
  }
};
} // namespace

void sqtt::registerMlirPasses(
    const std::function<MarkerSettings()> &ReadSettings) {
  registerDialectPasses();
  registerPass([] { return createConvertSQTTToLLVMPass(); });
  registerPass(
      [ReadSettings] { return createModuleToBinaryPass({}, ReadSettings()); });
  registerPassPipeline(
      "sqtt-gpu-to-binary",
      "Lower each gpu.module, and compile it with its markers",
      [ReadSettings](OpPassManager &PM, StringRef Text,
                     function_ref<LogicalResult(const Twine &)> Fail) {
        PipelineFlags Flags;
        if (failed(Flags.parseFromString(Text)))
          return failure();
        if (llvm::Error Err =
                buildGpuToBinaryPipeline(PM, Flags.read(ReadSettings())))
          return Fail("sqtt-gpu-to-binary: " + toString(std::move(Err)));
        return success();
      },
      [](function_ref<void(const mlir::detail::PassOptions &)> Show) {
        Show(PipelineFlags());
      });
}
