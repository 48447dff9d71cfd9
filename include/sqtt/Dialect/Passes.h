//===- Passes.h - Passes that plant and remove markers ----------*- C++ -*-===//

#ifndef SQTT_DIALECT_PASSES_H
#define SQTT_DIALECT_PASSES_H

#include "mlir/Pass/Pass.h"

namespace sqtt {

// For each pass, as for `sqtt-scope-loops`: ScopeLoopsPassOptions and
// createScopeLoopsPass.
#define GEN_PASS_DECL
#include "sqtt/Dialect/Passes.h.inc"

/// Makes these passes known to textual pipelines and the command line.
void registerDialectPasses();

} // namespace sqtt

#endif // SQTT_DIALECT_PASSES_H
