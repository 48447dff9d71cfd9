//===- Generation.h - What processors of one generation share ---*- C++ -*-===//
//
// Each processor belongs to a generation, which fixes its instructions and its
// hazards. Each generation writes one trace format. The tables are in
// lib/Target/Generation.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TARGET_GENERATION_H
#define SQTT_TARGET_GENERATION_H

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace sqtt {

/// Processors of one generation share their instructions and hazards.
enum class Generation : uint8_t { Gfx9, Gfx101, Gfx103, Gfx11, Gfx12, Gfx125 };

/// A set of trace tokens. It is all that a trace says about its processor:
/// gfx10.1 and gfx10.3 write the same format, and so do gfx11 and gfx11.5.
enum class TraceFormat : uint8_t { Gfx9, Gfx10, Gfx11, Gfx12, Gfx1250 };

/// Something that a generation has or lacks.
enum class Feature : uint8_t {
  Wave32,
  Wave64,
  /// Two CUs form a WGP, and a kernel chooses whether its workgroups span both.
  WgpMode,
  /// `s_ttracedata_imm` exists.
  ImmediateMarker,
  /// The header of a marker can carry the shader clock.
  ClockPacking,
  /// `s_getreg_b32` can read the shader clock for such a header.
  ClockRegister,
  /// A VOP3 instruction can hold a 32-bit literal.
  Vop3Literal,
  /// Additions without a carry are spelled with `_nc`, as `v_sub_nc_u32` is.
  NoCarrySuffix,
  /// Compilers may use the halves of a VGPR as registers, such as `v0.h`.
  True16,
  /// Vector stores have a wait counter of their own.
  StoreCounter,
  /// LDS, scalar memory, image samples and BVH queries each have a wait counter
  /// of their own.
  SplitWaitCounters,
  /// A buffer descriptor has a base of 57 bits, not 48, and has its stride in a
  /// later word.
  WideBufferBase,
  /// Matrix instructions issue into a queue, so a wave need not wait for the
  /// pipe.
  MatrixQueue,

  // These say how a generation is traced.

  /// Several SIMDs of a unit can be traced at once, and are chosen by a mask.
  /// Otherwise one is, by its number.
  SimdMask,
  /// A barrier leaves a record for the arrival, and another for the release.
  BarrierRecordPair,
  /// The token of a wait marks its start, and not its end.
  WaitTokenAtStart,
  /// ROCm 7.0 keeps only the markers of the unit that is traced in detail.
  MarkersOfTracedUnitOnly,

  // LLVM adds no waits inside inline assembly, so markers handle these hazards
  // themselves.

  /// Reading a lane needs wait states after the vector unit wrote the VGPR.
  LaneReadHazard,
  /// A VGPR must not be written while the matrix unit still uses it.
  MatrixOperandHazard,
  /// An SGPR must not be written before an earlier memory instruction read it.
  MemoryOperandHazard,
  /// LDS and vector memory accesses with a branch between them can overtake
  /// each other.
  LdsBranchHazard,
  /// In wave64, writing an SGPR that served as a lane mask needs a wait.
  LaneMaskHazard,
  /// In wave64, two results are forwarded wrongly across a change of EXEC.
  ForwardingHazard,
  /// After the vector unit has read an SGPR, a scalar write to it needs a wait
  /// before the next read.
  ScalarWriteHazard,
};

class FeatureSet {
public:
  constexpr FeatureSet(std::initializer_list<Feature> Features) {
    for (Feature Member : Features)
      Bits |= uint64_t(1) << static_cast<unsigned>(Member);
  }
  constexpr bool contains(Feature Wanted) const {
    return Bits >> static_cast<unsigned>(Wanted) & 1;
  }

private:
  uint64_t Bits = 0;
};

/// Some bits of a hardware register, as `s_getreg_b32` reads them.
struct RegisterField {
  uint32_t Register = 0;
  uint32_t Offset = 0;
  uint32_t Width = 0;

  constexpr uint32_t operand() const {
    return (Width - 1) << 11 | Offset << 6 | Register;
  }
};

/// The coordinates of a wave that a scope filter can test. From gfx10 on,
/// `ComputeUnit` is the WGP.
enum class HardwareId : uint8_t { WaveSlot, Simd, ComputeUnit, WorkgroupSlot };

/// A mask with all of these bits set lets every wave pass.
constexpr uint32_t fullMask(HardwareId Id) {
  if (Id == HardwareId::Simd)
    return 0xF;
  return Id == HardwareId::ComputeUnit ? 0xFFFF : 0xFFFFFFFF;
}

struct GenerationInfo {
  /// Such as "gfx10.3".
  std::string_view Name;
  TraceFormat Format;
  /// The wait states needed between a write of M0 and `s_ttracedata`.
  uint32_t M0WaitStates;
  /// Where a wave reads its coordinates, indexed by HardwareId.
  const RegisterField *IdFields;
  FeatureSet Features;
};

struct TraceFormatInfo {
  /// "gfx9" to "gfx1250".
  std::string_view Name;
  /// The major version of the hardware, 9 to 12.
  unsigned MajorVersion;
  /// The processor that is assumed when a capture names none.
  std::string_view UsualProcessor;
  /// The processor with the most instructions. It serves to read code that
  /// names no processor.
  std::string_view RichestProcessor;
  /// "CU" or "WGP", whichever the trace numbers its waves by.
  std::string_view UnitName;
  /// The most cycles that a wait takes if it finds nothing outstanding.
  unsigned EmptyWaitCycles;
  /// The largest buffer of one engine, if rocprofv3's own limit is not enough.
  unsigned MaxEngineBufferMiB;
};

const GenerationInfo &infoOf(Generation Gen);
const TraceFormatInfo &infoOf(TraceFormat Format);

inline bool hasFeature(Generation Gen, Feature Wanted) {
  return infoOf(Gen).Features.contains(Wanted);
}
/// Whether every generation that writes \p Format has the feature.
bool hasFeature(TraceFormat Format, Feature Wanted);

inline std::string_view nameOf(TraceFormat Format) {
  return infoOf(Format).Name;
}
inline unsigned majorVersion(TraceFormat Format) {
  return infoOf(Format).MajorVersion;
}

/// Indexed by TraceFormat.
std::vector<TraceFormatInfo> allTraceFormats();
/// The names of all trace formats, for a message: "gfx9, gfx10, ... and
/// gfx1250".
std::string listTraceFormats();

} // namespace sqtt

#endif // SQTT_TARGET_GENERATION_H
