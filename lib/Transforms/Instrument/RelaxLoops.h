//===- RelaxLoops.h - Let marked loops be unrolled --------------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_RELAXLOOPS_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_RELAXLOOPS_H

#include "llvm/IR/PassManager.h"

namespace sqtt {

/// `sqtt-relax-loops` on one function, as LLVM's extension point before the
/// vectoriser needs it.
struct RelaxFunctionLoopsPass : llvm::PassInfoMixin<RelaxFunctionLoopsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
  static void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>) {
    OS << "sqtt-relax-loops";
  }
};

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_INSTRUMENT_RELAXLOOPS_H
