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

StringRef sqtt::nameOf(Resource Kind) {
  constexpr StringRef Names[] = {"wave_slots",      "workgroup_size",
                                 "workgroup_slots", "lds",
                                 "vgprs",           "sgprs"};
  return Names[static_cast<size_t>(Kind)];
}

namespace {

/// A resource that the waves of a SIMD share, or else the workgroups of a unit.
struct ResourcePool {
  Resource Kind;
  bool IsPerSimd;
  uint64_t Used, Granule, Available;

  uint64_t allocated() const { return alignTo(Used, Granule); }
  uint64_t capacity() const { return Available / allocated(); }
};

} // namespace

static std::vector<ResourcePool> poolsOf(const KernelDemand &Kernel,
                                         const UnitHardware &Unit) {
  unsigned Halves = Kernel.IsCuMode ? 2 : 1,
           Width = Kernel.WaveSize > Unit.Lanes ? 2 : 1;
  std::vector<ResourcePool> Pools = {
      {Resource::WaveSlots, true, 1, 1, Unit.WaveSlots}};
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

std::optional<OccupancyLimit>
sqtt::computeOccupancyLimit(const KernelDemand &Kernel,
                            const UnitHardware &Unit) {
  uint64_t Simds = UnitHardware::Simds / (Kernel.IsCuMode ? 2 : 1),
           GroupWaves = std::max(Kernel.WavesInWorkgroup.value_or(1), 1U);
  auto WavesOf = [&](uint64_t Groups) -> unsigned {
    return divideCeil(Groups * GroupWaves, Simds);
  };
  std::vector<ResourcePool> Pools = poolsOf(Kernel, Unit);

  OccupancyLimit Limit;
  // Groups is the number of workgroups that all pools allow. Ceiling is the
  // number allowed by the pools of which no kernel can use less.
  uint64_t Groups = UINT64_MAX, Ceiling = UINT64_MAX;
  for (const ResourcePool &Pool : Pools) {
    uint64_t Allowed =
        Pool.IsPerSimd ? Pool.capacity() * Simds / GroupWaves : Pool.capacity();
    if (Allowed < Groups) {
      Groups = Allowed;
      Limit.LimitedBy = Pool.Kind;
    }
    if (!isAdjustable(Pool.Kind))
      Ceiling = Groups;
    Limit.Resources.push_back({Pool.Kind, Pool.Used, Pool.allocated(),
                               Pool.Available, WavesOf(Allowed), std::nullopt});
  }
  if (!Groups)
    return std::nullopt;
  Limit.Waves = WavesOf(Groups);
  Limit.WavesOnUnit = Groups * GroupWaves * (UnitHardware::Simds / Simds);
  if (Limit.LimitedBy == Resource::WaveSlots && Limit.Waves < Unit.WaveSlots)
    Limit.LimitedBy = Resource::WorkgroupSize;

  // The next step gives every SIMD more waves than the fullest has now.
  uint64_t Next = std::min<uint64_t>(
      divideCeil((Limit.Waves + 1) * Simds, GroupWaves), Ceiling);
  if (WavesOf(Next) == Limit.Waves)
    return Limit;
  Limit.NextWaves = WavesOf(Next);
  for (size_t I = 0; I < Pools.size(); ++I) {
    const ResourcePool &Pool = Pools[I];
    if (uint64_t NeededCapacity = Pool.IsPerSimd ? WavesOf(Next) : Next;
        Pool.capacity() < NeededCapacity)
      Limit.Resources[I].NextStepBudget =
          alignDown(Pool.Available / NeededCapacity, Pool.Granule);
  }
  return Limit;
}
