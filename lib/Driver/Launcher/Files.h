//===- Files.h - The launcher's paths, stamps and digests -------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_LAUNCHER_FILES_H
#define SQTT_LIB_DRIVER_LAUNCHER_FILES_H

#include "llvm/Support/Error.h"
#include <string>

namespace sqtt {

/// The folder for what the launcher keeps. It may not exist yet.
llvm::Expected<std::string> cacheFolder();

llvm::Expected<std::string> readFile(const llvm::Twine &Path);

/// Writes \p Path whole or not at all, and makes its folder.
llvm::Error writeFile(const llvm::Twine &Path, llvm::StringRef Bytes);

/// \p Path with its links resolved, or as it is if it does not exist.
std::string realPath(const llvm::Twine &Path);

/// Text that changes when the file at \p Path is replaced. It is the same on
/// all machines that installed one package, since those may share a cache.
std::string stampOf(const llvm::Twine &Path);

/// A hash of \p Bytes in 32 hexadecimal digits.
std::string digestOf(llvm::StringRef Bytes);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_LAUNCHER_FILES_H
