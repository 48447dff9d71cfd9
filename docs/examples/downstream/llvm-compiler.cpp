// Runs a pass of its own that puts a scope round each barrier, then instruments
// the module and prints it.

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#include <sqtt/Analysis/Barriers.h>
#include <sqtt/Analysis/Placeholder.h>
#include <sqtt/Analysis/Registration.h>
#include <sqtt/Transforms/Instrument.h>

using namespace llvm;
using sqtt::Placeholder;

namespace {
struct TimeBarriers : PassInfoMixin<TimeBarriers> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    for (const sqtt::BarrierSite &Site :
         FAM.getResult<sqtt::BarrierAnalysis>(F)) {
      IRBuilder<> Builder(Site.Inst);
      sqtt::createPlaceholder(
          Builder, {Placeholder::Enter, Placeholder::User, "waiting"});
      Builder.SetInsertPoint(Site.Inst->getNextNode());
      sqtt::createPlaceholder(Builder, Placeholder(Placeholder::Exit));
    }
    return PreservedAnalyses::none();
  }
};
} // namespace

int main(int Argc, char **Argv) {
  if (Argc != 3) {
    errs() << "usage: llvm-compiler KERNEL.ll PROCESSOR\n";
    return 1;
  }
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Argv[1], Problem, Context);
  if (!M) {
    Problem.print(Argv[0], errs());
    return 1;
  }

  FunctionAnalysisManager FAM;
  PassBuilder PB;
  PB.registerFunctionAnalyses(FAM);
  sqtt::registerAnalyses(FAM);
  FunctionPassManager FPM;
  FPM.addPass(TimeBarriers());
  for (Function &F : *M)
    if (!F.isDeclaration())
      FPM.run(F, FAM);

  sqtt::Options Opts;
  Opts.Processor = Argv[2];
  ExitOnError("error: ")(sqtt::instrumentModule(*M, Opts));
  outs() << *M;
}
