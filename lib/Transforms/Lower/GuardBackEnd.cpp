//===- GuardBackEnd.cpp - Keep instrumented code out of LLVM's faults -----===//
//
// LLVM's back end miscompiles five shapes of code, with or without markers.
// Any change to a kernel can give it one of those shapes, so the functions that
// were instrumented are rewritten to have none. The rewrites are ordinary
// IR, and so serve whichever program makes the machine code.
//
//===----------------------------------------------------------------------===//

#include "Analysis/CallOrder.h"
#include "Analysis/HeaderMarkers.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Lower/LongProducts.h"
#include "Transforms/Lower/MatrixForks.h"
#include "Transforms/Lower/PrivateOperands.h"
#include "Transforms/PassContext.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/FixIrreducible.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"
#include "llvm/Transforms/Utils/UnifyLoopExits.h"

using namespace llvm;
using namespace sqtt;

//===----------------------------------------------------------------------===//
// Uniform values that leave a divergent loop
//
// The back end copies such a value to a VGPR in each iteration, so that each
// lane keeps its own last value. LLVM 22 may replace that copy by the SGPR
// again; see PrivateOperands.h. It cannot replace the result of assembly.
//===----------------------------------------------------------------------===//

/// Returns the type in which a value of \p Kind can pass through a `v` operand,
/// or null. A condition leaves a loop in a mask of lanes, which is safe.
static Type *operandTypeFor(Type *Kind, const DataLayout &Layout) {
  if (!Kind->isSingleValueType() || Kind->isIntOrIntVectorTy(1))
    return nullptr;
  uint64_t Bits = Layout.getTypeSizeInBits(Kind);
  if (Kind->isPtrOrPtrVectorTy())
    return Kind->isPointerTy() && Bits <= 64 ? Kind : nullptr;
  constexpr uint64_t MaxWords = 8;
  Type *Word = Type::getInt32Ty(Kind->getContext());
  uint64_t Words = divideCeil(Bits, 32);
  return Words == 1          ? Word
         : Words <= MaxWords ? FixedVectorType::get(Word, Words)
                             : nullptr;
}

static Value *copyToLanes(Instruction &Uniform, Type *Operand) {
  MarkerBuilder Builder(*Uniform.getParent()->getTerminator());
  Type *Kind = Uniform.getType();
  Value *Copy = nullptr;
  if (Kind == Operand) {
    Copy = makeOpaque(Builder, &Uniform, 'v');
  } else {
    Type *Narrow = Builder.getIntNTy(Kind->getPrimitiveSizeInBits()),
         *Wide = Builder.getIntNTy(Operand->getPrimitiveSizeInBits());
    Copy = Builder.CreateZExt(Builder.CreateBitCast(&Uniform, Narrow), Wide);
    Copy = makeOpaque(Builder, Builder.CreateBitCast(Copy, Operand), 'v');
    Copy = Builder.CreateTrunc(Builder.CreateBitCast(Copy, Wide), Narrow);
    Copy = Builder.CreateBitCast(Copy, Kind);
  }
  endWithoutClobber(Builder);
  return Copy;
}

static bool copyLeavingValues(Function &F, FunctionAnalysisManager &FAM) {
  if (FAM.getResult<CycleAnalysis>(F).toplevel_cycles().empty())
    return false;
  auto &Uniformity = FAM.getResult<UniformityInfoAnalysis>(F);
  MapVector<Instruction *, SmallVector<Use *, 2>> Leaving;
  for (Instruction &Inst : instructions(F)) {
    if (Inst.isTerminator() || Inst.hasMetadata(SupportCodeTag) ||
        isDivergentAtDef(Uniformity, &Inst))
      continue;
    for (Use &Later : Inst.uses()) {
      // Assembly may need its operand in an SGPR.
      const auto *Call = dyn_cast<CallBase>(Later.getUser());
      if (!(Call && Call->isInlineAsm()) && isDivergentAtUse(Uniformity, Later))
        Leaving[&Inst].push_back(&Later);
    }
  }
  bool Changed = false;
  for (auto &[Uniform, Uses] : Leaving)
    if (Type *Operand = operandTypeFor(Uniform->getType(),
                                       F.getParent()->getDataLayout())) {
      Value *Copy = copyToLanes(*Uniform, Operand);
      for (Use *Later : Uses)
        Later->set(Copy);
      Changed = true;
    }
  return Changed;
}

