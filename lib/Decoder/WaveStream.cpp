//===- WaveStream.cpp - Hand a wave on in chunks --------------------------===//

#include "Decoder/WaveStream.h"

using namespace sqtt;

void WaveStream::begin(Output &Out, WaveChunk &W) {
  if (std::exchange(HasBegun, true))
    return;
  W.Entry = Out.Objects.resolveAgain(W.Entry);
  if (Out.wantsPcs(W))
    Stitcher.emplace(*Out.Stitching, W, Out.Summary.Found,
                     Out.Options.KeepTimelines);
}

/// Returns how many of the settled records can be stitched now. The target of a
/// jump, or the announcement of its code object, may still be to come.
static size_t readyRecords(const AddressMap &Objects, Wave &W,
                           SettledPart Settled) {
  // The times of a stitched record may depend on the next one.
  size_t Ready = std::max<size_t>(Settled.Records, 1) - 1;
  for (Anchor &PcAnchor : W.Anchors) {
    PcAnchor.Where = Objects.resolveAgain(PcAnchor.Where);
    if (!PcAnchor.Where.Object && PcAnchor.Index >= Settled.Overdue) {
      Ready = std::min(Ready, PcAnchor.Index);
      break;
    }
  }
  return std::max(Ready, Settled.Overdue);
}

WaveChunk &WaveStream::makeChunk(Output &Out, WaveChunk &W, size_t End,
                                 size_t Spans) {
  WaveChunk &Chunk = Out.SharedChunk;
  static_cast<WaveInfo &>(Chunk) = W;
  Chunk.Index = W.Index;
  Chunk.IsLast = W.IsLast;
  Chunk.Code = nullptr;
  Chunk.Stitch = {};
  Chunk.Instructions.clear();
  Chunk.Instructions.append(W.Instructions.data() + Delivered, End - Delivered);
  Chunk.Timeline.clear();
  Chunk.Timeline.append(W.Timeline.data(), Spans);
  W.Timeline.drop_front(Spans);

  size_t Past = W.IsLast ? SIZE_MAX : End;
  Chunk.Anchors.clear();
  for (size_t I = 0; I < W.Anchors.size() && W.Anchors[I].Index < Past; ++I)
    Chunk.Anchors.push_back(
        {W.Anchors[I].Index - Delivered, W.Anchors[I].Where});
  Chunk.Gaps.clear();
  for (size_t I = 0; I < W.Gaps.size() && W.Gaps[I] < Past; ++I)
    Chunk.Gaps.push_back(W.Gaps[I] - Delivered);
  W.Anchors.erase(W.Anchors.begin(), W.Anchors.begin() + Chunk.Anchors.size());
  W.Gaps.erase(W.Gaps.begin(), W.Gaps.begin() + Chunk.Gaps.size());
  return Chunk;
}

void WaveStream::handOn(Output &Out, WaveChunk &Chunk, size_t End) {
  if (Stitcher)
    Stitcher->complete(Chunk, Delivered, End);
  Chunk.First = std::exchange(Total, Total + Chunk.Instructions.size());
  Out.add(Chunk);
}

DroppedPart WaveStream::flush(Output &Out, WaveChunk &W, SettledPart Settled) {
  size_t Ready = readyRecords(Out.Objects, W, Settled);
  // Each chunk says when the next record starts, so one record stays behind.
  if (Ready <= Delivered + 1 && Settled.Overdue <= Delivered)
    return {};
  begin(Out, W);
  if (Stitcher)
    Ready = Stitcher->advance(Ready, Settled.Overdue);
  size_t End = std::max(std::max<size_t>(Ready, 1) - 1, Settled.Overdue);
  if (End <= Delivered)
    return {};

  size_t Spans = !Out.Options.KeepTimelines ? 0
                 : Stitcher ? Stitcher->finalSpans(Settled.Spans, End)
                            : Settled.Spans;
  WaveChunk &Chunk = makeChunk(Out, W, End, Spans);
  Chunk.NextStart = End == W.Instructions.size() ? INT64_MAX
                    : Stitcher && Stitcher->hasSilentWaitAt(End)
                        ? W.Instructions[End - 1].end()
                        : W.Instructions[End].start();
  DroppedPart Dropped{End - std::min(End, History), Spans,
                      Chunk.Anchors.size()};
  size_t Gaps = Chunk.Gaps.size();
  handOn(Out, Chunk, End);

  W.Instructions.drop_front(Dropped.Records);
  for (Anchor &PcAnchor : W.Anchors)
    PcAnchor.Index -= Dropped.Records;
  for (size_t &Gap : W.Gaps)
    Gap -= Dropped.Records;
  if (Stitcher)
    Stitcher->renumber(Dropped.Records, Dropped.Anchors, Gaps);
  Delivered = End - Dropped.Records;
  return Dropped;
}

void WaveStream::finish(Output &Out, WaveChunk &W) {
  for (Anchor &PcAnchor : W.Anchors)
    PcAnchor.Where = Out.Objects.resolveAgain(PcAnchor.Where);
  if (!Out.Options.KeepTimelines)
    W.Timeline.clear();
  begin(Out, W);
  if (Stitcher)
    Stitcher->finish();
  W.IsLast = true;
  size_t End = W.Instructions.size();
  // A wave that is still whole is its own chunk.
  WaveChunk &Chunk = Total ? makeChunk(Out, W, End, W.Timeline.size()) : W;
  Chunk.NextStart = W.End - W.Begin;
  handOn(Out, Chunk, End);
  HasBegun = false;
  Delivered = Total = 0;
  Stitcher.reset();
}

int64_t WaveStream::heldSince(const WaveChunk &W) const {
  return Total && Delivered < W.Instructions.size()
             ? W.timeOf(W.Instructions[Delivered])
             : W.Begin;
}
