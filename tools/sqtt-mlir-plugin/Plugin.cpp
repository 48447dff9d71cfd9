//===- Plugin.cpp - The dialect and its passes for mlir-opt ---------------===//

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "sqtt/Conversion/Passes.h"
#include "sqtt/Transforms/CommandLine.h"
#include "llvm/Support/Threading.h"

using namespace mlir;

static llvm::cl::OptionCategory Category("SQTT marker options");
static sqtt::OptionFlags Flags(Category);

static void registerPassesOnce() {
  static llvm::once_flag Once;
  llvm::call_once(Once, [] {
    sqtt::registerMlirPasses([] {
      sqtt::Options Overrides = Flags.read();
      return sqtt::MarkerSettings{Overrides, sqtt::readEnvironment(Overrides)};
    });
  });
}

// One flag is enough: the dialect brings its passes.
extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "SQTT", SQTT_VERSION,
          [](DialectRegistry *Registry) {
            sqtt::registerDialect(*Registry);
            registerPassesOnce();
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "SQTT", SQTT_VERSION, registerPassesOnce};
}
