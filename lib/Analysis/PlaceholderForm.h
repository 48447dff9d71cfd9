//===- PlaceholderForm.h - What protects a marker ---------------*- C++ -*-===//

#ifndef SQTT_LIB_ANALYSIS_PLACEHOLDERFORM_H
#define SQTT_LIB_ANALYSIS_PLACEHOLDERFORM_H

#include "sqtt/Analysis/Placeholder.h"

namespace sqtt {

/// Whether \p Call has the very form and attributes that createPlaceholder
/// gives it.
bool isCanonicalPlaceholder(const llvm::CallBase &Call);

/// Gives \p Call the attributes that keep a marker in its place in every wave
/// while hiding no memory from the optimiser.
void setMarkerAttributes(llvm::CallBase &Call);

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_PLACEHOLDERFORM_H
