//===- WaveStitcher.cpp - Stitch one wave ---------------------------------===//

#include "Decoder/Stitch/WaveStitcher.h"

using namespace sqtt;

void WaveStitcher::run() {
  if (!std::exchange(HasStarted, true) &&
      (W.Anchors.empty() || W.Anchors[0].Index != 0)) {
    if (Options.AssumedEntry.isKnown() && W.HasStart)
      LastExact = Cursor = Graph.at(Options.AssumedEntry);
    else
      fail(Anomaly::NoEntry);
  }
  for (bool MayGoOn = true; MayGoOn;) {
    if (!IsWhole &&
        (Index >= ReadyRecords || (!mustDecide() && isSegmentInDoubt())))
      break;
    beginSegment();
    if (Index == ReadyRecords)
      break;
    while (MayGoOn && Index < SegmentEnd) {
      stitchStraightRun();
      MayGoOn = Index == SegmentEnd || stitchNext();
    }
  }
  checkCodeFits();
  if (Options.EditTimes)
    addHiddenWork(W, Graph.format(), HiddenWork);
  HiddenWork.clear();
}

size_t WaveStitcher::advance(size_t Ready, size_t Overdue) {
  ReadyRecords = Ready;
  OverdueRecords = Overdue;
  run();
  return Index;
}

void WaveStitcher::finish() {
  IsWhole = true;
  ReadyRecords = W.Instructions.size();
  if (W.Instructions.empty())
    return;
  run();
  checkEnd();
}

void WaveStitcher::earnBudget(size_t Records) {
  constexpr int64_t WorkPerRecord = 64;
  uint64_t Before =
      std::exchange(Earners, std::max(Earners, Dropped + Records));
  Budget += WorkPerRecord * static_cast<int64_t>(Earners - Before);
}

/// Tells the matcher once a long run of records has fitted the code. A run of
/// only one or two categories would fit much other code, so it does not count.
void WaveStitcher::checkCodeFits() {
  constexpr int MinCategories = 3;
  for (; FirstUnchecked < Index && !Lookahead.hasFitted(); ++FirstUnchecked) {
    const Instruction &Record = W.Instructions[FirstUnchecked];
    bool Fits =
        Record.code() && Graph[Record.code()].Accepts & Graph.classOf(Record);
    FittingRun = Fits ? FittingRun + 1 : 0;
    FittingCategories =
        Fits ? FittingCategories | 1U << unsigned(Record.category()) : 0;
    if (FittingRun >= Matcher::ConvincingRun &&
        __builtin_popcount(FittingCategories) >= MinCategories)
      Lookahead.noteFit();
  }
}

/// Whether beginSegment() would have to look ahead, to mend a fault.
bool WaveStitcher::isSegmentInDoubt() {
  if (IsSearching || (NextGap < W.Gaps.size() && W.Gaps[NextGap] <= Index))
    return true;
  if (NextAnchor == W.Anchors.size() || W.Anchors[NextAnchor].Index > Index)
    return false;
  return DisplacedPc.isKnown() ||
         (Index && JumpIndex == Index && JumpTarget &&
          JumpTarget != Graph.at(W.Anchors[NextAnchor].Where));
}

void WaveStitcher::beginSegment() {
  size_t FirstAnchor = NextAnchor, FirstGap = NextGap;
  while (NextAnchor < W.Anchors.size() && W.Anchors[NextAnchor].Index <= Index)
    ++NextAnchor;
  while (NextGap < W.Gaps.size() && W.Gaps[NextGap] <= Index)
    ++NextGap;
  SegmentEnd = ReadyRecords;
  if (NextAnchor < W.Anchors.size())
    SegmentEnd = std::min(SegmentEnd, W.Anchors[NextAnchor].Index);
  if (NextGap < W.Gaps.size())
    SegmentEnd = std::min(SegmentEnd, W.Gaps[NextGap]);
  bool IsEndOfWave = IsWhole && W.HasEnd && NextAnchor == W.Anchors.size() &&
                     NextGap == W.Gaps.size() &&
                     W.Instructions.back().category() != Category::Context;
  Lookahead.setSegment(
      {W.Instructions.data(), SegmentEnd, IsEndOfWave, &Budget});
  if (HasGivenUp)
    return;

  bool SearchesOn = std::exchange(IsSearching, false);
  for (size_t I = FirstAnchor; I < NextAnchor; ++I)
    takeAnchor(I);
  if (FirstGap != NextGap)
    fail(Anomaly::LostTokens);
  if (FirstGap != NextGap || (SearchesOn && FirstAnchor == NextAnchor))
    search(Index);
}

