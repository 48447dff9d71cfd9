//===- Printers.h - Reports that change nothing -----------------*- C++ -*-===//

#ifndef SQTT_TRANSFORMS_PRINTERS_H
#define SQTT_TRANSFORMS_PRINTERS_H

#include "sqtt/Transforms/Options.h"
#include "llvm/IR/PassManager.h"

namespace sqtt {

/// `print<sqtt-plan>`: each marker that \p M has or that the late passes would
/// plant under \p Opts, with its place and id, and each site skipped with the
/// reason.
void printPlan(llvm::raw_ostream &OS, llvm::Module &M,
               llvm::ModuleAnalysisManager &MAM, const Options &Opts = {});

/// `print<sqtt-metadata>`: the named metadata of \p M and each node that it
/// reaches, one a line, with the numbers and text of the module's listing.
void printMetadata(llvm::raw_ostream &OS, const llvm::Module &M);

} // namespace sqtt

#endif // SQTT_TRANSFORMS_PRINTERS_H
