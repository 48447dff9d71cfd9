//===- PlantPoints.cpp - Points at barriers and memory chunks -------------===//

#include "Analysis/Places.h"
#include "Transforms/PassContext.h"
#include "sqtt/Analysis/Barriers.h"

using namespace llvm;
using namespace sqtt;

static void plantPoint(Instruction &Cause, StringRef Name, bool After) {
  auto *Call = dyn_cast<CallInst>(&Cause);
  if (Cause.isTerminator() || (Call && Call->isMustTailCall()))
    After = false;
  MarkerBuilder Builder(std::next(Cause.getIterator(), After ? 1 : 0),
                        userLocation(Cause));
  createPlaceholder(Builder, {Placeholder::Point, Placeholder::Builtin, Name});
}

void sqtt::markBarriers(PassContext &Ctx) {
  if (!*Ctx.Opts.Barriers)
    return;
  for (Function *F : Ctx.claimFunctions(attr::Barriers, "barriers")) {
    ArrayRef<BarrierSite> Barriers = Ctx.FAM.getResult<BarrierAnalysis>(*F);
    for (const BarrierSite &Barrier : Barriers)
      plantPoint(*Barrier.Inst, Barrier.Name, Barrier.PointFollows);
    if (!Barriers.empty())
      Ctx.planted(*F);
  }
}

void sqtt::chunkMemory(PassContext &Ctx) {
  std::optional<ChunkLimits> Limits = *Ctx.Opts.MemoryChunks;
  if (!Limits)
    return;
  for (Function *F : Ctx.claimFunctions(attr::Chunks, "memory chunks")) {
    ArrayRef<MemoryAccess> Accesses =
        Ctx.FAM.getResult<MemoryAccessAnalysis>(*F);
    for (const MemoryAccess &Access : Accesses)
      if (Access.Where == MemoryAccess::Space::Other)
        Ctx.skipped(*Access.Inst, describeInstruction(*Access.Inst),
                    Access.Obstacle);
    std::vector<MemoryChunk> Chunks = findMemoryChunks(Accesses, *Limits);
    // A copy ends two chunks. Going backwards leaves their points in order.
    for (const MemoryChunk &Chunk : reverse(Chunks))
      plantPoint(*Chunk.Last, Chunk.name(), /*After=*/true);
    if (!Chunks.empty())
      Ctx.planted(*F);
  }
}
