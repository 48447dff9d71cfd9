// Uses one analysis and one transform in a pipeline of its own. It lists each
// function's memory accesses, plants a placeholder at each barrier, and prints
// the module. Nothing else of the toolkit runs.

#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#include <sqtt/Analysis/MemoryAccesses.h>
#include <sqtt/Analysis/Registration.h>
#include <sqtt/Transforms/Passes.h>

using namespace llvm;

namespace {
struct ListAccesses : PassInfoMixin<ListAccesses> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    for (const sqtt::MemoryAccess &Access :
         FAM.getResult<sqtt::MemoryAccessAnalysis>(F))
      outs() << "; " << F.getName() << ": " << Access.Inst->getOpcodeName()
             << " of " << Access.Width << " bytes\n";
    return PreservedAnalyses::all();
  }
};
} // namespace

int main(int Argc, char **Argv) {
  if (Argc != 2) {
    errs() << "usage: one-pass KERNEL.ll\n";
    return 1;
  }
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Argv[1], Problem, Context);
  if (!M) {
    Problem.print(Argv[0], errs());
    return 1;
  }

  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB;
  PB.registerModuleAnalyses(MAM);
  PB.registerFunctionAnalyses(FAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  // ListAccesses needs this. The transform would register what it needs itself.
  sqtt::registerAnalyses(FAM);

  sqtt::Options Opts;
  Opts.Barriers = true;
  ModulePassManager MPM;
  MPM.addPass(createModuleToFunctionPassAdaptor(ListAccesses()));
  MPM.addPass(sqtt::MarkBarriersPass(Opts));
  MPM.run(*M, MAM);
  outs() << *M;
}
