//===- Scopes.h - Making scopes, and taking them apart ----------*- C++ -*-===//

#ifndef SQTT_LIB_DIALECT_SCOPES_H
#define SQTT_LIB_DIALECT_SCOPES_H

#include "mlir/IR/PatternMatch.h"
#include "sqtt/Dialect/Ops.h"

namespace sqtt {

/// The attribute on the inline assembly that a marker is lowered to.
constexpr llvm::StringLiteral LoweredMarkerAttribute = "sqtt.nomerge";
/// The LLVM dialect's attribute for the assembly of a whole module.
constexpr llvm::StringLiteral ModuleAssemblyAttribute = "llvm.module_asm";

/// Puts the content of \p Scope in its place, between an enter and an exit if
/// \p KeepsMarkers.
void dissolveScope(mlir::RewriterBase &Rewriter, ScopeOp Scope,
                   bool KeepsMarkers);

/// The same for all scopes in \p Root, in linear time.
void dissolveScopes(mlir::Operation *Root, bool KeepsMarkers);

/// Plants the scopes of one run of a pass.
class ScopePlanter {
public:
  explicit ScopePlanter(mlir::MLIRContext *Context) : Builder(Context) {}

  /// The name that the location of \p Op gives, or else its kind and place.
  std::string nameOf(mlir::Operation *Op);

  /// Each of these does nothing if a scope of that name is there already.
  void wrapOperation(mlir::Operation *Op, llvm::StringRef Name);
  /// Wraps all of \p Body but its terminator.
  void wrapBlock(mlir::Block &Body, llvm::StringRef Name);
  void wrapFunction(mlir::Operation *Function, llvm::StringRef Name);

  /// Whether \p First begins a scope called \p Name.
  static bool opensScope(mlir::Operation *First, llvm::StringRef Name);

private:
  void wrapRange(mlir::Block &Parent, mlir::Block::iterator Begin,
                 mlir::Block::iterator End, mlir::Location Loc,
                 llvm::StringRef Name);
  bool mustStayFlat(mlir::Operation *Op);

  mlir::IRRewriter Builder;
  llvm::DenseMap<mlir::Operation *, bool> IsFlat;
  llvm::DenseMap<std::pair<mlir::Operation *, mlir::OperationName>, unsigned>
      UnnamedCounts;
};

} // namespace sqtt

#endif // SQTT_LIB_DIALECT_SCOPES_H
