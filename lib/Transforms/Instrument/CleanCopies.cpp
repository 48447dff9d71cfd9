//===- CleanCopies.cpp - Run unmarked code in waves that are filtered -----===//
//
// A kernel tests the masks of CUs and work-groups as it starts, and the waves
// that fail run a copy without markers. The other two masks stay at each
// marker: with them, waves of one work-group would meet at different barriers.
//
// In a kernel with any divergent branch, the back end lays out the clean copy,
// a test, and the marked code, one after the other.
//
//===----------------------------------------------------------------------===//

#include "Analysis/CallOrder.h"
#include "Analysis/MarkerAssembly.h"
#include "Analysis/Places.h"
#include "Transforms/Instrument/BeforeLowering.h"
#include "Transforms/Instrument/CleanCopier.h"
#include "Transforms/Instrument/ScalarLoads.h"
#include "Transforms/Lower/MarkerCode.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace sqtt;

using FunctionSet = SetVector<Function *>;

/// The calling function if \p U is the callee of a call, and otherwise null.
static Function *callerOf(const Use &U) {
  auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call && Call->isCallee(&U) ? Call->getFunction() : nullptr;
}

/// The functions that can be copied and reach a marker by direct calls.
static FunctionSet findMarked(PassContext &Ctx) {
  FunctionSet Reached, Marked;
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
    if (isKernel(F) && F.hasOptNone()) {
      Ctx.skipped(F, "a clean copy of " + quoted(F.getName()),
                  "without optimisation it would not be free");
      continue;
    }
    Marked.insert(&F);
    for (const Use &U : F.uses())
      if (Function *Caller = callerOf(U);
          Caller && !Caller->hasFnAttribute(attr::Instrumented))
        Reached.insert(Caller);
  }
  return Marked;
}

/// Where all lanes arrive at the end together, the wave can end at once, and
/// saves the test and a jump.
static void endWaveAtReturn(Function &Copy) {
  auto Exits = to_vector(
      make_filter_range(make_pointer_range(Copy),
                        [](BasicBlock *Block) { return succ_empty(Block); }));
  if (Exits.size() != 1 || !isa<ReturnInst>(Exits.front()->getTerminator()))
    return;
  IRBuilder<> Builder(Exits.front()->getTerminator());
  CallInst *End =
      createAssembly(Builder, Builder.getVoidTy(), "s_endpgm", "~{memory}");
  End->setConvergent();
  End->setCannotMerge();
}

static Value *testGroupMasks(IRBuilderBase &Builder, Target Arch,
                             const Options &Opts) {
  Value *Passes = nullptr;
  const std::array<ScopeMask, 4> Masks = scopeMasks(Opts);
  for (const ScopeMask &Mask : ArrayRef(Masks).take_back(GroupMasks)) {
    if (Mask.passesAll())
      continue;
    auto *Read = cast<CallInst>(Builder.CreateIntrinsic(
        Builder.getInt32Ty(), Intrinsic::amdgcn_s_getreg,
        Builder.getInt32(Arch.Processor->field(Mask.Id).operand())));
    // Otherwise it counts as a write, after which no load is a scalar one.
    Read->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
    // If the wave failed the first mask, test an id that is sure to fail this
    // one. That is cheaper than joining two conditions.
    Value *Id =
        Passes ? Builder.CreateSelect(Passes, Read,
                                      Builder.getInt32(countr_one(Mask.Bits)))
               : Read;
    Passes =
        has_single_bit(Mask.Bits)
            ? Builder.CreateICmpEQ(Id, Builder.getInt32(countr_zero(Mask.Bits)))
        : isMask_32(Mask.Bits)
            ? Builder.CreateICmpULT(Id, Builder.getInt32(popcount(Mask.Bits)))
            : Builder.CreateTrunc(
                  Builder.CreateLShr(Builder.getInt32(Mask.Bits), Id),
                  Builder.getInt1Ty());
  }
  return Passes;
}

