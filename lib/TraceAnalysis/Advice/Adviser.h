//===- Adviser.h - What the rules of advice work with -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_ADVICE_ADVISER_H
#define SQTT_LIB_TRACEANALYSIS_ADVICE_ADVISER_H

#include "Support/Text.h"
#include "TraceAnalysis/Advice/Advice.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <deque>

namespace sqtt {

/// The cycles that some instructions lose to one problem.
struct LostCycles {
  std::vector<const InstructionProfile *> Rows;
  /// The SIMDs' cycles that are exposed at the instructions, and the most that
  /// curing the problem could save there.
  uint64_t Exposed = 0, MaxSaving = 0;
  /// All cycles that waves spent at the instructions.
  uint64_t WaveCycles = 0;
  /// The instruction with the highest sum of the first two, and that sum.
  const InstructionProfile *Worst = nullptr;
  uint64_t WorstCycles = 0;

  void add(const InstructionProfile &Row, uint64_t RowExposed,
           uint64_t RowMaxSaving);
  /// Adds the cycles that \p Row waited.
  void add(const InstructionProfile &Row) {
    add(Row, Row.Exposed.Waiting, Row.Exposed.Uncovered);
  }
};

/// A change, as a replay can try it.
struct Trial {
  Scenario Changes;
  /// The part of the replayed gain that a first attempt is likely to get. It is
  /// 1 for a change that is either made or not.
  double Reach = 1;
  /// A pipe of whose work the change leaves only the part `Kept`.
  std::optional<Pipe> Relieved = {};
  double Kept = 1;

  /// Gives each of \p Insts the edit \p Change.
  Trial &edit(llvm::ArrayRef<const StaticInstruction *> Insts,
              const Edit &Change);
  Trial &edit(const LostCycles &Lost, const Edit &Change);
};

/// Gives a rule the profile, and collects the advice that the rule gives.
class Adviser {
public:
  Adviser(const ViewContext &Context, llvm::ArrayRef<LoopSummary> Loops);

  /// Applies every rule, and returns the advice with the largest gain first.
  std::vector<Advice> applyRules();

  /// Whether \p Lost is at least MinShareForAdvice of the cycles.
  bool isLarge(const LostCycles &Lost) const;
  /// Returns the waiting that has \p Cause, for each loop and for the code
  /// outside loops, where it is large.
  std::vector<const LostCycles *> waitingFor(llvm::StringRef Cause) const;

  /// Whether the worst of \p Lost is in a loop that waves go round.
  bool repeats(const LostCycles &Lost) const;

  /// Replays \p Tried, and returns advice that has all but its words. Its gain
  /// is capped by the limits.
  Advice weigh(llvm::StringRef Change, const LostCycles &Lost,
               const Trial &Tried) const;
  /// Keeps \p Weighed if it may gain MinGainForAdvice, and otherwise returns
  /// null. Its problem is that \p Subject takes its share of the cycles, or
  /// just \p Subject if it has no share. The rule must then fill in the
  /// evidence and the suggestion.
  Advice *offer(Advice Weighed, const llvm::Twine &Subject);

  /// Returns the occupancy, or null if the profile is not of the whole launch.
  const OccupancyProfile *launch() const;
  const MemoryUse *addresses() const { return tracedAddresses(Context); }
  /// Returns the share of the cycles in which a SIMD had waves but ran nothing.
  double gapShare() const;
  /// Returns text such as "`ds_read_b128` (0x2344, gemm.py:97)".
  std::string describe(const StaticInstruction &Inst) const;
  /// Returns text such as " in the loop at gemm.py:90", which may be empty.
  std::string placeOf(const LostCycles &Lost) const;

  const ViewContext &Context;
  const Forecaster &Replays;
  const DispatchProfile &Profile;
  const llvm::ArrayRef<LoopSummary> Loops;

private:
  const AdviceRule *CurrentRule = nullptr;
  /// The waiting, by its cause and then by the header of its innermost loop.
  std::map<llvm::StringRef, std::map<Pc, LostCycles>> Waiting;
  std::deque<Advice> AllAdvice;
};

/// The waiting for the first fetch of one instruction.
struct ColdFetch {
  /// The replayed waves that waited, and their cycles.
  uint64_t Waves = 0, WaveCycles = 0;
  /// The cycles that it cost all traced SIMDs.
  uint64_t Exposed = 0;
};
using ColdFetches = llvm::MapVector<const InstructionProfile *, ColdFetch>;

/// Returns the instructions in order of address.
ColdFetches findColdFetches(const Adviser &Ctx);

#define RULE(Function, Kind, Page, Meaning) void Function(Adviser &Ctx);
#include "TraceAnalysis/Advice/Rules.def"

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_ADVICE_ADVISER_H
