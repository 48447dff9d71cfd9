//===- ScopeFrames.h - Scopes in source locations ---------------*- C++ -*-===//
//
// A static scope takes two steps. First it becomes a lexical block, whose file
// has the scope's label for a name. Then the block becomes an inlined frame,
// which line tables keep. A sample profile is read between the two, because it
// would take a frame for a call.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_STATICSCOPES_SCOPEFRAMES_H
#define SQTT_LIB_TRANSFORMS_STATICSCOPES_SCOPEFRAMES_H

#include "Transforms/PassContext.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace sqtt {

struct StaticScope {
  /// A prefix from Format/StaticScope.h, and the name.
  std::string Label;
  /// Where the scope opens.
  llvm::DILocation *Opening = nullptr;
};

/// Puts instructions into the lexical blocks of scopes. Their functions must
/// have line tables.
class ScopeBlockBuilder {
public:
  /// The scopes to put round one location of a chain of inlined calls, the
  /// outermost first. They must open in the function that the location is in.
  using ScopesAtLevel =
      llvm::function_ref<llvm::SmallVector<StaticScope, 2>(llvm::DILocation &)>;

  void enclose(llvm::Instruction &Inst, ScopesAtLevel ScopesAt);
  /// Puts each of \p Scopes, the outermost first, in the innermost inlined call
  /// that holds both its opening and \p Inst.
  void enclose(llvm::Instruction &Inst, llvm::ArrayRef<StaticScope> Scopes);

private:
  llvm::DILocation *enclose(llvm::DILocation &Loc, ScopesAtLevel ScopesAt);

  /// A distinct location stands for one inlined call, so all that was in the
  /// call must share its replacement. The key is the old location, and the new
  /// scope and caller.
  llvm::DenseMap<std::tuple<llvm::MDNode *, llvm::MDNode *, llvm::MDNode *>,
                 llvm::DILocation *>
      Calls;
};

/// Puts all of \p F, which must have line tables, in the frame of a function
/// scope.
void frameFunction(llvm::Function &F);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_STATICSCOPES_SCOPEFRAMES_H
