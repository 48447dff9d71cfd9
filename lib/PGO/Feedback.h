//===- Feedback.h - What a profile says of the source -----------*- C++ -*-===//

#ifndef SQTT_LIB_PGO_FEEDBACK_H
#define SQTT_LIB_PGO_FEEDBACK_H

#include "PGO/Counters.h"
#include "TraceAnalysis/Stalls/DispatchProfile.h"

namespace sqtt {

/// Each list has the largest count first.
struct Feedback {
  struct Block {
    SourceFrame Where;
    uint64_t Count = 0;
    /// Of the count, the lanes in full waves; only where a counter stands.
    std::optional<uint64_t> InFullWaves;
  };
  struct Loop {
    SourceFrame Where;
    /// The runs of its body, and the times that it was reached from outside.
    uint64_t Iterations = 0, Entries = 0;
  };
  /// In waves.
  struct Branch {
    SourceFrame Where;
    uint64_t AllTrue = 0, AllFalse = 0, Split = 0;
  };

  /// Blocks and loops count lanes in counters, and waves in traces, which tell
  /// nothing of branches.
  bool IsFromTrace = false;
  std::vector<Block> Blocks;
  std::vector<Loop> Loops;
  /// By their splits. Those that were proved uniform, or never ran, are left
  /// out.
  std::vector<Branch> Branches;

  /// Those that ran. They have no cells.
  uint64_t Switches = 0;

  void add(const CountedFunction &Own);
  void add(const DispatchProfile &Data);
  void rank();
};

} // namespace sqtt

#endif // SQTT_LIB_PGO_FEEDBACK_H
