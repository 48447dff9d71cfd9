//===- Loops.h - How well loops use the hardware ----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_LOOPS_LOOPS_H
#define SQTT_LIB_TRACEANALYSIS_LOOPS_LOOPS_H

#include "TraceAnalysis/Stalls/Causes.h"

namespace sqtt {

/// How well a loop or a whole kernel used the hardware.
struct RegionSummary {
  /// The instructions that ran, in order of address.
  std::vector<const InstructionProfile *> Instructions;

  /// The SIMDs' cycles that are exposed at those instructions, and the cycles
  /// that the matrix pipes worked for them.
  uint64_t SimdCycles = 0, MatrixCycles = 0;
  /// These assume that all lanes were active.
  uint64_t Flops = 0, MemoryBytes = 0, LdsBytes = 0;
  /// A matrix instruction whose cost is not known, or null.
  const StaticInstruction *UnknownMatrix = nullptr;
  /// The cycles in which the matrix pipe was idle, divided by what held up the
  /// next matrix instruction.
  std::vector<Cause> MatrixGaps;
  /// The sequence of instructions in brief, such as `M8 R2 M4 wait barrier`.
  std::string Sketch;

  /// Returns the share of the cycles in which the matrix pipe was busy. There
  /// is none without matrix instructions, or if the cost of one is unknown.
  std::optional<double> matrixEfficiency() const;
};

struct LoopSummary : RegionSummary {
  const Loop *TheLoop = nullptr;
  const LoopTally *Tally = nullptr;
  /// The source line of the branch that closes the loop.
  SourceFrame Line;

  /// Returns the cycles of the later iterations, or of the first ones if the
  /// loop never repeated. The result may be empty.
  const Distribution &typicalIterations() const {
    return Tally->LaterIterations.count() ? Tally->LaterIterations
                                          : Tally->FirstIterations;
  }
};

/// Returns what stands for \p Kind in a sketch. It is empty for the kinds that
/// a sketch leaves out, such as scalar arithmetic.
llvm::StringRef letterOf(InstKind Kind);
/// Returns a sketch such as RegionSummary::Sketch.
std::string sketchInstructions(llvm::ArrayRef<const StaticInstruction *> Insts);

/// Returns the loops with the most cycles first.
std::vector<LoopSummary> summarizeLoops(const DispatchProfile &Profile);

RegionSummary summarizeKernel(const DispatchProfile &Profile);

/// Returns the innermost loop that repeats and has more than half of the cycles
/// of the hottest loop. Returns null if the hottest loop has less than a fifth
/// of all cycles.
const LoopSummary *mainLoop(const DispatchProfile &Profile,
                            llvm::ArrayRef<LoopSummary> Loops);

/// Returns the source line of the branch that closes the loop, or else that of
/// its header.
SourceFrame lineOf(CodeModel &Model, const Loop &TheLoop);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_LOOPS_LOOPS_H