//===----------------------------------------------------------------------===//
// Values that cost nothing, where several paths meet
//
// LLVM 22's structurizer hoists such a value out of what it takes for the else
// arm of a branch, and then gives it to lanes that came by a third path
// (llvm-project pull request 183792). A switch is the usual cause, even a
// uniform one. It leaves alone a value that depends on an instruction of its
// own block.
//===----------------------------------------------------------------------===//

/// Whether the back end may find an instruction without cost in the block
/// \p From, as the source of \p Incoming.
static bool mayBeHoisted(const Value &Incoming, const BasicBlock &From,
                         const TargetTransformInfo &Costs) {
  if (isa<Constant>(Incoming))
    return false;
  const auto *Inst = dyn_cast<Instruction>(&Incoming);
  // The back end takes kernel arguments out of wider loads, and the elements of
  // a vector one by one, and does both as late as it can.
  if (!Inst)
    return isKernel(*From.getParent()) || Incoming.getType()->isVectorTy();
  if (Incoming.getType()->isVectorTy() &&
      (Inst->getParent() != &From || isa<PHINode, InsertElementInst>(Inst)))
    return true;
  return !isa<PHINode>(Inst) &&
         Costs.getInstructionCost(Inst, TargetTransformInfo::TCK_Latency) == 0;
}

/// Whether \p Join ends a plain if, with or without an else. LLVM handles those
/// rightly.
static bool endsPlainIf(const BasicBlock &Join) {
  if (!Join.hasNPredecessors(2))
    return false;
  auto ForkOf = [&](const BasicBlock *Predecessor) {
    return Predecessor->getSingleSuccessor()
               ? Predecessor->getSinglePredecessor()
               : Predecessor;
  };
  const BasicBlock *Fork = ForkOf(*pred_begin(&Join));
  return Fork && Fork == ForkOf(*std::next(pred_begin(&Join))) &&
         isa<BranchInst>(Fork->getTerminator());
}

/// Whether the structurizer may take \p Block for the else arm of a branch. It
/// does not do so with the only way out of a loop, through which a GEMM's
/// accumulators pass.
static bool mayBeElseArm(const BasicBlock &Block, const LoopInfo &Loops) {
  if (!Block.getSingleSuccessor() || Block.isEntryBlock())
    return false;
  const BasicBlock *Before = Block.getSinglePredecessor();
  const Loop *ExitedLoop = Before ? Loops.getLoopFor(Before) : nullptr;
  return !ExitedLoop || ExitedLoop->contains(&Block) ||
         ExitedLoop->getExitingBlock() != Before ||
         !ExitedLoop->isLoopLatch(Before);
}

static bool anchorIncomingValues(Function &F, FunctionAnalysisManager &FAM) {
  auto &Costs = FAM.getResult<TargetIRAnalysis>(F);
  auto &Dominators = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  SmallVector<Use *> Exposed;
  for (BasicBlock &Join : F) {
    if (Join.phis().empty() || !Dominators.isReachableFromEntry(&Join) ||
        endsPlainIf(Join))
      continue;
    for (PHINode &Phi : Join.phis())
      for (Use &Incoming : Phi.incoming_values())
        if (BasicBlock *From = Phi.getIncomingBlock(Incoming);
            mayBeElseArm(*From, Loops) && !Dominators.dominates(From, &Join) &&
            mayBeHoisted(*Incoming, *From, Costs))
          Exposed.push_back(&Incoming);
  }

  DenseMap<BasicBlock *, Value *> OpaqueTrue;
  for (Use *Incoming : Exposed) {
    auto &Phi = cast<PHINode>(*Incoming->getUser());
    BasicBlock *From = Phi.getIncomingBlock(*Incoming);
    MarkerBuilder Builder(*From->getTerminator());
    Value *&True = OpaqueTrue[From];
    if (!True) {
      True = Builder.CreateIsNull(opaqueZero(Builder));
      // Assembly at the end of a path would turn scalar loads into vector
      // loads.
      endWithoutClobber(Builder);
    }
    Incoming->set(Builder.CreateSelect(True, Incoming->get(),
                                       Constant::getNullValue(Phi.getType())));
  }
  return !Exposed.empty();
}

//===----------------------------------------------------------------------===//
// Conditions that leave a loop, without optimisation
//
// The back end gathers such a condition in a lane mask, to which each iteration
// adds the lanes that leave. At -O0 it spills the mask to a lane of a VGPR, and
// LLVM 20 to 22 may declare that VGPR undefined at the start of each iteration
// (llvm-project pull request 186348). Unoptimised code has such conditions only
// where the back end joins the exits of a loop. Here that is done first, and
// the conditions leave as integers, of which each lane has its own.
//===----------------------------------------------------------------------===//

