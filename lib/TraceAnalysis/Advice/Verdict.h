//===- Verdict.h - What bounds a kernel, and how nearly ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_ADVICE_VERDICT_H
#define SQTT_LIB_TRACEANALYSIS_ADVICE_VERDICT_H

#include "TraceAnalysis/Replay/Forecast.h"

namespace sqtt {

struct Verdict {
  /// The name of a Limit, or of a kind of time that Verdict.cpp lists.
  llvm::StringRef Bound;
  /// The share of that limit's peak, or else of the critical path. For a slice,
  /// and without code, it is of the SIMDs' cycles.
  double Share = 0;
  /// The limit that is nearest, or null, and the most that it leaves to gain.
  const Limit *Nearest = nullptr;
  double Headroom = 1;
  bool IsAtLimit = false;
  /// Whether the traced waves lived about as long as the others.
  bool IsTypical = true;
  std::string Text;
  /// Whole sentences on why the figures may mislead.
  std::vector<std::string> Caveats;
};

/// There is none if no instruction was traced. It needs requireAdvice().
std::optional<Verdict> judge(const ViewContext &Context);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_ADVICE_VERDICT_H
