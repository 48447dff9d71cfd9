//===- CaptureAdvice.h - What to trace next time ----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_ADVICE_CAPTUREADVICE_H
#define SQTT_LIB_TRACEANALYSIS_ADVICE_CAPTUREADVICE_H

#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

/// The flags of rocprofv3 that should change in the next capture.
struct CaptureAdvice {
  std::optional<unsigned> TargetCu;
  /// This is a mask of SIMDs on gfx9, and the number of one SIMD on later GPUs.
  std::optional<unsigned> SimdSelect;
  bool TraceAllEngines = false;

  /// Returns text such as "--att-target-cu=2 --att-simd-select=0", which is
  /// empty if no flag should change.
  std::string flags() const;
};

/// Chooses where to trace, so that more of \p Dispatches have waves traced in
/// detail. It names only what rocprofv3 can trace, and prefers SIMDs that sent
/// markers, since a filter compiled into the kernel may silence the others.
CaptureAdvice adviseWhereToTrace(llvm::ArrayRef<DispatchInfo> Dispatches);

/// Whether the kernel has markers and reads its wave's hardware id, as code
/// that filters markers does.
bool mayFilterMarkers(Capture &TheCapture, const KernelInfo &Kernel);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_ADVICE_CAPTUREADVICE_H
