//===- OccupancyLimit.h - How many waves of a kernel fit --------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYLIMIT_H
#define SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYLIMIT_H

#include "sqtt/Target/Gpu.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace sqtt {

/// What each wave and workgroup of a kernel takes.
struct KernelDemand {
  /// The VGPRs include the AGPRs where both share one register file.
  unsigned Vgprs = 0, Sgprs = 0;
  uint32_t LdsBytes = 0;
  unsigned WaveSize = 64;
  /// If this is unknown, LDS sets no limit.
  std::optional<unsigned> WavesInWorkgroup;
  /// Whether a workgroup keeps to one half of a WGP.
  bool IsCuMode = false;
};

/// The things that can limit occupancy. Where several set the same limit, the
/// first of them is named.
enum class Resource : uint8_t {
  WaveSlots,
  /// Whole workgroups do not fill the wave slots.
  WorkgroupSize,
  WorkgroupSlots,
  Lds,
  Vgprs,
  Sgprs
};

/// Whether a kernel can be changed to use less of the resource.
inline bool isAdjustable(Resource Kind) { return Kind >= Resource::Lds; }

/// Returns a name such as "wave_slots", which scripts may rely on.
llvm::StringRef nameOf(Resource Kind);

struct ResourceLimit {
  Resource Kind = Resource::WaveSlots;
  /// The amount that a wave or a workgroup uses, that amount rounded up as the
  /// hardware allocates it, and the amount that a SIMD or a unit has.
  uint64_t Used = 0, Allocated = 0, Available = 0;
  /// The waves on the fullest SIMD, if nothing else limited them.
  unsigned Waves = 0;
  /// The most that the kernel may use to reach OccupancyLimit::NextWaves. It is
  /// absent if the kernel already uses no more than that.
  std::optional<uint64_t> NextStepBudget;
};

struct OccupancyLimit {
  /// The waves on the fullest SIMD, and on all four SIMDs of a unit. The second
  /// may be less than four times the first.
  unsigned Waves = 0, WavesOnUnit = 0;
  Resource LimitedBy = Resource::WaveSlots;
  /// The next higher number of waves, which is absent if using less would not
  /// help.
  std::optional<unsigned> NextWaves;
  std::vector<ResourceLimit> Resources;
};

/// Returns nothing if not even one workgroup fits.
std::optional<OccupancyLimit> computeOccupancyLimit(const KernelDemand &Kernel,
                                                    const UnitHardware &Unit);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYLIMIT_H
