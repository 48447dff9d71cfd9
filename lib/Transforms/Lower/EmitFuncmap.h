//===- EmitFuncmap.h - The funcmap as a global ------------------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_LOWER_EMITFUNCMAP_H
#define SQTT_LIB_TRANSFORMS_LOWER_EMITFUNCMAP_H

#include "Format/RowText.h"
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace sqtt {

/// The rows of the funcmaps that \p M has, from earlier runs or linked units.
std::string existingFuncmapText(const llvm::Module &M);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_LOWER_EMITFUNCMAP_H
