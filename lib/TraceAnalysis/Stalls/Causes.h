//===- Causes.h - Where the cycles of the SIMDs went ------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_CAUSES_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_CAUSES_H

#include "TraceAnalysis/Stalls/DispatchProfile.h"

namespace sqtt {

/// Returns the accesses that \p Wait may have waited for, the one with most
/// stall first. The others are left out if they have less than a tenth of the
/// wait's cycles.
std::vector<const WaitSource *> mainSources(const WaitTally &Wait);

/// Returns the cause of the cycles that \p Row waited, such as "lds_wait". \p
/// Profile must track waits.
llvm::StringRef waitingCause(const DispatchProfile &Profile,
                             const InstructionProfile &Row);

/// Returns the cause of the cycles in which \p Row ran.
llvm::StringRef busyCause(const DispatchProfile &Profile,
                          const InstructionProfile &Row);

struct Cause {
  /// A name such as "lds_wait", which scripts may rely on.
  std::string Name;
  uint64_t Cycles = 0;
  /// The instruction that has most of these cycles. It may be null.
  const StaticInstruction *WorstInst = nullptr;
};

/// Returns a few words that describe a cause to the user.
llvm::StringRef describeCause(llvm::StringRef Name);
const std::map<llvm::StringRef, llvm::StringRef> &causeDescriptions();

/// Adds up cycles by cause.
class CauseTally {
public:
  void add(llvm::StringRef Name, uint64_t Cycles,
           const StaticInstruction *Inst = nullptr);
  /// Returns the causes with the most cycles first.
  std::vector<Cause> causes() const;

private:
  /// Each cause is paired with the cycles of its worst instruction.
  std::map<std::string, std::pair<Cause, uint64_t>> ByName;
};

/// Divides DispatchProfile::simdCycles() among causes, the largest first.
std::vector<Cause> findCauses(const DispatchProfile &Profile);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_CAUSES_H
