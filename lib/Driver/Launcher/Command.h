//===- Command.h - What a compiler's command line asks for ------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_LAUNCHER_COMMAND_H
#define SQTT_LIB_DRIVER_LAUNCHER_COMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace sqtt {

/// The facts about clang's arguments that decide what the launcher adds.
struct Command {
  /// A source is compiled for an AMD GPU, whatever the compiler.
  bool HasDeviceSource = false;
  /// A source is named as C++ or CUDA, which hipcc compiles as HIP.
  bool HasCxxSource = false;
  bool HasInput = false;
  bool StopsBeforeLink = false;
  /// `-###` is given.
  bool OnlyPrintsJobs = false;

  /// The target itself is an AMD GPU, as for OpenCL, so there is no host half.
  bool TargetsGpu = false;
  bool OffloadsOpenMP = false;
  /// `-fopenmp-targets` is given, with which hipcc leaves C++ as it is.
  bool NamesOpenMPTargets = false;
  bool HasRelocatableDeviceCode = false;
  /// `--hip-link` or `--offload-link` is given.
  bool LinksOffloadCode = false;
  std::optional<bool> UsesNewOffloadDriver;
  enum class Lto { None, Full, Thin };
  Lto DeviceLto = Lto::None;

  /// `-DSQTT_ENABLED` is given.
  bool DefinesEnabledMacro = false;
  /// A build of our plugin that the command loads already.
  std::string Plugin;
  /// The flags by which hipcc chooses its clang.
  std::vector<std::string> RocmFlags;
  /// The flags by which clang chooses its C++ library.
  std::vector<std::string> ToolchainFlags;

  /// Whether device code becomes machine code only when its units are linked.
  bool joinsUnitsInLink() const {
    return HasRelocatableDeviceCode || OffloadsOpenMP ||
           (TargetsGpu && DeviceLto != Lto::None);
  }
};

/// Reads the \p Arguments that follow the compiler's name, and the response
/// files among them.
llvm::Expected<Command> readCommand(llvm::ArrayRef<std::string> Arguments);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_COMMAND_H
