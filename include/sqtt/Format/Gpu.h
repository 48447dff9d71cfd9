//===- Gpu.h - The table of GPUs --------------------------------*- C++ -*-===//
//
// The processors that have a thread trace, and what markers need to know of
// each.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_FORMAT_GPU_H
#define SQTT_FORMAT_GPU_H

#include <cstdint>
#include <string_view>

namespace sqtt {

/// Processors of one generation share their trace instructions and hazards.
enum class Generation : uint8_t { Gfx9, Gfx101, Gfx103, Gfx11, Gfx12, Gfx125 };

/// Some bits of a hardware register, as `s_getreg_b32` reads them.
struct RegisterField {
  uint32_t Register = 0;
  uint32_t Offset = 0;
  uint32_t Width = 0;

  constexpr uint32_t operand() const {
    return (Width - 1) << 11 | Offset << 6 | Register;
  }
};

/// The coordinates of a wave that a scope filter can test.
enum class HardwareId : uint8_t { WaveSlot, Simd, ComputeUnit, WorkgroupSlot };

/// A mask with all of these bits set lets every wave pass.
constexpr uint32_t fullMask(HardwareId Id) {
  if (Id == HardwareId::Simd)
    return 0xF;
  return Id == HardwareId::ComputeUnit ? 0xFFFF : 0xFFFFFFFF;
}

struct Gpu {
  std::string_view Name;
  Generation Gen = Generation::Gfx9;

  uint32_t defaultWaveSize() const { return Gen == Generation::Gfx9 ? 64 : 32; }
  bool hasWaveSize(uint32_t Size) const {
    return Size == defaultWaveSize() ||
           (Size == 64 && Gen != Generation::Gfx125);
  }
  /// Whether `s_ttracedata_imm` exists.
  bool hasImmediateMarker() const { return Gen != Generation::Gfx9; }
  /// Whether headers can carry the shader clock.
  bool hasClockPacking() const { return Gen >= Generation::Gfx12; }
  /// Wait states needed between a write of M0 and `s_ttracedata`.
  uint32_t m0WaitStates() const { return Gen == Generation::Gfx9 ? 1 : 4; }
  RegisterField field(HardwareId Id) const;
};

/// The processor called \p Name, or null if it has no thread trace that this
/// project knows.
const Gpu *findGpu(std::string_view Name);

} // namespace sqtt

#endif // SQTT_FORMAT_GPU_H
