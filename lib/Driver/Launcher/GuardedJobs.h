//===- GuardedJobs.h - Avoid LLVM's faults without the plugin ---*- C++ -*-===//
//
// LLVM 22's back end can miscompile a kernel because of the header's markers
// (lib/Transforms/Lower/GuardBackEnd.cpp). Where clang cannot have the plugin,
// the launcher stops each job that makes machine code after its optimiser, has
// sqtt-opt run `sqtt-guard-back-end` on the IR, and then lets the job go on.
//
// Two kinds of job make machine code. `clang -cc1` cannot be replaced, so the
// launcher asks clang for its jobs and runs them itself. lld can, so the
// launcher has clang find a link to sqtt-cc under the linker's name.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DRIVER_LAUNCHER_GUARDEDJOBS_H
#define SQTT_LIB_DRIVER_LAUNCHER_GUARDEDJOBS_H

#include "Driver/Launcher/PluginCache.h"
#include "Driver/Launcher/Program.h"

namespace sqtt {

/// Whether the header's markers can make \p Compiler generate wrong code.
bool needsGuardedJobs(const Clang &Compiler);

/// Sets the environment so that the commands which this process starts run
/// sqtt-cc in place of lld. If a job cannot be guarded, its error includes
/// \p NoPluginReason. Returns the flag that must precede any `-B` among
/// \p Arguments, since that would win over the environment.
llvm::Expected<std::string>
prepareGuardedJobs(const Installation &Installed, const Clang &Compiler,
                   llvm::ArrayRef<std::string> Arguments,
                   llvm::StringRef NoPluginReason);

/// Runs the jobs of \p CompileCommand, and returns its exit status. If no
/// `clang -cc1` among them makes machine code for a GPU, it runs nothing and
/// returns nothing. With \p GuardsIR, a job that writes IR counts too. Call
/// prepareGuardedJobs first.
llvm::Expected<std::optional<int>>
runGuardedCompile(const Installation &Installed, CommandLine CompileCommand,
                  bool GuardsIR);

/// Whether sqtt-cc, started under the name \p Argv0, stands in for lld.
bool isLinkerStandIn(llvm::StringRef Argv0);

/// Runs \p LinkCommand with the real lld, and returns its exit status.
llvm::Expected<int> runGuardedLink(const Installation &Installed,
                                   CommandLine LinkCommand);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_GUARDEDJOBS_H
