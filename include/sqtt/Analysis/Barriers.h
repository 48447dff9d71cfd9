//===- Barriers.h - Work-group barriers and their points --------*- C++ -*-===//

#ifndef SQTT_ANALYSIS_BARRIERS_H
#define SQTT_ANALYSIS_BARRIERS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace llvm {
class Instruction;
} // namespace llvm

namespace sqtt {

/// One barrier, or one half of a split barrier.
struct BarrierSite {
  /// The barrier, signal or wait. For a signal directly followed by its wait,
  /// which is one site, the wait.
  llvm::Instruction *Inst = nullptr;
  /// `barrier`, `barrier_signal` or `barrier_wait`.
  llvm::StringRef Name;
  /// Whether the point belongs after Inst and not before it.
  bool PointFollows = false;
};

class BarrierAnalysis : public llvm::AnalysisInfoMixin<BarrierAnalysis> {
  friend llvm::AnalysisInfoMixin<BarrierAnalysis>;
  static llvm::AnalysisKey Key;

public:
  using Result = std::vector<BarrierSite>;
  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &);
};

} // namespace sqtt

#endif // SQTT_ANALYSIS_BARRIERS_H
