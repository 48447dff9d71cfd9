//===- OccupancyLimit.cpp - How many waves of a kernel fit ----------------===//
//
// Workgroups are placed whole, so each resource allows some number of them, and
// the least of those numbers is the limit.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Occupancy/OccupancyLimit.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace sqtt;

StringRef sqtt::nameOf(Resource Which) {
  constexpr StringRef Names[] = {"wave_slots",      "workgroup_size",
                                 "workgroup_slots", "lds",
                                 "vgprs",           "sgprs"};
  return Names[static_cast<size_t>(Which)];
}

namespace {

/// A resource that the waves of a SIMD share, or else the workgroups of a unit.
struct Pool {
  Resource Which;
  bool IsOfSimd;
  uint64_t Used, Granule, Available;

  uint64_t allocated() const { return alignTo(Used, Granule); }
  uint64_t takers() const { return Available / allocated(); }
};

} // namespace

static std::vector<Pool> poolsOf(const KernelDemand &Kernel,
                                 const UnitHardware &Unit) {
  unsigned Halves = Kernel.IsCuMode ? 2 : 1,
           Width = Kernel.WaveSize > Unit.Lanes ? 2 : 1;
  std::vector<Pool> Pools = {{Resource::WaveSlots, true, 1, 1, Unit.WaveSlots}};
  if (Kernel.WavesInWorkgroup > 1U)
    Pools.push_back(
        {Resource::WorkgroupSlots, false, 1, 1, Unit.Workgroups / Halves});

  if (Kernel.WavesInWorkgroup && Kernel.LdsBytes)
    Pools.push_back({Resource::Lds, false, Kernel.LdsBytes, Unit.LdsGranule,
                     Unit.LdsBytes / Halves});
  Pools.push_back({Resource::Vgprs, true, std::max(Kernel.Vgprs, 1U),
                   Unit.VgprGranule / Width, Unit.Vgprs / Width});
  if (Unit.Sgprs)
    Pools.push_back({Resource::Sgprs, true, std::max(Kernel.Sgprs, 1U),
                     Unit.SgprGranule, Unit.Sgprs});
  return Pools;
}

std::optional<OccupancyLimit> sqtt::limitOf(const KernelDemand &Kernel,
                                            const UnitHardware &Unit) {
  uint64_t Simds = UnitHardware::Simds / (Kernel.IsCuMode ? 2 : 1),
           GroupWaves = std::max(Kernel.WavesInWorkgroup.value_or(1), 1U);
  auto WavesOf = [&](uint64_t Groups) -> unsigned {
    return divideCeil(Groups * GroupWaves, Simds);
  };
  std::vector<Pool> Pools = poolsOf(Kernel, Unit);

  OccupancyLimit Limit;
  // What all pools allow, and what those do of which no kernel can use less.
  uint64_t Groups = UINT64_MAX, Ceiling = UINT64_MAX;
  for (const Pool &Own : Pools) {
    uint64_t Allowed =
        Own.IsOfSimd ? Own.takers() * Simds / GroupWaves : Own.takers();
    if (Allowed < Groups) {
      Groups = Allowed;
      Limit.SetBy = Own.Which;
    }
    if (!isAdjustable(Own.Which))
      Ceiling = Groups;
    Limit.Resources.push_back({Own.Which, Own.Used, Own.allocated(),
                               Own.Available, WavesOf(Allowed), std::nullopt});
  }
  if (!Groups)
    return std::nullopt;
  Limit.Waves = WavesOf(Groups);
  Limit.WavesOnUnit = Groups * GroupWaves * (UnitHardware::Simds / Simds);
  if (Limit.SetBy == Resource::WaveSlots && Limit.Waves < Unit.WaveSlots)
    Limit.SetBy = Resource::WorkgroupSize;

  // The next step gives every SIMD more waves than the fullest has now.
  uint64_t Next = std::min<uint64_t>(
      divideCeil((Limit.Waves + 1) * Simds, GroupWaves), Ceiling);
  if (WavesOf(Next) == Limit.Waves)
    return Limit;
  Limit.NextWaves = WavesOf(Next);
  for (size_t I = 0; I < Pools.size(); ++I) {
    const Pool &Own = Pools[I];
    if (uint64_t Takers = Own.IsOfSimd ? WavesOf(Next) : Next;
        Own.takers() < Takers)
      Limit.Resources[I].Target =
          alignDown(Own.Available / Takers, Own.Granule);
  }
  return Limit;
}
