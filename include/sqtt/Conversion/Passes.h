//===- Passes.h - From the dialect to a code object -------------*- C++ -*-===//

#ifndef SQTT_CONVERSION_PASSES_H
#define SQTT_CONVERSION_PASSES_H

#include "mlir/Pass/Pass.h"
#include "sqtt/Transforms/Options.h"

namespace mlir {
class ConversionTarget;
class LLVMTypeConverter;
class RewritePatternSet;
} // namespace mlir

namespace sqtt {

#define GEN_PASS_DECL
#include "sqtt/Conversion/Passes.h.inc"

/// Adds the dialect, and lets `convert-gpu-to-rocdl` and `convert-to-llvm`
/// lower it.
void registerDialect(mlir::DialectRegistry &Registry);

/// For a conversion of your own. It also makes the dialect illegal.
void populateToLLVMPatterns(const mlir::LLVMTypeConverter &Types,
                            mlir::ConversionTarget &Target,
                            mlir::RewritePatternSet &Patterns);

/// Options of the LLVM passes beside those in the text of `markers=`.
struct MarkerSettings {
  /// These win over the text.
  Options Overrides;
  /// These apply where neither gives an option.
  Options Defaults;
};

std::unique_ptr<mlir::Pass>
createModuleToBinaryPass(ModuleToBinaryPassOptions Opts,
                         MarkerSettings Markers);

struct GpuToBinaryOptions {
  /// Such as gfx942, and `+wavefrontsize64`.
  std::string Chip, Features;
  unsigned OptLevel = 2;
  /// As for `convert-gpu-to-rocdl`.
  unsigned IndexBitwidth = 0;
  bool BarePointers = false;
  /// Whether locations become line tables.
  bool LineTables = true;
  ModuleToBinaryPassOptions Binary;
  MarkerSettings Markers;
};

/// `sqtt-gpu-to-binary`, on a `builtin.module`: lowers each `gpu.module` in it,
/// and compiles it with its markers. The context needs upstream's conversion
/// interfaces, as from mlir::registerAllExtensions.
llvm::Error buildGpuToBinaryPipeline(mlir::OpPassManager &PM,
                                     const GpuToBinaryOptions &Opts);

/// Makes all MLIR passes and the pipeline known to textual pipelines and the
/// command line.
/// \p Read is asked whenever a pass is made, so it can read flags.
void registerMlirPasses(const std::function<MarkerSettings()> &Read = [] {
  return MarkerSettings();
});

} // namespace sqtt

#endif // SQTT_CONVERSION_PASSES_H
