//===- LimitFlags.h - What a user knows and a trace does not ----*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_LIMITS_LIMITFLAGS_H
#define SQTT_LIB_TRACEANALYSIS_LIMITS_LIMITFLAGS_H

#include "sqtt/Target/Peaks.h"
#include "sqtt/TraceAnalysis/View.h"

namespace sqtt {

/// The values of --gpu, --bytes and --flops.
struct LimitFlags {
  const Product *Device = nullptr;
  /// What the whole GPU moved to and from device memory, and computed.
  std::optional<double> Bytes, Flops;

  static llvm::ArrayRef<Parameter> parameters();
  static llvm::Expected<LimitFlags> read(const Arguments &Flags);
  /// The flags of a view, which has checked them.
  static LimitFlags of(const ViewContext &Context);

  static llvm::Error check(const Arguments &Flags);
  /// Fails if --gpu is not the kind of GPU that wrote the trace.
  static llvm::Error checkDispatch(const ViewContext &Context);
  /// Gives \p Taker the three flags and both checks.
  static View addTo(View Taker);
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_LIMITS_LIMITFLAGS_H
