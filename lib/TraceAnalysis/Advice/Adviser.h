//===- Adviser.h - What the rules of advice work with -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_ADVICE_ADVISER_H
#define SQTT_LIB_TRACEANALYSIS_ADVICE_ADVISER_H

#include "TraceAnalysis/Advice/Advice.h"
#include <deque>

namespace sqtt {

/// The cycles that some instructions lose to one problem.
struct LostCycles {
  /// The SIMDs' cycles that are exposed at the instructions, and the most that
  /// curing the problem could save.
  uint64_t Exposed = 0, MaxSaving = 0;
  /// All cycles that waves spent at the instructions.
  uint64_t WaveCycles = 0;
  /// The instruction with the highest sum of the first two, and that sum.
  const InstructionProfile *Worst = nullptr;
  uint64_t WorstCycles = 0;

  void add(const InstructionProfile &Row, uint64_t RowExposed,
           uint64_t RowMaxSaving);
};

/// Gives a rule the profile, and collects the advice that the rule gives.
class Adviser {
public:
  Adviser(const DispatchProfile &Profile, llvm::ArrayRef<LoopSummary> Loops);

  /// Applies every rule, and returns the advice with the largest gain first.
  std::vector<Advice> applyRules();

  /// Adds advice of the current rule. The rule must then fill in the evidence
  /// and the suggestion, as it must after the next two functions.
  Advice &add(std::string Problem, double MaxGain);
  /// Adds advice that says "\p Problem takes N% of the cycles", and computes
  /// its gain. Returns null, and adds nothing, if the share is below
  /// MinShareForAdvice.
  Advice *addIfLarge(const LostCycles &Lost, const llvm::Twine &Problem);

  /// Calls addIfLarge() for the waiting that has \p Cause, once for each loop
  /// and once for the code outside loops. Returns the advice that was added.
  std::vector<Advice *> addForEachLoop(llvm::StringRef Cause,
                                       llvm::StringRef Problem);

  /// Returns the occupancy, or null if the profile is not of the whole launch.
  const OccupancyProfile *launch() const;
  /// Returns the share of the cycles in which a SIMD had waves but ran nothing.
  double gapShare() const;
  std::string describe(const StaticInstruction &Inst) const {
    return describeInstruction(*Profile.Model, Inst);
  }
  /// Returns text such as " in the loop at gemm.py:90".
  std::string inLoop(const Loop &TheLoop) const;

  const DispatchProfile &Profile;
  const llvm::ArrayRef<LoopSummary> Loops;

private:
  const AdviceRule *CurrentRule = nullptr;
  /// The waiting, by its cause and then by the header of its innermost loop.
  std::map<llvm::StringRef, std::map<Pc, LostCycles>> Waiting;
  std::deque<Advice> AllAdvice;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_ADVICE_ADVISER_H
