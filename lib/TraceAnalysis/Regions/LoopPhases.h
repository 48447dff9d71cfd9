//===- LoopPhases.h - Divides loops into phases -----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REGIONS_LOOPPHASES_H
#define SQTT_LIB_TRACEANALYSIS_REGIONS_LOOPPHASES_H

#include "TraceAnalysis/Core/CodeModel.h"

namespace sqtt {

struct LoopPhase {
  /// Its number from 1, and a word for what it does, such as "3_matrix".
  std::string Name;
  /// Its instructions that leave a record, from the loop's header on.
  std::vector<const StaticInstruction *> Instructions;
  /// Whether it is a loop within the loop.
  bool IsInnerLoop = false;
};

/// Divides \p TheLoop after each barrier, before each `s_setprio`, and round
/// each run of matrix instructions and each inner loop.
std::vector<LoopPhase> splitIntoPhases(CodeModel &Model, const Loop &TheLoop);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REGIONS_LOOPPHASES_H
