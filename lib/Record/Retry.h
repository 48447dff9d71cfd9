//===- Retry.h - What a second run should change ----------------*- C++ -*-===//

#ifndef SQTT_LIB_RECORD_RETRY_H
#define SQTT_LIB_RECORD_RETRY_H

#include "Record/TraceSettings.h"
#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

struct Retry {
  TraceSettings Settings;
  /// What went wrong, as a clause.
  std::string Reason;
  /// The flags that differ from the first run's.
  std::string Changes;
};

/// Follows the advice of `sqtt info` on the \p Dispatches that a run with
/// \p Settings gave. Returns nothing if they have no fault that a flag can fix.
std::optional<Retry> planRetry(const TraceSettings &Settings,
                               llvm::ArrayRef<DispatchInfo> Dispatches);

} // namespace sqtt

#endif // SQTT_LIB_RECORD_RETRY_H
