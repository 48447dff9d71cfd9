//===- JsonFile.h - Read a JSON file that a profiler wrote ------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_FILES_JSONFILE_H
#define SQTT_LIB_CAPTURE_FILES_JSONFILE_H

#include "llvm/Support/JSON.h"

namespace sqtt {

/// The error names the file.
llvm::Expected<llvm::json::Object> readJsonObject(llvm::StringRef Path);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_FILES_JSONFILE_H
