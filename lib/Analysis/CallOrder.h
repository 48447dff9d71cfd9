//===- CallOrder.h - Functions, callees first -------------------*- C++ -*-===//

#ifndef SQTT_LIB_ANALYSIS_CALLORDER_H
#define SQTT_LIB_ANALYSIS_CALLORDER_H

#include <vector>

namespace llvm {
class CallBase;
class Function;
class Module;
} // namespace llvm

namespace sqtt {

struct OrderedFunction {
  llvm::Function *F;
  /// Whether it can reach itself through direct calls.
  bool IsRecursive;
};

/// Every function that \p M defines, each after those that it calls, as far as
/// recursion allows.
std::vector<OrderedFunction> calleesFirst(llvm::Module &M);

/// The function that \p Call calls, also through an alias, or null.
llvm::Function *directCallee(const llvm::CallBase &Call);

/// Whether the runtime starts \p F, rather than other code.
bool isKernel(const llvm::Function &F);

/// Whether \p F is a kernel, a shader, or else does not return to a caller.
bool isEntryPoint(const llvm::Function &F);

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_CALLORDER_H
