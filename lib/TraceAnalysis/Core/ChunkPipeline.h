//===- ChunkPipeline.h - Consume chunks on a second thread ------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_CHUNKPIPELINE_H
#define SQTT_LIB_TRACEANALYSIS_CORE_CHUNKPIPELINE_H

#include "sqtt/Decoder/Decoder.h"
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace sqtt {

/// Passes copies of an engine's chunks and watermarks to another thread, in
/// order, so that decoding goes on meanwhile. Only a few are in flight at once.
class ChunkPipeline {
public:
  /// The two functions are called on the other thread. The chunks' timelines
  /// are left out.
  ChunkPipeline(std::function<void(const WaveChunk &)> OnChunk,
                std::function<void(int64_t)> OnWatermark);
  /// Waits until all that was added has been consumed.
  ~ChunkPipeline();

  /// \p Chunk must be stitched.
  void add(const WaveChunk &Chunk);
  void addWatermark(int64_t Time);

private:
  /// The decoder's table goes on growing, so the other thread has its own.
  struct CodeCopy : CodeTable {
    void add(Pc Where, CodeInfo Info) {
      Pcs.push_back(Where);
      Infos.push_back(Info);
    }
  };
  /// Some chunks, and the watermarks among them. It is used again and again.
  struct Parcel {
    std::vector<std::pair<Pc, CodeInfo>> NewCode;
    std::deque<WaveChunk> Chunks;
    size_t UsedChunks = 0, Records = 0;
    /// Each watermark follows that many chunks.
    std::vector<std::pair<size_t, int64_t>> Watermarks;
  };
  static constexpr size_t ParcelCount = 4;

  void send();
  void consume(Parcel &Next);
  void work();

  const std::function<void(const WaveChunk &)> OnChunk;
  const std::function<void(int64_t)> OnWatermark;
  std::array<Parcel, ParcelCount> Parcels;
  size_t SentCode = 0;
  CodeCopy Code;

  std::mutex Lock;
  std::condition_variable Changed;
  /// The numbers of parcels so far. Parcel N is at N modulo ParcelCount.
  uint64_t Sent = 0, Consumed = 0;
  bool IsClosed = false;
  std::thread Worker;
};

} // namespace sqtt

#endif
