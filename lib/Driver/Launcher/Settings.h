//===- Settings.h - The SQTT_* variables as flags ---------------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_LAUNCHER_SETTINGS_H
#define SQTT_LIB_DRIVER_LAUNCHER_SETTINGS_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace sqtt {

/// The settings in the environment as arguments for clang. A compiler cache
/// hashes arguments, and does not see variables.
llvm::Expected<std::vector<std::string>> settingsAsArguments();

/// The settings in the environment that the header alone cannot honour, each as
/// `VARIABLE=value`.
std::vector<std::string> settingsThatNeedPasses();

/// Warns of each variable whose name is close to that of a setting.
void warnOfMisspeltSettings();

/// Whether \p Variable is a setting of the passes.
bool isSetting(llvm::StringRef Variable);

/// The arguments by which clang gives \p Flag to the plugin. A plain `-mllvm`
/// would reach the linker too, which does not know the flag.
std::vector<std::string> pluginArguments(const llvm::Twine &Flag);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_SETTINGS_H
