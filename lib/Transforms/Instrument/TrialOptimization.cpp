//===- TrialOptimization.cpp - What is left after inlining ----------------===//

#include "Transforms/Instrument/TrialOptimization.h"
#include "Analysis/CallOrder.h"
#include "Support/LLVMVersions.h"
#include "Transforms/PassContext.h"
#include "sqtt/Transforms/Instrument.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace sqtt;

namespace {

/// A module's definitions and the direct calls of them, by numbers that are the
/// same in its copy.
struct Numbering {
  explicit Numbering(const Module &M);

  std::vector<const Function *> Functions;
  /// Number 0 is null: LLVM gives that line to calls that it has merged.
  std::vector<const CallBase *> Calls = {nullptr};
};

/// What is left of a function where one call of it was inlined.
struct InlinedCopy {
  uint64_t Size = 0;
  /// Unrolling a loop round it repeats the copy, and its probe.
  uint64_t Repeats = 0;
  bool CannotFold = false;
};

/// The key is the inlined call's location, whose line is the call's number, and
/// the callee's number.
using InlinedCopies =
    DenseMap<std::pair<const DILocation *, unsigned>, InlinedCopy>;

} // namespace

Numbering::Numbering(const Module &M) {
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    Functions.push_back(&F);
    for (const Instruction &Inst : instructions(F))
      if (Function *Callee = directCallee(Inst);
          Callee && !Callee->isDeclaration())
        Calls.push_back(cast<CallBase>(&Inst));
  }
}

/// Replaces the debug information of \p Copy by the numbers of \p Original, and
/// starts each candidate with a probe, which optimisations ignore.
static void labelCopy(Module &Copy, const Numbering &Original,
                      const DenseSet<const Function *> &Candidates) {
  StripDebugInfo(Copy);
  LLVMContext &Context = Copy.getContext();
  Numbering Copied(Copy);
  DIBuilder Debug(Copy);
  DIFile *File = Debug.createFile("trial", "");
  Debug.createCompileUnit(dwarf::DW_LANG_C, File, "", true, "", 0);
  DISubroutineType *Type = Debug.createSubroutineType({});
  unsigned NextFunction = 0, NextCall = 1;
  for (Function &F : Copy) {
    if (F.isDeclaration())
      continue;
    if (Candidates.contains(Original.Functions[NextFunction])) {
      BasicBlock &Entry = F.getEntryBlock();
      IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
      Builder.CreateIntrinsic(Builder.getVoidTy(), Intrinsic::pseudoprobe,
                              {Builder.getInt64(NextFunction),
                               Builder.getInt64(1), Builder.getInt32(0),
                               Builder.getInt64(UINT64_MAX)});
    }
    DISubprogram *Subprogram =
        Debug.createFunction(File, "", "", File, NextFunction++, Type, 0,
                             DINode::FlagZero, DISubprogram::SPFlagDefinition);
    F.setSubprogram(Subprogram);
    for (Instruction &Inst : instructions(F)) {
      bool IsNumbered =
          NextCall < Copied.Calls.size() && Copied.Calls[NextCall] == &Inst;
      Inst.setDebugLoc(
          DILocation::get(Context, IsNumbered ? NextCall++ : 0, 0, Subprogram));
    }
  }
  Debug.finalize();
  // Clean copies get no markers, and would double the time.
  for (Function &F : Copy)
    if (F.hasFnAttribute(attr::Clean)) {
      F.deleteBody();
      F.setComdat(nullptr);
    }
}

/// Inlines and simplifies as -O3 does, for the target if this program has it.
static void simplify(Module &Copy, const Options &Opts) {
  std::unique_ptr<TargetMachine> Machine =
      createTargetMachine(tripleOf(Copy), *Opts.Processor, Opts.Features);
  PassSetup Setup(Machine.get());
  Setup.Builder
      .buildModuleSimplificationPipeline(OptimizationLevel::O3,
                                         ThinOrFullLTOPhase::None)
      .run(Copy, Setup.MAM);
}

static unsigned functionNumber(const DILocation &Loc) {
  return Loc.getScope()->getSubprogram()->getLine();
}

