// The least that passes for the plugin when sqtt-cc tries it.
#include <cstdio>

static llvm::cl::opt<bool> Barriers("sqtt-marker-instrument-barriers");

struct PluginInfo {
  unsigned ApiVersion;
  const char *Name, *Version;
  void (*Register)(void *);
  void *BeforeCodeGeneration;
};

extern "C" PluginInfo llvmGetPassPluginInfo() {
  return {LLVM_VERSION_MAJOR >= 22 ? 2U : 1U, "small", "0",
          [](void *) { Barriers && std::puts("s_ttracedata"); }, nullptr};
}
