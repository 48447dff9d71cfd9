//===- sqtt.cpp - Read what the trace half of the toolkit makes -----------===//

#include "Capture/FuncmapSection.h"
#include "Export/FuncmapListing.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace sqtt;

static cl::OptionCategory Category("Options");
static cl::SubCommand
    FuncmapCommand("funcmap", "List what a code object's marker ids mean");
static cl::opt<std::string> ObjectPath(cl::Positional, cl::Required,
                                       cl::desc("<code object>"),
                                       cl::sub(FuncmapCommand),
                                       cl::cat(Category));
static cl::opt<bool> AsJson("json", cl::desc("Write JSON"),
                            cl::sub(FuncmapCommand), cl::cat(Category));

static int listFuncmap() {
  Expected<ParsedFuncmap> Parsed = readFuncmapSection(ObjectPath);
  if (!Parsed) {
    WithColor::error(errs(), "sqtt") << toString(Parsed.takeError()) << '\n';
    return 1;
  }
  if (AsJson)
    printFuncmapJson(outs(), *Parsed);
  else
    printFuncmapText(outs(), Parsed->Map);
  outs().flush();

  bool Clashes = false;
  for (const FuncmapProblem &Problem : Parsed->Problems) {
    bool IsClash = Problem.What == FuncmapProblem::Kind::Clash;
    (IsClash ? WithColor::error(errs(), "sqtt")
             : WithColor::warning(errs(), "sqtt"))
        << '\'' << ObjectPath << "': row " << Problem.Row << ": "
        << Problem.Message << '\n';
    Clashes |= IsClash;
  }
  if (Clashes)
    WithColor::note(errs(), "sqtt")
        << "its units were numbered apart; compile them with SQTT_DEFER=1, and "
           "load the plugin in the link\n";
  return Clashes ? 1 : 0;
}

int main(int Argc, char **Argv) {
  InitLLVM Process(Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  cl::HideUnrelatedOptions(Category, FuncmapCommand);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "sqtt " SQTT_VERSION "\n"; });
  cl::ParseCommandLineOptions(Argc, Argv, "Tools for AMD thread traces.\n");
  if (FuncmapCommand)
    return listFuncmap();
  WithColor::error(errs(), "sqtt") << "no command was given; see sqtt --help\n";
  return 1;
}
