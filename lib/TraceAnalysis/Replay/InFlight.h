//===- InFlight.h - The bytes that a CU has asked for -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REPLAY_INFLIGHT_H
#define SQTT_LIB_TRACEANALYSIS_REPLAY_INFLIGHT_H

#include "TraceAnalysis/Replay/Forecast.h"

namespace sqtt {

/// The accesses to device memory that one CU has issued, and that have not
/// finished.
struct BytesInFlight {
  /// The median cycles of the accesses for which a wait stalled.
  int64_t Latency = 0;
  double Mean = 0, Most = 0;
  /// The latency times the CU's share of the peak bandwidth. By Little's law,
  /// the mean must be this to reach that peak.
  std::optional<double> Needed;
};

/// There is no result unless a wait showed the latency.
std::optional<BytesInFlight> measureInFlight(const Forecaster &Replays);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REPLAY_INFLIGHT_H
