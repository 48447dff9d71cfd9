//===- LowerProfile.cpp - Give LLVM's counters a blob ---------------------===//

#include "Analysis/Places.h"
#include "Format/ProfileDump.h"
#include "Transforms/Instrument/MarkerEffects.h"
#include "Transforms/PGO/CounterCode.h"
#include "Transforms/PGO/ProfileSites.h"
#include "Transforms/PassContext.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace sqtt;

namespace {

/// Lays out the blob, and finds each site's cells.
class BlobPlanner {
public:
  BlobPlanner(FunctionAnalysisManager &FAM, Reporter &Report)
      : FAM(FAM), Report(Report) {}

  /// Returns false after an error.
  bool add(Function &F);
  /// Call this after adding all functions, since an inlined function's counters
  /// stand in its callers.
  void assignCells();

  ProfileBlob Blob;
  MapVector<Function *, std::vector<CounterSite>> Sites;
  std::vector<Instruction *> ValueSites;

private:
  size_t recordOf(const InstrProfInstBase &Site);
  ProfiledBlock::Place placeOf(const DebugLoc &Loc);
  void describeBlocks(Function &F, size_t Record);

  FunctionAnalysisManager &FAM;
  Reporter &Report;
  std::map<std::pair<StringRef, uint64_t>, size_t> Records;
  StringMap<uint32_t> Files;
  /// For each branch that gets code: its record, and its number there.
  DenseMap<const Instruction *, std::pair<size_t, uint32_t>> Branches;
};

} // namespace

size_t BlobPlanner::recordOf(const InstrProfInstBase &Site) {
  auto [It, IsNew] =
      Records.try_emplace({profileNameOf(Site), Site.getHash()->getZExtValue()},
                          Blob.Functions.size());
  if (IsNew) {
    ProfiledFunction &Profiled = Blob.Functions.emplace_back();
    std::tie(Profiled.Name, Profiled.Hash) = It->first;
  }
  return It->second;
}

ProfiledBlock::Place BlobPlanner::placeOf(const DebugLoc &Loc) {
  if (!Loc || !Loc.getLine())
    return {};
  SmallString<128> Path;
  if (!sys::path::is_absolute(Loc->getFilename()))
    Path = Loc->getDirectory();
  sys::path::append(Path, Loc->getFilename());
  auto [It, IsNew] = Files.try_emplace(Path, Files.size() + 1);
  if (IsNew)
    Blob.Files.emplace_back(Path);
  return {It->second, Loc.getLine()};
}

/// Whether \p L has a body apart from its header. A block with only the counter
/// of the back edge is no body.
static bool testsBeforeBody(const Loop &L) {
  return any_of(L.blocks(), [&](const BasicBlock *Block) {
    return Block != L.getHeader() &&
           !all_of(drop_end(*Block), IsaPred<InstrProfInstBase>);
  });
}

void BlobPlanner::describeBlocks(Function &F, size_t Record) {
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  DenseMap<const BasicBlock *, uint32_t> Numbers;
  for (BasicBlock &Block : F)
    Numbers.try_emplace(&Block, Numbers.size());
  std::vector<ProfiledBlock> Blocks(F.size());
  // A counter that was copied, as by unrolling, counts no one block.
  std::map<uint64_t, std::vector<ProfiledBlock *>> Counted;
  for (auto [Block, Described] : zip(F, Blocks)) {
    const Loop *HeadedLoop =
        Loops.isLoopHeader(&Block) ? Loops.getLoopFor(&Block) : nullptr;
    if (HeadedLoop)
      Described.Begin = placeOf(HeadedLoop->getStartLoc());
    for (Instruction &Inst : Block) {
      auto *Increment = dyn_cast<InstrProfIncrementInst>(&Inst);
      if (!Increment && !Described.Begin.Line && !isa<PHINode>(Inst))
        Described.Begin = placeOf(Inst.getDebugLoc());
      if (Increment && !isa<InstrProfIncrementInstStep>(Inst) &&
          recordOf(*Increment) == Record)
        Counted[Increment->getIndex()->getZExtValue()].push_back(&Described);
    }
    Described.End = placeOf(Block.getTerminator()->getDebugLoc());
    for (BasicBlock *Successor : successors(&Block))
      Described.Successors.push_back(
          {Numbers[Successor],
           Loops.isLoopHeader(Successor) &&
               Loops.getLoopFor(Successor)->contains(&Block),
           HeadedLoop && !HeadedLoop->contains(Successor) &&
               testsBeforeBody(*HeadedLoop)});
  }
  for (const auto &[Index, Owners] : Counted)
    if (Owners.size() == 1)
      Owners.front()->Counter = Index + 1;

  ProvedUniform IsUniform(F, FAM);
  ProfiledFunction &Profiled = Blob.Functions[Record];
  for (BranchInst *Branch : conditionalBranches(F)) {
    if (!IsUniform(*Branch))
      Branches[Branch] = {Record, Profiled.Branches};
    Blocks[Numbers[Branch->getParent()]].Branch = ++Profiled.Branches;
  }
  Profiled.Blocks = std::move(Blocks);
}

