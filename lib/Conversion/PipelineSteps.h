//===- PipelineSteps.h - Passes that only the pipeline uses -----*- C++ -*-===//

#ifndef SQTT_LIB_CONVERSION_PIPELINESTEPS_H
#define SQTT_LIB_CONVERSION_PIPELINESTEPS_H

#include "mlir/Pass/PassManager.h"

namespace sqtt {

struct GpuToBinaryOptions;

/// Runs \p Lowering on each `gpu.module` that is not only for other makers'
/// GPUs, and gives it the target of \p Opts.
std::unique_ptr<mlir::Pass>
createLowerModulesPass(mlir::OpPassManager Lowering,
                       const GpuToBinaryOptions &Opts);

/// Gives a line, if need be line 0, to all that must have one in LLVM's line
/// tables.
std::unique_ptr<mlir::Pass> createCompleteLocationsPass();

} // namespace sqtt

#endif // SQTT_LIB_CONVERSION_PIPELINESTEPS_H
