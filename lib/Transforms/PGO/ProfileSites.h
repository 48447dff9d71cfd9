//===- ProfileSites.h - What the profile passes agree on --------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_PGO_PROFILESITES_H
#define SQTT_LIB_TRANSFORMS_PGO_PROFILESITES_H

#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/IntrinsicInst.h"

namespace sqtt {

/// The conditional branches of \p F, in the order in which they get their
/// cells.
std::vector<llvm::BranchInst *> conditionalBranches(llvm::Function &F);

/// Runs LLVM's instrumentation on the functions that are worth counting, and
/// have no counters yet.
void plantIncrements(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);

/// The name of the function that \p Site counts for; empty if it is malformed.
llvm::StringRef profileNameOf(const llvm::InstrProfInstBase &Site);

/// Tells whether all lanes certainly agree on a condition. Without a target
/// machine LLVM calls every value uniform, but this says so only of constants.
class ProvedUniform {
public:
  ProvedUniform(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
  /// \p Choice is a conditional branch, a switch or a select.
  bool operator()(const llvm::Instruction &Choice) const;

private:
  llvm::UniformityInfo *Info = nullptr;
};

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_PGO_PROFILESITES_H
