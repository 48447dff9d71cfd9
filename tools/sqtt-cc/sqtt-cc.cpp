//===- sqtt-cc.cpp - The compiler launcher --------------------------------===//

#include "Driver/Launcher/GuardedJobs.h"
#include "Driver/Launcher/Launcher.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral Usage = R"(usage: sqtt-cc COMPILER ARGUMENTS...
       sqtt-cc --print-plugin COMPILER
       sqtt-cc --print-include

Runs a compiler (hipcc, amdclang++ or clang++) so that its device code gets
thread-trace markers. The first run builds a plugin for that compiler. A command
without device code runs unchanged.

Examples:
  sqtt-cc hipcc -c kernel.hip
  SQTT_INSTRUMENT_BARRIERS=1 sqtt-cc ccache hipcc -O3 app.hip -o app
  cmake -B build -DCMAKE_HIP_COMPILER_LAUNCHER=sqtt-cc

Options:
  --print-plugin COMPILER  print the path of the plugin, and build it if need be
  --print-include          print the folder that holds sqtt/markers.h
  --version                print the version

Variables such as SQTT_INSTRUMENT_FUNCTIONS choose the markers; `sqtt-opt --help`
lists them. Plugins are kept in SQTT_CACHE_DIR, by default ~/.cache/sqtt.
)";

static Installation findInstallation(const char *Argv0) {
  std::string Program = sys::fs::getMainExecutable(Argv0, nullptr);
  std::string Folder = sys::path::parent_path(Program).str();
  std::string Prefix = sys::path::parent_path(Folder).str();
  return {Program, Folder + "/sqtt-opt", Prefix + "/share/sqtt",
          Prefix + "/lib/SQTTPlugin.so", SQTT_LLVM_PROGRAMS};
}

int main(int Argc, char **Argv) {
  ExitOnError Check("sqtt-cc: error: ");
  Installation Installed = findInstallation(Argv[0]);
  if (isLinkerStandIn(Argv[0]))
    return Check(runGuardedLink(Installed, {Argv, Argv + Argc}));
  CommandLine Arguments(Argv + 1, Argv + Argc);
  StringRef First = Argc > 1 ? Argv[1] : "";
  if (First == "--help" || First == "-h") {
    outs() << Usage;
  } else if (First == "--version") {
    outs() << "sqtt-cc " SQTT_VERSION "\n";
  } else if (First == "--print-include") {
    outs() << Installed.Sources << "/include\n";
  } else if (First == "--print-plugin" && Argc > 2) {
    outs() << Check(pluginFor(Installed, ArrayRef(Arguments).drop_front()))
           << '\n';
  } else if (First.empty() || First.starts_with("-")) {
    errs() << "sqtt-cc: error: expected a compiler\n" << Usage;
    return 1;
  } else {
    return Check(runCompiler(Installed, Arguments));
  }
  return 0;
}
