//===- CheckRewrite.cpp - Check a rewritten code object -------------------===//
//
// Compares the output of `sqtt instrument` with its input, without running
// either and without any code of the rewriter. It prints one line for each
// fault, and then the counts. The exit status is 1 if there is a fault, and 2
// if an object cannot be read.
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

static cl::opt<std::string> OriginalPath(cl::Positional, cl::Required,
                                         cl::desc("ORIGINAL"));
static cl::opt<std::string> RewrittenPath(cl::Positional, cl::Required,
                                          cl::desc("REWRITTEN"));

constexpr struct {
  StringLiteral Name;
  void (*Run)(const Rewrite &, Faults &);
} Checks[] = {{"copies", checkCopies},      {"planted", checkPlantedCode},
              {"clauses", checkClauses},    {"values", checkValues},
              {"loads", checkLoads},        {"wait-states", checkWaitStates},
              {"alu-waits", checkAluWaits}, {"descriptors", checkDescriptors}};

static Object readOrExit(StringRef Path) {
  ExitOnError Check(("sqtt-check-rewrite: " + Path + ": ").str(), 2);
  Object File = Check(Object::read(Path));
  const Gpu &Chip = *File.Chip;
  if (Chip.Unit.Agprs != AgprFile::Shared && Chip.Gen != Generation::Gfx11 &&
      Chip.Gen != Generation::Gfx12)
    Check(createStringError("the hazards of " + Twine(Chip.Name) +
                            " are not known"));
  return File;
}

static void print(const Program &Code, StringRef Check, uint64_t Address,
                  StringRef Message) {
  outs() << formatv("{0}: {1}: {2}; at {3:x}", Code.File.functionAt(Address),
                    Check, Message, Address);
  if (const Node *Place = Code.at(Address))
    outs() << formatv(", {0} {1:x}: {2}",
                      Place->isPlanted() ? "planted before" : "from",
                      Place->Origin, Place->Inst->Text);
  outs() << '\n';
}

int main(int Argc, char **Argv) {
  cl::ParseCommandLineOptions(Argc, Argv, "Checks a rewritten code object\n");
  Object OriginalFile = readOrExit(OriginalPath),
         RewrittenFile = readOrExit(RewrittenPath);
  if (OriginalFile.Chip != RewrittenFile.Chip) {
    errs() << "sqtt-check-rewrite: the objects are for different processors\n";
    return 2;
  }
  InstructionCache Cache(*OriginalFile.Chip);
  Program Original(OriginalFile, Cache), Rewritten(RewrittenFile, Cache);
  Rewrite Pair{Original, Rewritten};
  size_t FaultCount = 0;
  for (const auto &Check : Checks) {
    Faults Found;
    Check.Run(Pair, Found);
    for (const auto &[Address, Message] : Found.Messages)
      print(Rewritten, Check.Name, Address, Message);
    FaultCount += Found.Messages.size();
  }
  auto Count = [&](Provenance Source) {
    return count_if(Rewritten.Nodes,
                    [&](const Node &Step) { return Step.Source == Source; });
  };
  SiteCounts Sites = countSites(Pair);
  outs() << formatv(
      "copied={0} planted={1} sites={2} recorded={3} faults={4}\n",
      Count(Provenance::Copied), Count(Provenance::Planted), Sites.Reachable,
      Sites.Recorded, FaultCount);
  return FaultCount ? 1 : 0;
}
