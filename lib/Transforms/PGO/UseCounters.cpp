//===- UseCounters.cpp - Weights by waves, from counters ------------------===//

#include "Format/ProfileDump.h"
#include "Transforms/PGO/ProfileSites.h"
#include "Transforms/PGO/ProfileUse.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace sqtt;

namespace {

/// What a function's record must be.
struct Wanted {
  Function *F = nullptr;
  std::string Name;
  uint64_t Hash = 0, Counters = 0;
};

using RecordsByName =
    std::map<std::string, std::map<uint64_t, InstrProfRecord>>;

} // namespace

/// LLVM tells a function's hash only by instrumenting it, so a copy is.
static std::vector<Wanted> findWanted(Module &M, ModuleAnalysisManager &MAM) {
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> Copy = CloneModule(M, Copies);
  // Its proxies would clear the analyses of all functions as they go.
  MAM.invalidate(M, PreservedAnalyses::none());
  plantIncrements(*Copy, MAM);
  std::vector<Wanted> All;
  for (Function &F : M)
    for (Instruction &Inst : instructions(cast<Function>(*Copies[&F])))
      if (auto *Site = dyn_cast<InstrProfIncrementInst>(&Inst);
          Site && none_of(instructions(F), IsaPred<InstrProfIncrementInst>)) {
        All.push_back({&F, profileNameOf(*Site).str(),
                       Site->getHash()->getZExtValue(),
                       Site->getNumCounters()->getZExtValue()});
        break;
      }
  MAM.clear(*Copy, Copy->getName());
  return All;
}

/// Whether lanes that go to \p Next merely wait there for the rest of their
/// wave. LLVM's pass may have put an empty block on the way.
static bool onlyWaits(const BranchInst &Branch, const BasicBlock *Next,
                      const PostDominatorTree &Tree, const LoopInfo &Loops) {
  if (const Loop *In = Loops.getLoopFor(Branch.getParent());
      In && !In->contains(Next))
    return true;
  if (Next->size() == 1 && Next->getSingleSuccessor() &&
      Next->getSinglePredecessor() &&
      !Loops.isLoopHeader(Next->getSingleSuccessor()))
    Next = Next->getSingleSuccessor();
  return Tree.properlyDominates(Next, Branch.getParent());
}

static void weighBranch(BranchInst &Branch, ArrayRef<uint64_t> Cells,
                        DivergentWeights Policy, const PostDominatorTree &Tree,
                        const LoopInfo &Loops) {
  LLVMContext &Context = Branch.getContext();
  // So that the sums fit in the 32 bits of a weight.
  uint64_t Scale = *max_element(Cells) / (UINT32_MAX / 4) + 1;
  auto Scaled = [&](BranchCell Cell) {
    return uint32_t(divideCeil(Cells[Cell], Scale));
  };
  uint32_t True = Scaled(AllTrue), False = Scaled(AllFalse),
           Both = Scaled(Split);
  if (!True && !False && !Both)
    return;
  bool Agrees = 10 * uint64_t(Both) <= True + False + Both;
  if (Agrees)
    Branch.setMetadata("branch.uniformity.profile", MDNode::get(Context, {}));
  if (Policy == DivergentWeights::Lanes)
    return;
  if (Policy == DivergentWeights::Drop && !Agrees) {
    Branch.setMetadata(LLVMContext::MD_prof, nullptr);
    return;
  }
  bool TrueWaits = onlyWaits(Branch, Branch.getSuccessor(0), Tree, Loops),
       FalseWaits = onlyWaits(Branch, Branch.getSuccessor(1), Tree, Loops);
  // The header of a loop post-dominates a test that leaves it from its latch.
  if (const Loop *In = Loops.getLoopFor(Branch.getParent());
      TrueWaits && FalseWaits) {
    TrueWaits = In && !In->contains(Branch.getSuccessor(0));
    FalseWaits = In && !In->contains(Branch.getSuccessor(1));
  }
  Branch.setMetadata(
      LLVMContext::MD_prof,
      MDBuilder(Context).createBranchWeights(True + (TrueWaits ? 0 : Both),
                                             False + (FalseWaits ? 0 : Both)));
}

