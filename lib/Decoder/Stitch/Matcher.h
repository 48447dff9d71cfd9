//===- Matcher.h - Try readings of a wave's records -------------*- C++ -*-===//
//
// Looks ahead where the code alone does not say what comes next: at an
// instruction that may have no token, and after a fault. It assigns nothing.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_STITCH_MATCHER_H
#define SQTT_LIB_DECODER_STITCH_MATCHER_H

#include "Decoder/Stitch/CodeGraph.h"

namespace sqtt {

/// "The record at `Index` is that of `Node`."
struct Hypothesis {
  size_t Index = 0;
  NodeId Node = CodeGraph::Nowhere;
};

class Matcher {
public:
  /// How many records must fit before a reading after a fault is believed.
  static constexpr size_t Convincing = 24;

  explicit Matcher(CodeGraph &Graph) : Graph(Graph) {}

  /// Each wave gets an amount of work that is linear in its length.
  void beginWave(const Wave &W);
  /// Readings are tried up to the record \p End, at which the wave may have to
  /// stand at its s_endpgm.
  void beginSegment(size_t End, bool IsEndOfWave) {
    Stop = End;
    MustEnd = IsEndOfWave;
  }

  struct Choice {
    /// The first of the readings that hold longest.
    size_t Best = 0;
    /// How far it was seen to hold; past the segment's end if it holds for
    /// good.
    size_t Reach = 0;
  };
  /// Looks at least \p Window records ahead, and further while readings tie.
  Choice choose(const Hypothesis *Options, size_t Count, size_t Window = 4);

  /// Starts a reading at each instruction that \p Origin leads to, and returns
  /// the point from which only one is left.
  std::optional<Hypothesis> search(NodeId Origin, size_t From);

  /// Code is in doubt if a record did not fit it before any stretch of records
  /// had. A search then reads little of it: a caller that has no code may give
  /// the same text for every address, without end.
  void noteFit() { Trust = Evidence::Fits; }
  void noteMisfit() { Trust = std::max(Trust, Evidence::Doubtful); }
  bool hasFitted() const { return Trust == Evidence::Fits; }

private:
  struct Candidate {
    NodeId Node;
    /// Before this, it was more than one reading.
    Hypothesis KnownFrom;
  };
  void advance(size_t Index);
  void keepThoseThatEnd();
  size_t reach(Hypothesis From, size_t Limit);
  const std::vector<NodeId> &reachableFrom(NodeId Origin);
  /// Whether \p Node was met before in this round.
  bool isRepeated(NodeId Node, uint32_t Position);

  CodeGraph &Graph;
  const Instruction *Records = nullptr;
  size_t Stop = 0;
  bool MustEnd = false;
  int64_t Budget = 0;
  enum class Evidence : uint8_t { None, Doubtful, Fits };
  Evidence Trust = Evidence::None;

  std::vector<Candidate> Alive, Advanced;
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
