//===- Plugin.cpp - The passes for clang, opt and lld ---------------------===//

#include "Support/LLVMVersions.h"
#include "sqtt/Transforms/CommandLine.h"
#include "sqtt/Transforms/Passes.h"

using namespace llvm;

// The host parses its command line after it has loaded the plugin, and before
// it asks for the passes.
static cl::OptionCategory Category("SQTT marker options");
static sqtt::OptionFlags Flags(Category);

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "SQTT", SQTT_VERSION, [](PassBuilder &PB) {
            sqtt::Registration Config;
            Config.Overrides = Flags.read();
            Config.Defaults = sqtt::readEnvironment(Config.Overrides);
            sqtt::registerPasses(PB, Config);
          }};
}
