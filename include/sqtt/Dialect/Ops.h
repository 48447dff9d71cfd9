//===- Ops.h - The sqtt dialect ---------------------------------*- C++ -*-===//

#ifndef SQTT_DIALECT_OPS_H
#define SQTT_DIALECT_OPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace sqtt {

/// What every marker writes to.
struct TraceResource : mlir::SideEffects::Resource::Base<TraceResource> {
  llvm::StringRef getName() final { return "ThreadTrace"; }
};

/// A property that equals only itself, so that its operation does too.
struct MarkerIdentity {
  bool operator==(const MarkerIdentity &Other) const { return this == &Other; }
};

/// Whether \p Op may run on an AMD GPU: it is in a `gpu.module` that is not
/// only for other targets, in a `gpu.launch`, in a kernel, or in a module with
/// an `amdgcn` triple.
bool isGpuCode(mlir::Operation *Op);

} // namespace sqtt

MLIR_DECLARE_EXPLICIT_TYPE_ID(sqtt::TraceResource)

#include "sqtt/Dialect/Dialect.h.inc"

#define GET_OP_CLASSES
#include "sqtt/Dialect/Ops.h.inc"

#endif // SQTT_DIALECT_OPS_H
