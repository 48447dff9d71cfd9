//===- PrintAnalyses.h - The analyses as text, for FileCheck ----*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_PRINT_PRINTANALYSES_H
#define SQTT_LIB_TRANSFORMS_PRINT_PRINTANALYSES_H

#include "sqtt/Transforms/Options.h"

namespace sqtt {

#define SQTT_PRINTER(Body, Name, Help)                                         \
  void Body(llvm::raw_ostream &OS, llvm::Module &M,                            \
            llvm::ModuleAnalysisManager &MAM, const Options &Opts);
#include "Transforms/Print/Printers.def"

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_PRINT_PRINTANALYSES_H
