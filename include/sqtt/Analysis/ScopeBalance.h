//===- ScopeBalance.h - Whether scopes nest in every wave -------*- C++ -*-===//
//
// A wave runs both arms of a branch on which its lanes disagree, and sends a
// marker once however many lanes reach it. Scopes that nest in each thread can
// therefore be broken in the trace.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ANALYSIS_SCOPEBALANCE_H
#define SQTT_ANALYSIS_SCOPEBALANCE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/PassManager.h"
#include <optional>

namespace llvm {
class Instruction;
} // namespace llvm

namespace sqtt {

struct ScopeProblem {
  enum class Kind : uint8_t {
    /// Paths meet with different numbers of open scopes.
    PathsDisagree,
    /// The arms of a branch open or close scopes, and a wave may run several.
    Divergent,
    /// An entry point ends with a scope open.
    NeverClosed,
    /// An entry point closes a scope when none is open.
    NeverOpened,
  };
  Kind What = Kind::PathsDisagree;
  /// The marker or call that is most to blame.
  const llvm::Instruction *Where = nullptr;

  llvm::StringRef message() const;
};

/// What a call of one function does to its wave's stack of scopes. Calls that
/// cannot be followed are taken to leave it as it was.
struct ScopeBalance {
  /// How many scopes it leaves open. A negative number counts the scopes of its
  /// caller that it closes.
  int Net = 0;
  /// The least depth that it reaches, counted from its start.
  int Lowest = 0;
  /// The first problem found.
  std::optional<ScopeProblem> Problem;

  /// Whether a scope round the function would nest with those inside it.
  bool isSelfContained() const {
    return Net == 0 && Lowest == 0 &&
           (!Problem || Problem->What == ScopeProblem::Kind::Divergent);
  }
};

/// A function that has no entry here opens and closes no scope.
using ScopeBalances = llvm::DenseMap<const llvm::Function *, ScopeBalance>;

/// Analyses one function, given the results for those that it calls.
ScopeBalance analyzeScopeBalance(llvm::Function &F,
                                 const ScopeBalances &Callees,
                                 llvm::FunctionAnalysisManager &FAM);

class ScopeBalanceAnalysis
    : public llvm::AnalysisInfoMixin<ScopeBalanceAnalysis> {
  friend llvm::AnalysisInfoMixin<ScopeBalanceAnalysis>;
  static llvm::AnalysisKey Key;

public:
  using Result = ScopeBalances;
  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);
};

} // namespace sqtt

#endif // SQTT_ANALYSIS_SCOPEBALANCE_H
