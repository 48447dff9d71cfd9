//===- CallOrder.h - Functions, callees first -------------------*- C++ -*-===//

#ifndef SQTT_LIB_ANALYSIS_CALLORDER_H
#define SQTT_LIB_ANALYSIS_CALLORDER_H

#include <vector>

namespace llvm {
class Function;
class Instruction;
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

/// The function that \p Inst calls, also through an alias. It is null for an
/// indirect call, and for an instruction that is not a call.
llvm::Function *directCallee(const llvm::Instruction &Inst);

/// Whether \p Inst is a call that is neither assembly nor an intrinsic.
bool isRealCall(const llvm::Instruction &Inst);

/// Whether \p F is launched by the runtime, and not called by other code.
bool isKernel(const llvm::Function &F);

/// Whether \p F is a kernel, a shader or a chain function, none of which
/// returns to a caller.
bool isEntryPoint(const llvm::Function &F);

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_CALLORDER_H
