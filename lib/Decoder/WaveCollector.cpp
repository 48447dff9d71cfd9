//===- WaveCollector.cpp - Join chunks into whole waves -------------------===//

#include "sqtt/Decoder/Decoder.h"

using namespace sqtt;

static void appendStitching(StitchResult &Whole, const StitchResult &Part,
                            size_t First) {
  Whole.Exact += Part.Exact;
  Whole.Recovered += Part.Recovered;
  Whole.Unknown += Part.Unknown;
  auto &Ranges = Whole.RecoveredRanges;
  for (auto [From, To] : Part.RecoveredRanges)
    if (!Ranges.empty() && Ranges.back().second == First + From)
      Ranges.back().second = First + To;
    else
      Ranges.emplace_back(First + From, First + To);
  if (std::optional<StitchFailure> Failure = Part.Failure) {
    Failure->Index += First;
    Whole.Failure = Failure;
  }
}

Wave *WaveCollector::add(WaveChunk &Chunk) {
  if (Chunk.isFirst() && Chunk.IsLast)
    return &Chunk;
  Running.resize(WaveChunk::MaxInFlight);
  Wave &W = Running[Chunk.Index];
  // The arrays of the latest whole wave are used again, which spares the page
  // faults of fresh memory.
  if (Chunk.isFirst()) {
    W.Instructions.swap(Whole.Instructions);
    W.Timeline.swap(Whole.Timeline);
    W.Instructions.clear();
    W.Timeline.clear();
  }
  size_t First = W.Instructions.size();
  static_cast<WaveInfo &>(W) = Chunk;
  W.Code = Chunk.Code;
  W.Instructions.append(Chunk.Instructions.data(), Chunk.Instructions.size());
  W.Timeline.append(Chunk.Timeline.data(), Chunk.Timeline.size());
  for (const Anchor &PcAnchor : Chunk.Anchors)
    W.Anchors.push_back({First + PcAnchor.Index, PcAnchor.Where});
  for (size_t Gap : Chunk.Gaps)
    W.Gaps.push_back(First + Gap);
  appendStitching(W.Stitch, Chunk.Stitch, First);
  if (!Chunk.IsLast)
    return nullptr;
  Whole = std::exchange(W, {});
  return &Whole;
}
