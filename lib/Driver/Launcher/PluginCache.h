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

struct PluginOrReason {
  /// Empty if this clang cannot have a plugin.
  std::string Path;
  /// Why there is no plugin, and what the user can do about it.
  std::string Reason;
};

/// Returns the plugin for \p Compiler from the cache, and builds it if it is
/// not there. Of the processes that ask at once, one builds and the rest wait.
/// By \p ToolchainFlags, clang finds a C++ library. A build that failed before
/// is repeated only with \p RetryFailure.
llvm::Expected<PluginOrReason>
getPlugin(const Installation &Installed, const Clang &Compiler,
          llvm::ArrayRef<std::string> ToolchainFlags, bool RetryFailure);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_PLUGINCACHE_H
