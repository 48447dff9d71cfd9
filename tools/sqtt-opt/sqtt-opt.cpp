//===- sqtt-opt.cpp - Plant thread-trace markers in IR --------------------===//

#include "Invocation.h"
#include "Support/InitProgram.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace sqtt;

int main(int Argc, char **Argv) {
  InitProgram Process(Argc, Argv);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "sqtt-opt " SQTT_VERSION ", on LLVM " LLVM_VERSION_STRING "\n";
  });
  Invocation Run(Argc, Argv);
  return Run.IsMlir ? runOnMlir(Run) : runOnLlvm(Run);
}
