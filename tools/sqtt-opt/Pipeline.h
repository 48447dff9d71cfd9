//===- Pipeline.h - Run the passes that were asked for ----------*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_OPT_PIPELINE_H
#define SQTT_TOOLS_SQTT_OPT_PIPELINE_H

#include "Input.h"
#include "sqtt/Transforms/Passes.h"

namespace sqtt {

/// Runs \p Steps, each in the syntax of `-passes=`, and verifies the result.
/// Passes report their errors to the module's context.
llvm::Error runPipeline(Input &In, llvm::ArrayRef<std::string> Steps,
                        const Registration &How, bool VerifyEach);

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_OPT_PIPELINE_H
