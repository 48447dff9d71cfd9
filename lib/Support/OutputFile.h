//===- OutputFile.h - Write a file, whole or not at all ---------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_OUTPUTFILE_H
#define SQTT_LIB_SUPPORT_OUTPUTFILE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace sqtt {

/// Has \p Write fill the file at \p Path, or standard output for `-`. A regular
/// file is replaced in one step, so a failure leaves what was there, and it
/// keeps its permissions. See OverwriteGuard for which files may be replaced.
llvm::Error
writeOutput(llvm::StringRef Path,
            llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);

llvm::Error writeOutput(llvm::StringRef Path, llvm::StringRef Bytes);

/// Gives \p To the mode and the group of \p From, if that exists.
std::error_code copyPermissions(const llvm::Twine &From, const llvm::Twine &To);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_OUTPUTFILE_H
