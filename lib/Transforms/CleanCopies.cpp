//===- CleanCopies.cpp - A filter that others do not pay for --------------===//

#include "Transforms/CleanCopies.h"
#include "Analysis/CallOrder.h"
#include "Analysis/Places.h"
#include "Transforms/MarkerCode.h"
#include "Transforms/PassContext.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace sqtt;

static bool canCopy(const Function &F) {
  return !F.isInterposable() && none_of(F, [](const BasicBlock &Block) {
    return Block.hasAddressTaken();
  }) && none_of(instructions(F), [](const Instruction &Inst) {
    const auto *Call = dyn_cast<CallBase>(&Inst);
    return Call && Call->cannotDuplicate();
  });
}

/// The function that \p U calls its value from, or null if it is another use.
static Function *callerOf(const Use &U) {
  auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call && Call->isCallee(&U) ? Call->getFunction() : nullptr;
}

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

/// In a kernel with a divergent branch, the back end puts the marked code after
/// the clean copy, and then sees that one's stores before its loads. This keeps
/// scalar those that would have been.
static void keepScalarLoads(PassContext &Ctx, Function &F) {
  auto &Uniformity = Ctx.FAM.getResult<UniformityInfoAnalysis>(F);
  for (Instruction &Inst : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&Inst);
        Load && Load->isSimple() &&
        Load->getPointerAddressSpace() == AMDGPUAS::GLOBAL_ADDRESS &&
        Uniformity.isUniform(Load->getPointerOperand())) {
      MemorySSA &Memory = Ctx.FAM.getResult<MemorySSAAnalysis>(F).getMSSA();
      if (Memory.getMemoryAccess(Load) && readsInput(*Load, Memory))
        Load->setMetadata("amdgpu.noclobber", MDNode::get(F.getContext(), {}));
    }
}

/// For the same reason, a wave would go from the clean copy's end through a
/// test and a jump. Where all lanes arrive together, it can end at once.
static void endAtOnce(ArrayRef<BasicBlock *> Copies) {
  auto Exits = to_vector(make_filter_range(
      Copies, [](BasicBlock *Block) { return succ_empty(Block); }));
  if (Exits.size() != 1 || !isa<ReturnInst>(Exits.front()->getTerminator()))
    return;
  IRBuilder<> Builder(Exits.front()->getTerminator());
  CallInst *End = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getVoidTy(), false), "s_endpgm",
                     "~{memory}", /*hasSideEffects=*/true));
  End->setConvergent();
  End->setCannotMerge();
}

static Value *testGroupMasks(IRBuilderBase &Builder, Target For,
                             const Options &Opts) {
  Value *Passes = nullptr;
  const std::array<ScopeMask, 4> Masks = scopeMasks(Opts);
  for (const ScopeMask &Mask : ArrayRef(Masks).take_back(GroupMasks)) {
    if (Mask.passesAll())
      continue;
    Value *Id = Builder.CreateIntrinsic(
        Builder.getInt32Ty(), Intrinsic::amdgcn_s_getreg,
        Builder.getInt32(For.Processor->field(Mask.Id).operand()));
    Value *Own =
        has_single_bit(Mask.Bits)
            ? Builder.CreateICmpEQ(Id, Builder.getInt32(countr_zero(Mask.Bits)))
        : isMask_32(Mask.Bits)
            ? Builder.CreateICmpULT(Id, Builder.getInt32(popcount(Mask.Bits)))
            : Builder.CreateIsNotNull(Builder.CreateAnd(
                  Builder.CreateShl(Builder.getInt32(1), Id), Mask.Bits));
    Passes = Passes ? Builder.CreateAnd(Passes, Own) : Own;
  }
  return Passes;
}

namespace {
class Copier {
public:
  explicit Copier(PassContext &Ctx) : Ctx(Ctx) {}

  DenseMap<Function *, BasicBlock *> run() {
    findMarked();
    for (Function *F : Marked)
      if (isKernel(*F))
        splitKernel(*F);
    while (!Unfinished.empty())
      clean(Unfinished.pop_back_val());
    findTestedCallees();
    return std::move(Tested);
  }

private:
  /// The functions that can be copied and reach a marker by direct calls.
  void findMarked() {
    SetVector<Function *> Reached;
    for (Function *F : Ctx.functions())
      if (!Ctx.sites(*F).empty())
        Reached.insert(F);
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      Function &F = *Reached[Next];
      if (!canCopy(F)) {
        Ctx.skipped(F, "a clean copy of " + quoted(F.getName()),
                    "it must not be duplicated, or a link may replace it");
        continue;
      }
      Marked.insert(&F);
      for (const Use &U : F.uses())
        if (Function *Caller = callerOf(U);
            Caller && !Caller->hasFnAttribute(attr::Instrumented))
          Reached.insert(Caller);
    }
  }

