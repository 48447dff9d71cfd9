//===- Instrument.h - Instrument a module in one call -----------*- C++ -*-===//

#ifndef SQTT_TRANSFORMS_INSTRUMENT_H
#define SQTT_TRANSFORMS_INSTRUMENT_H

#include "sqtt/Transforms/Options.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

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

} // namespace sqtt

#endif // SQTT_TRANSFORMS_INSTRUMENT_H
