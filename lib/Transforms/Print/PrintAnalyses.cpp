//===- PrintAnalyses.cpp - The analyses as text, for FileCheck ------------===//

#include "Transforms/Print/PrintAnalyses.h"
#include "Analysis/Places.h"
#include "Transforms/PassContext.h"
#include "sqtt/Analysis/Barriers.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "sqtt/Analysis/ScopeBalance.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace sqtt;

/// Prints a heading for each function, and calls \p Print with the result of
/// \p Analysis for it.
template <typename Analysis, typename Printer>
static void printForEachFunction(raw_ostream &OS, Module &M,
                                 ModuleAnalysisManager &MAM, StringRef Title,
                                 Printer Print) {
  auto &FAM = functionAnalyses(M, MAM);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    OS << Title << " of " << quoted(F.getName()) << ":\n";
    PlacePrinter Places(OS, F);
    Print(FAM.getResult<Analysis>(F), Places);
  }
}

void sqtt::printMarkerSites(raw_ostream &OS, Module &M,
                            ModuleAnalysisManager &MAM, const Options &) {
  printForEachFunction<MarkerSiteAnalysis>(
      OS, M, MAM, "Markers",
      [](const MarkerSites &Markers, PlacePrinter &Places) {
        // Indexed by MarkerSite::Form.
        constexpr StringLiteral Forms[] = {"sentinel", "intrinsic",
                                           "placeholder", "header"};
        for (const MarkerSite &Site : Markers.Sites)
          Places.at(*Site.Call) << Forms[static_cast<size_t>(Site.Written)]
                                << ' ' << Site.Marker.describe() << '\n';
        for (const MalformedMarker &Malformed : Markers.Malformed)
          Places.at(*Malformed.Call) << Malformed.Message << '\n';
      });
}

void sqtt::printFunctionCosts(raw_ostream &OS, Module &M,
                              ModuleAnalysisManager &MAM, const Options &) {
  printForEachFunction<FunctionCostAnalysis>(
      OS, M, MAM, "Size", [&](FunctionCost Cost, PlacePrinter &) {
        OS << "  instructions " << Cost.Instructions << ", cost "
           << Cost.Weighted << '\n';
      });
}

void sqtt::printBarriers(raw_ostream &OS, Module &M, ModuleAnalysisManager &MAM,
                         const Options &) {
  printForEachFunction<BarrierAnalysis>(
      OS, M, MAM, "Barriers",
      [](ArrayRef<BarrierSite> Barriers, PlacePrinter &Places) {
        for (const BarrierSite &Barrier : Barriers)
          Places.at(*Barrier.Inst)
              << Barrier.Name << (Barrier.PointFollows ? " after " : " before ")
              << describeInstruction(*Barrier.Inst) << '\n';
      });
}

void sqtt::printMemoryAccesses(raw_ostream &OS, Module &M,
                               ModuleAnalysisManager &MAM, const Options &) {
  printForEachFunction<MemoryAccessAnalysis>(
      OS, M, MAM, "Memory accesses",
      [&](ArrayRef<MemoryAccess> Accesses, PlacePrinter &Places) {
        for (const MemoryAccess &Access : Accesses) {
          Places.at(*Access.Inst) << describeInstruction(*Access.Inst) << ": ";
          if (Access.Obstacle.empty())
            OS << Access.Record.name() << '\n';
          else
            OS << "no record, since " << Access.Obstacle << '\n';
        }
      });
}

void sqtt::printMemoryChunks(raw_ostream &OS, Module &M,
                             ModuleAnalysisManager &MAM,
                             const Options &GivenOpts) {
  Options Opts = GivenOpts;
  if (Error Err = readStoredOptions(M, Opts, /*AllowConflicts=*/false))
    return M.getContext().emitError("sqtt: " + toString(std::move(Err)));
  ChunkLimits Limits = Opts.MemoryChunks->value_or(ChunkLimits());
  printForEachFunction<MemoryAccessAnalysis>(
      OS, M, MAM, "Memory chunks",
      [&](ArrayRef<MemoryAccess> Accesses, PlacePrinter &Places) {
        for (const MemoryChunk &Chunk : findMemoryChunks(Accesses, Limits))
          Places.at(*Chunk.Last)
              << Chunk.name() << " of " << Chunk.Accesses << '\n';
      });
}

void sqtt::printScopeBalance(raw_ostream &OS, Module &M,
                             ModuleAnalysisManager &MAM, const Options &) {
  const ScopeBalances &Balances = MAM.getResult<ScopeBalanceAnalysis>(M);
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    ScopeBalance Balance = Balances.lookup(&F);
    OS << "Scope balance of " << quoted(F.getName()) << ":\n  net "
       << Balance.Net << ", lowest " << Balance.Lowest << '\n';
    if (Balance.Problem)
      PlacePrinter(OS, F).at(*Balance.Problem->Where)
          << Balance.Problem->message() << '\n';
  }
}
