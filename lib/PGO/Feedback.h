//===- Feedback.h - What a profile says of the source -----------*- C++ -*-===//

#ifndef SQTT_LIB_PGO_FEEDBACK_H
#define SQTT_LIB_PGO_FEEDBACK_H

#include "PGO/Counters.h"
#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "sqtt/Table/Fields.h"
#include "sqtt/Table/TextWriter.h"

namespace sqtt {

/// The hot blocks, loops and divergent branches of a profile. After rank(),
/// each list has the largest count first.
struct Feedback {
  struct Block {
    SourceFrame Line;
    uint64_t Count = 0;
    /// How many of the counted lanes ran in full waves. It is known only for a
    /// block that has its own counter.
    std::optional<uint64_t> InFullWaves;
  };
  struct Loop {
    SourceFrame Line;
    /// How often the body ran, and how often the loop was entered from outside.
    uint64_t Iterations = 0, Entries = 0;
  };
  /// Counts the waves in which all lanes went one way, and those that diverged.
  struct Branch {
    SourceFrame Line;
    uint64_t AllTrue = 0, AllFalse = 0, Split = 0;
  };

  /// Counter dumps count lanes for blocks and loops. Traces count waves, and
  /// say nothing about branches.
  bool IsFromTrace = false;
  std::vector<Block> Blocks;
  std::vector<Loop> Loops;
  /// These are ranked by Split. Branches that were proved uniform, or never
  /// ran, are left out.
  std::vector<Branch> Branches;

  /// The number of switches that ran. Their divergence is not counted.
  uint64_t Switches = 0;
  /// These are copied from the CounterProfile, or from the SampleProfile.
  unsigned SampleBits = 0;
  uint64_t Waves = 0, CountedRecords = 0, RecordsWithoutPc = 0,
           RecordsWithoutLine = 0;

  void add(const CountedFunction &Function);
  void add(const DispatchProfile &Profile);
  void rank();
};

/// The context is the most rows of a ranking.
Fields<Feedback, size_t> feedbackFields();
void printFeedback(TextWriter &Out, Cell Counted);

} // namespace sqtt

#endif // SQTT_LIB_PGO_FEEDBACK_H
