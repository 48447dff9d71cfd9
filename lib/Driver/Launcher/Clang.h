//===- Clang.h - The clang behind a compiler command ------------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_LAUNCHER_CLANG_H
#define SQTT_LIB_DRIVER_LAUNCHER_CLANG_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"
#include <optional>
#include <string>
#include <vector>

namespace sqtt {

struct Clang {
  /// The program itself, past all wrappers and links.
  std::string Path;
  /// The first line of `--version`, such as "AMD clang version 19.0.0git".
  std::string Banner;
  /// Whether the command takes C++ sources for HIP, as hipcc does.
  bool CompilesCxxAsHip = false;
  /// The shared libraries of LLVM and clang that it loads.
  std::vector<std::string> Libraries;

  llvm::VersionTuple version() const;
  /// Text that differs between any two builds of clang.
  std::string identity() const;
  /// The folder above `bin`.
  std::string prefix() const;
};

/// Asks the program at \p Wrapper which clang it runs when given \p RocmFlags,
/// and remembers the answer in the cache. Returns nothing if it runs none. If
/// that answer was not in the cache, \p Output is what the program printed.
llvm::Expected<std::optional<Clang>>
findClang(llvm::StringRef Wrapper, llvm::ArrayRef<std::string> RocmFlags,
          std::string &Output);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_CLANG_H
