//===- PluginCache.h - One plugin for each build of clang -------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_LAUNCHER_PLUGINCACHE_H
#define SQTT_LIB_DRIVER_LAUNCHER_PLUGINCACHE_H

#include "Driver/Launcher/Clang.h"

namespace sqtt {

/// What is installed beside the launcher.
struct Installation {
  /// The paths of sqtt-cc and sqtt-opt.
  std::string Launcher, Optimizer;
  /// The folder of the headers and the passes' sources.
  std::string Sources;
  /// The plugin that was built with the launcher. The wheel has none.
  std::string Plugin;
  /// The folder of the programs of the LLVM that it was built against.
  std::string LLVMPrograms;
};

struct PluginRequest {
  /// Flags by which clang finds a C++ library.
  llvm::ArrayRef<std::string> ToolchainFlags;
  /// Whether to build although an earlier build for this clang failed.
  bool Retries = false;
};

struct PluginOrReason {
  /// Empty if this clang cannot have a plugin.
  std::string Path;
  /// Why not, and what the user can do.
  std::string Reason;
};

/// Returns the plugin for \p Compiler from the cache, and builds it if it is
/// not there. Of the processes that ask at once, one builds and the rest wait.
llvm::Expected<PluginOrReason> getPlugin(const Installation &Installed,
                                         const Clang &Compiler,
                                         const PluginRequest &Request);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_PLUGINCACHE_H
