//===- PrintPlan.cpp - What the passes do to a module, and why not --------===//
//
// The plan is made by running the transforms themselves on a copy of the
// module, so it cannot disagree with them.
//
//===----------------------------------------------------------------------===//

#include "Analysis/CallOrder.h"
#include "Analysis/Places.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Lower/MarkerCode.h"
#include "Transforms/PassContext.h"
#include "sqtt/Transforms/Printers.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ValueMap.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace sqtt;

namespace {
/// Keeps remarks and warnings as lines of text, by the name of their function.
class NoteCollector : public Reporter {
public:
  explicit NoteCollector(LLVMContext &Context) : Reporter(Context, "sqtt") {}

  void remark(Subject About, const Twine &Message) override {
    add(About, Message);
  }
  void warn(Subject About, const Twine &Message) override {
    add(About, "warning: " + Message);
  }
  /// Transforms renumber unnamed blocks and delete functions.
  void forgetPlaces() { Places.reset(); }

  StringMap<std::string> Notes;
  std::string ModuleNotes;

private:
  void add(Subject About, const Twine &Message) {
    if (!About.F) {
      ModuleNotes += (Message + "\n").str();
      return;
    }
    if (!Places)
      Places.emplace(Stream, *About.F);
    (About.Inst ? Places->at(*About.Inst) : Stream << "  ") << Message << '\n';
    Notes[About.F->getName()] += std::exchange(Line, "");
  }

  std::string Line;
  raw_string_ostream Stream{Line};
  std::optional<PlacePrinter> Places;
};

/// A copy of a module after the transforms that decide where markers go.
class DryRun {
public:
  DryRun(Module &M, ModuleAnalysisManager &MAM)
      : Copy(CloneModule(M)), MAM(MAM), Collector(M.getContext()) {}
  ~DryRun() { MAM.clear(*Copy, Copy->getName()); }
  DryRun(const DryRun &) = delete;
  DryRun &operator=(const DryRun &) = delete;

  void run(const Options &Opts, ArrayRef<PassContext::Transform> Transforms) {
    for (PassContext::Transform Transform : Transforms) {
      PassContext::run(*Copy, MAM, Opts, Collector, Transform);
      MAM.invalidate(*Copy, PreservedAnalyses::none());
      Collector.forgetPlaces();
    }
  }

  std::unique_ptr<Module> Copy;
  ModuleAnalysisManager &MAM;
  NoteCollector Collector;
};
} // namespace

static void printMarkers(raw_ostream &OS, Function &F,
                         FunctionAnalysisManager &FAM) {
  PlacePrinter Places(OS, F);
  ArrayRef<MarkerSite> Sites = FAM.getResult<MarkerSiteAnalysis>(F).Sites;
  for (const Instruction &Inst : instructions(F)) {
    for (const Placeholder &Marker : loweredMarkers(Inst))
      Places.at(Inst) << Marker.describe() << '\n';
    if (Sites.empty() || Sites.front().Call != &Inst)
      continue;
    const Placeholder &Marker = Sites.front().Marker;
    Sites = Sites.drop_front();
    Places.at(Inst) << Marker.describe();
    if (Marker.Op == Placeholder::Word)
      if (const auto *Word = dyn_cast<ConstantInt>(Inst.getOperand(0)))
        OS << ' ' << Word->getLimitedValue();
    OS << '\n';
  }
}

void sqtt::printPlan(raw_ostream &OS, Module &M, ModuleAnalysisManager &MAM,
                     const Options &Opts) {
  if (!tripleOf(M).isAMDGCN())
    return;
  DryRun Plan(M, MAM);
  Plan.run(Opts,
           {recordScopes, frameScopes, inlineSentinels, resolveMarkers,
            markFunctions, pruneFunctions, checkScopes, markBarriers,
            chunkMemory, traceAddresses, fuseMarkers, assignIds, packClock});

  // The transforms say nothing of functions that are already instrumented. To
  // learn which sites were skipped there, run them again on a copy in which
  // those functions look new.
  DryRun Rerun(M, MAM);
  bool AnyFinished = false;
  for (Function &F : *Rerun.Copy) {
    AnyFinished |= F.hasFnAttribute(attr::Instrumented);
    F.removeFnAttr(attr::Instrumented);
  }
  if (AnyFinished)
    Rerun.run(Opts, {markFunctions, chunkMemory, traceAddresses});

  OS << Plan.Collector.ModuleNotes;
  auto &FAM = functionAnalyses(*Plan.Copy, MAM);
  for (Function &F : *Plan.Copy) {
    if (F.isDeclaration())
      continue;
    OS << "Plan for " << (isKernel(F) ? "kernel " : "function ")
       << quoted(F.getName()) << ":\n";
    printMarkers(OS, F, FAM);
    OS << (F.hasFnAttribute(attr::Instrumented) ? Rerun : Plan)
              .Collector.Notes.lookup(F.getName());
  }
}
