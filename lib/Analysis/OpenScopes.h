//===- OpenScopes.h - The scopes round each block of a function -*- C++ -*-===//
//
// A static scope belongs to instructions, and not to a stretch of time. So an
// instruction must be in the same scopes by whichever path a thread reaches it.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_ANALYSIS_OPENSCOPES_H
#define SQTT_LIB_ANALYSIS_OPENSCOPES_H

#include "sqtt/Analysis/MarkerSites.h"
#include "sqtt/Analysis/ScopeBalance.h"
#include "llvm/IR/BasicBlock.h"

namespace sqtt {

/// The markers that opened the scopes round some code, the outermost first.
using ScopeStack = llvm::SmallVector<const MarkerSite *, 4>;

struct OpenScopes {
  /// For each reachable block, the scopes that are open as it starts.
  llvm::DenseMap<const llvm::BasicBlock *, ScopeStack> AtStart;
  /// If not null, the scopes depend on more than the place in the function, and
  /// AtStart means nothing. This is the instruction that is most to blame.
  const llvm::Instruction *Obstacle = nullptr;
  /// A clause that says what is wrong at Obstacle.
  llvm::StringRef Reason;
};

/// Follows the named markers among \p Sites through \p F. Numeric markers are
/// taken to balance among themselves.
OpenScopes findOpenScopes(llvm::Function &F, llvm::ArrayRef<MarkerSite> Sites,
                          const ScopeBalances &Callees);

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_OPENSCOPES_H
