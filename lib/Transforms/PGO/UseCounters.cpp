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

/// The name, hash and size that a function's record in the profile must have.
struct RecordKey {
  Function *F = nullptr;
  std::string Name;
  uint64_t Hash = 0, Counters = 0;
};

using RecordsByName =
    std::map<std::string, std::map<uint64_t, InstrProfRecord>>;

} // namespace

/// LLVM tells a function's hash only by instrumenting it, so this instruments a
/// copy of the module.
static std::vector<RecordKey> findRecordKeys(Module &M,
                                             ModuleAnalysisManager &MAM) {
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> Copy = CloneModule(M, Copies);
  // Destroying the copy's proxies clears the analyses of every function, so
  // drop those of the module first.
  MAM.invalidate(M, PreservedAnalyses::none());
  plantIncrements(*Copy, MAM);
  std::vector<RecordKey> Keys;
  for (Function &F : M)
    for (Instruction &Inst : instructions(cast<Function>(*Copies[&F])))
      if (auto *Site = dyn_cast<InstrProfIncrementInst>(&Inst);
          Site && none_of(instructions(F), IsaPred<InstrProfIncrementInst>)) {
        Keys.push_back({&F, profileNameOf(*Site).str(),
                        Site->getHash()->getZExtValue(),
                        Site->getNumCounters()->getZExtValue()});
        break;
      }
  MAM.clear(*Copy, Copy->getName());
  return Keys;
}

/// Whether lanes that go to \p Successor merely wait there for the rest of
/// their wave. LLVM's pass may have put an empty block on the way.
static bool onlyWaits(const BranchInst &Branch, const BasicBlock *Successor,
                      const PostDominatorTree &PostDominators,
                      const LoopInfo &Loops) {
  if (const Loop *Enclosing = Loops.getLoopFor(Branch.getParent());
      Enclosing && !Enclosing->contains(Successor))
    return true;
  if (Successor->size() == 1 && Successor->getSingleSuccessor() &&
      Successor->getSinglePredecessor() &&
      !Loops.isLoopHeader(Successor->getSingleSuccessor()))
    Successor = Successor->getSingleSuccessor();
  return PostDominators.properlyDominates(Successor, Branch.getParent());
}

static void weighBranch(BranchInst &Branch, ArrayRef<uint64_t> Cells,
                        DivergentWeights Policy,
                        const PostDominatorTree &PostDominators,
                        const LoopInfo &Loops) {
  LLVMContext &Context = Branch.getContext();
  // So that the sums fit in the 32 bits of a weight.
  uint64_t Scale = *max_element(Cells) / (UINT32_MAX / 4) + 1;
  auto Scaled = [&](BranchCell Cell) {
    return uint32_t(divideCeil(Cells[Cell], Scale));
  };
  uint32_t True = Scaled(AllTrue), False = Scaled(AllFalse),
           Diverged = Scaled(Split);
  if (!True && !False && !Diverged)
    return;
  bool IsMostlyUniform = 10 * uint64_t(Diverged) <= True + False + Diverged;
  if (IsMostlyUniform)
    Branch.setMetadata("branch.uniformity.profile", MDNode::get(Context, {}));
  if (Policy == DivergentWeights::Lanes)
    return;
  if (Policy == DivergentWeights::Drop && !IsMostlyUniform) {
    Branch.setMetadata(LLVMContext::MD_prof, nullptr);
    return;
  }
  bool TrueWaits =
           onlyWaits(Branch, Branch.getSuccessor(0), PostDominators, Loops),
       FalseWaits =
           onlyWaits(Branch, Branch.getSuccessor(1), PostDominators, Loops);
  // The header of a loop post-dominates a test that leaves it from its latch.
  if (const Loop *Enclosing = Loops.getLoopFor(Branch.getParent());
      TrueWaits && FalseWaits) {
    TrueWaits = Enclosing && !Enclosing->contains(Branch.getSuccessor(0));
    FalseWaits = Enclosing && !Enclosing->contains(Branch.getSuccessor(1));
  }
  Branch.setMetadata(LLVMContext::MD_prof,
                     MDBuilder(Context).createBranchWeights(
                         True + (TrueWaits ? 0 : Diverged),
                         False + (FalseWaits ? 0 : Diverged)));
}

