//===- Causes.h - Where the cycles of the SIMDs went ------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_CAUSES_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_CAUSES_H

#include "TraceAnalysis/Stalls/DispatchProfile.h"

namespace sqtt {

/// Its candidates, the one with most stall first. Those with less than a tenth
/// of the wait's cycles are left out.
std::vector<const WaitSource *> mainSources(const WaitTally &Wait);

/// What the cycles that \p Row waited are put down to, such as "lds_wait". The
/// profile needs its waits.
llvm::StringRef waitingCause(const DispatchProfile &Data,
                             const InstructionProfile &Row);

/// The same for the cycles that it ran.
llvm::StringRef busyCause(const DispatchProfile &Data,
                          const InstructionProfile &Row);

struct Cause {
  /// A fixed name.
  std::string Name;
  uint64_t Cycles = 0;
  /// The instruction with most of them; may be null.
  const StaticInstruction *Most = nullptr;
};

/// For people.
llvm::StringRef describeCause(llvm::StringRef Name);
const std::map<llvm::StringRef, llvm::StringRef> &causeDescriptions();

/// Adds up cycles by cause.
class CauseTally {
public:
  void add(llvm::StringRef Name, uint64_t Cycles,
           const StaticInstruction *At = nullptr);
  /// The largest first.
  std::vector<Cause> causes() const;

private:
  /// With the cycles of `Most`.
  std::map<std::string, std::pair<Cause, uint64_t>> ByName;
};

/// They add up to Profile::simdCycles().
std::vector<Cause> findCauses(const DispatchProfile &Data);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_CAUSES_H
