//===- PluginBuild.h - Compile the passes for one clang ---------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_LAUNCHER_PLUGINBUILD_H
#define SQTT_LIB_DRIVER_LAUNCHER_PLUGINBUILD_H

#include "Driver/Launcher/Clang.h"
#include "Driver/Launcher/Program.h"

namespace sqtt {

/// The passes' sources, as an installation carries them.
struct PassSources {
  /// It holds `include`, `lib` and `tools`, as the project does.
  std::string Folder;
  /// The files to compile.
  std::vector<std::string> Units;
  /// It covers the names and the bytes of the units and their headers.
  std::string Digest;
};

llvm::Expected<PassSources> readPassSources(llvm::StringRef Folder);

/// The folder of the LLVM headers that \p Compiler was built from. The error
/// says why there is none, and which package has them.
llvm::Expected<std::string> findLLVMHeaders(const Clang &Compiler);

struct PluginBuild {
  const Clang &Compiler;
  const PassSources &Sources;
  std::string LLVMHeaders;
  llvm::ArrayRef<std::string> ToolchainFlags;
  /// An empty folder for the objects.
  std::string Scratch;
};

/// Compiles and links \p Plugin, and shows its progress on a terminal. The
/// result is that of the first step that failed, if one did.
llvm::Expected<ProgramResult> buildPlugin(const PluginBuild &Build,
                                          llvm::StringRef Plugin);

/// Checks that \p Compiler loads \p Plugin, and then plants a marker.
llvm::Expected<ProgramResult> tryPlugin(const Clang &Compiler,
                                        llvm::StringRef Plugin,
                                        llvm::StringRef Scratch);

/// The arguments that load \p Plugin in clang.
std::vector<std::string> loadingArguments(llvm::StringRef Plugin);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_PLUGINBUILD_H