/// Whether the operands of \p Site are valid. LLVM's verifier does not check.
static bool isWellFormed(const InstrProfInstBase &Site) {
  constexpr uint64_t MaxCount = 1 << 20;
  auto BoundedOperand = [&](unsigned Operand) {
    auto *Number = dyn_cast<ConstantInt>(Site.getArgOperand(Operand));
    return Number ? Number->getLimitedValue(MaxCount) : MaxCount;
  };
  if (profileNameOf(Site).empty() || !isa<ConstantInt>(Site.getArgOperand(1)))
    return false;
  if (isa<InstrProfValueProfileInst>(Site))
    return BoundedOperand(3) < MaxCount && BoundedOperand(4) < MaxCount;
  return isa<InstrProfIncrementInst>(Site) &&
         BoundedOperand(3) < BoundedOperand(2) && BoundedOperand(2) < MaxCount;
}

bool BlobPlanner::add(Function &F) {
  std::optional<size_t> RecordOfF;
  std::string Name = getIRPGOFuncName(F);
  for (Instruction &Inst : instructions(F)) {
    auto *Call = dyn_cast<IntrinsicInst>(&Inst);
    if (!Call ||
        !Call->getCalledFunction()->getName().starts_with("llvm.instrprof."))
      continue;
    auto *Site = static_cast<InstrProfInstBase *>(Call);
    if (!isWellFormed(*Site)) {
      Report.error(
          Inst, "cannot lower this call of " +
                    Call->getCalledFunction()->getName() +
                    ": only increments and value sites are, with a name and a "
                    "constant index in range");
      return false;
    }
    size_t Record = recordOf(*Site);
    ProfiledFunction &Profiled = Blob.Functions[Record];
    if (auto *Value = dyn_cast<InstrProfValueProfileInst>(Site)) {
      if (uint64_t Kind = Value->getValueKind()->getZExtValue();
          Kind < Profiled.ValueSites.size())
        Profiled.ValueSites[Kind] = std::max<uint32_t>(
            Profiled.ValueSites[Kind], Value->getIndex()->getZExtValue() + 1);
      ValueSites.push_back(Value);
      continue;
    }
    Profiled.Counters = std::max<uint32_t>(
        Profiled.Counters,
        cast<InstrProfIncrementInst>(Site)->getNumCounters()->getZExtValue());
    Sites[&F];
    if (Profiled.Name == Name || Profiled.Name == F.getName())
      RecordOfF = Record;
  }
  if (RecordOfF && Blob.Functions[*RecordOfF].Blocks.empty())
    describeBlocks(F, *RecordOfF);
  return true;
}

void BlobPlanner::assignCells() {
  std::vector<uint64_t> FirstCells;
  for (ProfiledFunction &Profiled : Blob.Functions) {
    Profiled.Counters = std::max(Profiled.Counters, 1U);
    FirstCells.push_back(Blob.Cells.size());
    Blob.Cells.resize(Blob.Cells.size() + Profiled.cells());
  }
  DenseMap<const Instruction *, uint32_t> Multiplier;
  for (Function *F : make_first_range(Sites))
    hoistCounters(*F, FAM, Multiplier);
  for (auto &[F, FunctionSites] : Sites)
    for (Instruction &Inst : instructions(*F)) {
      if (auto *Increment = dyn_cast<InstrProfIncrementInst>(&Inst)) {
        FunctionSites.push_back(
            {&Inst,
             FirstCells[recordOf(*Increment)] +
                 CounterCells * Increment->getIndex()->getZExtValue(),
             std::max(Multiplier.lookup(&Inst), 1U)});
      } else if (auto Branch = Branches.find(&Inst); Branch != Branches.end()) {
        auto [Record, Number] = Branch->second;
        FunctionSites.push_back(
            {&Inst,
             FirstCells[Record] +
                 uint64_t(CounterCells) * Blob.Functions[Record].Counters +
                 uint64_t(BranchCells) * Number});
      }
    }
}

// The name is a hash of the blob and the source file's name. Units that agree
// in both may share one blob, so it is weak.
static GlobalVariable &createBlob(Module &M, const ProfileBlob &Blob) {
  constexpr unsigned GlobalSpace = 1;
  LLVMContext &Context = M.getContext();
  std::string Bytes = writeProfileBlob(Blob);
  StringRef Header = StringRef(Bytes).take_front(ProfileBlob::HeaderBytes),
            Table = StringRef(Bytes).drop_front(Header.size() +
                                                8 * Blob.Cells.size());
  Constant *Value = ConstantStruct::getAnon(
      {ConstantDataArray::getString(Context, Header, /*AddNull=*/false),
       Constant::getNullValue(
           ArrayType::get(Type::getInt64Ty(Context), Blob.Cells.size())),
       ConstantDataArray::getString(Context, Table, /*AddNull=*/false)});
  std::string Name = std::string(ProfileSymbolPrefix) +
                     utohexstr(xxh3_64bits(M.getSourceFileName() + Bytes),
                               /*LowerCase=*/true, /*Width=*/16);
  if (GlobalVariable *Existing = M.getNamedGlobal(Name))
    return *Existing;
  auto *Global = new GlobalVariable(
      M, Value->getType(), /*isConstant=*/false, GlobalValue::WeakODRLinkage,
      Value, Name, nullptr, GlobalValue::NotThreadLocal, GlobalSpace,
      /*isExternallyInitialized=*/true);
  Global->setVisibility(GlobalValue::ProtectedVisibility);
  Global->setAlignment(Align(8));
  appendToCompilerUsed(M, {Global});
  return *Global;
}

