//===- Registration.h - Make the analyses known to LLVM ---------*- C++ -*-===//
//
// A pass of your own can ask for any analysis in this folder after one of these
// calls. They add no pass to any pipeline, and calling them twice does no harm.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ANALYSIS_REGISTRATION_H
#define SQTT_ANALYSIS_REGISTRATION_H

#include "llvm/IR/PassManager.h"

namespace sqtt {

/// Registers MarkerSiteAnalysis, FunctionCostAnalysis, BarrierAnalysis and
/// MemoryAccessAnalysis.
void registerAnalyses(llvm::FunctionAnalysisManager &FAM);

/// Registers ScopeBalanceAnalysis, which needs the function analyses too.
void registerAnalyses(llvm::ModuleAnalysisManager &MAM);

} // namespace sqtt

#endif // SQTT_ANALYSIS_REGISTRATION_H
