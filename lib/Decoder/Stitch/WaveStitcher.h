//===- WaveStitcher.h - Stitch one wave -------------------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_STITCH_WAVESTITCHER_H
#define SQTT_LIB_DECODER_STITCH_WAVESTITCHER_H

#include "Decoder/Stitch/Matcher.h"
#include "Decoder/Stitch/TimingEdits.h"

namespace sqtt {

/// What all the waves that are stitched on one thread share.
struct StitchContext {
  StitchContext(TraceFormat Format, TimingRules Rules, CodeSource &Source,
                StitchOptions Options)
      : Graph(Format, Rules, Source), Lookahead(Graph), Options(Options) {}

  CodeGraph Graph;
  Matcher Lookahead;
  StitchOptions Options;
};

/// Moves through a wave's records and its code in step. The records are cut
/// into segments at anchors and gaps, so that a fault in one segment never
/// spoils the next.
///
/// The wave may still be growing. The stitcher then stops before any decision
/// that later records could change, so where it is resumed makes no difference.
class WaveStitcher {
public:
  /// It reads at most this many records before the one that it stitches.
  static constexpr size_t LookBack = 48;

  WaveStitcher(StitchContext &Context, Wave &W, Anomalies &Faults,
               bool HasTimeline)
      : Graph(Context.Graph), Lookahead(Context.Lookahead),
        Options(Context.Options), W(W), Faults(Faults),
        HasTimeline(HasTimeline) {}

  /// Stitches what it can of the first \p Ready records, and returns how many
  /// are done. It does not stop within the first \p Overdue.
  size_t advance(size_t Ready, size_t Overdue);
  /// Stitches the rest of a wave that has all its records.
  void finish();
  /// Gives \p Chunk its StitchResult and its silent waits. It holds the
  /// stitched records from \p First to \p End, and may be the wave itself.
  void complete(Wave &Chunk, size_t First, size_t End);

  bool hasSilentWaitAt(size_t Record) const;
  /// Returns how many of the first \p Spans states no silent wait can split
  /// that comes after the first \p Records records.
  size_t finalSpans(size_t Spans, size_t Records) const;
  /// Follows the removal of that many elements from the wave's three arrays.
  void renumber(size_t Records, size_t Anchors, size_t Gaps);

private:
  void run();
  /// Whether a decision at the next record must be made with what there is.
  bool mustDecide() const { return IsWhole || Index < OverdueRecords; }
  void earnBudget(size_t Records);
  bool isSegmentInDoubt();
  void beginSegment();
  void takeAnchor(size_t Position);
  void stitchStraightRun();
  bool stitchNext();
  std::optional<bool> hasToken(TokenClass Token);
  void assign(NodeId Next);
  void noteJump(InstClass Class);
  NodeId computedTarget(uint8_t Register);
  void passMissingCode();
  void recoverFromMismatch(TokenClass Token);
  void search(size_t FirstIndex);
  void checkEnd();
  void checkCodeFits();
  void fail(Anomaly Cause);
  void setRecovered(bool Recovered);

  CodeGraph &Graph;
  Matcher &Lookahead;
  const StitchOptions &Options;
  Wave &W;
  Anomalies &Faults;
  const bool HasTimeline;

  /// The records that may be read, and those that cannot wait for more.
  size_t ReadyRecords = 0, OverdueRecords = 0;
  bool HasStarted = false, IsWhole = false;
  /// The records that were removed from the front of the wave.
  uint64_t Dropped = 0;
  /// The work that the matcher may still do, which is linear in the number of
  /// records that have earned it.
  int64_t Budget = 32768;
  uint64_t Earners = 0;

  /// The next record, the end of its segment, and the next instruction.
  size_t Index = 0, SegmentEnd = 0;
  NodeId Cursor = CodeGraph::Nowhere;
  /// The last instruction whose pc was certain.
  NodeId LastExact = CodeGraph::Nowhere;
  bool IsRecovered = false;
  size_t NextAnchor = 0, NextGap = 0;
  /// The index after the latest mismatch.
  size_t PastMismatch = 0;
  /// Whether a search has passed over all the records that it could see, and
  /// whether the rest of the wave is to stay without pcs.
  bool IsSearching = false, HasGivenUp = false;
  /// The first record that checkCodeFits() has not seen, and the length and the
  /// categories of the run of fitting records before it.
  size_t FirstUnchecked = 0, FittingRun = 0;
  uint32_t FittingCategories = 0;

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

  /// What complete() has yet to give to a chunk.
  std::vector<SilentWait> SilentWaits;
  std::vector<std::pair<size_t, size_t>> RecoveredRanges;
  std::optional<StitchFailure> Failure;
  SilentWaitMarker WaitMarker;
  /// Only a record whose pc is exact is listed here.
  std::vector<size_t> HiddenWork;
  bool HasFailed = false;
  /// Whether the record of a trap or a context switch was given no pc.
  bool HasContextRecords = false;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_STITCH_WAVESTITCHER_H
