//===- MemoryChunks.h - Groups of nearby accesses ---------------*- C++ -*-===//

#ifndef SQTT_ANALYSIS_MEMORYCHUNKS_H
#define SQTT_ANALYSIS_MEMORYCHUNKS_H

#include "sqtt/Analysis/MemoryAccesses.h"
#include "llvm/ADT/ArrayRef.h"

namespace sqtt {

struct ChunkLimits {
  /// The most accesses in one chunk.
  uint32_t MaxAccesses = 1;
  /// The most other instructions between two accesses of one chunk.
  uint32_t MaxGap = 0;
};

/// Accesses to device memory in one block, all loads or all stores.
struct MemoryChunk {
  llvm::Instruction *Last = nullptr;
  uint32_t Accesses = 0;
  /// Atomics count as stores.
  bool IsStore = false;

  /// `vmem_load` or `vmem_store`.
  llvm::StringRef name() const;
};

/// Groups a function's \p Accesses, as MemoryAccessAnalysis lists them.
std::vector<MemoryChunk> findMemoryChunks(llvm::ArrayRef<MemoryAccess> Accesses,
                                          ChunkLimits Limits);

} // namespace sqtt

#endif // SQTT_ANALYSIS_MEMORYCHUNKS_H
