//===- HeaderMarkers.h - The device header's markers ------------*- C++ -*-===//
//
// <sqtt/markers.h> writes most markers as finished inline assembly, so that
// they work without the passes. With the passes, they are read back and lowered
// like any other. include/sqtt/detail/marker-code.h is the other side of this
// file.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_ANALYSIS_HEADERMARKERS_H
#define SQTT_LIB_ANALYSIS_HEADERMARKERS_H

#include "sqtt/Analysis/Placeholder.h"

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace sqtt {

bool isHeaderMarker(const llvm::CallBase &Call);

/// What the header's marker \p Call stands for.
llvm::Expected<Placeholder> readHeaderMarker(const llvm::CallBase &Call);

struct HeaderMarkerParts {
  /// The payload or the numeric word, if the marker has one.
  llvm::Value *Operand = nullptr;
  /// The header's code round the marker, which is deleted because the lowering
  /// emits its own. Each use is listed before its definition.
  llvm::SmallVector<llvm::Instruction *, 4> Scaffolding;
};

/// \p Call must be a valid marker of the header, and \p Op its operation.
HeaderMarkerParts takeHeaderMarkerApart(llvm::CallBase &Call,
                                        Placeholder::Operation Op);

/// Whether \p F is a function of the header that only scaffolding calls.
bool isScaffoldingHelper(const llvm::Function &F);

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_HEADERMARKERS_H
