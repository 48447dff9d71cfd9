//===- OccupancyLimit.h - How many waves of a kernel fit --------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYLIMIT_H
#define SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYLIMIT_H

#include "Target/Hardware.h"
#include <vector>

namespace sqtt {

/// What each wave and workgroup of a kernel takes.
struct KernelDemand {
  /// With the AGPRs, where those share the file.
  unsigned Vgprs = 0, Sgprs = 0;
  uint32_t LdsBytes = 0;
  unsigned WaveSize = 64;
  /// Absent if it is not known; LDS then sets no limit.
  std::optional<unsigned> WavesInWorkgroup;
  /// Whether a workgroup keeps to one half of a WGP.
  bool IsCuMode = false;
};

/// Where several set the same limit, the first of these is named.
enum class Resource : uint8_t {
  WaveSlots,
  /// Whole workgroups do not fill the wave slots.
  WorkgroupSize,
  WorkgroupSlots,
  Lds,
  Vgprs,
  Sgprs
};

/// Whether a kernel can take less of it.
inline bool isAdjustable(Resource Which) { return Which >= Resource::Lds; }

/// A fixed word, such as "wave_slots".
llvm::StringRef nameOf(Resource Which);

struct ResourceLimit {
  Resource Which = Resource::WaveSlots;
  /// What a wave takes of a SIMD, or a workgroup of its unit; that as it is
  /// handed out; and what there is.
  uint64_t Used = 0, Allocated = 0, Available = 0;
  /// The waves on the fullest SIMD, if nothing else limited them.
  unsigned Waves = 0;
  /// The most that may be used for the next step, if that is less than now.
  std::optional<uint64_t> Target;
};

struct OccupancyLimit {
  /// On the fullest SIMD; and on all four of a unit, which may be fewer than
  /// four times that.
  unsigned Waves = 0, WavesOnUnit = 0;
  Resource SetBy = Resource::WaveSlots;
  /// The waves that the targets allow; absent if using less would not help.
  std::optional<unsigned> NextWaves;
  std::vector<ResourceLimit> Resources;
};

/// Nothing if not even one workgroup fits.
std::optional<OccupancyLimit> limitOf(const KernelDemand &Kernel,
                                      const UnitHardware &Unit);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYLIMIT_H
