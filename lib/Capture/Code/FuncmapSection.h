//===- FuncmapSection.h - The funcmap of a code object ----------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODE_FUNCMAPSECTION_H
#define SQTT_LIB_CAPTURE_CODE_FUNCMAPSECTION_H

#include "sqtt/Format/Funcmap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace sqtt {

/// Reads the funcmap of an AMDGPU object or code object, if it has one. The
/// error does not name the object.
llvm::Expected<std::optional<ParsedFuncmap>>
readFuncmapSection(llvm::MemoryBufferRef Buffer);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODE_FUNCMAPSECTION_H
