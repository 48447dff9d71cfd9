// Puts scopes round the loops of a gpu.module, compiles it, and prints the
// gpu.binary.

#include <mlir/IR/BuiltinOps.h>
#include <mlir/InitAllDialects.h>
#include <mlir/InitAllExtensions.h>
#include <mlir/Parser/Parser.h>
#include <mlir/Pass/PassManager.h>
#include <sqtt/Conversion/Passes.h>
#include <sqtt/Dialect/Passes.h>

using namespace mlir;

int main(int Argc, char **Argv) {
  if (Argc != 3) {
    llvm::errs() << "usage: mlir-compiler KERNEL.mlir PROCESSOR\n";
    return 1;
  }
  DialectRegistry Registry;
  registerAllDialects(Registry);
  registerAllExtensions(Registry);
  sqtt::registerDialect(Registry);
  MLIRContext Context(Registry);
  OwningOpRef<ModuleOp> Module = parseSourceFile<ModuleOp>(Argv[1], &Context);

  sqtt::GpuToBinaryOptions Opts;
  Opts.Chip = Argv[2];
  Opts.Markers.Overrides.Barriers = true;
  PassManager PM(&Context);
  PM.addPass(sqtt::createScopeLoopsPass());
  llvm::ExitOnError("error: ")(sqtt::buildGpuToBinaryPipeline(PM, Opts));
  if (!Module || failed(PM.run(*Module)))
    return 1;
  Module->print(llvm::outs());
}