/// What the optimiser found out about \p Kernel stays true only if it holds for
/// \p Copy too.
static void keepCommonAttributes(Function &Kernel, const Function &Copy) {
  AttributeList KernelAttrs = Kernel.getAttributes();
  for (unsigned Index : KernelAttrs.indexes()) {
    AttributeSet CopyAttrs = Copy.getAttributes().getAttributes(Index);
    for (Attribute Attr : KernelAttrs.getAttributes(Index)) {
      if (is_contained(CopyAttrs, Attr))
        continue;
      if (!Attr.isStringAttribute() &&
          Attr.getKindAsEnum() != Attribute::Convergent)
        Kernel.removeAttributeAtIndex(Index, Attr.getKindAsEnum());
      else if (Attr.isStringAttribute() &&
               Attr.getKindAsString().starts_with("amdgpu-"))
        Kernel.removeAttributeAtIndex(Index, Attr.getKindAsString());
    }
  }
}

/// Makes \p Kernel begin with the choice between its own code, whose first
/// block is returned, and that of \p Copy.
static BasicBlock *joinWithCopy(PassContext &Ctx, Function &Kernel,
                                Function &Copy, Target Arch) {
  keepScalarLoads(Ctx, Kernel);
  keepCommonAttributes(Kernel, Copy);
  endWaveAtReturn(Copy);
  // The kernel's own arguments are `noalias` already.
  for (Argument &Arg : Copy.args())
    Arg.removeAttr(Attribute::NoAlias);

  LLVMContext &Context = Kernel.getContext();
  BasicBlock &Entry = Kernel.getEntryBlock();
  BasicBlock *Body = Entry.splitBasicBlock(firstMarkerPlace(Kernel), "marked");
  // Only the entry block's stack slots have a fixed place.
  for (Instruction &Inst : make_early_inc_range(*Body))
    if (auto *Slot = dyn_cast<AllocaInst>(&Inst);
        Slot && isa<Constant>(Slot->getArraySize()))
      Slot->moveBefore(Entry, Entry.getTerminator()->getIterator());
  SmallVector<OperandBundleDef, 1> Tokens;
  for (Instruction &Token :
       make_filter_range(Entry, IsaPred<ConvergenceControlInst>))
    Tokens.emplace_back("convergencectrl", &Token);

  IRBuilder<> Builder(Entry.getTerminator());
  if (DISubprogram *Scope = Kernel.getSubprogram())
    Builder.SetCurrentDebugLocation(
        DILocation::get(Context, Scope->getLine(), 0, Scope));
  BasicBlock *Clean = BasicBlock::Create(Context, "clean", &Kernel);
  // Most waves fail the test, and should not need a long jump.
  Builder.CreateCondBr(testGroupMasks(Builder, Arch, Ctx.Opts), Body, Clean,
                       MDBuilder(Context).createBranchWeights(1, 3));
  Entry.back().eraseFromParent();
  Builder.SetInsertPoint(Clean);
  CallInst *Call = Builder.CreateCall(
      &Copy, SmallVector<Value *>(make_pointer_range(Kernel.args())), Tokens);
  Builder.CreateRetVoid();
  InlineFunctionInfo Info;
  if (InlineResult Result =
          InlineFunction(*Call, Info, /*MergeAttributes=*/false,
                         /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false);
      !Result.isSuccess())
    Ctx.error(Kernel, Twine("the clean copy cannot be inlined: ") +
                          Result.getFailureReason());
  Ctx.planted(Kernel);
  return Body;
}

