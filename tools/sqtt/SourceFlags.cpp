//===- SourceFlags.cpp - Which source a command shows ---------------------===//

#include "SourceFlags.h"
#include "Commands.h"
#include "Selection.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace sqtt;

#define SOURCE cl::sub(commands().WithSource), cl::cat(commands().Options)
static cl::list<std::string> SourceFolders(
    "source-dir", cl::value_desc("folder"),
    cl::desc("Show source from this folder even without a checksum; may be "
             "repeated"),
    SOURCE);
static cl::list<std::string>
    SourceMaps("source-map", cl::value_desc("old=new"),
               cl::desc("Where a folder of source has moved; may be repeated"),
               SOURCE);
static cl::opt<bool>
    NoSource("no-source", cl::desc("Leave out the text of the source"), SOURCE);
#undef SOURCE

/// Either path may hold `=`, so this splits before the one that exists.
static std::pair<StringRef, StringRef> splitMove(StringRef Text) {
  for (size_t At = Text.find('='); At != StringRef::npos;
       At = Text.find('=', At + 1))
    if (sys::fs::exists(Text.substr(At + 1)))
      return {Text.take_front(At), Text.substr(At + 1)};
  return Text.split('=');
}

Expected<SourceOptions> sqtt::sourcesFromFlags() {
  SourceOptions Options{{}, SourceFolders, NoSource};
  for (const std::string &Folder : SourceFolders)
    if (!sys::fs::is_directory(Folder))
      return createStringError("--source-dir takes a folder, and '" + Folder +
                               "' is none");
  for (StringRef Each : SourceMaps) {
    auto [Old, New] = splitMove(Each);
    if (Old.empty() || New.empty())
      return createStringError("--source-map takes OLD=NEW, and not '" + Each +
                               "'");
    Options.PrefixMap.emplace_back(Old, New);
  }
  return Options;
}

void sqtt::listSources(const EmbeddedSources &Sources) {
  printDiagnostics(errs(), Sources.Diagnostics, textWidth());
  if (Sources.Origins.empty())
    return;
  errs() << "note: the output holds the text of "
         << counted(Sources.Origins.size(), "source file")
         << ", which --no-source leaves out:\n";
  for (const std::string &Origin : Sources.Origins)
    errs() << "      " << printable(Origin) << '\n';
}
