//===- MemoryChunks.cpp - Groups of nearby accesses -----------------------===//

#include "sqtt/Analysis/MemoryChunks.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/IR/BasicBlock.h"

using namespace llvm;
using namespace sqtt;

StringRef MemoryChunk::name() const {
  return IsStore ? point_name::MemoryStore : point_name::MemoryLoad;
}

/// Whether \p Next follows \p Last in its block with at most \p MaxGap
/// instructions of the program between them.
static bool isWithinGap(const Instruction *Last, const Instruction *Next,
                        uint32_t MaxGap) {
  if (Last->getParent() != Next->getParent())
    return false;
  uint32_t Gap = 0;
  for (const Instruction *Inst = Last; Inst != Next; Inst = Inst->getNextNode())
    Gap += Inst != Last && !isMarker(*Inst) && !Inst->isDebugOrPseudoInst();
  return Gap <= MaxGap;
}

std::vector<MemoryChunk> sqtt::findMemoryChunks(ArrayRef<MemoryAccess> Accesses,
                                                ChunkLimits Limits) {
  std::vector<MemoryChunk> Chunks;
  for (const MemoryAccess &Access : Accesses) {
    if (Access.Where != MemoryAccess::Space::Device)
      continue;
    bool IsStore = Access.Record.Kind != AccessKind::Load;
    if (Chunks.empty() || Chunks.back().IsStore != IsStore ||
        Chunks.back().Accesses >= Limits.MaxAccesses ||
        !isWithinGap(Chunks.back().Last, Access.Inst, Limits.MaxGap))
      Chunks.push_back({nullptr, 0, IsStore});
    Chunks.back().Last = Access.Inst;
    ++Chunks.back().Accesses;
  }
  return Chunks;
}