  void splitKernel(Function &F) {
    std::optional<Target> For = Ctx.target(F);
    if (!For)
      return;
    keepScalarLoads(Ctx, F);
    BasicBlock &Entry = F.getEntryBlock();
    // Only the entry block's stack slots have a fixed place.
    BasicBlock *Body = Entry.splitBasicBlock(firstMarkerPlace(F), "marked");
    for (Instruction &Inst : make_early_inc_range(*Body))
      if (auto *Slot = dyn_cast<AllocaInst>(&Inst);
          Slot && isa<Constant>(Slot->getArraySize()))
        Slot->moveBefore(Entry, Entry.getTerminator()->getIterator());

    ValueToValueMapTy Map;
    SmallVector<BasicBlock *> Copies;
    for (BasicBlock *Block : to_vector(make_pointer_range(drop_begin(F))))
      Map[Block] =
          Copies.emplace_back(CloneBasicBlock(Block, Map, ".clean", &F));
    remapInstructionsInBlocks(Copies, Map);
    endAtOnce(Copies);

    MarkerBuilder Builder(*Entry.getTerminator());
    // Most waves are outside, and should not need a long jump.
    Builder.CreateCondBr(testGroupMasks(Builder, *For, Ctx.Opts), Body,
                         Copies.front(),
                         MDBuilder(F.getContext()).createBranchWeights(1, 3));
    Entry.back().eraseFromParent();
    Tested[&F] = Body;
    Unfinished.push_back(std::move(Copies));
  }

  Function *copyOf(Function &F) {
    Function *&Copy = CopyOf[&F];
    if (Copy)
      return Copy;
    ValueToValueMapTy Map;
    Copy = CloneFunction(&F, Map);
    Copy->setName(F.getName() + ".clean");
    Copy->setLinkage(GlobalValue::InternalLinkage);
    Copy->setComdat(nullptr);
    Unfinished.emplace_back(make_pointer_range(*Copy));
    return Copy;
  }

  void clean(ArrayRef<BasicBlock *> Blocks) {
    SmallVector<WeakTrackingVH> Operands;
    for (BasicBlock *Block : Blocks)
      for (Instruction &Inst : make_early_inc_range(*Block)) {
        auto *Call = dyn_cast<CallBase>(&Inst);
        if (!Call)
          continue;
        auto *Callee = dyn_cast<Function>(Call->getCalledOperand());
        if (isPlaceholder(*Call) || (Call->hasMetadata(SupportCodeTag) &&
                                     Call->getType()->isVoidTy())) {
          append_range(Operands,
                       make_filter_range(Call->args(), IsaPred<Instruction>));
          eraseMarker(*Call);
        } else if (Marked.contains(Callee) && !isKernel(*Callee)) {
          Call->setCalledOperand(copyOf(*Callee));
        }
      }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(Operands);
    Ctx.planted(*Blocks.front()->getParent());
  }

  /// A function needs no test of its own if all that can call it have passed.
  void findTestedCallees() {
    SmallVector<Function *> Open;
    for (Function *F : Marked)
      if (!isKernel(*F))
        Tested[F] = &F->getEntryBlock();
    for (Function *F : Marked)
      if (!isKernel(*F) &&
          (!F->hasLocalLinkage() || any_of(F->uses(), [&](const Use &U) {
            return !Marked.contains(callerOf(U));
          })))
        Open.push_back(F);
    while (!Open.empty())
      if (Function *F = Open.pop_back_val();
          F && !isKernel(*F) && Tested.erase(F))
        for (Instruction &Inst : instructions(*F))
          if (auto *Call = dyn_cast<CallBase>(&Inst))
            Open.push_back(dyn_cast<Function>(Call->getCalledOperand()));
  }

  PassContext &Ctx;
  SetVector<Function *> Marked;
  DenseMap<Function *, Function *> CopyOf;
  /// Copies that still have their markers.
  SmallVector<SmallVector<BasicBlock *>> Unfinished;
  DenseMap<Function *, BasicBlock *> Tested;
};
} // namespace

DenseMap<Function *, BasicBlock *> sqtt::makeCleanCopies(PassContext &Ctx) {
  if (all_of(ArrayRef(scopeMasks(Ctx.Opts)).take_back(GroupMasks),
             std::mem_fn(&ScopeMask::passesAll)))
    return DenseMap<Function *, BasicBlock *>();
  return Copier(Ctx).run();
}
