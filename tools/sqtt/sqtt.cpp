//===- sqtt.cpp - Read thread traces --------------------------------------===//

#include "Commands.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"
#include <csignal>

using namespace llvm;
using namespace sqtt;

Commands &sqtt::commands() {
  static Commands All;
  return All;
}

static Error run(Commands &All, int &Status) {
  if (All.Summary || All.Annotate || All.Loops || All.Waits || All.Barriers ||
      All.Advise)
    return runAnalysis();
  if (All.Diff)
    return runDiff(Status);
  if (All.Profile)
    return runProfile();
  if (All.Report)
    return runReport();
  if (All.Info)
    return runInfo();
  if (All.Hotspots)
    return runHotspots();
  if (All.Markers)
    return runMarkers();
  if (All.Memory)
    return runMemory();
  if (All.Occupancy)
    return runOccupancy();
  if (All.Dump)
    return runDump();
  if (All.Export)
    return runExport();
  return createStringError("no command was given; see sqtt --help");
}

/// Whether the words name a capture, and no command. A word that is no file and
/// is close to a command is left for the parser to correct.
static bool wantsSummary(ArrayRef<const char *> Words) {
  if (Words.empty())
    return false;
  StringRef First = Words.front();
  if (First.starts_with("-"))
    return any_of(Words, [](const char *Own) { return sys::fs::exists(Own); });
  unsigned Typos =
      sys::fs::exists(First) || First.find_first_of("/.") != StringRef::npos
          ? 0
          : 2;
  return none_of(cl::getRegisteredSubcommands(), [&](cl::SubCommand *Own) {
    return !Own->getName().empty() &&
           First.edit_distance(Own->getName()) <= Typos;
  });
}

/// Removes the application's words from those of `sqtt record`. LLVM's parser
/// would take `@name` among them for a file of flags.
static std::vector<std::string>
takeApplication(SmallVectorImpl<const char *> &Words) {
  auto *Dashes = find(Words, StringRef("--"));
  if (Dashes == Words.end() || StringRef(Words[1]) != "record")
    return {};
  std::vector<std::string> Application(Dashes + 1, Words.end());
  Words.erase(Dashes, Words.end());
  return Application;
}

int main(int Argc, char **Argv) {
  InitLLVM Process(Argc, Argv);
  // So that a limit on file sizes is a failed write, which is cleaned up after.
  std::signal(SIGXFSZ, SIG_IGN);
  Commands &All = commands();
  for (cl::SubCommand *Command : cl::getRegisteredSubcommands())
    cl::HideUnrelatedOptions(All.Options, *Command);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "sqtt " SQTT_VERSION "\n"; });
  SmallVector<const char *> Words(Argv, Argv + Argc);
  std::vector<std::string> Application = takeApplication(Words);
  if (wantsSummary(ArrayRef(Words).drop_front()))
    Words.insert(Words.begin() + 1, "summary");
  cl::ParseCommandLineOptions(
      Words.size(), Words.data(),
      "Tools for AMD thread traces. `sqtt CAPTURE` gives the summary.\n");
  if (All.Funcmap)
    return runFuncmap();
  int Status = 0;
  Error Result =
      All.Record ? runRecord(Argv[0], Application, Status) : run(All, Status);
  handleAllErrors(std::move(Result), [&](const ErrorInfoBase &Why) {
    ListSeparator Indent("  ");
    std::string Message = Why.message();
    raw_ostream &OS = WithColor::error(errs(), "sqtt");
    for (StringRef Line : split(Message, '\n'))
      OS << Indent << printable(Line) << '\n';
    Status = All.Record && Status ? Status : 1;
  });
  return Status;
}
