//===- Launcher.h - Run a compiler so that code gets markers ----*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_LAUNCHER_LAUNCHER_H
#define SQTT_LIB_DRIVER_LAUNCHER_LAUNCHER_H

#include "Driver/Launcher/PluginCache.h"

namespace sqtt {

/// Runs \p Argv, which are a compiler and its arguments, perhaps behind other
/// launchers, so that device code gets markers. The compiler usually replaces
/// this process; otherwise its exit status is returned. Notes go to standard
/// error.
llvm::Expected<int> runCompiler(const Installation &Installed,
                                llvm::ArrayRef<std::string> Argv);

/// Returns the path of the plugin for the compiler that \p Argv begin with.
llvm::Expected<std::string> pluginFor(const Installation &Installed,
                                      llvm::ArrayRef<std::string> Argv);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_LAUNCHER_H
