//===- OutputFile.h - Write a file, whole or not at all ---------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_OUTPUTFILE_H
#define SQTT_LIB_SUPPORT_OUTPUTFILE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace sqtt {

/// Has \p Write fill the file at \p Path, or standard output for `-`. A regular
/// file is replaced in one step, so a failure leaves what was there.
llvm::Error
writeOutput(llvm::StringRef Path,
            llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);

llvm::Error writeOutput(llvm::StringRef Path, llvm::StringRef Bytes);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_OUTPUTFILE_H