static void measure(const Function &Caller, CostModel Model,
                    InlinedCopies &Copies) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(Caller, BackEdges);
  DenseSet<const Instruction *> Latches;
  for (const BasicBlock *Latch : make_first_range(BackEdges))
    Latches.insert(Latch->getTerminator());

  for (const Instruction &Inst : instructions(Caller)) {
    const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Inst);
    uint64_t Size = Intrinsic && Intrinsic->isAssumeLikeIntrinsic()
                        ? 0
                        : costOf(Inst).under(Model);
    // The real build will not optimise an `optnone` caller, as the trial did.
    bool CannotFold =
        Caller.hasOptNone() || Latches.contains(&Inst) || isRealCall(Inst);
    bool IsProbe = isa<PseudoProbeInst>(Inst);
    for (const DILocation *Loc = Inst.getDebugLoc(); Loc && Loc->getInlinedAt();
         Loc = Loc->getInlinedAt()) {
      InlinedCopy &Copy = Copies[{Loc->getInlinedAt(), functionNumber(*Loc)}];
      Copy.Size += Size;
      Copy.Repeats += std::exchange(IsProbe, false);
      Copy.CannotFold |= CannotFold;
    }
  }
}

static Folding classifyCalls(const Module &Simplified,
                             const Numbering &Original,
                             const DenseSet<const Function *> &Candidates,
                             const Options &Opts) {
  // The functions that do not fold at some call. If it is not known at which
  // call, then none of the function's calls counts as folding.
  DenseSet<const Function *> Unfolded, UnfoldedAtUnknownCall;
  DenseSet<const CallBase *> UnfoldedCalls, InlinedCalls;
  auto NoteUnfolded = [&](unsigned CallNumber, unsigned CalleeNumber) {
    UnfoldedCalls.insert(Original.Calls[CallNumber]);
    (CallNumber ? Unfolded : UnfoldedAtUnknownCall)
        .insert(Original.Functions[CalleeNumber]);
  };
  InlinedCopies Copies;
  for (const Function &F : Simplified)
    if (!F.isDeclaration())
      measure(F, Opts.Functions->Model, Copies);
  for (const auto &[Key, Copy] : Copies) {
    InlinedCalls.insert(Original.Calls[Key.first->getLine()]);
    // The function's size counts its return, which the copy lacks.
    if (Copy.CannotFold ||
        Copy.Size >= Opts.Functions->Size * std::max<uint64_t>(Copy.Repeats, 1))
      NoteUnfolded(Key.first->getLine(), Key.second);
  }
  Numbering Surviving(Simplified);
  for (const CallBase *Call : drop_begin(Surviving.Calls))
    if (const DISubprogram *Callee = directCallee(*Call)->getSubprogram())
      NoteUnfolded(Call->getDebugLoc() ? Call->getDebugLoc().getLine() : 0,
                   Callee->getLine());

  Folding Result;
  for (const CallBase *Call : drop_begin(Original.Calls)) {
    const Function *Callee = directCallee(*Call);
    if (UnfoldedAtUnknownCall.contains(Callee) || UnfoldedCalls.contains(Call))
      continue;
    // Only a candidate has a probe, so only its absence proves anything.
    bool IsCandidate = Candidates.contains(Callee);
    if (IsCandidate || InlinedCalls.contains(Call))
      Result.Calls.insert(Call);
    if (IsCandidate && !Unfolded.contains(Callee))
      Result.Functions.insert(Callee);
  }
  return Result;
}

Expected<Folding>
sqtt::findFolding(const Module &M, const DenseSet<const Function *> &Candidates,
                  const Options &Opts) {
  Numbering Original(M);
  if (none_of(drop_begin(Original.Calls), [&](const CallBase *Call) {
        return Candidates.contains(directCallee(*Call)) && !Call->isNoInline();
      }))
    return Folding();

  // In a context of its own, the copy's remarks and warnings reach nobody.
  LLVMContext Context;
  Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  SmallString<0> Bitcode;
  raw_svector_ostream OS(Bitcode);
  WriteBitcodeToFile(M, OS);
  auto Copy = parseBitcodeFile({Bitcode, M.getName()}, Context);
  if (!Copy)
    return Copy.takeError();
  Context.setDiscardValueNames(true);
  labelCopy(**Copy, Original, Candidates);
  simplify(**Copy, Opts);
  return classifyCalls(**Copy, Original, Candidates, Opts);
}
