//===- LLVMDiagnostics.h - LLVM's diagnostics as MLIR's ---------*- C++ -*-===//

#ifndef SQTT_LIB_CONVERSION_LLVMDIAGNOSTICS_H
#define SQTT_LIB_CONVERSION_LLVMDIAGNOSTICS_H

#include "mlir/IR/Location.h"
#include "llvm/IR/DiagnosticHandler.h"

namespace sqtt {

/// Reports what LLVM says of the translation of \p Module at the place in the
/// source that it is about.
class DiagnosticBridge final : public llvm::DiagnosticHandler {
public:
  explicit DiagnosticBridge(mlir::Operation *Module) : Module(Module) {}
  bool handleDiagnostics(const llvm::DiagnosticInfo &Info) override;

private:
  mlir::Operation *Module;
};

} // namespace sqtt

#endif // SQTT_LIB_CONVERSION_LLVMDIAGNOSTICS_H
