//===- WaveSpool.cpp - Keep waves until they end --------------------------===//

#include "TraceAnalysis/Core/WaveSpool.h"

using namespace llvm;
using namespace sqtt;

Confidence SpooledWave::confidenceOf(size_t Index, Instruction Record) const {
  if (!Record.code())
    return Confidence::Unknown;
  auto Range = partition_point(
      RecoveredRanges, [&](auto Earlier) { return Earlier.second <= Index; });
  return Range != RecoveredRanges.end() && Range->first <= Index
             ? Confidence::Recovered
             : Confidence::Exact;
}

void WaveSpool::add(const WaveChunk &Chunk) {
  SpooledWave &W = Running.try_emplace(Chunk.Index, Storage).first->second;
  W.Instructions.append(Chunk.Instructions.data(), Chunk.Instructions.size());
  W.Timeline.append(Chunk.Timeline.data(), Chunk.Timeline.size());
  for (auto [From, To] : Chunk.Stitch.RecoveredRanges)
    W.RecoveredRanges.emplace_back(Chunk.First + From, Chunk.First + To);
}

SpooledWave WaveSpool::take(const TracedWave &W) {
  auto Added = Running.extract(W.Index);
  return Added && !errorToBool(Storage.check()) ? std::move(Added.mapped())
                                                : SpooledWave(Storage);
}
