//===- Advice.h - The changes most worth trying -----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICE_H
#define SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICE_H

#include "TraceAnalysis/Stalls/Loops.h"

namespace sqtt {

struct Advice {
  /// A fixed name.
  std::string Kind;
  std::string Problem, Evidence, Suggestion;
  /// The instruction that shows it best; null if it is about the whole launch.
  const StaticInstruction *At = nullptr;
  /// The most that it could save, as a share of the cycles. Savings do not add
  /// up.
  double MostGain = 0;
  /// The share of the cycles that it takes, if it is at instructions.
  std::optional<double> Share = std::nullopt;
};

/// A cause must have this share of the SIMDs' cycles to be worth a finding.
constexpr double LeastShareForAdvice = 0.05;

/// The largest gain first. \p Data needs all its parts.
std::vector<Advice> advise(const DispatchProfile &Data,
                           llvm::ArrayRef<LoopSummary> Loops);

/// Such as "`ds_read_b128` (gemm.py:97)", or with its pc if it has no line.
std::string mention(CodeModel &Model, const StaticInstruction &Code);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICE_H
