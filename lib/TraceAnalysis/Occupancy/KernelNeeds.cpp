//===- KernelNeeds.cpp - The resources of a traced kernel -----------------===//
//
// The dispatch record is what the hardware was told, in whole blocks. The code
// object is more exact, so it is used as far as it agrees.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Occupancy/KernelNeeds.h"
#include "Capture/Code/CodeObject.h"
#include "Capture/Code/KernelDescriptor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

/// Returns null if there is no dispatch record, or if the trace lacks the
/// register writes that fill it.
static const Dispatch *launchOf(const KernelInfo &Kernel) {
  const std::optional<Dispatch> &Launch = Kernel.Tally.Launch;
  return Launch && !is_contained(Launch->WorkgroupSize, 0U) ? &*Launch
                                                            : nullptr;
}

static KernelDemand demandOf(const Dispatch &Launch) {
  uint64_t Threads = 1;
  for (uint32_t Size : Launch.WorkgroupSize)
    Threads = std::min<uint64_t>(Threads * Size, UINT32_MAX);
  return {Launch.Vgprs,
          Launch.Sgprs,
          Launch.LdsBytes,
          Launch.WaveSize,
          divideCeil(Threads, Launch.WaveSize),
          Launch.IsCuMode};
}

static KernelDemand demandOf(const KernelDescriptor &Descriptor,
                             TraceFormat Format, const UnitHardware &Unit) {
  bool HasModes = hasFeature(Format, Feature::WgpMode);
  KernelDemand Demand;
  Demand.WaveSize = HasModes && !Descriptor.IsWave32 ? 64 : Unit.Lanes;
  Demand.Vgprs = Descriptor.VgprBlocks * Unit.vgprEncoding(Demand.WaveSize);
  Demand.Sgprs = Descriptor.Sgprs;
  Demand.LdsBytes = Descriptor.LdsBytes;
  Demand.IsCuMode = HasModes && !Descriptor.IsWgpMode;
  return Demand;
}

/// Whether \p Exact takes the same blocks of \p Granule as \p Rounded.
static bool roundsTo(uint64_t Exact, uint64_t Rounded, unsigned Granule) {
  return Granule && alignTo(Exact, Granule) == alignTo(Rounded, Granule);
}

static void refine(KernelNeeds &Needs, const KernelDescriptor &Descriptor,
                   const UnitHardware &Unit) {
  KernelDemand &Demand = Needs.Demand;
  Needs.RegistersFromObject = true;
  if (Descriptor.UsedVgprs && roundsTo(*Descriptor.UsedVgprs, Demand.Vgprs,
                                       Unit.vgprEncoding(Demand.WaveSize))) {
    Demand.Vgprs = *Descriptor.UsedVgprs;
    if (Unit.Agprs == AgprFile::Shared)
      Needs.Agprs = Descriptor.UsedAgprs;
  } else if (Descriptor.UsedVgprs < Demand.Vgprs) {
    Needs.PaddedVgprs = Descriptor.UsedVgprs;
  }
  if (Descriptor.UsedSgprs &&
      roundsTo(*Descriptor.UsedSgprs, Demand.Sgprs, Unit.SgprGranule))
    Demand.Sgprs = *Descriptor.UsedSgprs;
  else if (Descriptor.UsedSgprs < Demand.Sgprs)
    Needs.PaddedSgprs = Descriptor.UsedSgprs;
  // A launch may add dynamic LDS. Triton's kernels get all their LDS that way.
  Needs.LdsFromObject =
      roundsTo(Descriptor.LdsBytes, Demand.LdsBytes, Unit.LdsGranule);
  if (Needs.LdsFromObject)
    Demand.LdsBytes = Descriptor.LdsBytes;
}

/// The processor to assume if the capture names none: the format's usual one,
/// unless only one with more LDS could have run \p Launch.
static StringRef guessProcessor(TraceFormat Format, const Dispatch *Launch) {
  const Gpu &Usual = assumedGpu(Format);
  if (Launch && (Launch->LdsBytes > Usual.Unit.LdsBytes ||
                 Launch->LdsBytes % Usual.Unit.LdsEncoding))
    for (const Gpu *Chip : allGpus())
      if (Chip->traceFormat() == Format &&
          Chip->Unit.LdsBytes > Usual.Unit.LdsBytes)
        return Chip->Name;
  return Usual.Name;
}

std::optional<KernelNeeds>
sqtt::findKernelNeeds(Capture &TheCapture, TraceFormat Format,
                      const KernelInfo &Kernel,
                      std::vector<Diagnostic> &Diagnostics) {
  const Dispatch *Launch = launchOf(Kernel);
  std::optional<KernelDescriptor> Descriptor;
  const CodeObject *Object = TheCapture.code().objectOf(Kernel.Entry);
  if (Object)
    Descriptor = readKernelDescriptor(Object->contents(), Kernel.Symbol);
  if (!Launch && !Descriptor) {
    Diagnostics.push_back(
        {Diagnostic::Warning, "no_occupancy_limit",
         "the limit is unknown: there is no kernel descriptor, and the trace "
         "has no record of the dispatch",
         "Keep the code objects that rocprofv3 --att writes beside the trace, "
         "or give one with --code-object."});
    return std::nullopt;
  }

  KernelNeeds Needs;
  Needs.IsProcessorAssumed = TheCapture.processor().empty();
  Needs.Processor = Needs.IsProcessorAssumed
                        ? guessProcessor(Format, Launch).str()
                        : TheCapture.processor();
  if (Needs.IsProcessorAssumed)
    Diagnostics.push_back(
        {Diagnostic::Note, "processor_assumed",
         "the capture names no processor, so the limit is that of " +
             Needs.Processor,
         "To name another, give --code-object FILE,cpu=NAME."});
  const Gpu *Chip = findGpu(Needs.Processor);
  if (!Chip) {
    Diagnostics.push_back(
        {Diagnostic::Warning, "unknown_processor",
         "the limit is unknown, since the processor '" + Needs.Processor +
             "' is not known",
         "To treat it as a known one, give --code-object FILE,cpu=NAME."});
    return std::nullopt;
  }
  const UnitHardware &Unit = Chip->Unit;

  if (Launch)
    Needs.Demand = demandOf(*Launch);
  if (!Descriptor) {
    Diagnostics.push_back(
        {Diagnostic::Note, "no_kernel_descriptor",
         std::string(Object ? "the code object has no kernel descriptor"
                            : "no code object is known for the kernel") +
             ", so registers and LDS are from the trace's dispatch record, "
             "which rounds them up",
         Object ? "" : "For exact counts, give one with --code-object."});
    return Needs;
  }
  KernelDemand Described = demandOf(*Descriptor, Format, Unit);
  if (!Launch) {
    Needs.Demand = Described;
    Diagnostics.push_back(
        {Diagnostic::Warning, "no_dispatch_record",
         "the trace has no record of the dispatch, so the workgroup's size and "
         "LDS are unknown, and the limit counts only registers",
         "Start the trace before the kernel is launched, as rocprofv3 --att "
         "does."});
  } else if (Described.Vgprs != Launch->Vgprs ||
             (Unit.Sgprs && Described.Sgprs != Launch->Sgprs)) {
    Diagnostics.push_back(
        {Diagnostic::Warning, "descriptor_differs",
         formatv("the kernel descriptor asks for other registers than the "
                 "dispatch did ({0} VGPRs against {1}), so the dispatch's are "
                 "used",
                 Described.Vgprs, Launch->Vgprs),
         "Check that the code object is the build that ran."});
    return Needs;
  }
  refine(Needs, *Descriptor, Unit);
  return Needs;
}
