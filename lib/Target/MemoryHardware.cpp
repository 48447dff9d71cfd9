//===- MemoryHardware.cpp - Cache lines, banks and lane groups ------------===//
//
// Banks, and the groups of reads of 4, 8 and 16 bytes, were measured on gfx942,
// gfx950, gfx1100 and gfx1201: nod-ai/amd-shark-ai,
// docs/empirical-lds/lds_summary.md. Its
// docs/amdgpu_kernel_optimization_guide.md gives the groups of gfx942's writes,
// which are neighbouring lanes. Other processors' writes are assumed to be so
// too. The 64 banks of gfx1250 are from LLVM's AMDGPU.td, and its groups are
// assumed to be neighbours, as gfx1201's are.
//
// Lines are those of Linux's amdkfd/kfd_crat.c for gfx90a, gfx942, gfx10 and
// gfx11. Those of gfx950, and from gfx12 on, are assumed to have stayed.
//
//===----------------------------------------------------------------------===//

#include "Target/MemoryHardware.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

/// The first row that fits applies.
constexpr MemoryHardware Table[] = {
    {"gfx950", Generation::Gfx9, 128, 64, "01101001", true},
    {"gfx942", Generation::Gfx9, 128, 32, "01231032", true},
    {"gfx9-4", Generation::Gfx9, 128, 32, "01231032", false},
    {"gfx90", Generation::Gfx9, 64, 32, "01231032", false},
    {"gfx9-generic", Generation::Gfx9, 64, 32, "01231032", false},
    {"gfx9", Generation::Gfx9, 128, 32, "01231032", false},
    {"gfx10", Generation::Gfx103, 128, 32, "01231032", false},
    {"gfx110", Generation::Gfx11, 128, 32, "01231032", true},
    {"gfx11", Generation::Gfx11, 128, 32, "01231032", false},
    {"gfx125", Generation::Gfx125, 128, 64, "00001111", false},
    {"gfx120", Generation::Gfx12, 128, 32, "00112233", true},
    {"gfx12", Generation::Gfx12, 128, 32, "00112233", false},
};

const MemoryHardware &MemoryHardware::of(StringRef Processor,
                                         TraceFormat Format) {
  StringRef Name = traceFormatOf(Processor) == Format
                       ? Processor
                       : StringRef(nameOf(Format));
  return *std::find_if(
      std::begin(Table), std::end(Table) - 1,
      [&](const MemoryHardware &Row) { return Name.starts_with(Row.Prefix); });
}

// Unless the table says otherwise, a group is as many neighbouring lanes as
// would fill the banks.
unsigned MemoryHardware::groupOf(unsigned Lane, unsigned Width,
                                 AccessKind Kind) const {
  unsigned LanesInGroup = Banks / (Width <= 4 ? 1 : Width <= 8 ? 2 : 4);
  if (Width <= 8 || Kind != AccessKind::Load)
    return Lane / LanesInGroup;
  return Lane / 32 * (32 / LanesInGroup) + WideReadGroups[Lane % 32 / 4] - '0';
}
