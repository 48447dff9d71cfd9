//===- FuncmapSection.h - The funcmap of a code object ----------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_FUNCMAPSECTION_H
#define SQTT_LIB_CAPTURE_FUNCMAPSECTION_H

#include "sqtt/Format/Funcmap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace sqtt {

/// Reads the funcmap of the AMDGPU object or code object at \p Path. It is an
/// error if there is none.
llvm::Expected<ParsedFuncmap> readFuncmapSection(llvm::StringRef Path);
/// The same for an object in memory. The error does not name it.
llvm::Expected<ParsedFuncmap> readFuncmapSection(llvm::MemoryBufferRef Buffer);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_FUNCMAPSECTION_H
