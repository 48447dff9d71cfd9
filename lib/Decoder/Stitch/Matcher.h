//===- Matcher.h - Test hypotheses about a wave's records -------*- C++ -*-===//
//
// Looks ahead where the code alone does not say what comes next: at an
// instruction that may have no token, and after a fault. It only advises the
// WaveStitcher, and assigns no pc itself.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_STITCH_MATCHER_H
#define SQTT_LIB_DECODER_STITCH_MATCHER_H

#include "Decoder/Stitch/CodeGraph.h"

namespace sqtt {

/// The hypothesis that the record at `Index` was left by the instruction
/// `Node`.
struct Hypothesis {
  size_t Index = 0;
  NodeId Node = CodeGraph::Nowhere;
};

class Matcher {
public:
  /// How many records must fit before a hypothesis after a fault is accepted.
  static constexpr size_t ConvincingRun = 24;

  explicit Matcher(CodeGraph &Graph) : Graph(Graph) {}

  /// The records against which hypotheses are tested.
  struct Segment {
    const Instruction *Records = nullptr;
    size_t End = 0;
    /// Whether a hypothesis must reach s_endpgm at `End`.
    bool IsEndOfWave = false;
    /// The work that the wave has left to spend.
    int64_t *Budget = nullptr;
  };
  void setSegment(const Segment &Current) {
    Records = Current.Records;
    SegmentEnd = Current.End;
    MustEnd = Current.IsEndOfWave;
    Budget = Current.Budget;
  }

  struct Choice {
    /// The index of the first of the hypotheses that hold longest.
    size_t Best = 0;
    /// The record up to which it was seen to hold. This is past the segment's
    /// end if it holds for the whole segment.
    size_t Reach = 0;
    /// Whether the choice might differ if the segment were longer.
    bool SawSegmentEnd = false;
  };
  /// Picks the best of \p Count hypotheses. It looks at least \p Window records
  /// ahead, and further while they tie.
  Choice choose(const Hypothesis *Hypotheses, size_t Count, size_t Window = 4);

  /// Tries each instruction that can be reached from \p Origin as that of the
  /// record \p FirstIndex. Returns the point from which only one hypothesis is
  /// left.
  std::optional<Hypothesis> search(NodeId Origin, size_t FirstIndex);

  /// The code is doubtful if a record failed to fit it before any long run of
  /// records had fitted. A search then reads little of it, because a caller
  /// that has no code may return the same text for every address, without end.
  void noteFit() { CodeEvidence = Evidence::Fits; }
  void noteMisfit() {
    CodeEvidence = std::max(CodeEvidence, Evidence::Doubtful);
  }
  bool hasFitted() const { return CodeEvidence == Evidence::Fits; }

private:
  struct Candidate {
    NodeId Node;
    /// The point at which this candidate last merged with another. Before that,
    /// its path is ambiguous.
    Hypothesis KnownFrom;
  };
  void advance(size_t Index);
  void dropUnfinished();
  size_t reach(Hypothesis Start, size_t Limit);
  const std::vector<NodeId> &reachableFrom(NodeId Origin);
  /// Returns whether \p Node was met before in this round, and marks it.
  bool checkVisited(NodeId Node, uint32_t Position);

  CodeGraph &Graph;
  const Instruction *Records = nullptr;
  size_t SegmentEnd = 0;
  bool MustEnd = false;
  int64_t *Budget = nullptr;
  enum class Evidence : uint8_t { None, Doubtful, Fits };
  Evidence CodeEvidence = Evidence::None;

  std::vector<Candidate> Candidates, NextCandidates;
  struct Visit {
    uint64_t Round = 0;
    uint32_t Position = 0;
  };
  std::vector<Visit> Visits;
  uint64_t Round = 0;
  NodeId ReachableOrigin = CodeGraph::Nowhere;
  size_t ReachableLimit = 0;
  std::vector<NodeId> Reachable;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_STITCH_MATCHER_H
