//===- PassContext.cpp - What every transform is given --------------------===//

#include "Transforms/PassContext.h"
#include "Analysis/Places.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Instrument/MarkerEffects.h"
#include "sqtt/Analysis/Registration.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral FailedName = "sqtt.failed";

static DiagnosticLocation locationOf(Subject About) {
  if (About.Inst && About.Inst->getDebugLoc())
    return About.Inst->getDebugLoc();
  return About.F->getSubprogram();
}

static void diagnose(LLVMContext &Context, Subject About, const Twine &Message,
                     DiagnosticSeverity Severity) {
  // Of the kinds that a plugin can send, clang gives only this one a place in
  // the source.
  if (About.F)
    Context.diagnose(DiagnosticInfoUnsupported(*About.F, "sqtt: " + Message,
                                               locationOf(About), Severity));
  else
    Context.diagnose(PlainDiagnostic("sqtt: " + Message, Severity));
}

void Reporter::remark(Subject About, const Twine &Message) {
  if (!Context.getLLVMRemarkStreamer() &&
      !Context.getDiagHandlerPtr()->isMissedOptRemarkEnabled(PassName))
    return;
  Context.diagnose(
      OptimizationRemarkMissed(PassName, "Skipped", locationOf(About),
                               About.Inst ? About.Inst->getParent()
                                          : &About.F->getEntryBlock())
      << Message.str());
}

void Reporter::warn(Subject About, const Twine &Message) {
  diagnose(Context, About, Message, DS_Warning);
}

void Reporter::error(Subject About, const Twine &Message) {
  diagnose(Context, About, Message, DS_Error);
}

MarkerBuilder::MarkerBuilder(BasicBlock::iterator Before, const DebugLoc &Cause)
    : IRBuilder(Before->getContext(), ConstantFolder(),
                IRBuilderCallbackInserter([](Instruction *Inst) {
                  const auto *Call = dyn_cast<CallBase>(Inst);
                  if (!Call || !isPlaceholder(*Call))
                    Inst->setMetadata(SupportCodeTag,
                                      MDNode::get(Inst->getContext(), {}));
                })) {
  SetInsertPoint(Before->getParent(), Before);
  SetCurrentDebugLocation(Cause);
}

void sqtt::addHarmlessIntrinsic(IRBuilderBase &Builder, Intrinsic::ID Id,
                                ArrayRef<Value *> Operands) {
  cast<CallInst>(Builder.CreateIntrinsic(Builder.getVoidTy(), Id, Operands))
      ->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
}

void sqtt::addSchedBarrier(IRBuilderBase &Builder) {
  addHarmlessIntrinsic(Builder, Intrinsic::amdgcn_sched_barrier,
                       Builder.getInt32(0));
}

void sqtt::endWithoutClobber(IRBuilderBase &Builder) {
  addHarmlessIntrinsic(Builder, Intrinsic::amdgcn_wave_barrier);
}

void sqtt::ensureAnalyses(Module &M, ModuleAnalysisManager &MAM) {
  MAM.registerPass([] { return ModuleStateCache(); });
  registerAnalyses(MAM);
  registerAnalyses(functionAnalyses(M, MAM));
}

bool sqtt::isOpenToPasses(const Module &M) {
  return tripleOf(M).isAMDGCN() && !M.getNamedMetadata(FailedName);
}

void sqtt::markAsFailed(Module &M) { M.getOrInsertNamedMetadata(FailedName); }

bool sqtt::isFinished(const Module &M) {
  return all_of(M, [](const Function &F) {
    return F.isDeclaration() || F.hasFnAttribute(attr::Instrumented);
  });
}

bool sqtt::isExportedWrapper(const Function &F) {
  return F.hasFnAttribute(attr::Wrapper) &&
         all_of(F.users(), [](const User *U) {
           return isa<GlobalAlias>(U) && U->use_empty();
         });
}

void sqtt::eraseMarker(CallBase &Call) {
  if (!Call.use_empty())
    Call.replaceAllUsesWith(Constant::getNullValue(Call.getType()));
  Call.eraseFromParent();
}

void sqtt::eraseGlobals(Module &M, ArrayRef<GlobalValue *> Globals) {
  if (Globals.empty())
    return;
  SmallPtrSet<const Constant *, 8> Doomed(Globals.begin(), Globals.end());
  removeFromUsedLists(M, [&](Constant *Used) { return Doomed.contains(Used); });
  for (GlobalValue *Global : Globals) {
    Global->removeDeadConstantUsers();
    if (Global->use_empty())
      Global->eraseFromParent();
  }
}