void WaveStitcher::takeAnchor(size_t Position) {
  Pc AnchorPc = W.Anchors[Position].Where;
  bool WasDisplaced = DisplacedPc.isKnown();
  if (WasDisplaced)
    std::swap(AnchorPc, DisplacedPc);
  // After a trap the wave goes on from where it was, unless told otherwise.
  bool HasJumped = Index && JumpIndex == Index;
  NodeId Expected = HasJumped ? JumpTarget : Cursor;
  JumpIndex = 0;

  if (!AnchorPc.isKnown()) {
    // The trace may have ended before the address came.
    if (!(HasJumped && JumpIsDirect) && (Index < SegmentEnd || W.HasEnd)) {
      fail(Anomaly::LostTarget);
      setRecovered(true);
    }
    Cursor = Expected;
    return;
  }
  NodeId Named = Graph.at(AnchorPc);
  if (HasJumped && Expected && Expected != Named && !Graph[Named].IsMissing) {
    earnBudget(ReadyRecords);
    Hypothesis Hypotheses[] = {{Index, Named}, {Index, Expected}};
    if (JumpIsDirect || Lookahead.choose(Hypotheses, 2).Best == 1) {
      fail(Anomaly::LostTarget);
      setRecovered(true);
      Cursor = Expected;
      // If one address was lost, the latest jump is still without one.
      if (!DisplacedPc.isKnown() &&
          std::any_of(W.Anchors.rbegin(), W.Anchors.rend() - Position - 1,
                      [](const Anchor &A) { return !A.Where.isKnown(); }))
        DisplacedPc = AnchorPc;
      return;
    }
  }
  setRecovered(WasDisplaced);
  LastExact = Cursor = Named;
}

void WaveStitcher::stitchStraightRun() {
  const uint32_t *Tags = Graph.StraightTags.data() + Cursor;
  Instruction *Records = W.Instructions.data() + Index;
  size_t Count = 0;
  auto Fits = [&] {
    uint32_t Tag = Tags[Count];
    if (Instruction::unchecked(0, 0, 0, Tag ^ Records[Count].tag()).type())
      return false;
    Records[Count++].setTag(Tag);
    return true;
  };
  // The last node leads nowhere yet, so the tags cannot run out.
  const size_t Remaining = SegmentEnd - Index;
  // NOLINTNEXTLINE(misc-redundant-expression): each call takes a record.
  while (Count + 4 <= Remaining && Fits() && Fits() && Fits() && Fits()) {
  }
  while (Count < Remaining && Fits()) {
  }
  Index += Count;
  Cursor += Count;
}

void WaveStitcher::assign(NodeId Next) {
  Instruction &Record = W.Instructions[Index++];
  Record.setType(Record.type(), Cursor);
  Cursor = Next;
}

/// Returns whether the next record was really left by the optional instruction
/// at the cursor, or nothing if that takes more records than there are yet.
std::optional<bool> WaveStitcher::hasToken(TokenClass Token) {
  if (!(Graph[Cursor].Accepts & Token))
    return false;
  earnBudget(Index);
  NodeId Next = Graph.next(Cursor);
  Hypothesis Hypotheses[] = {{Index + 1, Next}, {Index, Next}};
  int64_t Unspent = Budget;
  Matcher::Choice Choice = Lookahead.choose(Hypotheses, 2);
  if (!Choice.SawSegmentEnd || SegmentEnd < ReadyRecords || mustDecide())
    return Choice.Best == 0;
  Budget = Unspent;
  return std::nullopt;
}

