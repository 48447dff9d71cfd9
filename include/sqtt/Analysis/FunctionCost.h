//===- FunctionCost.h - The size of a function ------------------*- C++ -*-===//
//
// The two measures that decide which functions are worth a scope.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ANALYSIS_FUNCTIONCOST_H
#define SQTT_ANALYSIS_FUNCTIONCOST_H

#include "llvm/IR/PassManager.h"
#include <cstdint>

namespace llvm {
class Instruction;
} // namespace llvm

namespace sqtt {

enum class CostModel : uint8_t {
  /// Each instruction counts 1.
  Instructions,
  /// Matrix operations count 16, LDS operations 4, other loads and stores 10.
  Weighted,
};

/// The size of a function's own body. Markers count nothing, a loop counts
/// once, and a call counts as one instruction.
struct FunctionCost {
  uint64_t Instructions = 0;
  uint64_t Weighted = 0;

  uint64_t under(CostModel Model) const {
    return Model == CostModel::Weighted ? Weighted : Instructions;
  }
};

/// Returns what \p Inst adds to the cost of its function.
FunctionCost costOf(const llvm::Instruction &Inst);

class FunctionCostAnalysis
    : public llvm::AnalysisInfoMixin<FunctionCostAnalysis> {
  friend llvm::AnalysisInfoMixin<FunctionCostAnalysis>;
  static llvm::AnalysisKey Key;

public:
  using Result = FunctionCost;
  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &);
};

} // namespace sqtt

#endif // SQTT_ANALYSIS_FUNCTIONCOST_H