BasicBlock::iterator sqtt::firstMarkerPlace(Function &F) {
  // Nothing convergent may stand before the token of the function's entry.
  for (Instruction &Inst : F.getEntryBlock())
    if (auto *Token = dyn_cast<ConvergenceControlInst>(&Inst))
      if (Token->isEntry())
        return std::next(Token->getIterator());
  return F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

PassContext::PassContext(Module &M, ModuleAnalysisManager &MAM,
                         Options GivenOpts, Reporter &Report)
    : M(M), MAM(MAM), FAM(functionAnalyses(M, MAM)), Opts(std::move(GivenOpts)),
      Report(Report), TargetModel(findTargetModel(M)) {}

bool PassContext::run(Module &M, ModuleAnalysisManager &MAM,
                      const Options &GivenOpts, Reporter &Report,
                      Transform Body) {
  if (!isOpenToPasses(M))
    return false;
  ensureAnalyses(M, MAM);
  PassContext Ctx(M, MAM, GivenOpts, Report);
  if (Ctx.start()) {
    Body(Ctx);
    Ctx.finish();
  }
  return true;
}

bool PassContext::start() {
  auto Succeeds = [&](Error Err) {
    if (Err)
      error({}, toString(std::move(Err)));
    return !hasFailed();
  };

  if (!Succeeds(readStoredOptions(M, Opts, /*AllowConflicts=*/isFinished(M))) ||
      !Succeeds(Opts.validate()))
    return false;
  std::optional<ModuleState> &Cached = MAM.getResult<ModuleStateCache>(M).State;
  IsStateStale = !Cached;
  if (Cached)
    State = std::move(*Cached);
  else if (!Succeeds(readModuleState(M).moveInto(State)))
    return false;
  Cached.reset();
  for (Function *F : functions())
    for (const MalformedMarker &Malformed :
         FAM.getResult<MarkerSiteAnalysis>(*F).Malformed)
      error(*Malformed.Call, Malformed.Message);
  return !hasFailed();
}

void PassContext::finish() {
  for (Function *F : declareMarkerEffects(Planted.getArrayRef()))
    changed(*F);
  writeStoredOptions(M, Opts);
  if (IsStateStale) {
    refreshLedger();
    writeModuleState(M, State);
  }
  MAM.getResult<ModuleStateCache>(M).State = std::move(State);
}

void PassContext::refreshLedger() {
  auto KeyOf = [](const FuncmapMarker &Row) {
    return Row.Name + '\0' + Row.Location + '\0' + static_cast<char>(Row.Kind) +
           (Row.PayloadWords ? '1' : '0');
  };
  StringMap<uint64_t> Sizes;
  for (const LedgerEntry &Entry : State.Ledger)
    if (Entry.Size)
      Sizes[KeyOf(Entry.Marker)] = Entry.Size;
  erase_if(State.Ledger, [](const LedgerEntry &Entry) { return !Entry.Id; });

  StringSet<> Listed;
  for (Function *F : functions())
    for (const MarkerSite &Site : sites(*F)) {
      if (!Site.Marker.needsId() || !Site.Marker.Ids.empty())
        continue;
      for (unsigned Index = 0; Index < Site.Marker.Names.size(); ++Index) {
        FuncmapMarker Row = funcmapRow(Site, Index);
        std::string Key = KeyOf(Row);
        if (Listed.insert(Key).second)
          State.Ledger.push_back({std::move(Row), Sizes.lookup(Key), 0});
      }
    }
}

FuncmapMarker PassContext::funcmapRow(const MarkerSite &Site,
                                      unsigned Index) const {
  const Placeholder &Marker = Site.Marker;
  FuncmapMarker Row{MarkerKind::Point, Marker.Names[Marker.Stride ? 0 : Index],
                    Marker.Location, 0};
  if (Marker.opensScope())
    Row.Kind = Marker.From == Placeholder::Function ? MarkerKind::Function
                                                    : MarkerKind::Scope;
  if (Marker.Op == Placeholder::Data)
    Row.PayloadWords = 1;
  if (Marker.Op != Placeholder::Address)
    return Row;
  // The payload count stays 0 while the processor is not known. sqtt-assign-ids
  // reports that as an error.
  if (std::optional<Target> Arch = expectedToOptional(
          findTarget(*Site.Call->getFunction(), Opts, TargetModel))) {
    AddressSite Meaning{Marker.record(), std::nullopt, Arch->WaveSize,
                        Marker.Stride};
    if (Marker.Stride)
      Meaning.Pattern = static_cast<LanePattern>(Index);
    if (!Marker.Accesses.empty())
      Meaning.Accesses = Marker.Accesses;
    Row = Meaning.row();
  }
  Row.Location = inlineChain(*Site.Call);
  return Row;
}

std::vector<Function *> PassContext::functions() const {
  std::vector<Function *> Defined;
  for (Function &F : M)
    if (!F.isDeclaration())
      Defined.push_back(&F);
  return Defined;
}

std::vector<Function *> PassContext::claimFunctions(StringRef DoneAttribute,
                                                    StringRef JobName) {
  std::vector<Function *> Claimed;
  for (Function *F : functions()) {
    if (F->hasFnAttribute(DoneAttribute) || F->hasFnAttribute(attr::Clean) ||
        F->hasFnAttribute(attr::Instrumented))
      continue;
    F->addFnAttr(DoneAttribute);
    if (F->hasFnAttribute(Attribute::Naked))
      skipped(*F, JobName + " in " + quoted(F->getName()), "it is naked");
    else
      Claimed.push_back(F);
  }
  return Claimed;
}

ArrayRef<MarkerSite> PassContext::sites(Function &F) const {
  return FAM.getResult<MarkerSiteAnalysis>(F).Sites;
}

void PassContext::rewrite(const MarkerSite &Site, const Placeholder &Marker) {
  MarkerBuilder Builder(*Site.Call);
  createPlaceholder(Builder, Marker,
                    SmallVector<Value *, 6>(Site.Call->args()));
  eraseMarker(*Site.Call);
}

void PassContext::changed(Function &F) {
  FAM.invalidate(F, PreservedAnalyses::none());
  stateChanged();
}

void PassContext::planted(Function &F) {
  Planted.insert(&F);
  changed(F);
}

void PassContext::erase(Function &F) {
  Planted.remove(&F);
  stateChanged();
  FAM.clear(F, F.getName());
  bool WasModel = TargetModel == &F;
  F.eraseFromParent();
  if (WasModel)
    TargetModel = findTargetModel(M);
}

std::optional<Target> PassContext::target(const Function &F) {
  Expected<Target> Result = findTarget(F, Opts, TargetModel);
  if (Result)
    return *Result;
  error(F, toString(Result.takeError()));
  return std::nullopt;
}

void PassContext::error(Subject About, const Twine &Message) {
  markAsFailed(M);
  Report.error(About, Message);
}

bool PassContext::hasFailed() const { return M.getNamedMetadata(FailedName); }