/// sqtt/profile.h declares the handle. Its name is mangled, and under -fgpu-rdc
/// has a suffix.
static void fillHandles(Module &M, GlobalVariable &Blob) {
  Type *Word = Type::getInt64Ty(M.getContext());
  for (GlobalVariable &Handle : M.globals())
    if (auto *Fields = dyn_cast<StructType>(Handle.getValueType());
        Fields && Fields->elements() == ArrayRef<Type *>{Word, Word} &&
        Handle.getName().contains("SqttProfileHandle") &&
        Handle.hasInitializer() && Handle.getInitializer()->isNullValue())
      Handle.setInitializer(ConstantStruct::get(
          Fields, ConstantExpr::getPtrToInt(&Blob, Word),
          ConstantInt::get(
              Word, M.getDataLayout().getTypeAllocSize(Blob.getValueType()))));
}

/// Any function may reach a counter, also through a pointer.
static void declareCounting(Module &M, bool IsSampled) {
  auto Widen = [&](auto &FunctionOrCall) {
    for (Attribute::AttrKind Promise :
         {Attribute::Memory, Attribute::Speculatable})
      FunctionOrCall.removeFnAttr(Promise);
    // The back end would not deliver the ids.
    for (StringRef Id : {"workgroup", "cluster"})
      for (StringRef Axis : {"x", "y", "z"})
        if (IsSampled)
          FunctionOrCall.removeFnAttr(
              ("amdgpu-no-" + Id + "-id-" + Axis).str());
  };
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    Widen(F);
    for (Instruction &Inst : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&Inst); Call && !Call->isInlineAsm())
        if (Function *Callee = Call->getCalledFunction();
            !Callee || !Callee->isDeclaration())
          Widen(*Call);
  }
}

/// Erases the globals that only LLVM's profile runtime would read. Returns
/// whether there were any.
static bool eraseRuntimeGlobals(Module &M) {
  SmallVector<GlobalValue *> ForRuntime;
  for (GlobalVariable &Global : M.globals())
    if (Global.getName().starts_with(getInstrProfNameVarPrefix()) ||
        Global.getName() == INSTR_PROF_QUOTE(INSTR_PROF_RAW_VERSION_VAR))
      ForRuntime.push_back(&Global);
  eraseGlobals(M, ForRuntime);
  return !ForRuntime.empty();
}

static bool hasWorkgroups(const Function &F) {
  return is_contained<CallingConv::ID>(
      {CallingConv::AMDGPU_KERNEL, CallingConv::SPIR_KERNEL, CallingConv::C,
       CallingConv::Fast, CallingConv::Cold},
      F.getCallingConv());
}

bool sqtt::lowerProfile(Module &M, ModuleAnalysisManager &MAM,
                        const Options &Opts, Reporter &Report) {
  BlobPlanner Plan(functionAnalyses(M, MAM), Report);
  Plan.Blob.SampleBits = *Opts.SampleBits;
  for (Function &F : M) {
    if (!F.isDeclaration() && !Plan.add(F))
      return false;
    if (*Opts.SampleBits && Plan.Sites.count(&F) && !hasWorkgroups(F)) {
      Report.error(F, "sample-bits (SQTT_PROFILE_SAMPLE_BITS) needs the "
                      "work-group ids of a kernel, "
                      "and this is a shader");
      return false;
    }
  }
  Plan.assignCells();
  for (Instruction *Site : Plan.ValueSites) {
    auto *Value = dyn_cast<CastInst>(Site->getOperand(2));
    Site->eraseFromParent();
    if (Value && Value->use_empty())
      Value->eraseFromParent();
  }
  if (!Plan.Sites.empty()) {
    GlobalVariable &Blob = createBlob(M, Plan.Blob);
    fillHandles(M, Blob);
    for (auto &[F, Sites] : Plan.Sites) {
      emitCounters(*F, Sites, Blob, *Opts.SampleBits);
      F->addFnAttr(Attribute::SkipProfile);
    }
    declareMarkerEffects(to_vector(make_first_range(Plan.Sites)));
    declareCounting(M, *Opts.SampleBits);
  }
  return eraseRuntimeGlobals(M) || !Plan.Blob.Functions.empty();
}

bool sqtt::generateProfile(Module &M, ModuleAnalysisManager &MAM,
                           const Options &Opts, Reporter &Report) {
  plantIncrements(M, MAM);
  lowerProfile(M, MAM, Opts, Report);
  return true;
}
