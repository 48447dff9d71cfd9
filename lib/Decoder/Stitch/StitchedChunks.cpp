//===- StitchedChunks.cpp - Give a chunk what stitching found -------------===//

#include "Decoder/Stitch/WaveStitcher.h"

using namespace sqtt;

static void countByConfidence(Wave &W) {
  StitchResult &Result = W.Stitch;
  for (const Instruction &Record : W.Instructions) {
    Result.Exact += Record.code() != 0;
    Result.Unknown += !Record.code() && Record.category() != Category::Context;
  }
  for (auto [First, Last] : Result.RecoveredRanges)
    for (size_t Index = First; Index < Last; ++Index)
      Result.Recovered += W.Instructions[Index].code() != 0;
  Result.Exact -= Result.Recovered;
}

void WaveStitcher::complete(Wave &Chunk, size_t First, size_t End) {
  Chunk.Code = &Graph;
  StitchResult &Result = Chunk.Stitch = {};
  size_t Finished = 0;
  for (auto &[From, To] : RecoveredRanges) {
    if (From >= End)
      break;
    Result.RecoveredRanges.emplace_back(From - First,
                                        std::min(To, End) - First);
    From = End;
    Finished += To <= End;
  }
  RecoveredRanges.erase(RecoveredRanges.begin(),
                        RecoveredRanges.begin() + Finished);
  if (Failure && (IsWhole || Failure->Index < End)) {
    Failure->Index -= First;
    Result.Failure = std::exchange(Failure, std::nullopt);
  }

  std::vector<SilentWait> Waits;
  for (SilentWait Wait : SilentWaits)
    if (Wait.Index < End)
      Waits.push_back({Wait.Index - First, Wait.Code});
  SilentWaits.erase(SilentWaits.begin(), SilentWaits.begin() + Waits.size());
  if (!Waits.empty())
    insertSilentWaits(Chunk, Waits,
                      First ? W.Instructions[First - 1].end() : 0);
  if (HasTimeline && (!Waits.empty() || First || !IsWhole)) {
    WaitMarker.add(Chunk, Waits);
    WaitMarker.mark(Chunk.Timeline);
  }

  if (HasFailed || HasContextRecords)
    countByConfidence(Chunk);
  else
    Result.Exact = Chunk.Instructions.size();
}

bool WaveStitcher::hasSilentWaitAt(size_t Record) const {
  auto Wait = std::find_if(
      SilentWaits.rbegin(), SilentWaits.rend(),
      [&](SilentWait Candidate) { return Candidate.Index <= Record; });
  return Wait != SilentWaits.rend() && Wait->Index == Record;
}

size_t WaveStitcher::finalSpans(size_t Spans, size_t Records) const {
  if (Graph.format() < TraceFormat::Gfx12)
    return Spans;
  // A record can start a few cycles before the one that it follows.
  constexpr int64_t Margin = 1024;
  int64_t Limit = W.Instructions[Records - 1].start() - Margin,
          Time = WaitMarker.markedUntil();
  size_t Count = 0;
  while (Count < Spans && (Time += W.Timeline[Count].Cycles) <= Limit)
    ++Count;
  return Count;
}

void WaveStitcher::renumber(size_t Records, size_t Anchors, size_t Gaps) {
  Dropped += Records;
  NextAnchor -= Anchors;
  NextGap -= Gaps;
  for (size_t *Position : {&Index, &PastMismatch, &FirstUnchecked, &JumpIndex})
    *Position -= std::min(*Position, Records);
  for (SilentWait &Wait : SilentWaits)
    Wait.Index -= Records;
  for (auto &[From, To] : RecoveredRanges) {
    From -= Records;
    To -= To == SIZE_MAX ? 0 : Records;
  }
  if (Failure)
    Failure->Index -= Records;
}
