//===- WaveStitcher.h - Stitch one wave -------------------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_STITCH_WAVESTITCHER_H
#define SQTT_LIB_DECODER_STITCH_WAVESTITCHER_H

#include "Decoder/Stitch/Matcher.h"
#include "Decoder/Stitch/TimingEdits.h"

namespace sqtt {

/// Moves through a wave's records and its code in step. The records are cut
/// into segments at anchors and gaps, so that a fault in one segment never
/// spoils the next.
class WaveStitcher {
public:
  WaveStitcher(CodeGraph &Graph, Matcher &Lookahead, Wave &W, Anomalies &Faults)
      : Graph(Graph), Lookahead(Lookahead), W(W), Faults(Faults) {}

  void run(Pc AssumedEntry);

  /// The inputs of the timing edits. Only a record whose pc is exact is listed
  /// in `HiddenWork`.
  std::vector<SilentWait> SilentWaits;
  std::vector<size_t> HiddenWork;
  /// The number of records of traps and context switches that were given no pc.
  size_t ContextRecords = 0;

private:
  void beginSegment();
  void takeAnchor(Pc AnchorPc);
  void stitchStraightRun();
  void stitchNext();
  bool hasToken(TokenClass Token);
  void assign(NodeId Next);
  void noteJump(InstClass Class);
  NodeId computedTarget(uint8_t Register);
  void recoverFromMismatch(TokenClass Token);
  void search(size_t FirstIndex);
  void checkEnd();
  void checkCodeFits();
  void fail(Anomaly Cause);
  void setRecovered(bool Recovered);

  CodeGraph &Graph;
  Matcher &Lookahead;
  Wave &W;
  Anomalies &Faults;

  /// The next record, the end of its segment, and the next instruction.
  size_t Index = 0, SegmentEnd = 0;
  NodeId Cursor = CodeGraph::Nowhere;
  /// The last instruction whose pc was certain.
  NodeId LastExact = CodeGraph::Nowhere;
  bool IsRecovered = false;
  size_t NextAnchor = 0, NextGap = 0;
  /// The index after the latest mismatch.
  size_t PastMismatch = 0;
  /// The first record that checkCodeFits() has not seen.
  size_t FirstUnchecked = 0;

  /// The index of the record after the latest jump, and the target that the
  /// code implies for it.
  size_t JumpIndex = 0;
  NodeId JumpTarget = CodeGraph::Nowhere;
  bool JumpIsDirect = false;
  /// The call instructions that have not returned.
  std::vector<NodeId> CallStack;
  /// An address that was given to an earlier jump by mistake, because the
  /// address of that jump was lost.
  Pc DisplacedPc;
  size_t OpenAnchors = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_STITCH_WAVESTITCHER_H
