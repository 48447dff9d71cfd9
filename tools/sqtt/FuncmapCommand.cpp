//===- FuncmapCommand.cpp - sqtt funcmap ----------------------------------===//

#include "Capture/FuncmapSection.h"
#include "Commands.h"
#include "Export/FuncmapListing.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace sqtt;

static cl::opt<std::string> ObjectPath(cl::Positional, cl::Required,
                                       cl::desc("<code object>"),
                                       cl::sub(commands().Funcmap),
                                       cl::cat(commands().Options));

int sqtt::runFuncmap() {
  Expected<ParsedFuncmap> Parsed = readFuncmapSection(ObjectPath);
  if (!Parsed) {
    WithColor::error(errs(), "sqtt") << toString(Parsed.takeError()) << '\n';
    return 1;
  }
  if (commands().AsJson)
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
