//===- WaveStitcher.h - Stitch one wave -------------------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_STITCH_WAVESTITCHER_H
#define SQTT_LIB_DECODER_STITCH_WAVESTITCHER_H

#include "Decoder/Stitch/Matcher.h"
#include "Decoder/Stitch/TimingEdits.h"

namespace sqtt {

/// Moves through a wave's records and its code in step. The records are cut
/// into segments at anchors and gaps; a fault in one never spoils the next
/// anchor.
class WaveStitcher {
public:
  WaveStitcher(CodeGraph &Graph, Matcher &Trials, Wave &W, Anomalies &Found)
      : Graph(Graph), Trials(Trials), W(W), Found(Found) {}

  void run(Pc AssumedEntry);

  /// What the timing edits need. Only records whose pcs are exact get more
  /// time.
  std::vector<SilentWait> SilentWaits;
  std::vector<size_t> HiddenWork;
  /// Records of traps and context switches that were given no pc.
  size_t Contexts = 0;

private:
  void beginSegment();
  void takeAnchor(Pc Given);
  void runStraight();
  void step();
  bool hasToken(TokenClass Token);
  void assign(NodeId Next);
  void noteJump(InstClass Class);
  NodeId computedTarget(uint8_t Register);
  void recoverFromMismatch(TokenClass Token);
  void search(size_t From);
  void checkEnd();
  void weighFit();
  void fail(Anomaly Cause);
  void setRecovered(bool Is);

  CodeGraph &Graph;
  Matcher &Trials;
  Wave &W;
  Anomalies &Found;

  /// The next record, the end of its segment, and the next instruction.
  size_t Index = 0, Stop = 0;
  NodeId Cursor = CodeGraph::Nowhere;
  /// Where the walk last stood for certain.
  NodeId LastExact = CodeGraph::Nowhere;
  bool IsRecovered = false;
  size_t NextAnchor = 0, NextGap = 0;
  /// The index after the latest mismatch.
  size_t PastMismatch = 0;
  /// The first record that weighFit() has not seen.
  size_t Weighed = 0;

  /// The latest jump: the record after it, and where the code says that it
  /// goes.
  size_t JumpIndex = 0;
  NodeId JumpTarget = CodeGraph::Nowhere;
  bool JumpIsDirect = false;
  std::vector<NodeId> Calls;
  /// An address that was given to one jump too early, since that one's was
  /// lost.
  Pc Displaced;
  size_t OpenAnchors = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_STITCH_WAVESTITCHER_H