/// Erases the copies that no other code leads to.
static void eraseUnusedCopies(PassContext &Ctx, FunctionSet &Marked) {
  auto IsCopy = [](Function *F) { return F && F->hasFnAttribute(attr::Clean); };
  std::vector<Function *> Copies = Ctx.functions();
  erase_if(Copies, std::not_fn(IsCopy));
  FunctionSet Used;
  for (Function *F : Copies)
    if (!all_of(map_range(F->uses(), callerOf), IsCopy))
      Used.insert(F);
  for (size_t Next = 0; Next < Used.size(); ++Next)
    for (Instruction &Inst : instructions(*Used[Next]))
      if (auto *Call = dyn_cast<CallBase>(&Inst))
        if (auto *Callee = dyn_cast<Function>(Call->getCalledOperand());
            IsCopy(Callee))
          Used.insert(Callee);

  Marked.remove_if(IsCopy);
  erase_if(Copies, [&](Function *F) { return Used.contains(F); });
  for (Function *F : Copies)
    F->dropAllReferences();
  for (Function *F : Copies)
    Ctx.erase(*F);
}

/// A function needs no test of its own if all that can call it have passed.
static void addTestedCallees(const FunctionSet &Marked, TestedBlocks &Tested) {
  SmallVector<Function *> Untested;
  for (Function *F : Marked) {
    if (isKernel(*F))
      continue;
    Tested[F] = &F->getEntryBlock();
    if (!F->hasLocalLinkage() || any_of(F->uses(), [&](const Use &U) {
          return !Marked.contains(callerOf(U));
        }))
      Untested.push_back(F);
  }
  while (!Untested.empty())
    if (Function *F = Untested.pop_back_val();
        F && !isKernel(*F) && Tested.erase(F))
      for (Instruction &Inst : instructions(*F))
        if (auto *Call = dyn_cast<CallBase>(&Inst))
          Untested.push_back(dyn_cast<Function>(Call->getCalledOperand()));
}

/// The copies of `sqtt-copy-kernels` that can still be joined with their
/// kernels. A link gives each kernel a layout of LDS before this runs.
static DenseMap<Function *, Function *> findEarlyCopies(PassContext &Ctx) {
  DenseMap<Function *, Function *> CopyOfKernel;
  for (Function *Copy : Ctx.functions())
    if (Function *Kernel = Ctx.M.getFunction(
            Copy->getFnAttribute(attr::Clean).getValueAsString());
        Kernel && Kernel->getFunctionType() == Copy->getFunctionType() &&
        !Copy->hasFnAttribute("amdgpu-lds-size"))
      CopyOfKernel[Kernel] = Copy;
  return CopyOfKernel;
}

TestedBlocks sqtt::joinCleanCopies(PassContext &Ctx) {
  FunctionSet Marked;
  if (*Ctx.Opts.CleanCopy &&
      !all_of(ArrayRef(scopeMasks(Ctx.Opts)).take_back(GroupMasks),
              std::mem_fn(&ScopeMask::passesAll)))
    Marked = findMarked(Ctx);
  else if (*Ctx.Opts.CleanCopy && !isFinished(Ctx.M))
    Ctx.warn({}, "scope-clone makes no clean copy, because every work-group "
                 "sends markers; choose some with scope-cu (SQTT_SCOPE_CU) or "
                 "scope-wg");

  DenseMap<Function *, Function *> Copies = findEarlyCopies(Ctx);
  CleanCopier Copier(Ctx, [&](Function &F) { return Marked.contains(&F); });
  auto Kernels = to_vector(make_filter_range(Marked, [](Function *F) {
    return isKernel(*F) && !F->hasFnAttribute(attr::Clean);
  }));
  for (Function *Kernel : Kernels)
    if (Function *&Copy = Copies[Kernel]; Copy)
      Copier.adopt(*Copy);
    else
      Copy = &Copier.copyOf(*Kernel);
  Copier.finish();

  TestedBlocks Tested;
  for (Function *Kernel : Kernels)
    if (std::optional<Target> Arch = Ctx.target(*Kernel))
      Tested[Kernel] = joinWithCopy(Ctx, *Kernel, *Copies[Kernel], *Arch);
  eraseUnusedCopies(Ctx, Marked);
  addTestedCallees(Marked, Tested);
  return Tested;
}
