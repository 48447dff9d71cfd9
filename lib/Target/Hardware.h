//===- Hardware.h - Matrix costs, register files and counters ---*- C++ -*-===//
//
// What views need to know of a processor and cannot read from a trace. The
// facts and their sources are in Hardware.def.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TARGET_HARDWARE_H
#define SQTT_LIB_TARGET_HARDWARE_H

#include "sqtt/Decoder/TraceFormat.h"
#include "llvm/ADT/StringRef.h"

namespace sqtt {

struct MatrixCost {
  /// For which one instruction holds its SIMD's matrix pipe.
  unsigned Cycles = 0;
  /// 2 * M * N * K * blocks. Integer operations count too, and so do the zeros
  /// of a sparse matrix.
  uint64_t Flops = 0;
};

/// \p Text is one instruction in LLVM's syntax, with its modifiers. Returns
/// nothing if it is no matrix instruction, or its cost is unknown. An empty
/// \p Processor means the usual one of \p Format that has the instruction.
std::optional<MatrixCost> matrixCost(llvm::StringRef Processor,
                                     TraceFormat Format, llvm::StringRef Text);

/// The highest count that a wait can name for \p Counter, which is spelt as in
/// assembly: "vmcnt", "dscnt". Nothing if \p Format has no such counter.
std::optional<unsigned> counterLimit(TraceFormat Format,
                                     llvm::StringRef Counter);

/// Where a processor keeps its accumulation registers.
enum class AgprFile : uint8_t {
  None,
  /// In a second file as large as that of the VGPRs.
  Separate,
  /// Behind the wave's VGPRs, in the same file.
  Shared
};

/// What the waves on a unit share. A unit is a CU on gfx9 and a WGP later; it
/// has four SIMDs either way.
struct UnitHardware {
  static constexpr unsigned Simds = 4;

  /// The processors whose names begin with this.
  llvm::StringRef Prefix;
  /// Of a SIMD.
  unsigned WaveSlots = 0;
  /// The lanes of a SIMD's register file, and its registers. A wider wave has
  /// half as many of them, in granules half as large.
  unsigned Lanes = 0, Vgprs = 0, VgprGranule = 0;
  /// The unit in which COMPUTE_PGM_RSRC1 counts VGPRs.
  unsigned VgprEncoding = 0;
  AgprFile Agprs = AgprFile::None;
  /// Of a SIMD; 0 where each slot has its own.
  unsigned Sgprs = 0, SgprGranule = 0;
  /// Of the unit.
  unsigned LdsBytes = 0, LdsGranule = 0;
  /// Workgroups of more than one wave on the unit; each needs a barrier.
  unsigned Workgroups = 0;

  /// An empty \p Processor means the usual one of \p Format.
  static const UnitHardware &of(llvm::StringRef Processor, TraceFormat Format);
};

/// gfx942, gfx1030, gfx1100, gfx1201 or gfx1250.
llvm::StringRef usualProcessor(TraceFormat Format);

} // namespace sqtt

#endif // SQTT_LIB_TARGET_HARDWARE_H
