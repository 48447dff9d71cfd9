//===- Passes.h - The transforms and their pipelines ------------*- C++ -*-===//
//
// Every pass is a module pass that leaves other targets' modules alone, and
// reports through LLVMContext::diagnose. Each can be added to any pass manager
// by itself: it registers those of our analyses that it needs.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TRANSFORMS_PASSES_H
#define SQTT_TRANSFORMS_PASSES_H

#include "sqtt/Transforms/Options.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace sqtt {

#define SQTT_PASS(Class, Body, Name, Help)                                     \
  class Class##Pass : public llvm::PassInfoMixin<Class##Pass> {                \
  public:                                                                      \
    explicit Class##Pass(Options Opts = {}) : Opts(std::move(Opts)) {}         \
    llvm::PreservedAnalyses run(llvm::Module &,                                \
                                llvm::ModuleAnalysisManager &);                \
    void printPipeline(llvm::raw_ostream &,                                    \
                       llvm::function_ref<llvm::StringRef(llvm::StringRef)>);  \
    static bool isRequired() { return true; }                                  \
                                                                               \
  private:                                                                     \
    Options Opts;                                                              \
  };
#include "sqtt/Transforms/Passes.def"

/// `sqtt-profile-generate` or `sqtt-profile-use`, if \p Opts asks for either:
/// to run before the early passes, and at the same point in both builds.
void addProfilePasses(llvm::ModulePassManager &MPM, const Options &Opts);

/// `sqtt-early`: to run before the inliner. It is optional.
void addEarlyPasses(llvm::ModulePassManager &MPM, const Options &Opts = {});

/// `sqtt-late`: to run after LLVM's optimiser. Alone, it does the whole job.
void addLatePasses(llvm::ModulePassManager &MPM, const Options &Opts = {});

struct Registration {
  /// These win over a pass's parameters.
  Options Overrides;
  /// These apply where neither Overrides nor a parameter gives an option.
  Options Defaults;
  /// Whether LLVM's own pipelines, such as `default<O3>` and `lto<O3>`, run the
  /// early and late passes by themselves.
  bool ExtendDefaultPipelines = true;
};

/// Lets \p PB parse the names of our passes, printers and pipelines. LLVM's own
/// pipelines stay as they are, whatever \p Config says of them.
void registerPassNames(llvm::PassBuilder &PB, const Registration &Config = {});

/// Registers the analyses and the names, and joins LLVM's own pipelines. Those
/// always get `sqtt-relax-loops`, `sqtt-profile-guard` and
/// `sqtt-guard-back-end`, which change only instrumented or profiled code. Call
/// it before PassBuilder::registerFunctionAnalyses.
void registerPasses(llvm::PassBuilder &PB, const Registration &Config = {});

struct PassDescription {
  llvm::StringLiteral Name;
  llvm::StringLiteral Help;
};

/// All that registerPassNames adds to the names that `-passes=` accepts.
llvm::ArrayRef<PassDescription> passDescriptions();

} // namespace sqtt

#endif // SQTT_TRANSFORMS_PASSES_H