/// Returns false, and changes nothing, if it has to wait for more records.
bool WaveStitcher::stitchNext() {
  if (Cursor == CodeGraph::Nowhere) {
    Index = SegmentEnd;
    return true;
  }
  // Scaled matrix instructions fill whole loops, so they have a fast path too.
  if (W.Instructions[Index].type() == Graph[Cursor].HiddenWorkType &&
      !IsRecovered) {
    HiddenWork.push_back(Index);
    assign(Graph.next(Cursor));
    return true;
  }
  Instruction Record = W.Instructions[Index];
  TokenClass Token = Graph.classOf(Record);
  const CodeGraph::Node Node = Graph[Cursor];
  InstClass Class = Graph.info(Cursor).Class;
  if (Token == ContextToken && !(Node.Accepts & Token)) {
    ++Index;
    HasContextRecords = true;
    return true;
  }
  if (Node.IsOptional &&
      (Class != InstClass::BarrierWait || W.MayOmitBarrierWaits)) {
    std::optional<bool> HasToken = hasToken(Token);
    if (!HasToken)
      return false;
    if (!*HasToken) {
      // A wait fills the gap between two records, and each gap has room for
      // one.
      if (Class == InstClass::BarrierWait && Options.EditTimes && Index &&
          !hasSilentWaitAt(Index))
        SilentWaits.push_back({Index, Cursor});
      Cursor = Graph.next(Cursor);
      return true;
    }
  }
  if (Node.IsMissing) {
    passMissingCode();
    return true;
  }
  bool Fits = Node.Accepts & Token;
  if (!Fits || Class == InstClass::SubvectorLoop) {
    if (!mustDecide())
      return false;
    earnBudget(ReadyRecords);
  }
  if (!Fits) {
    recoverFromMismatch(Token);
    return true;
  }

  NodeId Next = Graph.after(Cursor, Token);
  if (Class == InstClass::SubvectorLoop) {
    Hypothesis Hypotheses[] = {{Index + 1, Next},
                               {Index + 1, Graph.target(Cursor)}};
    Next = Hypotheses[Lookahead.choose(Hypotheses, 2).Best].Node;
  } else if (Node.Accepts & PcWriteToken) {
    noteJump(Class);
  } else if (Token == ImmediateToken && Class >= InstClass::Vector &&
             Class <= InstClass::Lds) {
    Faults.add(Anomaly::SkippedVector, {1, W.Offset, W.timeOf(Record), true});
  } else if (Node.HasHiddenWork) {
    Graph.learnHiddenWork(Cursor, Record);
    if (!IsRecovered)
      HiddenWork.push_back(Index);
  } else if (Next == Cursor + 1 && !Node.IsOptional && Token != ContextToken) {
    Record.setType(Record.type(), Cursor);
    Graph.StraightTags[Cursor] = Record.tag();
  }
  assign(Next);
  return true;
}

/// Returns the target that `s_getpc` and an addition left in \p Register, if
/// the latest records show those two instructions.
NodeId WaveStitcher::computedTarget(uint8_t Register) {
  std::optional<int32_t> Added;
  for (size_t I = Index; I > Index - std::min(Index, LookBack); --I) {
    NodeId Node = W.Instructions[I - 1].code();
    const CodeInfo Info = Graph.info(Node);
    // A load may have replaced the address with an entry of a table of
    // functions.
    if (!Node || (!Added && Info.Class == InstClass::ScalarMemory))
      break;
    if (Info.Role == PcArithmetic::None || Info.Register != Register)
      continue;
    if (Info.Role == PcArithmetic::GetPc)
      return Added ? Graph.at(Graph.pc(Node) + Info.Size + *Added)
                   : CodeGraph::Nowhere;
    if (std::exchange(Added, Info.Operand))
      break;
  }
  return CodeGraph::Nowhere;
}

/// Works out where the jump at the cursor should go, to check the address that
/// the trace gives, or to replace a lost one.
void WaveStitcher::noteJump(InstClass Class) {
  JumpIndex = Index + 1;
  JumpIsDirect = Class == InstClass::DirectCall;
  JumpTarget = JumpIsDirect ? Graph.target(Cursor)
                            : computedTarget(Graph.info(Cursor).Register);
  if (Class != InstClass::IndirectJump) {
    CallStack.push_back(Cursor);
  } else if (!JumpTarget && !CallStack.empty()) {
    JumpTarget = Graph.following(CallStack.back());
    CallStack.pop_back();
  }
}