/// \p Cells is empty if the profile has only LLVM's own record.
static void weighByWaves(Function &F, ArrayRef<uint64_t> Cells,
                         DivergentWeights Policy,
                         FunctionAnalysisManager &FAM) {
  const PostDominatorTree &Tree = FAM.getResult<PostDominatorTreeAnalysis>(F);
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  for (auto [Index, Branch] : enumerate(conditionalBranches(F)))
    if (!Cells.empty())
      weighBranch(*Branch, Cells.slice(BranchCells * Index, BranchCells),
                  Policy, Tree, Loops);
  ProvedUniform IsUniform(F, FAM);
  for (BasicBlock &Block : F)
    if (auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator());
        Switch && Policy != DivergentWeights::Lanes && !IsUniform(*Switch))
      Switch->setMetadata(LLVMContext::MD_prof, nullptr);
}

static bool hasRun(const InstrProfRecord &Record) {
  return any_of(Record.Counts, [](uint64_t Count) { return Count != 0; });
}

/// Has LLVM's pass read \p Records, without those of branches, which would
/// distort what it takes for hot. It would also take a function that never ran
/// for cold, though its kernel may just not have been launched.
static Error runLlvmPass(Module &M, ModuleAnalysisManager &MAM,
                         RecordsByName &Records, InstrProfKind Kind) {
  InstrProfWriter Writer;
  if (Error Why = Writer.mergeProfileKind(Kind))
    return Why;
  for (auto &[Name, ByHash] : Records)
    for (auto &[Hash, Own] : ByHash)
      if (!StringRef(Name).starts_with(BranchRecordPrefix) && hasRun(Own)) {
        NamedInstrProfRecord Named(Name, Hash, {});
        static_cast<InstrProfRecord &>(Named) = std::move(Own);
        Writer.addRecord(std::move(Named), consumeError);
      }
  auto Files = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  Files->addFile("/profile", 0, Writer.writeBuffer());
  MAM.invalidate(
      M,
      PGOInstrumentationUse("/profile", "", /*IsCS=*/false, Files).run(M, MAM));
  return Error::success();
}

/// Units may each have a local copy of one function. Those are added up.
static void addRecord(RecordsByName &Records, NamedInstrProfRecord &Own) {
  StringRef Name = Own.Name;
  std::string Key(Name.consume_front(BranchRecordPrefix) ? BranchRecordPrefix
                                                         : "");
  auto [Sum, IsNew] =
      Records[Key.append(plainProfileName(Name))].try_emplace(Own.Hash, Own);
  if (!IsNew)
    Sum->second.merge(Own, /*Weight=*/1, [](instrprof_error) {});
}

Expected<bool> ProfileUser::useCounters(InstrProfReader &Reader) {
  RecordsByName Records;
  for (NamedInstrProfRecord &Own : Reader)
    addRecord(Records, Own);
  if (Reader.hasError())
    return Reader.getError();
  if (!Reader.isIRLevelProfile())
    return createStringError(
        "it has neither LLVM's counters on IR nor samples");

  std::vector<Function *> Missing;
  std::vector<std::pair<Function *, std::vector<uint64_t>>> Matched;
  for (const Wanted &Own : findWanted(M, MAM)) {
    std::string Plain(plainProfileName(Own.Name));
    auto ByHash = Records.find(Plain);
    if (ByHash == Records.end()) {
      Missing.push_back(Own.F);
      continue;
    }
    auto Lanes = ByHash->second.find(Own.Hash);
    std::vector<uint64_t> Waves =
        Records[std::string(BranchRecordPrefix) + Plain][Own.Hash].Counts;
    if (Lanes == ByHash->second.end() ||
        Lanes->second.Counts.size() != Own.Counters ||
        (!Waves.empty() &&
         Waves.size() != BranchCells * conditionalBranches(*Own.F).size())) {
      warnOfStale(*Own.F);
      Records.erase(ByHash);
    } else if (hasRun(Lanes->second)) {
      Matched.emplace_back(Own.F, std::move(Waves));
      // LLVM's pass looks for the full name.
      auto Entry = Records.extract(ByHash);
      Entry.key() = Own.Name;
      Records.insert(std::move(Entry));
    } else {
      Records.erase(ByHash);
    }
  }
  warnOfMissing(Missing);
  if (Matched.empty())
    return false;
  if (Error Why = runLlvmPass(M, MAM, Records, Reader.getProfileKind()))
    return Why;
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (auto &[F, Waves] : Matched)
    weighByWaves(*F, Waves, *Opts.Divergent, FAM);
  return true;
}
