//===- Gpu.h - What is known of each processor ------------------*- C++ -*-===//
//
// Each processor that has a thread trace is one row of lib/Target/Gpus.def,
// which also gives the sources of the figures. Nothing else in the project
// tells processors apart by their names.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TARGET_GPU_H
#define SQTT_TARGET_GPU_H

#include "sqtt/Target/Generation.h"
#include "sqtt/Target/MatrixCost.h"
#include <optional>
#include <vector>

namespace sqtt {

/// Where a processor keeps its accumulation registers.
enum class AgprFile : uint8_t {
  None,
  /// In a second file as large as that of the VGPRs.
  Separate,
  /// Behind the wave's VGPRs, in the same file.
  Shared
};

/// The resources that the waves on a unit share. A unit is a CU on gfx9 and a
/// WGP later. A granule is the step in which hardware allocates a resource, and
/// an encoding is the step in which a dispatch asks for it.
struct UnitHardware {
  static constexpr unsigned Simds = 4;

  /// The waves that one SIMD can hold.
  unsigned WaveSlots = 0;
  /// The width of a SIMD's register file. A wave with twice as many lanes gets
  /// half of each of the three figures below.
  unsigned Lanes = 0;
  unsigned Vgprs = 0, VgprGranule = 0, VgprEncoding = 0;
  AgprFile Agprs = AgprFile::None;
  /// The SGPRs of one SIMD, or 0 where each wave slot has its own.
  unsigned Sgprs = 0, SgprGranule = 0;
  /// The LDS of the whole unit, in bytes.
  unsigned LdsBytes = 0, LdsGranule = 0, LdsEncoding = 0;
  /// The unit's barriers. Each workgroup of more than one wave needs one.
  unsigned Workgroups = 0;

  unsigned vgprEncoding(unsigned WaveSize) const {
    return VgprEncoding * Lanes / WaveSize;
  }
};

/// What decides the cost of a pattern of addresses.
struct MemoryHardware {
  /// The line of the vector cache that is nearest to the lanes.
  unsigned LineBytes = 0;
  /// The banks of LDS, each four bytes wide.
  unsigned Banks = 0;
  /// For an LDS read of 16 bytes, one digit for each four lanes of 32: the
  /// group in which those lanes are served.
  std::string_view WideReadGroups;
  /// Whether the banks and groups were measured, and not taken from a relative.
  bool IsMeasured = false;

  /// LDS serves the lanes of a wave in groups, and only lanes of one group can
  /// conflict. Returns the group, below 8, of \p Lane in an access of \p Width
  /// bytes.
  unsigned groupOf(unsigned Lane, unsigned Width, bool IsLoad) const;
};

/// A processor, such as gfx942. Several products may have the same one.
struct Gpu {
  std::string_view Name;
  Generation Gen = Generation::Gfx9;
  /// The low byte of the flags in a code object's ELF header.
  uint8_t ElfMachine = 0;
  /// The family in a gfx9 trace's header, if only this processor writes it, and
  /// otherwise 0.
  uint8_t TraceFamily = 0;
  UnitHardware Unit = {};
  MemoryHardware Memory = {};
  MatrixCore Matrix = MatrixCore::None;
  /// Whether `sqtt-run` can execute its code.
  bool IsEmulated = false;

  bool has(Feature Wanted) const { return hasFeature(Gen, Wanted); }
  TraceFormat traceFormat() const { return infoOf(Gen).Format; }
  /// Whether it is a target such as gfx11-generic, whose code runs on several
  /// processors. Its figures are the least that they all have.
  bool isGeneric() const {
    return Name.find("-generic") != std::string_view::npos;
  }

  uint32_t defaultWaveSize() const { return has(Feature::Wave32) ? 32 : 64; }
  bool hasWaveSize(uint32_t Size) const {
    return Size == 32 ? has(Feature::Wave32)
                      : Size == 64 && has(Feature::Wave64);
  }
  bool hasImmediateMarker() const { return has(Feature::ImmediateMarker); }
  bool hasClockPacking() const { return has(Feature::ClockPacking); }
  uint32_t m0WaitStates() const { return infoOf(Gen).M0WaitStates; }
  RegisterField field(HardwareId Id) const {
    return infoOf(Gen).IdFields[static_cast<size_t>(Id)];
  }
};

/// All processors, oldest generation first.
std::vector<const Gpu *> allGpus();

/// Each of these returns null if no row matches.
const Gpu *findGpu(std::string_view Name);
const Gpu *findGpuByElfMachine(unsigned Machine);
const Gpu *findGpuByTraceFamily(unsigned Family);

/// The format that a processor such as "gfx942" writes.
std::optional<TraceFormat> traceFormatOf(std::string_view Processor);

/// The row that stands in for the processor of a trace that names none. It is
/// that of the format's usual processor, except that nothing counts as
/// measured.
const Gpu &assumedGpu(TraceFormat Format);

/// The row for a trace of \p Format from \p Processor. An empty name gives
/// assumedGpu(). Any other name that has no row of that format gives null.
const Gpu *findTracedGpu(std::string_view Processor, TraceFormat Format);

} // namespace sqtt

#endif // SQTT_TARGET_GPU_H