void WaveStitcher::passMissingCode() {
  fail(Anomaly::NoCode);
  Cursor = CodeGraph::Nowhere;
  HasGivenUp = Graph.policy().GivesUpAtMissingCode;
}

void WaveStitcher::recoverFromMismatch(TokenClass Token) {
  const CodeInfo Info = Graph.info(Cursor);
  checkCodeFits();
  Lookahead.noteMisfit();
  bool IsReal = Cursor > CodeGraph::Overflow;
  fail(Token == EndToken ? Anomaly::WrongEnd
       : IsReal && Info.Class == InstClass::Unknown
           ? Anomaly::UnknownInstruction
           : Anomaly::Mismatch);
  // If recovery already failed at this record, it is not tried there again.
  if (std::exchange(PastMismatch, Index + 1) > Index) {
    search(Index + 1);
    return;
  }

  // First try the small faults: a record of the wrong class, one record too
  // few, or one too many.
  std::vector<Hypothesis> Hypotheses;
  if (IsReal && Token != EndToken) {
    Hypotheses.push_back({Index + 1, Graph.next(Cursor)});
    if (Graph[Cursor].Taken)
      Hypotheses.push_back({Index + 1, Graph.target(Cursor)});
    for (int Size = 8; Info.Size == 0 && Size <= 16; Size += 4)
      Hypotheses.push_back({Index + 1, Graph.at(Graph.pc(Cursor) + Size)});
  }
  size_t Substitutes = Hypotheses.size();
  if (IsReal)
    Hypotheses.push_back({Index, Graph.next(Cursor)});
  Hypotheses.push_back({Index + 1, Cursor});
  Matcher::Choice Choice = Lookahead.choose(
      Hypotheses.data(), Hypotheses.size(), Matcher::ConvincingRun);
  if (Choice.Reach <= SegmentEnd &&
      Choice.Reach < Index + Matcher::ConvincingRun) {
    search(Index);
    return;
  }
  if (!IsRecovered && IsReal)
    LastExact = Cursor;
  setRecovered(true);
  if (Choice.Best < Substitutes)
    assign(Cursor);
  Index = Hypotheses[Choice.Best].Index;
  Cursor = Hypotheses[Choice.Best].Node;
}

void WaveStitcher::search(size_t FirstIndex) {
  if (!IsRecovered && Graph[Cursor].Accepts)
    LastExact = Cursor;
  setRecovered(true);
  earnBudget(ReadyRecords);
  Hypothesis Resumed =
      Lookahead.search(LastExact, FirstIndex).value_or(Hypothesis{SegmentEnd});
  IsSearching = !Resumed.Node && !IsWhole && SegmentEnd == ReadyRecords;
  Index = Resumed.Index;
  Cursor = Resumed.Node;
}

void WaveStitcher::checkEnd() {
  // A wave may be ended by its trap handler.
  if (W.HasEnd && Cursor != CodeGraph::Nowhere && !Graph.canEnd(Cursor) &&
      W.Instructions.back().category() != Category::Context)
    fail(Anomaly::WrongEnd);
}

void WaveStitcher::fail(Anomaly Cause) {
  int64_t Time =
      Index < W.Instructions.size() ? W.timeOf(W.Instructions[Index]) : W.End;
  Faults.add(Cause, {1, W.Offset, Time, true});
  if (!std::exchange(HasFailed, true))
    Failure = {Cause, Index, Time, Graph.pc(Cursor), Graph.info(Cursor).Class};
}

// A range that is still open ends at SIZE_MAX.
void WaveStitcher::setRecovered(bool Recovered) {
  auto &Ranges = RecoveredRanges;
  if (std::exchange(IsRecovered, Recovered) == Recovered)
    return;
  if (Recovered && !Ranges.empty() && Ranges.back().second == Index)
    Ranges.back().second = SIZE_MAX;
  else if (Recovered)
    Ranges.emplace_back(Index, SIZE_MAX);
  else if (Ranges.back().first == Index)
    Ranges.pop_back();
  else
    Ranges.back().second = Index;
}
