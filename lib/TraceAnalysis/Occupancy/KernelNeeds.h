//===- KernelNeeds.h - The resources of a traced kernel ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_OCCUPANCY_KERNELNEEDS_H
#define SQTT_LIB_TRACEANALYSIS_OCCUPANCY_KERNELNEEDS_H

#include "TraceAnalysis/Occupancy/OccupancyLimit.h"
#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

/// The registers and LDS that a kernel took, and where each figure came from.
struct KernelNeeds {
  KernelDemand Demand;
  /// Whether the figures are from the code object, and not the dispatch record.
  bool RegistersFromObject = false, LdsFromObject = false;
  /// How many of the VGPRs are AGPRs, where the compiler says.
  std::optional<unsigned> Agprs;
  /// The registers that the code really uses, if the descriptor reserves whole
  /// blocks more than that.
  std::optional<unsigned> PaddedVgprs, PaddedSgprs;
  /// The processor whose limits apply. It is a guess if the capture names none.
  std::string Processor;
  bool IsProcessorAssumed = false;
};

/// Combines the kernel's descriptor and its dispatch record, and returns
/// nothing if there is neither. Adds to \p Diagnostics what was missing or had
/// to be assumed.
std::optional<KernelNeeds>
findKernelNeeds(Capture &TheCapture, TraceFormat Format,
                const KernelInfo &Kernel, std::vector<Diagnostic> &Diagnostics);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_OCCUPANCY_KERNELNEEDS_H
