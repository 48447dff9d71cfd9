//===- Pipeline.h - Run the passes that were asked for ----------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_PIPELINE_H
#define SQTT_LIB_DRIVER_PIPELINE_H

#include "Driver/Input.h"
#include "sqtt/Transforms/Passes.h"

namespace sqtt {

/// Runs \p Steps, each in the syntax of `-passes=`, and verifies the result.
/// Passes report their errors to the module's context.
llvm::Error runPipeline(Input &In, llvm::ArrayRef<std::string> Steps,
                        const Registration &How, bool VerifyEach);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_PIPELINE_H
