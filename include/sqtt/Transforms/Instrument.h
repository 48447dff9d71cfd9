//===- Instrument.h - Instrument a module in one call -----------*- C++ -*-===//

#ifndef SQTT_TRANSFORMS_INSTRUMENT_H
#define SQTT_TRANSFORMS_INSTRUMENT_H

#include "sqtt/Transforms/Options.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

namespace sqtt {

/// Plants and lowers the markers of \p M, and adds its funcmap: `sqtt-late`.
/// Errors are returned, and the module must then not be compiled. Warnings and
/// remarks go to its context. A module for another target is left as it is.
/// It registers LLVM's AMDGPU target, which knows the values that lanes share.
llvm::Error instrumentModule(llvm::Module &M, const Options &Opts = {});

/// The same for a module that is not optimised yet: `sqtt-early`, LLVM's
/// pipeline for \p Level, and `sqtt-late`. What \p M does not say of its
/// target is taken from \p Machine.
llvm::Error optimizeAndInstrument(llvm::Module &M, llvm::TargetMachine &Machine,
                                  const llvm::OptimizationLevel &Level,
                                  const Options &Opts = {});

/// Returns null if the program has not registered a target for \p TT.
std::unique_ptr<llvm::TargetMachine>
createTargetMachine(const llvm::Triple &TT, llvm::StringRef Processor,
                    llvm::StringRef Features,
                    const llvm::TargetOptions &Settings = {});

/// A PassBuilder and its analysis managers, which know LLVM's analyses and
/// ours. Run a ModulePassManager with MAM. For our passes by name, call
/// registerPassNames or registerPasses on Builder.
struct PassSetup {
  /// Without a \p Machine, LLVM assumes that all lanes share every value.
  explicit PassSetup(llvm::TargetMachine *Machine,
                     llvm::PassInstrumentationCallbacks *Callbacks = nullptr);

  llvm::LoopAnalysisManager LAM;
  llvm::FunctionAnalysisManager FAM;
  llvm::CGSCCAnalysisManager CGAM;
  llvm::ModuleAnalysisManager MAM;
  llvm::PassBuilder Builder;
};

} // namespace sqtt

#endif // SQTT_TRANSFORMS_INSTRUMENT_H
