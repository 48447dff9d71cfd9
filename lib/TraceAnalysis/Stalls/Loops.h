//===- Loops.h - How good each loop is --------------------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_LOOPS_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_LOOPS_H

#include "TraceAnalysis/Stalls/Causes.h"

namespace sqtt {

/// What some code made of the hardware.
struct RegionUse {
  /// Its instructions that ran, in order of address.
  std::vector<const InstructionProfile *> Rows;

  /// The SIMDs' cycles that are exposed at those, and the matrix pipes' work
  /// for them.
  uint64_t SimdCycles = 0, MatrixCycles = 0;
  /// With all lanes active.
  uint64_t Flops = 0, MemoryBytes = 0, LdsBytes = 0;
  /// A matrix instruction whose cost is not known, or null.
  const StaticInstruction *UnknownMatrix = nullptr;
  /// The cycles in which the matrix pipe stood still, by what held up the next
  /// matrix instruction.
  std::vector<Cause> MatrixGaps;
  /// Such as `M8 R2 M4 wait barrier`.
  std::string Sketch;

  /// Nothing without matrix instructions, or if the cost of one is unknown.
  std::optional<double> matrixEfficiency() const;
};

struct LoopSummary : RegionUse {
  const Loop *Of = nullptr;
  const LoopTally *Tally = nullptr;
  /// That of the branch which closes it.
  SourceFrame Line;

  /// The iterations after the first, or the first if there are none; may be
  /// empty.
  const Distribution &typical() const {
    return Tally->Steady.count() ? Tally->Steady : Tally->Warmup;
  }
};

/// The one with most cycles first.
std::vector<LoopSummary> summarizeLoops(const DispatchProfile &Data);

RegionUse summarizeKernel(const DispatchProfile &Data);

/// The innermost loop that repeats and has most of the cycles of the first;
/// null if that has less than a fifth of all.
const LoopSummary *mainLoop(const DispatchProfile &Data,
                            llvm::ArrayRef<LoopSummary> Loops);

SourceFrame lineOf(CodeModel &Model, const Loop &Of);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_LOOPS_H
