//===- ScalarLoads.cpp - Keep uniform loads on the scalar unit ------------===//

#include "Transforms/Instrument/ScalarLoads.h"
#include "Support/LLVMVersions.h"
#include "Transforms/PassContext.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace sqtt;

/// Whether nothing in the kernel can have written what \p Load reads.
static bool readsInput(const LoadInst &Load, MemorySSA &Memory) {
  MemoryLocation Read = MemoryLocation::get(&Load);
  SmallSetVector<llvm::MemoryAccess *, 8> Writes;
  auto LookBefore = [&](llvm::MemoryAccess *From) {
    Writes.insert(Memory.getWalker()->getClobberingMemoryAccess(From, Read));
  };
  LookBefore(Memory.getMemoryAccess(&Load)->getDefiningAccess());
  for (size_t Next = 0; Next < Writes.size(); ++Next) {
    if (auto *Join = dyn_cast<MemoryPhi>(Writes[Next])) {
      for (Use &Path : Join->incoming_values())
        LookBefore(cast<llvm::MemoryAccess>(Path));
    } else if (auto *Write = cast<MemoryDef>(Writes[Next]);
               !Memory.isLiveOnEntryDef(Write)) {
      const auto *Call = dyn_cast<IntrinsicInst>(Write->getMemoryInst());
      if (!isa<FenceInst>(Write->getMemoryInst()) &&
          !(Call && is_contained({Intrinsic::amdgcn_s_barrier,
                                  Intrinsic::amdgcn_wave_barrier,
                                  Intrinsic::amdgcn_sched_barrier},
                                 Call->getIntrinsicID())))
        return false;
      LookBefore(Write->getDefiningAccess());
    }
  }
  return true;
}

void sqtt::keepScalarLoads(PassContext &Ctx, Function &F) {
  auto &Uniformity = Ctx.FAM.getResult<UniformityInfoAnalysis>(F);
  for (Instruction &Inst : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&Inst);
        Load && Load->isSimple() &&
        Load->getPointerAddressSpace() == AMDGPUAS::GLOBAL_ADDRESS &&
        !isDivergentAtDef(Uniformity, Load->getPointerOperand())) {
      MemorySSA &Memory = Ctx.FAM.getResult<MemorySSAAnalysis>(F).getMSSA();
      if (Memory.getMemoryAccess(Load) && readsInput(*Load, Memory))
        Load->setMetadata("amdgpu.noclobber", MDNode::get(F.getContext(), {}));
    }
}
