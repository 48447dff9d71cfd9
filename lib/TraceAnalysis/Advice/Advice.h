//===- Advice.h - The changes most worth trying -----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICE_H
#define SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICE_H

#include "TraceAnalysis/Loops/Loops.h"
#include "TraceAnalysis/Replay/Forecast.h"

namespace sqtt {

class Adviser;
struct MemoryUse;

/// One kind of advice. Rules.def has the table of them.
struct AdviceRule {
  /// A name that scripts may rely on.
  llvm::StringLiteral Kind;
  /// The tab of the HTML report that shows the evidence.
  llvm::StringLiteral Page;
  /// One sentence that says when the rule applies.
  llvm::StringLiteral Meaning;
  void (*Apply)(Adviser &);
};

llvm::ArrayRef<AdviceRule> adviceRules();

/// The figures behind a piece of advice. AdviceFields.cpp describes each.
struct AdviceFacts {
  std::optional<uint64_t> StallCycles, LeadCycles, SlackCycles, Count,
      AccessBytes, Waves, NextWaves;
  std::optional<double> UnitShare, Excess;
};

/// One change that may make the kernel faster, with the evidence for it.
struct Advice {
  /// What a change needs more of, or less. Two changes conflict if one raises
  /// what the other lowers.
  enum Quantity : uint8_t {
    /// The registers and LDS of a wave.
    Storage = 1,
    /// The accesses that a CU issues in a burst.
    Burst = 2,
    WorkOfWave = 4,
  };

  /// These are copied from the rule that gave it.
  std::string Kind, Page;
  /// A name for the remedy, which scripts may rely on.
  llvm::StringRef Change;
  std::string Problem, Evidence, Suggestion;
  AdviceFacts Facts;
  /// The instruction that shows the problem best, or null, and those that the
  /// change would move.
  const StaticInstruction *Inst = nullptr;
  std::vector<const StaticInstruction *> Related;
  /// The most that the change could save, as a share of the SIMDs' cycles. The
  /// gains of several changes do not add up.
  double MaxGain = 0;
  /// What it is likely to save. It is absent if the trace cannot tell.
  std::optional<GainRange> Gain;
  bool IsReplayed = false;
  /// The flags with which `sqtt what-if` replays the change, if it can.
  std::vector<std::string> WhatIf;
  /// The share of the SIMDs' cycles that the problem takes. Advice about the
  /// whole launch has none.
  std::optional<double> Share;
  /// These are sets of Quantity.
  uint8_t Raises = 0, Lowers = 0;
};

/// A cause is looked at only if it takes this share of the SIMDs' cycles, and a
/// change is advised only if it may gain the second share.
constexpr double MinShareForAdvice = 0.05, MinGainForAdvice = 0.04;
/// A unit that reaches this share of its peak bounds the kernel.
constexpr double MinShareOfBound = 0.7;

/// Returns the share of the SIMDs' cycles in which any instruction ran.
inline double busyShare(const DispatchProfile &Profile) {
  return double(Profile.Total.Exposed.Busy) / double(Profile.simdCycles());
}

void requireAdvice(const ViewContext &Context);
/// Returns null if no addresses were traced.
const MemoryUse *tracedAddresses(const ViewContext &Context);
/// Returns the advice with the largest gain first.
std::vector<Advice> advise(const ViewContext &Context,
                           llvm::ArrayRef<LoopSummary> Loops);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_ADVICE_ADVICE_H
