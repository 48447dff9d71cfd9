//===- ChunkPipeline.cpp - Consume chunks on a second thread --------------===//

#include "TraceAnalysis/Core/ChunkPipeline.h"
#include "sqtt/Support/ForkGate.h"

using namespace sqtt;

ChunkPipeline::ChunkPipeline(std::function<void(const WaveChunk &)> OnChunk,
                             std::function<void(int64_t)> OnWatermark)
    : OnChunk(std::move(OnChunk)), OnWatermark(std::move(OnWatermark)),
      Worker([this] { work(); }) {}

ChunkPipeline::~ChunkPipeline() {
  send();
  ForksAllowed Waiting;
  {
    std::scoped_lock Guard(Lock);
    IsClosed = true;
  }
  Changed.notify_one();
  Worker.join();
}

void ChunkPipeline::add(const WaveChunk &Chunk) {
  Parcel &Open = Parcels[Sent % ParcelCount];
  for (; SentCode < Chunk.Code->size(); ++SentCode)
    Open.NewCode.emplace_back(Chunk.Code->pc(SentCode),
                              Chunk.Code->info(SentCode));
  if (Open.UsedChunks == Open.Chunks.size())
    Open.Chunks.emplace_back();
  WaveChunk &Copy = Open.Chunks[Open.UsedChunks++];
  static_cast<WaveInfo &>(Copy) = Chunk;
  // An array is kept only if it is not much too large for its new use.
  if (Copy.Instructions.capacity() > 4 * Chunk.Instructions.size() + 4096)
    Copy.Instructions = {};
  Copy.Instructions.reserve(Chunk.Instructions.size(), /*InHugePages=*/false);
  Copy.Instructions.clear();
  Copy.Instructions.append(Chunk.Instructions.data(),
                           Chunk.Instructions.size());
  std::tie(Copy.Anchors, Copy.Gaps, Copy.Stitch) =
      std::tie(Chunk.Anchors, Chunk.Gaps, Chunk.Stitch);
  std::tie(Copy.Index, Copy.First, Copy.IsLast, Copy.NextStart,
           Copy.NotBefore) = std::tie(Chunk.Index, Chunk.First, Chunk.IsLast,
                                      Chunk.NextStart, Chunk.NotBefore);
  Copy.Code = &Code;
  Open.Records += Chunk.Instructions.size() + 1;
}

void ChunkPipeline::addWatermark(int64_t Time) {
  // Waking a thread costs as much as consuming a few thousand records.
  constexpr size_t EnoughRecords = 1 << 14, EnoughChunks = 256;
  Parcel &Open = Parcels[Sent % ParcelCount];
  Open.Watermarks.emplace_back(Open.UsedChunks, Time);
  if (Open.Records >= EnoughRecords ||
      Open.UsedChunks + Open.Watermarks.size() >= EnoughChunks)
    send();
}

void ChunkPipeline::send() {
  ForksAllowed Waiting;
  std::unique_lock Guard(Lock);
  ++Sent;
  Changed.notify_one();
  Changed.wait(Guard, [&] { return Sent - Consumed < ParcelCount; });
}

void ChunkPipeline::consume(Parcel &Next) {
  ForksWait Working;
  for (auto [Where, Info] : std::exchange(Next.NewCode, {}))
    Code.add(Where, Info);
  size_t Index = 0;
  auto ConsumeChunks = [&](size_t End) {
    for (; Index < End; ++Index)
      OnChunk(Next.Chunks[Index]);
  };
  for (auto [End, Time] : Next.Watermarks) {
    ConsumeChunks(End);
    OnWatermark(Time);
  }
  ConsumeChunks(Next.UsedChunks);
  Next.Watermarks.clear();
  Next.UsedChunks = Next.Records = 0;
}

void ChunkPipeline::work() {
  for (std::unique_lock Guard(Lock);; ++Consumed, Changed.notify_one()) {
    Changed.wait(Guard, [&] { return Consumed < Sent || IsClosed; });
    if (Consumed == Sent)
      return;
    Guard.unlock();
    consume(Parcels[Consumed % ParcelCount]);
    Guard.lock();
  }
}
