//===- MarkerEffects.h - Keep the IR truthful about markers -----*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_MARKEREFFECTS_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_MARKEREFFECTS_H

#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace sqtt {

/// Declares that the functions \p Marked, which were given markers, and all
/// their callers are convergent and have side effects. Otherwise a later pass
/// could merge, move or delete a call, and its markers with it. Returns the
/// functions that it visited.
std::vector<llvm::Function *>
declareMarkerEffects(llvm::ArrayRef<llvm::Function *> Marked);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_INSTRUMENT_MARKEREFFECTS_H
