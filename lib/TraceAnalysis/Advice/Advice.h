//===- Advice.h - The changes most worth trying -----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICE_H
#define SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICE_H

#include "TraceAnalysis/Stalls/Loops.h"

namespace sqtt {

class Adviser;

/// One kind of advice. AdviceRules.cpp has the table of them.
struct AdviceRule {
  /// A name that scripts may rely on.
  llvm::StringLiteral Kind;
  /// One sentence that says when the rule applies.
  llvm::StringLiteral Meaning;
  /// The tab of the HTML report that shows the evidence.
  llvm::StringLiteral Page;
  void (*Apply)(Adviser &);
};

llvm::ArrayRef<AdviceRule> adviceRules();

/// One change that may make the kernel faster, with the evidence for it.
struct Advice {
  /// These are copied from the rule that gave it.
  std::string Kind, Page;
  std::string Problem, Evidence, Suggestion;
  /// The instruction that shows the problem best, or null if the advice is
  /// about the whole launch.
  const StaticInstruction *Inst = nullptr;
  /// The most that the change could save, as a share of the SIMDs' cycles. The
  /// gains of several changes do not add up.
  double MaxGain = 0;
  /// The share of the SIMDs' cycles that the problem takes. Advice about the
  /// whole launch has none.
  std::optional<double> Share = std::nullopt;
};

/// A cause gets advice only if it takes this share of the SIMDs' cycles.
constexpr double MinShareForAdvice = 0.05;

/// Returns the advice with the largest gain first. \p Profile must track
/// exposure, loops, waits, barriers and occupancy.
std::vector<Advice> advise(const DispatchProfile &Profile,
                           llvm::ArrayRef<LoopSummary> Loops);

/// Returns text such as "`ds_read_b128` (gemm.py:97)". An instruction without a
/// source line is located by its pc.
std::string describeInstruction(CodeModel &Model,
                                const StaticInstruction &Inst);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICE_H
