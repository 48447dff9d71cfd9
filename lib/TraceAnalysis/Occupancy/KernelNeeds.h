//===- KernelNeeds.h - What a traced kernel took, and who says --*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_OCCUPANCY_KERNELNEEDS_H
#define SQTT_LIB_TRACEANALYSIS_OCCUPANCY_KERNELNEEDS_H

#include "TraceAnalysis/Core/DispatchInfo.h"
#include "TraceAnalysis/Occupancy/OccupancyLimit.h"

namespace sqtt {

struct KernelNeeds {
  KernelDemand Demand;
  /// Whether the figures are from the code object, and not the dispatch record.
  bool RegistersFromObject = false, LdsFromObject = false;
  /// How many of the VGPRs are AGPRs, where the compiler says.
  std::optional<unsigned> Agprs;
  /// What the code uses, where the descriptor reserves whole blocks more.
  std::optional<unsigned> PaddedVgprs, PaddedSgprs;
  /// Whose hardware applies; a guess if the capture names none.
  std::string Processor;
  bool IsProcessorAssumed = false;
};

/// Joins the kernel's descriptor and its dispatch record; nothing if there is
/// neither. Adds to \p Findings what was missing or had to be assumed.
std::optional<KernelNeeds> needsOf(Capture &TheCapture, TraceFormat Format,
                                   const KernelInfo &Kernel,
                                   std::vector<Diagnostic> &Diagnostics);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_OCCUPANCY_KERNELNEEDS_H
