//===- CaptureAdvice.h - What to trace next time ----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_ADVICE_CAPTUREADVICE_H
#define SQTT_LIB_TRACEANALYSIS_ADVICE_CAPTUREADVICE_H

#include "TraceAnalysis/Core/DispatchInfo.h"

namespace sqtt {

/// Changes to rocprofv3's flags.
struct CaptureAdvice {
  std::optional<unsigned> TargetCu;
  /// A mask on gfx9, and the number of a SIMD later.
  std::optional<unsigned> SimdSelect;
  bool TraceAllEngines = false;

  /// Such as "--att-target-cu=2 --att-simd-select=0"; empty if none changes.
  std::string flags() const;
};

/// Where to trace, so that more of \p Dispatches have waves traced in detail.
/// It names only what rocprofv3 can trace, and prefers places that sent
/// markers, since a compiled filter may silence the others.
CaptureAdvice adviseWhereToTrace(llvm::ArrayRef<DispatchInfo> Dispatches);

/// Whether the kernel reads its wave's place in the GPU, as a filter of markers
/// does, and has markers.
bool mayFilterMarkers(Capture &TheCapture, const KernelInfo &Kernel);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_ADVICE_CAPTUREADVICE_H
