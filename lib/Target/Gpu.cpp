//===- Gpu.cpp - Look-ups in the table of processors ----------------------===//

#include "sqtt/Target/Gpu.h"
#include <algorithm>

using namespace sqtt;

constexpr Gpu Gpus[] = {
#define GPU(Name, Gen, ElfMachine, Family, Slots, Lanes, Vgprs, VgprGranule,   \
            VgprEncoding, Agprs, Sgprs, LdsKiB, LdsGranule, LdsEncoding,       \
            Workgroups, Line, Banks, Groups, IsMeasured, Matrix, IsEmulated)   \
  {Name,                                                                       \
   Generation::Gen,                                                            \
   ElfMachine,                                                                 \
   Family,                                                                     \
   {Slots, Lanes, Vgprs, VgprGranule, VgprEncoding, AgprFile::Agprs, Sgprs,    \
    /*SgprGranule=*/(Sgprs) ? 16 : 0, (LdsKiB) * 1024, LdsGranule,             \
    LdsEncoding, Workgroups},                                                  \
   {Line, Banks, Groups, bool(IsMeasured)},                                    \
   MatrixCore::Matrix,                                                         \
   bool(IsEmulated)},
#include "Target/Gpus.def"
};

template <typename Predicate> static const Gpu *findGpuIf(Predicate Matches) {
  const Gpu *Row = std::find_if(std::begin(Gpus), std::end(Gpus), Matches);
  return Row == std::end(Gpus) ? nullptr : Row;
}

std::vector<const Gpu *> sqtt::allGpus() {
  std::vector<const Gpu *> Rows;
  for (const Gpu &Row : Gpus)
    Rows.push_back(&Row);
  return Rows;
}

const Gpu *sqtt::findGpu(std::string_view Name) {
  return findGpuIf([&](const Gpu &Row) { return Row.Name == Name; });
}

const Gpu *sqtt::findGpuByElfMachine(unsigned Machine) {
  // These are the numbers of gfx940 and gfx941, the early steppings of gfx942.
  if (Machine == 0x40 || Machine == 0x4B)
    return findGpu("gfx942");
  return findGpuIf([&](const Gpu &Row) { return Row.ElfMachine == Machine; });
}

const Gpu *sqtt::findGpuByTraceFamily(unsigned Family) {
  return findGpuIf(
      [&](const Gpu &Row) { return Family && Row.TraceFamily == Family; });
}

std::optional<TraceFormat> sqtt::traceFormatOf(std::string_view Processor) {
  if (const Gpu *Row = findGpu(Processor))
    return Row->traceFormat();
  return std::nullopt;
}

const Gpu &sqtt::assumedGpu(TraceFormat Format) {
  static const std::vector<Gpu> ByFormat = [] {
    std::vector<Gpu> StandIns;
    for (const TraceFormatInfo &Info : allTraceFormats())
      StandIns.emplace_back(*findGpu(Info.UsualProcessor)).Memory.IsMeasured =
          false;
    return StandIns;
  }();
  return ByFormat[static_cast<size_t>(Format)];
}

const Gpu *sqtt::findTracedGpu(std::string_view Processor, TraceFormat Format) {
  const Gpu *Row = Processor.empty() ? &assumedGpu(Format) : findGpu(Processor);
  return Row && Row->traceFormat() == Format ? Row : nullptr;
}

// Except in a wide read, a group is as many neighbouring lanes as would fill
// the banks.
unsigned MemoryHardware::groupOf(unsigned Lane, unsigned Width,
                                 bool IsLoad) const {
  unsigned LanesInGroup = Banks / (Width <= 4 ? 1 : Width <= 8 ? 2 : 4);
  if (Width <= 8 || !IsLoad)
    return Lane / LanesInGroup;
  return Lane / 32 * (32 / LanesInGroup) + WideReadGroups[Lane % 32 / 4] - '0';
}