/// \p Cells is empty if the profile has only LLVM's own record.
static void weighByWaves(Function &F, ArrayRef<uint64_t> Cells,
                         DivergentWeights Policy,
                         FunctionAnalysisManager &FAM) {
  const PostDominatorTree &PostDominators =
      FAM.getResult<PostDominatorTreeAnalysis>(F);
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  for (auto [Index, Branch] : enumerate(conditionalBranches(F)))
    if (!Cells.empty())
      weighBranch(*Branch, Cells.slice(BranchCells * Index, BranchCells),
                  Policy, PostDominators, Loops);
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
  if (Error Err = Writer.mergeProfileKind(Kind))
    return Err;
  for (auto &[Name, ByHash] : Records)
    for (auto &[Hash, Record] : ByHash)
      if (!StringRef(Name).starts_with(BranchRecordPrefix) && hasRun(Record)) {
        NamedInstrProfRecord Named(Name, Hash, {});
        static_cast<InstrProfRecord &>(Named) = std::move(Record);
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
static void addRecord(RecordsByName &Records, NamedInstrProfRecord &Record) {
  StringRef Name = Record.Name;
  std::string Key(Name.consume_front(BranchRecordPrefix) ? BranchRecordPrefix
                                                         : "");
  auto [Sum, IsNew] = Records[Key.append(plainProfileName(Name))].try_emplace(
      Record.Hash, Record);
  if (!IsNew)
    Sum->second.merge(Record, /*Weight=*/1, [](instrprof_error) {});
}

Expected<bool> ProfileApplier::useCounters(InstrProfReader &Reader) {
  RecordsByName Records;
  for (NamedInstrProfRecord &Record : Reader)
    addRecord(Records, Record);
  if (Reader.hasError())
    return Reader.getError();
  if (!Reader.isIRLevelProfile())
    return createStringError(
        "it has neither LLVM's counters on IR nor samples");

  std::vector<Function *> Missing;
  std::vector<std::pair<Function *, std::vector<uint64_t>>> Matched;
  for (const RecordKey &Key : findRecordKeys(M, MAM)) {
    std::string PlainName(plainProfileName(Key.Name));
    auto ByHash = Records.find(PlainName);
    if (ByHash == Records.end()) {
      Missing.push_back(Key.F);
      continue;
    }
    auto Lanes = ByHash->second.find(Key.Hash);
    std::vector<uint64_t> Waves =
        Records[std::string(BranchRecordPrefix) + PlainName][Key.Hash].Counts;
    if (Lanes == ByHash->second.end() ||
        Lanes->second.Counts.size() != Key.Counters ||
        (!Waves.empty() &&
         Waves.size() != BranchCells * conditionalBranches(*Key.F).size())) {
      warnOfStale(*Key.F);
      Records.erase(ByHash);
    } else if (hasRun(Lanes->second)) {
      Matched.emplace_back(Key.F, std::move(Waves));
      // LLVM's pass looks for the full name.
      auto Entry = Records.extract(ByHash);
      Entry.key() = Key.Name;
      Records.insert(std::move(Entry));
    } else {
      Records.erase(ByHash);
    }
  }
  warnOfMissing(Missing);
  if (Matched.empty())
    return false;
  if (Error Err = runLlvmPass(M, MAM, Records, Reader.getProfileKind()))
    return Err;
  auto &FAM = functionAnalyses(M, MAM);
  for (auto &[F, Waves] : Matched)
    weighByWaves(*F, Waves, *Opts.Divergent, FAM);
  return true;
}
