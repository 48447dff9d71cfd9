//===- OutputFile.h - Write a file, whole or not at all ---------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_FILES_OUTPUTFILE_H
#define SQTT_LIB_SUPPORT_FILES_OUTPUTFILE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace sqtt {

/// Calls \p Write to fill the file at \p Path, or standard output for `-`. A
/// regular file is replaced in one step and keeps its permissions, and a
/// failure leaves it as it was. See OverwriteGuard for which files may be
/// replaced.
llvm::Error
writeOutput(llvm::StringRef Path,
            llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);

llvm::Error writeOutput(llvm::StringRef Path, llvm::StringRef Bytes);

/// Gives \p Target the mode and the group of \p Source, if that exists.
std::error_code copyPermissions(const llvm::Twine &Source,
                                const llvm::Twine &Target);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_FILES_OUTPUTFILE_H