template <typename Pass>
static void runOn(Function &F, FunctionAnalysisManager &FAM) {
  FAM.invalidate(F, Pass().run(F, FAM));
}

static void widenToInteger(PHINode &Condition) {
  MarkerBuilder Builder(Condition);
  PHINode *Integer =
      Builder.CreatePHI(Builder.getInt32Ty(), Condition.getNumIncomingValues());
  for (auto [Incoming, From] :
       zip(Condition.incoming_values(), Condition.blocks())) {
    int KnownIndex = Integer->getBasicBlockIndex(From);
    Integer->addIncoming(KnownIndex >= 0
                             ? Integer->getIncomingValue(KnownIndex)
                             : MarkerBuilder(*From->getTerminator())
                                   .CreateZExt(Incoming, Integer->getType()),
                         From);
  }
  Builder.SetInsertPoint(Condition.getParent()->getFirstInsertionPt());
  Condition.replaceAllUsesWith(Builder.CreateIsNotNull(Integer));
  Condition.eraseFromParent();
}

static bool joinLoopExits(Function &F, FunctionAnalysisManager &FAM) {
  if (all_of(FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder(),
             [](const Loop *Candidate) {
               return Candidate->hasNoExitBlocks() ||
                      Candidate->getUniqueExitBlock();
             }))
    return false;
  runOn<LowerSwitchPass>(F, FAM);
  runOn<FixIrreduciblePass>(F, FAM);
  runOn<UnifyLoopExitsPass>(F, FAM);
  SmallVector<PHINode *> Conditions;
  for (BasicBlock &Block : F)
    for (PHINode &Phi : Block.phis())
      if (Phi.getType()->isIntegerTy(1))
        Conditions.push_back(&Phi);
  for (PHINode *Condition : Conditions)
    widenToInteger(*Condition);
  FAM.invalidate(F, PreservedAnalyses::none());
  return true;
}

/// Whether markers, counters or a profile have shaped \p F.
static bool wasInstrumented(const Function &F,
                            const DenseSet<const Function *> &Callees) {
  return F.hasMetadata(LLVMContext::MD_prof) ||
         any_of(instructions(F), [&](const Instruction &Inst) {
           const auto *Call = dyn_cast<CallBase>(&Inst);
           return Call &&
                  (Call->isInlineAsm() ? Call->hasMetadata(SupportCodeTag) ||
                                             isHeaderMarker(*Call)
                                       : Callees.contains(directCallee(*Call)));
         });
}

bool sqtt::guardBackEnd(Module &M, ModuleAnalysisManager &MAM, const Options &,
                        Reporter &) {
  auto &FAM = functionAnalyses(M, MAM);
  DenseSet<const Function *> Instrumented;
  std::vector<OrderedFunction> Order = calleesFirst(M);
  for (OrderedFunction Ordered : Order)
    if (wasInstrumented(*Ordered.F, Instrumented))
      Instrumented.insert(Ordered.F);
  // Instrumentation can also change the callees of those functions, and a clean
  // copy must not be worse than the marked code.
  for (OrderedFunction Ordered : reverse(Order))
    if (Instrumented.contains(Ordered.F))
      for (Instruction &Inst : instructions(*Ordered.F))
        if (Function *Callee = directCallee(Inst);
            Callee && !Callee->isDeclaration())
          Instrumented.insert(Callee);
  bool IsUnoptimised =
      any_of(Instrumented, [](const Function *F) { return F->hasOptNone(); });

  bool Changed = false;
  for (Function &F : M) {
    if (!Instrumented.contains(&F))
      continue;
    // An `alwaysinline` function cannot be `optnone`, but the back end inlines
    // it into one that is.
    if (F.hasOptNone() ||
        (IsUnoptimised && F.hasFnAttribute(Attribute::AlwaysInline)))
      Changed |= joinLoopExits(F, FAM);
    // Earlier passes may have added instructions that the analysis lacks.
    PreservedAnalyses ControlFlow;
    ControlFlow.preserveSet<CFGAnalyses>();
    FAM.invalidate(F, ControlFlow);
    Changed |= waitAfterLongProducts(F);
    Changed |= waitBeforeMatrixForks(F, FAM);
    Changed |= copyLeavingValues(F, FAM);
    Changed |= anchorIncomingValues(F, FAM);
  }
  return Changed;
}
